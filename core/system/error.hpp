#pragma once

#include <cerrno>
#include <stdexcept>
#include <string>

namespace bottega {

/// Each kind is the exit code that it leads to.
enum class ErrorKind {
  kFailed = 1,   ///< bottega itself failed; the command can be run again.
  kRefused = 2,  ///< Nothing was changed.
  kStopped = 3,  ///< A person has something to fix.
  kUsage = 64,
};

class Error : public std::runtime_error {
 public:
  /// `hint` is the next step, best as a command that can be pasted.
  Error(ErrorKind kind, const std::string& message, std::string hint, bool is_disk_full = false);

  ErrorKind kind() const { return kind_; }
  const std::string& hint() const { return hint_; }
  bool is_disk_full() const { return is_disk_full_; }

 private:
  ErrorKind kind_;
  std::string hint_;
  bool is_disk_full_;
};

Error Failed(const std::string& message, std::string hint = {});
Error Refused(const std::string& message, std::string hint = {});
Error BadUsage(const std::string& message, std::string hint = {});

/// For a failure that the user can mend, and that has lost nothing.
Error Mendable(const std::string& message, bool is_disk_full);

/// Converts any exception to the Error that the user is shown.
Error ErrorOf(const std::exception& exception);

/// The failure of a system call: "cannot <action>: <reason>".
Error SystemError(const std::string& action, int code = errno);

}  // namespace bottega
