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

std::map<std::string, std::string> TextsOf(const git::Git& git, Strings blobs) {
  std::map<std::string, std::string> texts;
  for (const auto& [id, size] : git::SizesOf(git, blobs)) {
    if (size <= kMostTestBytes) continue;
    texts[id] = id;
    std::erase(blobs, id);
  }
  git::ReadBlobs(git, blobs,
                 [&](const std::string& id, std::string_view bytes) { texts[id] = bytes; });
  return texts;
}

}  // namespace

std::string TestPartOf(Kind kind, const std::string& path, const std::string& text) {
  const bool is_source = kind == Kind::kCode && MayHoldInlineTests(path);
  return is_source ? std::string(Trim(SplitSource(text).tests)) : text;
}

WorkFiles::WorkFiles(const Trial& trial) : trial_(trial) {
  if (trial.tree == trial.base_tree) return;
  const Kinds kinds(trial.settings, trial.test_folders);
  for (const git::Change& change : git::ChangesBetween(trial.git(), trial.base_tree, trial.tree)) {
    const Kind kind = kinds.Of(change.path);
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

std::string WorkFiles::WithBasesTests(bool and_steering) const {
  std::string steering;
  for (const WorkFile& file : files_) {
    if (file.kind == Kind::kSteering && !and_steering)
      steering += git::BytesOf(trial_.git(), file.after);
  }
  Strings entries;
  for (const WorkFile& file : files_) {
    const bool is_built = file.is_new() && IsListedInBuilds(file.path) &&
                          HasPhrase(steering, fs::path(file.path).stem().string());
    if ((file.kind == Kind::kTest && !is_built) || (file.kind == Kind::kSteering && and_steering)) {
      entries.push_back(file.before.At(file.path));
    } else if (file.kind == Kind::kCode && file.changes_tests && file.after.is_file()) {
      entries.push_back(SplicedEntry(file, git::BytesOf(trial_.git(), file.after), file.before));
    }
  }
  if (entries.empty()) return trial_.tree;
  const git::TreeBuilder builder(trial_.git(), trial_.tree);
  builder.Take(entries);
  return builder.Write();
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
