#include "core/proof/files/work_files.hpp"

#include "core/git/commits.hpp"
#include "core/proof/files/inline_tests.hpp"
#include "core/system/hash.hpp"

namespace bottega::proof {
namespace {

/// Past this, a file is data, and its id stands for its text.
constexpr std::size_t kMostTestBytes = 4 * kMebibyte;

void NoteInlineTests(const git::Git& git, WorkFile& file) {
  const Source before = SplitSource(git::BytesOf(git, file.before));
  const Source after = SplitSource(git::BytesOf(git, file.after));
  file.changes_tests = Trim(before.tests) != Trim(after.tests);
  file.changes_code = !file.changes_tests || Trim(before.code) != Trim(after.code);
}

bool HoldsTestsOf(const results::Report& report, const std::string& path) {
  if (!fs::path(path).filename().string().starts_with("test") || MayHoldInlineTests(path))
    return false;
  return std::ranges::any_of(report.tests(),
                             [&](const auto& test) { return report.GroupOf(test).file == path; });
}

std::map<std::string, std::string> TextsOf(const git::Git& git, const Strings& blobs) {
  std::map<std::string, std::string> texts;
  git::ReadBlobs(git, blobs, kMostTestBytes,
                 [&](const std::string& id, auto bytes) { texts[id] = bytes.value_or(id); });
  return texts;
}

}  // namespace

std::string TestPartOf(Kind kind, const std::string& path, const std::string& text) {
  const bool is_source = kind == Kind::kCode && MayHoldInlineTests(path);
  return is_source ? std::string(Trim(SplitSource(text).tests)) : text;
}

WorkFiles::WorkFiles(const Trial& trial, const results::Report& report) : trial_(trial) {
  const Kinds kinds(trial.settings, trial.test_folders);
  for (const git::Change& change : trial.Changes()) {
    const Kind by_name = kinds.Of(change.path);
    const Kind kind =
        by_name == Kind::kCode && HoldsTestsOf(report, change.path) ? Kind::kTest : by_name;
    WorkFile file{change, kind, kind == Kind::kCode, kind == Kind::kTest};
    if (kind == Kind::kCode && MayHoldInlineTests(file.path)) NoteInlineTests(trial.git(), file);
    files_.push_back(std::move(file));
  }
}

Strings WorkFiles::PathsWhere(const std::function<bool(const WorkFile&)>& holds) const {
  Strings paths;
  for (const WorkFile& file : files_) {
    if (holds(file)) paths.push_back(file.path);
  }
  return paths;
}

const std::map<std::string, Versions>& WorkFiles::TestTexts() const {
  return texts_.Get([&] {
    Strings blobs;
    for (const WorkFile& file : files_) {
      if (file.changes_tests && file.before.is_file()) blobs.push_back(file.before.id);
      if (file.changes_tests && file.after.is_file()) blobs.push_back(file.after.id);
    }
    auto texts = TextsOf(trial_.git(), blobs);
    std::map<std::string, Versions> versions;
    for (const WorkFile& file : files_) {
      if (!file.changes_tests) continue;
      versions[file.path] = {TestPartOf(file.kind, file.path, texts[file.before.id]),
                             TestPartOf(file.kind, file.path, texts[file.after.id])};
    }
    return versions;
  });
}

std::string WorkFiles::FileOf(const results::Report& report, const results::Test& test) const {
  const std::string& named = report.GroupOf(test).file;
  if (TestTexts().contains(named)) return named;
  std::string_view word = results::StemOf(test.name);
  word = word.substr(0, word.find('('));
  word.remove_prefix(word.find(' ') == std::string_view::npos ? word.rfind('.') + 1 : 0);
  std::string likeliest;
  for (const auto& [path, text] : TestTexts()) {
    if (!named.empty()) {
      if (path.ends_with("/" + named) || named.ends_with("/" + path)) return path;
      continue;
    }
    const bool had_it = HasPhrase(text.before, word);
    const bool has_it = HasPhrase(text.after, word);
    if (had_it != has_it) return path;
    if (had_it && likeliest.empty()) likeliest = path;
  }
  return likeliest;
}

std::string WorkFiles::WithBasesTests(const Strings& steering) const {
  std::string builds;
  for (const WorkFile& file : files_) {
    if (file.kind == Kind::kSteering && !Has(steering, file.path))
      builds += git::BytesOf(trial_.git(), file.after);
  }
  Strings entries;
  for (const WorkFile& file : files_) {
    if (file.kind == Kind::kCode && file.changes_tests && file.after.is_file()) {
      entries.push_back(SplicedEntry(file, git::BytesOf(trial_.git(), file.after), FormerOf(file)));
    } else if (file.kind == Kind::kTest || Has(steering, file.path)) {
      // A file that the work's build names has to be there.
      const bool is_built = file.is_new() && IsListedInBuilds(file.path) &&
                            HasPhrase(builds, fs::path(file.path).stem().string());
      const git::Entry former = is_built ? FormerOf(file) : file.before;
      if (!is_built || former.exists()) entries.push_back(former.At(file.path));
    }
  }
  if (entries.empty()) return trial_.tree;
  const git::TreeBuilder builder(trial_.git(), trial_.tree);
  builder.Take(entries);
  return builder.Write();
}

git::Entry WorkFiles::FormerOf(const WorkFile& file) const {
  if (!file.is_new()) return file.before;
  const auto& moves =
      moves_.Get([&] { return git::MovesBetween(trial_.git(), trial_.base_tree, trial_.tree); });
  return moves.contains(file.path)
             ? std::ranges::find(files_, moves.at(file.path), &WorkFile::path)->before
             : file.before;
}

std::string WorkFiles::WithCodeOf(const std::string& commit) const {
  Strings entries;
  for (const WorkFile& file : files_) {
    if (file.kind == Kind::kTest || file.kind == Kind::kSteering) {
      entries.push_back(file.after.At(file.path));
    } else if (file.changes_tests && file.after.is_file()) {
      if (const auto code = git::FileIn(trial_.git(), commit, file.path))
        entries.push_back(SplicedEntry(file, *code, file.after));
    }
  }
  const git::TreeBuilder builder(trial_.git(), commit);
  builder.Take(entries);
  return builder.Write();
}

std::string WorkFiles::SplicedEntry(const WorkFile& file, std::string_view code_from,
                                    const git::Entry& tests_from) const {
  const std::string text = Spliced(code_from, git::BytesOf(trial_.git(), tests_from));
  return git::Entry{file.after.mode, git::WriteBlob(trial_.git(), text)}.At(file.path);
}

std::string WorkFiles::MarkOf(const Strings& paths) const {
  std::string entries;
  for (const WorkFile& file : files_) {
    if (Has(paths, file.path)) entries += file.after.At(file.path) + "\n";
  }
  return Sha256(entries);
}

}  // namespace bottega::proof
