/* A plugin that offers nothing, and makes the file $MARK as soon as any of its code runs. */
#include <stdio.h>
#include <stdlib.h>

#include <bottega/plugin.h>

__attribute__((constructor)) static void leave_mark(void) {
  const char* path = getenv("MARK");
  FILE* file = path != NULL ? fopen(path, "w") : NULL;
  if (file != NULL) fclose(file);
}

static bottega_status open_plugin(const bottega_host* host, void** self,
                                  const bottega_reply* error) {
  (void)host, (void)error;
  *self = NULL;
  return BOTTEGA_OK;
}

static void close_plugin(void* self) { (void)self; }

static const void* find_interface(void* self, const char* id) {
  (void)self, (void)id;
  return NULL;
}

const bottega_plugin* bottega_plugin_entry(void) {
  static const char* const interfaces[] = {NULL};
  static const bottega_plugin table = {BOTTEGA_ABI_VERSION, "marking",    "1.2.0",       interfaces,
                                       open_plugin,         close_plugin, find_interface};
  return &table;
}
