#include "core/system/error.hpp"

#include <system_error>
#include <utility>

namespace bottega {

Error::Error(ErrorKind kind, const std::string& message, std::string hint)
    : std::runtime_error(message), kind_(kind), hint_(std::move(hint)) {}

Error Failed(const std::string& message, std::string hint) {
  return {ErrorKind::kFailed, message, std::move(hint)};
}

Error Refused(const std::string& message, std::string hint) {
  return {ErrorKind::kRefused, message, std::move(hint)};
}

Error BadUsage(const std::string& message, std::string hint) {
  return {ErrorKind::kUsage, message, std::move(hint)};
}

Error SystemError(const std::string& action, int code) {
  const bool full = code == ENOSPC || code == EDQUOT || code == EFBIG;
  return Failed("cannot " + action + ": " + std::generic_category().message(code),
                full ? "free some disk space, then run the command again; nothing was lost"
                     : "fix that, then run the command again");
}

}  // namespace bottega
