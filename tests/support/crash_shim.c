// Preloaded into bottega by crash_sweep.py. It counts the program's durable writes and outside
// effects, and brings about a fault just before the Nth. Children do not inherit it.
//
//   CRASH_LOG    a file that gets one line for each effect
//   CRASH_AT     N, from 1; 0 only counts
//   CRASH_FAULT  "kill", "interrupt" (Ctrl-C, to the process group), "full" (the disk, from then
//                on) or "stop" (the shell line in CRASH_STOP runs)
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(name) (__extension__(__typeof__(name)*) dlsym(RTLD_NEXT, #name))

static int log_file = -1;
static _Atomic long effects_left;
static const char* fault;
static const char* scratch;
static _Atomic bool is_full;
static bool has_room_for_half = true;

__attribute__((constructor)) static void Start(void) {
  log_file = open(getenv("CRASH_LOG"), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  effects_left = strtol(getenv("CRASH_AT"), NULL, 10);
  fault = getenv("CRASH_FAULT");
  scratch = getenv("TMPDIR");
  unsetenv("LD_PRELOAD");
}

static void Effect(const char* kind, const char* subject) {
  if (log_file < 0 || strncmp(subject, scratch, strlen(scratch)) == 0) return;
  dprintf(log_file, "%s %s\n", kind, subject);
  if (--effects_left != 0) return;
  if (strcmp(fault, "kill") == 0) raise(SIGKILL);
  if (strcmp(fault, "interrupt") == 0) kill(0, SIGINT);
  if (strcmp(fault, "stop") == 0 && system(getenv("CRASH_STOP")) != 0) abort();
  is_full = strcmp(fault, "full") == 0;
}

static void EffectOnFile(const char* kind, int file) {
  char link[64];
  char path[4096] = {0};
  snprintf(link, sizeof link, "/proc/self/fd/%d", file);
  if (readlink(link, path, sizeof path - 1) > 0) Effect(kind, path);
}

/// A command that is not listed counts as an effect, so a new one is swept without a change here.
static bool OnlyReads(const char* git_command) {
  static const char* const readers[] = {"rev-parse",  "rev-list",     "status",   "diff-tree",
                                        "merge-base", "for-each-ref", "cat-file", "var",
                                        "ls-remote",  "symbolic-ref", "remote",   NULL};
  for (const char* const* reader = readers; *reader != NULL; ++reader) {
    if (strcmp(git_command, *reader) == 0) return true;
  }
  return false;
}

static void EffectOfChild(char* const argv[]) {
  if (strcmp(argv[0], "git") != 0) {
    Effect("start", argv[0]);
    return;
  }
  // git -C DIRECTORY COMMAND ARGUMENT...
  const char* command = argv[3];
  if (OnlyReads(command)) return;
  for (char* const* word = argv + 4; *word != NULL; ++word) {
    if (strncmp(*word, "--get", strlen("--get")) == 0) return;
  }
  // These add objects that nothing refers to yet.
  if (strcmp(command, "write-tree") == 0 || strcmp(command, "commit-tree") == 0) return;
  Effect("git", command);
}

static int NoSpace(void) {
  errno = ENOSPC;
  return -1;
}

int posix_spawn(pid_t* pid, const char* path, const posix_spawn_file_actions_t* actions,
                const posix_spawnattr_t* attributes, char* const argv[], char* const envp[]) {
  EffectOfChild(argv);
  return REAL(posix_spawn)(pid, path, actions, attributes, argv, envp);
}

int rename(const char* from, const char* to) {
  Effect("rename", to);
  return REAL(rename)(from, to);
}

int unlink(const char* path) {
  Effect("remove", path);
  return REAL(unlink)(path);
}

int remove(const char* path) {
  Effect("remove", path);
  return REAL(remove)(path);
}

int mkdir(const char* path, mode_t mode) {
  Effect("mkdir", path);
  return is_full && access(path, F_OK) != 0 ? NoSpace() : REAL(mkdir)(path, mode);
}

int ftruncate(int file, off_t size) {
  EffectOnFile("truncate", file);
  return REAL(ftruncate)(file, size);
}

int fdatasync(int file) {
  EffectOnFile("sync", file);
  return 0;  // Only a power cut could tell, and waiting for the disk would be most of the sweep.
}

/// A disk that fills takes part of one write, and none of the rest.
ssize_t write(int file, const void* bytes, size_t size) {
  struct stat status;
  if (is_full && fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_nlink > 0) {
    if (!has_room_for_half) return NoSpace();
    has_room_for_half = false;
    size = (size + 1) / 2;
  }
  return REAL(write)(file, bytes, size);
}
