// `bottega new`: creates a task from a request.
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
  std::string issue;  ///< The issue's reference, as written in a pull request.
  Orders orders;
  bool has_given_title = false;
};

/// Records the task and writes task.md. The worktree is made by Task::workspace().
std::unique_ptr<Task> Create(Session& session, const NewTask& wanted);

/// The request's first line of text, without Markdown marks, cut to fit a commit's subject.
std::string TitleFromRequest(std::string_view request);

/// Refuses now what would otherwise stop a new task after its agents have been paid for.
void RequireReady(Session& session, const NewTask& wanted);

/// The title on one line; it may be empty. Refuses a title that is too long.
std::string CheckedTitle(const std::string& given);

}  // namespace bottega::task
