/* A harness and a forge that keep the contract, but for the one fault that their setting names. */
#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <bottega/plugin.h>

#include "setting.h"

/* Past a sanitizer's allocator, to the heap that the kit measures. */
void* __libc_malloc(size_t size);

static int has(const char* fault) { return strcmp(setting(), fault) == 0; }
static int begins(const char* text, const char* start) { return strstr(text, start) == text; }

static int holds(bottega_text text, const char* part) {
  return memmem(text.data, text.size, part, strlen(part)) != NULL;
}

static bottega_status answer(const bottega_reply* reply, bottega_status status, const char* json) {
  reply->send(reply->context, (bottega_text){json, strlen(json)});
  return status;
}

static bottega_status refuse(const bottega_reply* reply, bottega_status status) {
  return answer(reply, status, "{\"message\": \"no\"}");
}

static void touch(const char* path) {
  FILE* file = fopen(path, "w");
  if (file != NULL) fclose(file);
}

/* With the default handler, so that a sanitizer does not take it for a real fault. */
static void die_of(int number) {
  signal(number, SIG_DFL);
  raise(number);
}

static void read_past(bottega_text line) {
  struct sigaction before;
  sigaction(SIGSEGV, &(struct sigaction){.sa_handler = SIG_DFL}, &before);
  (void)((const volatile char*)line.data)[line.size];
  sigaction(SIGSEGV, &before, NULL);
}

__attribute__((constructor)) static void on_load(void) {
  if (begins(setting(), "mark ")) touch(setting() + strlen("mark "));
  if (has("crashes-on-load")) die_of(SIGSEGV);
  if (has("changes-directory") && chdir("/") != 0) abort();
  if (has("changes-environment")) setenv("FAULTY", "1", 1);
  if (has("changes-a-handler")) signal(SIGUSR1, SIG_IGN);
}

static bottega_status probe(void* self, bottega_text request, const bottega_reply* reply) {
  (void)self;
  if (has("hangs-in-probe")) pause();
  if (has("prints")) puts("debugging");
  if (has("exits")) _exit(0);
  if (has("probe-is-not-json")) return answer(reply, BOTTEGA_OK, "version 1");
  if (has("probe-has-no-version")) return answer(reply, BOTTEGA_OK, "{}");
  if (has("error-is-silent")) return BOTTEGA_UNAVAILABLE;
  if (has("status-is-unknown")) return refuse(reply, 404);
  if (has("missing-agent-is-a-fault") && strstr(getenv("PATH"), "/usr/bin") == NULL)
    return refuse(reply, BOTTEGA_FAILED);
  if (has("refuses-unknown-keys") && holds(request, "later")) return refuse(reply, BOTTEGA_INVALID);
  return answer(reply, BOTTEGA_OK, "{\"version\": \"1\"}");
}

static const char* launch_for(bottega_text request) {
  if (has("has-no-argv")) return "{}";
  if (has("claims-no-edits")) return "{\"argv\": [\"a\"], \"enforces\": [\"no-edits\"]}";
  if (has("claims-no-edits-idly") && holds(request, "\"may_edit\":false"))
    return "{\"argv\": [\"a\"], \"enforces\": [\"no-edits\"]}";
  if (has("claims-a-budget")) return "{\"argv\": [\"a\"], \"enforces\": [\"budget\"]}";
  if (has("misspells-a-claim")) return "{\"argv\": [\"a\"], \"enforces\": [\"no_push\"]}";
  if (has("shows-a-secret")) return "{\"argv\": [\"a\", \"--key=a-secret-from-the-profile\"]}";
  return "{\"argv\": [\"a\"]}";
}

/* A session counts its lines. */
static size_t shared_count;

static bottega_status begin(void* self, bottega_text request, void** session,
                            const bottega_reply* reply) {
  (void)self;
  if (has("writes-in-begin")) touch("settings.json");
  *session = has("shares-state") ? &shared_count : malloc(sizeof(size_t));
  *(size_t*)*session = 0;
  return answer(reply, BOTTEGA_OK, launch_for(request));
}

static int saw_a_limit;

static void read_line(void* session, bottega_text line, const bottega_events* events) {
  (void)events;
  if (has("reads-past-the-line")) read_past(line);
  if (has("aborts-on-a-huge-line") && line.size > 1000000) die_of(SIGABRT);
  if (has("keeps-every-line")) (void)__libc_malloc(line.size);
  if (has("believes-prose") && holds(line, "rate limit")) saw_a_limit = 1;
  ++*(size_t*)session;
}

static bottega_status finish(void* session, bottega_text request, const bottega_reply* reply) {
  if (has("fails-on-a-bad-exit") && holds(request, "\"exit_code\":1,"))
    return refuse(reply, BOTTEGA_FAILED);
  if (has("invents-a-model")) return answer(reply, BOTTEGA_OK, "{\"models\": [\"large\"]}");
  if (has("invents-a-cost")) return answer(reply, BOTTEGA_OK, "{\"cost_usd\": 0}");
  if (saw_a_limit)
    return answer(reply, BOTTEGA_OK,
                  "{\"failure\": {\"kind\": \"rate-limit\", \"message\": \"a\"}}");
  char result[64] = "{}";
  const size_t lines = *(size_t*)session;
  if (lines > 0) snprintf(result, sizeof result, "{\"final_message\": \"%zu lines\"}", lines);
  return answer(reply, BOTTEGA_OK, result);
}

static void end(void* session) {
  if (session != &shared_count) free(session);
}

static bottega_status call(void* self, const char* method, bottega_text request,
                           const bottega_reply* reply) {
  (void)self;
  if (strcmp(method, "get_pull") == 0 && holds(request, "git_dir")) {
    if (has("forge-blames-itself")) return refuse(reply, BOTTEGA_FAILED);
    if (has("forge-replies-badly")) return answer(reply, BOTTEGA_OK, "{\"number\": \"seven\"}");
    if (has("forge-shows-the-token"))
      return answer(reply, BOTTEGA_UNAUTHORIZED, "{\"message\": \"a-token-from-the-kit is bad\"}");
    if (has("forge-refuses-unknown-keys") && holds(request, "later"))
      return refuse(reply, BOTTEGA_INVALID);
    if (has("forge-needs-one-thread") && gettid() != getpid())
      return refuse(reply, BOTTEGA_CONFLICT);
    return refuse(reply, BOTTEGA_NOT_FOUND);
  }
  if (has("forge-merges-anything") && strcmp(method, "merge_pull") == 0) return BOTTEGA_OK;
  return refuse(reply, has("forge-knows-every-method") ? BOTTEGA_INVALID : BOTTEGA_UNSUPPORTED);
}

static bottega_status open_plugin(const bottega_host* host, void** self,
                                  const bottega_reply* error) {
  (void)host;
  *self = NULL;
  return has("does-not-open") ? refuse(error, BOTTEGA_FAILED) : BOTTEGA_OK;
}

static void close_plugin(void* self) {
  (void)self;
  if (has("crashes-on-close")) die_of(SIGSEGV);
}

static const char* offered(void) {
  return begins(setting(), "forge") ? BOTTEGA_FORGE_1 : BOTTEGA_HARNESS_1;
}

static const void* find_interface(void* self, const char* id) {
  static const bottega_harness_1 harness = {probe, begin, read_line, finish, end};
  static const bottega_harness_1 incomplete = {probe, begin, NULL, finish, end};
  static const bottega_service_1 forge = {call};
  (void)self;
  if (has("lacks-its-interface")) return NULL;
  if (strcmp(id, offered()) != 0 && !has("offers-anything")) return NULL;
  if (begins(setting(), "forge")) return &forge;
  return has("has-a-null-member") ? &incomplete : &harness;
}

const bottega_plugin* bottega_plugin_entry(void) {
  static const char* interfaces[2];
  static bottega_plugin table = {BOTTEGA_ABI_VERSION, "faulty",     "1.0.0",       interfaces,
                                 open_plugin,         close_plugin, find_interface};
  interfaces[0] = offered();
  if (has("is-for-another-abi")) table.abi_version = 2;
  if (has("has-another-name")) table.name = "other";
  return &table;
}
