#include "cli/terminal/screen.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include <fmt/core.h>

#include "core/system/environment.hpp"

namespace bottega::cli {

Screen::Screen(int fd)
    : fd_(fd),
      is_interactive_(::isatty(fd) != 0 && GetVariable("TERM").value_or("dumb") != "dumb"),
      has_colour_(is_interactive_ && !GetVariable("NO_COLOR")) {}

WindowSize Screen::size() const {
  winsize window{};
  if (::ioctl(fd_, TIOCGWINSZ, &window) != 0 || window.ws_col == 0 || window.ws_row == 0) return {};
  return {window.ws_col, window.ws_row};
}

int Screen::Write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(::write(fd_, bytes.data(), bytes.size()));
    if (written < 0) return errno;
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return 0;
}

bool Screen::IsInForeground() const {
  const pid_t foreground = ::tcgetpgrp(fd_);
  return foreground < 0 || foreground == ::getpgrp();
}

void Screen::Draw(std::vector<Styled> lines) {
  if (lines.empty() || !IsInForeground()) return Erase();
  const WindowSize window = size();
  const std::size_t most = std::max<std::size_t>(window.rows, 3) - 1;
  if (lines.size() > most) {
    const std::size_t hidden = lines.size() - most + 1;
    lines.resize(most);
    lines.back() = {{fmt::format("… and {} more", hidden), Style::kDim}};
  }
  // Wrapping is off meanwhile, for a terminal that takes some character to be wider than we do.
  std::string frame = "\r\x1b[?7l";
  for (const Styled& line : lines)
    frame += "\x1b[K" + Painted(Fitted(line, window.columns), has_colour_) + "\n";
  Write(frame + fmt::format("\x1b[J\x1b[?7h\x1b[{}A", lines.size()));
  has_drawn_ = true;
}

void Screen::Erase() {
  if (std::exchange(has_drawn_, false) && IsInForeground()) Write("\r\x1b[K\n\x1b[J\x1b[1A");
}

}  // namespace bottega::cli
