#include "common/lock.hpp"

#include <fcntl.h>

#include <limits>
#include <system_error>

#include "common/patience.hpp"

namespace bottega::common {
namespace {

sdk::Error CannotLock(const std::string& path, int code) {
  return {BOTTEGA_UNAVAILABLE, "cannot lock " + path + ": " + std::generic_category().message(code),
          "fix that, then run the command again"};
}

flock RegionOf(const std::string& subject) {
  const std::size_t byte = std::hash<std::string>()(subject) % std::numeric_limits<off_t>::max();
  return {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = static_cast<off_t>(byte), .l_len = 1};
}

}  // namespace

Lock::Lock(const sdk::Host& host, const std::string& path, const std::string& subject)
    : file_(std::fopen(path.c_str(), "ae"), std::fclose) {
  if (!file_) throw CannotLock(path, errno);
  flock region = RegionOf(subject);
  for (int tries = 0; ::fcntl(::fileno(file_.get()), F_OFD_SETLK, &region) != 0; ++tries) {
    if (errno != EAGAIN && errno != EACCES) throw CannotLock(path, errno);
    if (!PauseForLock(host, tries)) {
      throw sdk::Error(BOTTEGA_UNAVAILABLE, subject + " is locked by another command",
                       "run the command again when that one has ended");
    }
  }
}

}  // namespace bottega::common
