#include "core/system/error.hpp"

#include <filesystem>
#include <system_error>
#include <utility>

#include "core/system/interrupt.hpp"

namespace bottega {

Error::Error(ErrorKind kind, const std::string& message, std::string hint, bool is_disk_full)
    : std::runtime_error(message),
      kind_(kind),
      hint_(std::move(hint)),
      is_disk_full_(is_disk_full) {}

Error Failed(const std::string& message, std::string hint) {
  return {ErrorKind::kFailed, message, std::move(hint)};
}

Error Refused(const std::string& message, std::string hint) {
  return {ErrorKind::kRefused, message, std::move(hint)};
}

Error BadUsage(const std::string& message, std::string hint) {
  return {ErrorKind::kUsage, message, std::move(hint)};
}

Error Mendable(const std::string& message, bool is_disk_full) {
  return {ErrorKind::kFailed, message,
          is_disk_full ? "free some disk space, then run the command again; nothing was lost"
                       : "fix that, then run the command again",
          is_disk_full};
}

Error ErrorOf(const std::exception& exception) {
  if (const auto* error = dynamic_cast<const Error*>(&exception)) return *error;
  if (dynamic_cast<const Cancelled*>(&exception) != nullptr)
    return {ErrorKind::kStopped, exception.what(), "nothing was lost; run the command again"};
  const auto* failure = dynamic_cast<const std::filesystem::filesystem_error*>(&exception);
  if (failure == nullptr)
    return Failed(exception.what(), "this is a fault in bottega; run it with -v and report it");
  // Only the search for the temporary directory fails without a path.
  const std::string path = failure->path1().empty() ? "$TMPDIR" : failure->path1().string();
  return SystemError("use " + path, failure->code().value());
}

Error SystemError(const std::string& action, int code) {
  return Mendable("cannot " + action + ": " + std::generic_category().message(code),
                  code == ENOSPC || code == EDQUOT || code == EFBIG);
}

}  // namespace bottega
