// `new`
#pragma once

#include <memory>

#include "core/task/task.hpp"

namespace bottega::task {

inline constexpr std::size_t kMaxRequestBytes = 8 * kMebibyte;

struct NewTask {
  std::string title;  ///< Empty: from the request's first line.
  std::string request;
  std::string base;
  std::string from;
  Bindings roles;
  std::string issue;  ///< As a pull request refers to it.
  Orders orders;
  bool has_given_title = false;
};

/// Records the task and writes task.md. The worktree is made by Task::workspace().
std::unique_ptr<Task> Create(Run& run, const NewTask& wanted);

/// The first line that has words, without Markdown's marks, cut to fit a commit's subject.
std::string TitleFromRequest(std::string_view request);

/// Refuses now what would otherwise stop a new task after its agents have been paid for.
void RequireReady(Run& run, const NewTask& wanted);

/// On one line, and perhaps empty. Refuses one that is too long.
std::string CheckedTitle(const std::string& given);

}  // namespace bottega::task
