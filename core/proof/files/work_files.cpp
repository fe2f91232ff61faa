#include "core/proof/files/work_files.hpp"

#include "core/proof/files/renames.hpp"
#include "core/proof/files/test_configuration.hpp"
#include "core/source/inline_tests.hpp"
#include "core/source/outline.hpp"
#include "core/system/hash.hpp"

namespace bottega::proof {
namespace {

/// A larger file is treated as data, and compared by its blob id.
constexpr std::size_t kMostTestBytes = 4 * kMebibyte;

struct Fingerprints {
  source::Fingerprint code = 0;
  source::Fingerprint tests = 0;
};

/// Every floor sorts the changed files anew, so each blob is parsed only once in a command.
std::optional<Fingerprints> FingerprintsOf(const git::Git& git, const std::string& path,
                                           const git::Entry& entry) {
  static std::mutex mutex;
  static std::map<std::string, std::optional<Fingerprints>> known;
  const std::scoped_lock lock(mutex);
  if (known.contains(entry.id)) return known.at(entry.id);
  const auto outline = source::OutlineOf(*source::LanguageOf(path), git::BytesOf(git, entry));
  return known[entry.id] =
             outline ? std::optional(Fingerprints{outline->code, outline->tests}) : std::nullopt;
}

void NoteInlineTests(const git::Git& git, WorkFile& file) {
  const auto before = FingerprintsOf(git, file.path, file.before);
  const auto after = FingerprintsOf(git, file.path, file.after);
  file.changes_tests = before && after && before->tests != after->tests;
  file.changes_code = !file.changes_tests || before->code != after->code;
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
  return is_source ? std::string(Trim(source::SplitSource(path, text).tests)) : text;
}

WorkFiles::WorkFiles(const FloorInput& input, const results::Report& report) : input_(input) {
  const Kinds kinds(input.settings, input.test_folders);
  const UnlistedConfiguration configuration = FindUnlistedConfiguration(input, kinds);
  for (const git::Change& change : input.Changes()) {
    Kind kind = Has(configuration.certain, change.path) ? Kind::kSteering : kinds.Of(change.path);
    if (kind == Kind::kCode && HoldsTestsOf(report, change.path)) kind = Kind::kTest;
    WorkFile file{change, kind, kind == Kind::kCode, kind == Kind::kTest,
                  kind != Kind::kTest && Has(configuration.possible, change.path)};
    if (kind == Kind::kCode && MayHoldInlineTests(file.path)) NoteInlineTests(input.git(), file);
    files_.push_back(std::move(file));
  }
}

const WorkFile* WorkFiles::Find(const std::string& path) const {
  const auto file = std::ranges::find(files_, path, &WorkFile::path);
  return file == files_.end() ? nullptr : &*file;
}

Strings WorkFiles::PathsWhere(const std::function<bool(const WorkFile&)>& holds) const {
  Strings paths;
  for (const WorkFile& file : files_) {
    if (holds(file)) paths.push_back(file.path);
  }
  return paths;
}

Strings WorkFiles::Configuration() const {
  return PathsWhere([](const WorkFile& file) {
    const bool is_bottegas = fs::path(file.path).filename() == kSettingsFile;
    return (file.kind == Kind::kSteering || file.may_steer) && !is_bottegas;
  });
}

const std::map<std::string, Versions>& WorkFiles::TestTexts() const {
  return texts_.Get([&] {
    Strings blobs;
    for (const WorkFile& file : files_) {
      if (file.changes_tests && file.before.is_file()) blobs.push_back(file.before.id);
      if (file.changes_tests && file.after.is_file()) blobs.push_back(file.after.id);
    }
    auto texts = TextsOf(input_.git(), blobs);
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
  const std::string_view word = WrittenName(test.name);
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

std::string WorkFiles::MarkOf(const Strings& paths) const {
  std::string entries;
  for (const WorkFile& file : files_) {
    if (Has(paths, file.path)) entries += file.after.At(file.path) + "\n";
  }
  return Sha256(entries);
}

}  // namespace bottega::proof
