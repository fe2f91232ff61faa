#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/system/error.hpp"
#include "core/system/reporter.hpp"

namespace bottega::cli {

/// The only place that prints. Results go to stdout and all else to stderr, always without control
/// characters. A reader that has gone away stops nothing.
class Console : public Reporter {
 public:
  /// From here on stdout holds one JSON value, and text meant for people goes to stderr.
  void UseJson() { json_ = true; }
  bool is_json() const { return json_; }

  void Line(std::string_view text = {});
  /// Printed only after UseJson.
  void Json(std::string_view text);
  /// Byte for byte, unless stdout is a terminal.
  void Raw(std::string_view bytes);

  void Progress(const std::string& message) override;
  void Warning(const std::string& message) override;
  void Report(const Error& error);

  /// Whether stdin is a terminal.
  static bool CanAsk();
  /// Nothing at the end of input. Throws when interrupted.
  std::optional<std::string> Ask(const std::string& prompt);

  /// Set when a result could not be written, for any reason but a closed pipe.
  const std::optional<Error>& failure() const { return failure_; }

 private:
  void Write(int fd, std::string_view bytes);

  bool json_ = false;
  std::optional<Error> failure_;
};

}  // namespace bottega::cli
