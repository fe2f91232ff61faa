#include "core/dispatch/run_dir.hpp"

namespace bottega {
namespace {

/// A launcher's other machines do not share this one's temporary directory.
fs::path SharedPrivateDirs(const fs::path& run_dir) {
  return run_dir.parent_path().parent_path() / "private";
}

}  // namespace

void LayOutRunDir(const JobContext& job, const Workspace& workspace, const Assignment& assignment) {
  const fs::path& run_dir = assignment.run_dir;
  fs::create_directories(run_dir / "scratch");
  WriteFile(run_dir / "prompt.md", job.masker.Mask(assignment.prompt));
  for (const auto& [name, text] : assignment.documents) WriteFile(run_dir / name, text);
  IssueTicket(run_dir, {.role = assignment.role,
                        .signals = assignment.signals,
                        .items = assignment.items,
                        .worktree = workspace.path(),
                        .checkout = job.repository.checkout()});
}

std::string PrivateDirPrefix(const Agent& agent, const fs::path& run_dir) {
  if (!IsLauncher(agent.profile.launcher)) return "bottega";
  fs::create_directories(SharedPrivateDirs(run_dir));
  return SharedPrivateDirs(run_dir) / "run";
}

Reach ReachOf(const Assignment& assignment, const sdk::Launch& launch,
              const fs::path& private_dir) {
  Reach reach{.writes_worktree = WritesWorktree(assignment.permissions),
              .writable = {assignment.run_dir},
              .private_dir = private_dir};
  std::ranges::copy(assignment.permissions.writable_dirs, std::back_inserter(reach.writable));
  std::ranges::copy_if(launch.state, std::back_inserter(reach.writable),
                       [](const std::string& path) { return path.starts_with('/'); });
  for (const char* own : {"run.json", "live.json", "prompt.md", "events.jsonl", "stderr.log"}) {
    reach.read_only.push_back(assignment.run_dir / own);
  }
  return reach;
}

void RemovePrivateDirs(const fs::path& run_dir) {
  std::error_code stays;
  fs::remove_all(SharedPrivateDirs(run_dir), stays);
}

void RemoveAllButFiles(const fs::path& run_dir) {
  std::vector<fs::path> others;
  for (const auto& entry :
       fs::recursive_directory_iterator(run_dir, fs::directory_options::skip_permission_denied)) {
    const fs::file_status status = entry.symlink_status();
    if (fs::is_directory(status)) {
      fs::permissions(entry, fs::perms::owner_all, fs::perm_options::add);
    } else if (!fs::is_regular_file(status)) {
      others.push_back(entry);
    }
  }
  for (const fs::path& other : others) fs::remove(other);
}

void MaskAgentsFiles(const Masker& masker, const fs::path& run_dir) {
  if (masker.empty()) return;
  std::vector<fs::path> files;
  for (const auto& entry :
       fs::recursive_directory_iterator(run_dir, fs::directory_options::skip_permission_denied)) {
    const bool is_own = entry == run_dir / "events.jsonl" || entry == run_dir / "run.json";
    if (is_own || entry.is_symlink()) continue;
    // Tools leave caches that even their owner may not read or replace.
    const fs::perms needed = entry.is_directory() ? fs::perms::owner_all : fs::perms::owner_read;
    std::error_code not_ours;
    fs::permissions(entry, needed, fs::perm_options::add, not_ours);
    if (entry.is_regular_file()) files.push_back(entry);
  }
  for (const fs::path& file : files) masker.MaskFile(file);
}

}  // namespace bottega
