/* A plugin is loaded from memory, and `plugin check` empties its environment. So a test sets one of
 * these up by writing over this text in a copy of the library: see support/plugin_files.py. */
#pragma once

static volatile char setting_slot[1024] = "<the setting>";

static const char* setting(void) {
  const char* volatile unknown_to_the_compiler = (const char*)setting_slot;
  return unknown_to_the_compiler;
}
