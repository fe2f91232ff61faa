#include "lock.hpp"

#include <sys/file.h>

#include <system_error>

#include "patience.hpp"

namespace bottega::local {
namespace {

sdk::Error CannotLock(const std::string& path, int code) {
  return {BOTTEGA_UNAVAILABLE, "cannot lock " + path + ": " + std::generic_category().message(code),
          "fix that, then run the command again"};
}

}  // namespace

Lock::Lock(const sdk::Host& host, const std::string& path)
    : file_(std::fopen(path.c_str(), "ae"), std::fclose) {
  for (int tries = 0; !file_ || ::flock(::fileno(file_.get()), LOCK_EX | LOCK_NB) != 0; ++tries) {
    if (errno != EWOULDBLOCK || !file_) throw CannotLock(path, errno);
    if (!PauseForLock(host, tries)) {
      throw sdk::Error(BOTTEGA_UNAVAILABLE, path + " is locked by another command",
                       "run the command again when that one has ended");
    }
  }
}

}  // namespace bottega::local
