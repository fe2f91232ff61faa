#pragma once

#include <string_view>

#include "cli/terminal/styled.hpp"

namespace bottega::cli {

struct WindowSize {
  std::size_t columns = 80;
  std::size_t rows = 24;
};

/// What stdout or stderr leads to.
class Screen {
 public:
  explicit Screen(int fd);

  /// A terminal that can move its cursor.
  bool is_interactive() const { return is_interactive_; }
  bool has_colour() const { return has_colour_; }
  WindowSize size() const;

  /// Gives 0, or the errno of the write that failed.
  int Write(std::string_view bytes) const;

  /// Draws lines at the cursor, over those drawn before, and leaves the cursor at their start. So a
  /// window that is resized, and wraps them, does not make it lose its place.
  void Draw(std::vector<Styled> lines);
  void Erase();

 private:
  /// A job in the background must not draw over the shell's prompt.
  bool IsInForeground() const;

  int fd_;
  bool is_interactive_;
  bool has_colour_;
  bool has_drawn_ = false;
};

}  // namespace bottega::cli
