#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cli/terminal/live_area.hpp"
#include "core/system/error.hpp"

namespace bottega::cli {

/// The only place that prints. Results go to stdout and all else to stderr, always without control
/// characters. A reader that has gone away stops nothing.
class Console : public Reporter {
 public:
  Console();

  /// From here on stdout holds one JSON value, and text meant for people goes to stderr.
  void UseJson() { json_ = true; }
  /// For when something else writes to the terminal too.
  void ShowNoLiveLines() { is_live_ = false; }
  bool is_json() const { return json_; }

  void Line(std::string_view text = {});
  void Lines(const std::vector<Styled>& lines);
  /// Printed only after UseJson.
  void Json(std::string_view text);
  /// Byte for byte, unless stdout is a terminal.
  void Raw(std::string_view bytes);

  void Progress(const std::string& message) override;
  void Warning(const std::string& message) override;
  void Starting(const std::string& message) override;
  std::unique_ptr<LiveLine> Show(const Activity& activity) override;
  void Report(const Error& error);

  /// For a command that draws its result again and again.
  Screen& output() { return out_; }

  /// Whether stdin is a terminal.
  static bool CanAsk();
  /// Nothing at the end of input. Throws when interrupted.
  std::optional<std::string> Ask(const std::string& prompt);

  bool has_lost_reader() const { return has_lost_reader_; }
  /// Set when a result could not be written, for any reason but a closed pipe.
  const std::optional<Error>& failure() const { return failure_; }

 private:
  void Write(const Screen& screen, std::string_view bytes);
  void Remark(const Styled& text);

  Screen out_;
  Screen err_;
  LiveArea live_{err_};
  bool is_live_;
  bool json_ = false;
  bool has_lost_reader_ = false;
  std::optional<Error> failure_;
};

}  // namespace bottega::cli
