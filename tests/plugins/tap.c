/* Stands in front of the plugin that its setting names, and appends each payload that passes,
 * either way, to $TAP_LOG as a line: the interface, the payload's name in its schema, and the
 * payload. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include <bottega/plugin.h>

#include "setting.h"

static const bottega_plugin* real;
static const bottega_host* real_host;
static const bottega_harness_1* real_harness;
static void* real_self;

static void note(const char* interface, const char* call, const char* part, bottega_text payload) {
  char head[200];
  const int size = snprintf(head, sizeof head, "%s %s%s ", interface, call, part);
  const struct iovec line[] = {{head, size}, {(char*)payload.data, payload.size}, {"\n", 1}};
  const int log = open(getenv("TAP_LOG"), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  if (log < 0 || writev(log, line, 3) < 0) abort();
  close(log);
}

/* A call under way. Its reply is held until its status says whether that is an error. */
typedef struct {
  const char* interface;
  const char* call;
  bottega_reply reply;
  bottega_text held;
} exchange;

static void hold(void* context, bottega_text payload) {
  char* copy = memcpy(malloc(payload.size + 1), payload.data, payload.size);
  ((exchange*)context)->held = (bottega_text){copy, payload.size};
}

static const bottega_reply* start(exchange* call, bottega_text request) {
  note(call->interface, call->call, ".request", request);
  call->reply = (bottega_reply){call, hold};
  return &call->reply;
}

static bottega_status pass_on(exchange* call, const bottega_reply* reply, bottega_status status) {
  if (call->held.data == NULL) return status;
  const int is_ok = status == BOTTEGA_OK;
  note(call->interface, is_ok ? call->call : "error", is_ok ? ".reply" : "", call->held);
  reply->send(reply->context, call->held);
  free((char*)call->held.data);
  return status;
}

static bottega_status run(void* context, bottega_text request, const bottega_reply* reply) {
  exchange call = {"host", "run"};
  return pass_on(&call, reply, real_host->run(context, request, start(&call, request)));
}

static bottega_status probe(void* self, bottega_text request, const bottega_reply* reply) {
  exchange call = {BOTTEGA_HARNESS_1, "probe"};
  return pass_on(&call, reply, real_harness->probe(self, request, start(&call, request)));
}

static bottega_status begin(void* self, bottega_text request, void** session,
                            const bottega_reply* reply) {
  exchange call = {BOTTEGA_HARNESS_1, "begin"};
  return pass_on(&call, reply, real_harness->begin(self, request, session, start(&call, request)));
}

static bottega_status finish(void* session, bottega_text request, const bottega_reply* reply) {
  exchange call = {BOTTEGA_HARNESS_1, "finish"};
  return pass_on(&call, reply, real_harness->finish(session, request, start(&call, request)));
}

static bottega_status call_service(const char* id, const char* method, bottega_text request,
                                   const bottega_reply* reply) {
  const bottega_service_1* service = real->find_interface(real_self, id);
  exchange call = {id, method};
  return pass_on(&call, reply, service->call(real_self, method, request, start(&call, request)));
}

static bottega_status call_forge(void* self, const char* method, bottega_text request,
                                 const bottega_reply* reply) {
  (void)self;
  return call_service(BOTTEGA_FORGE_1, method, request, reply);
}

static bottega_status call_tracker(void* self, const char* method, bottega_text request,
                                   const bottega_reply* reply) {
  (void)self;
  return call_service(BOTTEGA_TRACKER_1, method, request, reply);
}

static const void* find_interface(void* self, const char* id) {
  static const bottega_service_1 forge = {call_forge};
  static const bottega_service_1 tracker = {call_tracker};
  static bottega_harness_1 harness;
  const void* table = real->find_interface(self, id);
  if (table == NULL) return NULL;
  if (strcmp(id, BOTTEGA_FORGE_1) == 0) return &forge;
  if (strcmp(id, BOTTEGA_TRACKER_1) == 0) return &tracker;
  real_harness = table;
  harness = (bottega_harness_1){probe, begin, real_harness->read_line, finish, real_harness->end};
  return &harness;
}

static bottega_status open_plugin(const bottega_host* host, void** self,
                                  const bottega_reply* error) {
  static bottega_host tapped;
  real_host = host;
  tapped = *host;
  tapped.run = run;
  const bottega_status status = real->open(&tapped, self, error);
  real_self = *self;
  return status;
}

const bottega_plugin* bottega_plugin_entry(void) {
  static bottega_plugin table;
  void* library = dlopen(setting(), RTLD_NOW | RTLD_LOCAL);
  if (library == NULL) return NULL;
  const bottega_plugin* (*entry)(void) = NULL;
  *(void**)&entry = dlsym(library, "bottega_plugin_entry");
  real = entry();
  table = *real;
  table.open = open_plugin;
  table.find_interface = find_interface;
  return &table;
}
