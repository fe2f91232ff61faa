#include "core/proof/files/mixes.hpp"

#include "core/git/commits.hpp"
#include "core/proof/files/build_changes.hpp"
#include "core/source/inline_tests.hpp"

namespace bottega::proof {
namespace {

SourceChanges SourcesOf(const WorkFiles& files) {
  SourceChanges sources;
  for (const WorkFile& file : files.all()) {
    if (file.kind != Kind::kCode || file.may_steer) continue;
    if (file.is_new()) sources.added.push_back(file.path);
    if (!file.after.exists()) sources.removed.push_back(file.path);
  }
  return sources;
}

}  // namespace

// A new package had no earlier test setup, and a removed one has nothing left to test.
bool Mixes::IsInNewOrRemovedPackage(const WorkFile& file) const {
  const fs::path folder = fs::path(file.path).parent_path();
  if ((!file.is_new() && file.after.exists()) || folder.empty()) return false;
  const auto is_its_code = [&](const WorkFile& other) {
    return other.kind == Kind::kCode && !other.may_steer && IsWithin(other.path, folder);
  };
  const std::string& other_tree = file.is_new() ? input_.base_tree : input_.tree;
  return !input_.git().HasObject(other_tree + ":" + folder.string()) &&
         std::ranges::any_of(files_.all(), is_its_code) && !IsToolSettings(folder);
}

const std::map<std::string, std::string>& Mixes::Moves() const {
  return moves_.Get([&] { return git::MovesBetween(input_.git(), input_.base_tree, input_.tree); });
}

std::map<std::string, std::string> Mixes::MovesOfCode() const {
  std::map<std::string, std::string> moves = Moves();
  std::erase_if(moves, [&](const auto& move) {
    const WorkFile& old_file = *files_.Find(move.second);
    const bool is_edited = old_file.before != files_.Find(move.first)->after;
    return old_file.kind != Kind::kCode || (old_file.may_steer && is_edited);
  });
  return moves;
}

bool Mixes::MovesWithItsCode(const WorkFile& file) const {
  if (!file.is_new() && file.after.exists()) return false;
  const auto twin = std::ranges::find_if(files_.all(), [&](const WorkFile& other) {
    return other.before == file.after && other.after == file.before;
  });
  if (twin == files_.all().end()) return false;
  const fs::path old_folder = fs::path(file.is_new() ? twin->path : file.path).parent_path();
  return std::ranges::any_of(files_.all(), [&](const WorkFile& other) {
    return other.kind == Kind::kCode && !other.after.exists() &&
           fs::path(other.path).parent_path() == old_folder;
  });
}

git::Entry Mixes::WithoutChangesToTesting(const WorkFile& file) const {
  const git::Git& git = input_.git();
  if (IsDependencyList(file.path) || IsInNewOrRemovedPackage(file)) return file.after;
  if (!file.before.is_file() || !file.after.is_file() || IsToolSettings(file.path))
    return file.before;
  const Versions text{git::BytesOf(git, file.before), git::BytesOf(git, file.after)};
  const SourceChanges sources = SourcesOf(files_);
  if (!sources.added.empty() && WithNewNames(text.before, MovesOfCode()) == text.after)
    return file.after;
  std::optional<std::string> mixed = IsManifest(file.path) ? WithBuildKeys(text) : std::nullopt;
  if (!mixed) {
    mixed = WithBuildChanges(text, git::HunksBetween(text.before, text.after), sources);
  }
  if (mixed == text.after) return file.after;
  return mixed == text.before ? file.before
                              : git::Entry{file.before.mode, git::WriteBlob(git, *mixed)};
}

const git::Entry& Mixes::AsBaseTests(const WorkFile& file) const {
  if (!as_base_tests_.contains(file.path))
    as_base_tests_[file.path] = WithoutChangesToTesting(file);
  return as_base_tests_.at(file.path);
}

Strings Mixes::ThoseThatGoBack(const Strings& configuration) const {
  return files_.PathsWhere([&](const WorkFile& file) {
    return Has(configuration, file.path) && AsBaseTests(file) != file.after;
  });
}

std::string Mixes::WorkWith(const FromBase& from_base) const {
  const git::Git& git = input_.git();
  Strings entries;
  std::string builds;
  for (const WorkFile& file : files_.all()) {
    if (file.kind != Kind::kSteering && !file.may_steer) continue;
    const git::Entry entry =
        Has(from_base.configuration, file.path) ? AsBaseTests(file) : file.after;
    if (entry != file.after) entries.push_back(entry.At(file.path));
    if (entry != file.before) builds += git::BytesOf(git, entry);
  }
  const std::set<std::string> tests(from_base.tests.begin(), from_base.tests.end());
  for (const WorkFile& file : files_.all()) {
    if (!tests.contains(file.path)) continue;
    if (file.kind == Kind::kTest) {
      // A file that the work's build names has to be there.
      const bool is_built = file.is_new() && IsListedInBuilds(file.path) &&
                            HasPhrase(builds, fs::path(file.path).stem().string());
      const git::Entry former = is_built ? FormerOf(file) : file.before;
      if (!is_built || former.exists()) entries.push_back(former.At(file.path));
    } else if (file.after.is_file()) {
      entries.push_back(SplicedEntry(file, git::BytesOf(git, file.after), FormerOf(file)));
    }
  }
  return entries.empty() ? input_.tree : input_.testing.TreeWith(input_.tree, entries);
}

std::string Mixes::WithCodeOf(const std::string& commit) const {
  Strings entries;
  for (const WorkFile& file : files_.all()) {
    if (file.kind == Kind::kTest || file.kind == Kind::kSteering) {
      entries.push_back(file.after.At(file.path));
    } else if (file.changes_tests && file.after.is_file()) {
      if (const auto code = git::FileIn(input_.git(), commit, file.path))
        entries.push_back(SplicedEntry(file, *code, file.after));
    }
  }
  return input_.testing.TreeWith(commit, entries);
}

git::Entry Mixes::FormerOf(const WorkFile& file) const {
  if (!file.is_new()) return file.before;
  const auto& moves = Moves();
  return moves.contains(file.path) ? files_.Find(moves.at(file.path))->before : file.before;
}

std::string Mixes::SplicedEntry(const WorkFile& file, std::string_view code_from,
                                const git::Entry& tests_from) const {
  const std::string text =
      source::Spliced(file.path, code_from, git::BytesOf(input_.git(), tests_from));
  return git::Entry{file.after.mode, git::WriteBlob(input_.git(), text)}.At(file.path);
}

}  // namespace bottega::proof
