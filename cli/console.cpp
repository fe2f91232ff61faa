#include "cli/console.hpp"

#include <poll.h>
#include <unistd.h>

#include <cstdio>
#include <iostream>

#include "core/system/interrupt.hpp"
#include "core/system/log.hpp"
#include "core/system/text.hpp"

namespace bottega::cli {

Console::Console() : out_(STDOUT_FILENO), err_(STDERR_FILENO), is_live_(err_.is_interactive()) {}

void Console::Line(std::string_view text) { Lines({{{std::string(text)}}}); }

void Console::Lines(const std::vector<Styled>& lines) {
  const Screen& screen = json_ ? err_ : out_;
  std::string painted;
  for (const Styled& line : lines) painted += Painted(line, screen.has_colour()) + "\n";
  Write(screen, painted);
}

void Console::Json(std::string_view text) {
  if (json_) Write(out_, Printable(text));
}

void Console::Raw(std::string_view bytes) {
  Write(out_, ::isatty(STDOUT_FILENO) != 0 ? Printable(bytes) : bytes);
}

void Console::Remark(const Styled& text) { Write(err_, Painted(text, err_.has_colour()) + "\n"); }

void Console::Progress(const std::string& message) { Remark({{message}}); }

void Console::Warning(const std::string& message) {
  Remark({{"warning: ", Style::kWarning}, {message}});
}

void Console::Starting(const std::string& message) {
  if (!is_live_) Progress(message);
}

std::unique_ptr<LiveLine> Console::Show(const Activity& activity) {
  return is_live_ ? live_.Add(activity) : nullptr;
}

void Console::Report(const Error& error) {
  LogDebug("failed: {}", error.what());
  Remark({{"error: ", Style::kBad}, {std::string(TrimEnd(error.what()))}});
  if (!error.hint().empty()) Remark({{"hint: ", Style::kCommand}, {error.hint()}});
}

bool Console::CanAsk() { return ::isatty(STDIN_FILENO) != 0; }

std::optional<std::string> Console::Ask(const std::string& prompt) {
  Write(err_, prompt);
  // On a terminal, Ctrl-D ends one answer and not the dialogue.
  std::cin.clear();
  std::clearerr(stdin);
  // A signal may go to another thread, and would then not end the read.
  std::array<pollfd, 2> sources{{{STDIN_FILENO, POLLIN}, {InterruptDescriptor(), POLLIN}}};
  TEMP_FAILURE_RETRY(::poll(sources.data(), sources.size(), -1));
  std::string line;
  const bool answered = !Interrupted() && std::getline(std::cin, line);
  ThrowIfInterrupted();
  return answered ? std::optional(line) : std::nullopt;
}

void Console::Write(const Screen& screen, std::string_view bytes) {
  live_.Above([&] {
    const int error = screen.Write(bytes);
    const bool reader_left = error == EPIPE || error == EIO || error == EBADF;
    if (error == 0 || &screen != &out_) return;
    has_lost_reader_ = true;
    if (!reader_left) failure_ = SystemError("write to stdout", error);
  });
}

}  // namespace bottega::cli
