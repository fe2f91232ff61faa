#include "core/git/refs.hpp"

#include <fmt/core.h>

#include "core/git/locks.hpp"

namespace bottega::git {
namespace {

std::optional<std::vector<Ref>> ListInProcess(const Git& git, const Strings& prefixes) {
  if (git.reader() == nullptr) return std::nullopt;
  std::vector<Ref> refs;
  for (const std::string& prefix : prefixes) {
    auto some = git.reader()->RefsUnder(prefix);
    if (!some) return std::nullopt;
    std::ranges::move(*some, std::back_inserter(refs));
  }
  return refs;
}

}  // namespace

std::vector<Ref> ListRefs(const Git& git, const Strings& prefixes) {
  if (auto refs = ListInProcess(git, prefixes)) return *refs;
  Strings args{"for-each-ref", "--format=%(refname) %(objectname) %(symref)"};
  args.insert(args.end(), prefixes.begin(), prefixes.end());
  std::vector<Ref> refs;
  for (const std::string& line : Split(git.Run(args), '\n')) {
    const Strings fields = Split(line, ' ');
    refs.push_back({fields.at(0), fields.at(1), fields.size() > 2 ? fields[2] : ""});
  }
  return refs;
}

Strings RefsUnder(const Git& git, const std::string& prefix) {
  Strings names;
  for (Ref& ref : ListRefs(git, {prefix})) names.push_back(std::move(ref.name));
  return names;
}

void ReplaceRefs(const Repository& repository, const Strings& refs, const std::string& survivor,
                 const std::string& commit) {
  Options options = WithoutHooks();
  if (!survivor.empty()) options.input = fmt::format("update {} {}\n", survivor, commit);
  for (const std::string& ref : refs) {
    if (ref != survivor) options.input += "delete " + ref + "\n";
  }
  if (options.input.empty()) return;
  const FileLock lock = repository.LockSharedFiles();
  const Completed update = AttemptBesideOthers(
      [&] { return repository.git().Attempt({"update-ref", "--stdin"}, options); });
  if (!update.ok()) throw Failed("git update-ref failed: " + ComplaintOf(update));
}

}  // namespace bottega::git
