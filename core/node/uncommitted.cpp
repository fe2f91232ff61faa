#include "core/node/uncommitted.hpp"

namespace bottega {

void WarnOfUncommitted(const git::Repository& repository, Reporter& reporter,
                       const std::string& taken) {
  // bottega reads its own files from the checkout, committed or not.
  static const Strings own{"bottega.json", "bottega.lock", ".atdd-pipeline.json", ".bottega/",
                           ".worktreeinclude"};
  const Completed status = repository.git().Attempt(
      {"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"},
      {.variables = {{"GIT_OPTIONAL_LOCKS", "0"}}});
  Strings files;
  for (const std::string& record : Split(status.out, '\0')) {
    const std::string file = record.substr(3);
    const auto holds_it = [&](const std::string& path) { return file.starts_with(path); };
    if (std::ranges::none_of(own, holds_it) && (taken.empty() || !IsWithin(file, taken)))
      files.push_back(file);
  }
  if (files.empty()) return;
  reporter.Warning("agents will not see what is not committed in your checkout: " +
                   Summarize(files));
}

}  // namespace bottega
