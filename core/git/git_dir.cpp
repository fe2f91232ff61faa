#include "core/git/git_dir.hpp"

#include <fcntl.h>

#include "core/system/text.hpp"

namespace bottega::git {
namespace {

constexpr const char* kCheckoutFile = "bottega-checkout";
constexpr std::string_view kLinkPrefix = "gitdir: ";

}  // namespace

bool IsWorktree(const fs::path& path) { return fs::exists(path / ".git"); }

std::optional<fs::path> LinkIn(const fs::path& worktree) {
  if (!fs::is_regular_file(worktree / ".git")) return std::nullopt;
  const std::string link = TextIfThere(worktree / ".git");
  if (!link.starts_with(kLinkPrefix)) return std::nullopt;
  return worktree / TrimEnd(std::string_view(link).substr(kLinkPrefix.size()));
}

void Link(const fs::path& worktree, const fs::path& git_dir) {
  // Written in place, since a draft that a kill left beside it would pass for work. Git ignores
  // line feeds at the end, so they cover what is left of a longer link until that is cut off.
  const fs::path path = worktree / ".git";
  const Descriptor file = Descriptor::Open(path, O_WRONLY | O_CREAT | O_NOFOLLOW);
  const std::string link = std::string(kLinkPrefix) + git_dir.string() + "\n";
  std::string padded = link;
  padded.resize(std::max<std::size_t>(link.size(), fs::file_size(path)), '\n');
  file.Write(padded);
  if (padded != link) file.Truncate(link.size());
}

fs::path BehindView(const fs::path& git_dir) {
  return git_dir.filename() == kViewFolder ? git_dir.parent_path() : git_dir;
}

std::optional<fs::path> GitDirOf(const fs::path& worktree) {
  const auto link = LinkIn(worktree);
  if (!link || !fs::exists(BehindView(*link) / "HEAD")) return std::nullopt;
  return fs::weakly_canonical(BehindView(*link));
}

bool IsOnBranch(const fs::path& worktree, const std::string& branch) {
  const auto git_dir = GitDirOf(worktree);
  return git_dir && TrimEnd(TextIfThere(*git_dir / "HEAD")) == "ref: refs/heads/" + branch;
}

std::optional<fs::path> PlaceOf(const fs::path& git_dir) {
  const std::string link = TextIfThere(git_dir / "gitdir");
  if (link.empty()) return std::nullopt;
  return (git_dir / TrimEnd(link)).lexically_normal().parent_path();
}

std::optional<fs::path> CheckoutBehind(const fs::path& git_dir) {
  const std::string checkout = TextIfThere(git_dir / kCheckoutFile);
  return checkout.empty() ? std::nullopt : std::optional<fs::path>(checkout);
}

void RecordCheckoutBehind(const fs::path& git_dir, const fs::path& checkout) {
  WriteFile(git_dir / kCheckoutFile, checkout.string());
}

}  // namespace bottega::git
