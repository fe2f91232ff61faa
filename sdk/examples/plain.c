/* A whole harness in C99, with plugin.h alone. It runs `plain-agent`, whose stdout is the final
 * message. The tests build it against each released header, so it must never need a newer one. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <bottega/plugin.h>

enum { MOST_BYTES = 1 << 20, LONGEST_ESCAPE = 6 };

/* The <result>, written as the lines come. What does not fit is dropped. */
typedef struct {
  size_t size;
  char json[MOST_BYTES];
} session_state;

static bottega_text text_of(const char* text) { return (bottega_text){text, strlen(text)}; }

static bottega_status answer(const bottega_reply* reply, bottega_status status, const char* json) {
  reply->send(reply->context, text_of(json));
  return status;
}

static void discard(void* context, bottega_text payload) { (void)context, (void)payload; }

static bottega_status probe(void* self, bottega_text request, const bottega_reply* reply) {
  const bottega_host* host = self;
  const bottega_reply unread = {NULL, discard};
  const bottega_text look = text_of("{\"argv\": [\"plain-agent\", \"--version\"]}");
  (void)request;
  if (host->run(host->context, look, &unread) != BOTTEGA_OK) {
    return answer(reply, BOTTEGA_UNAVAILABLE, "{\"message\": \"plain-agent is not installed\"}");
  }
  return answer(reply, BOTTEGA_OK, "{\"version\": \"unknown\"}");
}

static bottega_status begin(void* self, bottega_text request, void** session,
                            const bottega_reply* reply) {
  session_state* state = malloc(sizeof *state);
  (void)self, (void)request;
  if (state == NULL) return answer(reply, BOTTEGA_FAILED, "{\"message\": \"out of memory\"}");
  state->size = (size_t)sprintf(state->json, "{\"final_message\": \"");
  *session = state;
  return answer(reply, BOTTEGA_OK, "{\"argv\": [\"plain-agent\"]}");
}

static void append(session_state* state, unsigned char byte) {
  if (state->size + LONGEST_ESCAPE + sizeof "\"}" > MOST_BYTES) return;
  if (byte < ' ' || byte == '"' || byte == '\\') {
    state->size += (size_t)sprintf(state->json + state->size, "\\u%04x", byte);
  } else {
    state->json[state->size++] = (char)byte;
  }
}

static void read_line(void* session, bottega_text line, const bottega_events* events) {
  events->emit(events->context, BOTTEGA_EVENT_MESSAGE, line);
  for (size_t at = 0; at < line.size; ++at) append(session, (unsigned char)line.data[at]);
  append(session, '\n');
}

static bottega_status finish(void* session, bottega_text request, const bottega_reply* reply) {
  session_state* state = session;
  (void)request;
  sprintf(state->json + state->size, "\"}");
  return answer(reply, BOTTEGA_OK, state->json);
}

static bottega_status open_plugin(const bottega_host* host, void** self,
                                  const bottega_reply* error) {
  (void)error;
  *self = (void*)host;
  return BOTTEGA_OK;
}

static void close_plugin(void* self) { (void)self; }

static const void* find_interface(void* self, const char* id) {
  static const bottega_harness_1 harness = {probe, begin, read_line, finish, free};
  (void)self;
  return strcmp(id, BOTTEGA_HARNESS_1) == 0 ? &harness : NULL;
}

const bottega_plugin* bottega_plugin_entry(void) {
  static const char* const interfaces[] = {BOTTEGA_HARNESS_1, NULL};
  static const bottega_plugin table = {BOTTEGA_ABI_VERSION, "plain",      "1.0.0",       interfaces,
                                       open_plugin,         close_plugin, find_interface};
  return &table;
}
