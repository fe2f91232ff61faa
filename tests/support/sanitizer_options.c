// Sends every sanitizer report to the folder that `./dev test --sanitize` looks in. It is linked in
// because tests and harnesses empty the environment of the programs that they start.
#define EXPORTED __attribute__((visibility("default")))

// An abort is reported too: a failed assertion of the standard library, or an uncaught exception.
// g++ 12's leak checker crashes on the thread-local storage of a loaded library unless it skips it.
EXPORTED const char* __asan_default_options(void) {
  return "log_path='" REPORTS "/report':handle_abort=1:intercept_tls_get_addr=0";
}

// libgit2 1.5 leaks 20 KiB for each setting that it matches against a pattern, once, when it opens
// a repository of format version 1. Nothing else here uses PCRE2.
EXPORTED const char* __lsan_default_suppressions(void) { return "leak:libpcre2-8.so\n"; }

EXPORTED const char* __lsan_default_options(void) { return "print_suppressions=0"; }

// With g++, UBSan's details go to stderr whatever is asked. Its summary does reach the file.
EXPORTED const char* __ubsan_default_options(void) {
  return "log_path='" REPORTS "/report':print_summary=1:print_stacktrace=1";
}

EXPORTED const char* __tsan_default_options(void) { return "log_path='" REPORTS "/report'"; }
