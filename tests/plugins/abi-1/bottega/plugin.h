/* The contract between bottega and a plugin. C99.
 *
 * A plugin is one shared library, NAME.so, that exports one function: bottega_plugin_entry.
 *
 * These rules hold for every call, in both directions:
 *   - Arguments are borrowed until the call returns. Nobody frees the other side's memory.
 *   - No exception or longjmp leaves a call.
 *   - A payload is one JSON object in UTF-8. Readers ignore keys that they do not know, and read
 *     an absent key and a null alike. Payloads are named below in <angle brackets>.
 *     Their schemas are in share/bottega/schemas. A path or an agent's words may hold bytes that
 *     are not UTF-8; pass those on as they are.
 *   - A published struct never changes. New abilities arrive as new interface ids, methods or keys.
 *   - A plugin never writes to the process's stdout or stderr, and leaves its working directory,
 *     environment and signal handlers alone.
 */
#ifndef BOTTEGA_PLUGIN_H
#define BOTTEGA_PLUGIN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BOTTEGA_ABI_VERSION 1

/* How a call ended. With any status but BOTTEGA_OK the reply, if sent, is an <error>. */
typedef int32_t bottega_status;
enum {
  BOTTEGA_OK = 0,
  BOTTEGA_FAILED = 1,       /* None of the kinds below: a fault in the plugin. */
  BOTTEGA_UNAVAILABLE = 2,  /* A program is missing or a service does not answer. */
  BOTTEGA_UNAUTHORIZED = 3, /* The user has to sign in, or lacks the right. */
  BOTTEGA_RATE_LIMITED = 4, /* The same call may work later. */
  BOTTEGA_NOT_FOUND = 5,    /* The request names something that does not exist. */
  BOTTEGA_CONFLICT = 6,     /* The world is not as the request expects. */
  BOTTEGA_INVALID = 7,      /* The request, or the user's setting in it, is wrong. */
  BOTTEGA_UNSUPPORTED = 8   /* The plugin does not do this. */
};

/* Bytes. They need not end in NUL. */
typedef struct bottega_text {
  const char* data;
  size_t size;
} bottega_text;

/* Where a call's answer goes. Call send() at most once, before returning; it copies the payload. */
typedef struct bottega_reply {
  void* context;
  void (*send)(void* context, bottega_text payload);
} bottega_reply;

enum { BOTTEGA_LOG_DEBUG = 0, BOTTEGA_LOG_WARNING = 1 };

/* What the host lends. It lasts until close(). Use it only on the thread of a call from the host,
 * and pass `context` back as the first argument. */
typedef struct bottega_host {
  void* context;

  /* Runs a program to its end, with no shell: <run-request> in, <run-result> out.
   * BOTTEGA_UNAVAILABLE: it could not start, ran out of time or was cancelled. */
  bottega_status (*run)(void* context, bottega_text request, const bottega_reply* reply);

  /* Debug lines go to the debug log; warnings are shown to the user. Never log a secret. */
  void (*log)(void* context, int32_t level, bottega_text message);

  /* Nonzero once the present call is cancelled or past its deadline. A call that waits asks at
   * least once a second, and then gives up with BOTTEGA_UNAVAILABLE. */
  int32_t (*should_stop)(void* context);
} bottega_host;

/* The table that bottega_plugin_entry returns. No member may be null. */
typedef struct bottega_plugin {
  uint32_t abi_version;          /* BOTTEGA_ABI_VERSION. The host reads no further if it differs. */
  const char* name;              /* The file's name without ".so". */
  const char* version;           /* The plugin's own, such as "1.2.0". */
  const char* const* interfaces; /* The ids that find_interface knows, then a null pointer. */

  /* When:  once, before any other call.
   * Owner: the plugin. Whatever it puts in *self comes back as `self` in later calls. */
  bottega_status (*open)(const bottega_host* host, void** self, const bottega_reply* error);

  /* When:  once, last, if open() succeeded. The library itself is never unloaded. */
  void (*close)(void* self);

  /* Gives the table of one interface, such as BOTTEGA_HARNESS_1.
   * Owner: the plugin; the table lasts until close().
   * Null:  the plugin does not offer it, which is not a failure. */
  const void* (*find_interface)(void* self, const char* id);
} bottega_plugin;

/* The one exported symbol. The table lasts as long as the process. */
__attribute__((visibility("default"))) const bottega_plugin* bottega_plugin_entry(void);

/* ---- Harness: translates for one coding agent. The host runs the process. ---- */

#define BOTTEGA_HARNESS_1 "bottega.harness/1"

#define BOTTEGA_EVENT_MESSAGE "message"   /* The agent said `text`. */
#define BOTTEGA_EVENT_ACTION "action"     /* It began a command or an edit, named by `text`. */
#define BOTTEGA_EVENT_FINISHED "finished" /* The result is known: the process should now exit. */
#define BOTTEGA_EVENT_RESUMED "resumed"   /* It works on after all: "finished" is taken back. */
#define BOTTEGA_EVENT_TOKENS "tokens"     /* All that the run has used so far, as in "48200". */
#define BOTTEGA_EVENT_COST "cost"         /* Its cost so far in US dollars, as in "0.42". */

/* Where read_line reports. The host ignores kinds that it does not know. */
typedef struct bottega_events {
  void* context;
  void (*emit)(void* context, const char* kind, bottega_text text);
} bottega_events;

/* Sessions may run on several threads at once; one session's calls never overlap.
 * No member may be null. */
typedef struct bottega_harness_1 {
  /* Says what the installed agent is and can do: <probe-request> in, <probe> out.
   * BOTTEGA_UNAVAILABLE: it is not installed. BOTTEGA_INVALID: an option is wrong. */
  bottega_status (*probe)(void* self, bottega_text request, const bottega_reply* reply);

  /* Starts a session: <launch-request> in, <launch> out. It must change nothing, because the host
   * also calls it just to learn which restrictions would be enforced.
   * Owner: the plugin; on BOTTEGA_OK, *session lasts until end(). */
  bottega_status (*begin)(void* self, bottega_text request, void** session,
                          const bottega_reply* reply);

  /* Takes one line of the agent's stdout, without its line feed. It may hold any bytes; a line
   * that makes no sense is skipped. Lines over 16 MiB are not passed. Keep memory bounded. */
  void (*read_line)(void* session, bottega_text line, const bottega_events* events);

  /* After the process has gone: <exit> in, <result> out. An agent's failure is part of the result,
   * with BOTTEGA_OK. Read it from the harness's own error events, never from the agent's prose. */
  bottega_status (*finish)(void* session, bottega_text request, const bottega_reply* reply);

  /* When: once for each session, whether or not finish() was called. */
  void (*end)(void* session);
} bottega_harness_1;

/* ---- Forge: pull requests, checks and reviews. Tracker: issues and their bookkeeping. ---- */

#define BOTTEGA_FORGE_1 "bottega.forge/1"
#define BOTTEGA_TRACKER_1 "bottega.tracker/1"

/* The table of both. Calls may come from several threads at once. */
typedef struct bottega_service_1 {
  /* Performs `method`; forge.hpp and tracker.hpp list each with its request and reply.
   * BOTTEGA_UNSUPPORTED: the plugin does not know the method. */
  bottega_status (*call)(void* self, const char* method, bottega_text request,
                         const bottega_reply* reply);
} bottega_service_1;

#ifdef __cplusplus
}
#endif

#endif /* BOTTEGA_PLUGIN_H */
