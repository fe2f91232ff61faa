#include "cli/console.hpp"

#include <unistd.h>

#include <cstdio>
#include <iostream>

#include "core/system/interrupt.hpp"
#include "core/system/log.hpp"
#include "core/system/text.hpp"

namespace bottega::cli {

void Console::Line(std::string_view text) {
  Write(json_ ? STDERR_FILENO : STDOUT_FILENO, Printable(text) + "\n");
}

void Console::Json(std::string_view text) {
  if (json_) Write(STDOUT_FILENO, Printable(text));
}

void Console::Raw(std::string_view bytes) {
  Write(STDOUT_FILENO, ::isatty(STDOUT_FILENO) != 0 ? Printable(bytes) : bytes);
}

void Console::Progress(const std::string& message) {
  Write(STDERR_FILENO, Printable(message) + "\n");
}

void Console::Warning(const std::string& message) { Progress("warning: " + message); }

void Console::Report(const Error& error) {
  LogDebug("failed: {}", error.what());
  Progress("error: " + std::string(TrimEnd(error.what())));
  if (!error.hint().empty()) Progress("hint: " + error.hint());
}

bool Console::CanAsk() { return ::isatty(STDIN_FILENO) != 0; }

std::optional<std::string> Console::Ask(const std::string& prompt) {
  Write(STDERR_FILENO, prompt);
  // On a terminal, Ctrl-D ends one answer and not the dialogue.
  std::cin.clear();
  std::clearerr(stdin);
  std::string line;
  const bool answered = !Interrupted() && std::getline(std::cin, line);
  if (Interrupted()) throw InterruptedError();
  return answered ? std::optional(line) : std::nullopt;
}

void Console::Write(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(::write(fd, bytes.data(), bytes.size()));
    if (written < 0) {
      const bool reader_left = errno == EPIPE || errno == EIO || errno == EBADF;
      if (fd == STDOUT_FILENO && !reader_left) failure_ = SystemError("write to stdout");
      return;
    }
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

}  // namespace bottega::cli
