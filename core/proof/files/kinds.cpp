#include "core/proof/files/kinds.hpp"

#include "core/config/paths.hpp"
#include "core/proof/files/kind_table.hpp"
#include "core/proof/files/scripts.hpp"
#include "core/system/glob.hpp"
#include "core/system/json_file.hpp"

namespace bottega::proof {
namespace {

bool IsTestFolderName(const std::string& name) {
  const TestNames& names = Table().tests;
  const Strings words = WordsOfName(name);
  return Has(names.folders, name) ||
         std::ranges::find_first_of(words, names.folder_words) != words.end();
}

}  // namespace

const KindTable& Table() {
  static const auto table = ReadSettings<KindTable>(ProfilesDirectory() / "file-kinds.json");
  return table;
}

Strings WordsOfName(std::string_view name) {
  const auto is = [](int (*test)(int), char letter) {
    return test(static_cast<unsigned char>(letter)) != 0;
  };
  std::string spaced;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const bool follows_lower = at > 0 && is(std::islower, name[at - 1]);
    const bool precedes_lower = at + 1 < name.size() && is(std::islower, name[at + 1]);
    if (is(std::isupper, name[at]) && (follows_lower || precedes_lower)) spaced += ' ';
    spaced += is(std::ispunct, name[at]) ? ' ' : name[at];
  }
  Strings words = Split(Lowercase(spaced), ' ');
  std::erase(words, "");
  return words;
}

bool IsNamedLikeTest(const std::string& path) {
  const TestNames& names = Table().tests;
  if (FitsAnyGlob(names.helpers, path)) return false;
  const Strings words = WordsOfName(fs::path(path).stem().string());
  if (words.empty()) return false;
  return Has(names.first_words, words.front()) || Has(names.last_words, words.back()) ||
         FitsAnyGlob(names.files, path);
}

bool IsListedInBuilds(const std::string& path) {
  return FitsAnyGlob(Table().listed_in_builds, path);
}

bool MayHoldInlineTests(const std::string& path) {
  return FitsAnyGlob(Table().inline_tests, fs::path(path).filename().string());
}

bool IsSource(const std::string& path) { return FitsAnyGlob(Table().sources, path); }

bool IsShellScript(const std::string& path) { return FitsAnyGlob(Table().shell_scripts, path); }

bool IsDependencyList(const std::string& path) {
  return FitsAnyGlob(Table().dependency_lists, path);
}

bool IsManifest(const std::string& path) {
  return IsDependencyList(path) || FitsAnyGlob(Table().manifests, path);
}

bool IsToolSettings(const std::string& path) { return FitsAnyGlob(Table().tool_settings, path); }

bool IsSettingsFormat(const std::string& path) {
  return FitsAnyGlob(Table().settings_formats, path);
}

bool MayCheck(const std::string& path, std::string_view line) {
  if (!IsSource(path) || IsShellScript(path) || path.ends_with(".bats")) return true;
  const Strings words = WordsOfName(line);
  return std::ranges::find_first_of(words, Table().tests.check_words) != words.end();
}

bool IsCompiled(const std::string& path) { return FitsAnyGlob(Table().compiled, path); }

bool SpoilsCache(const std::string& path, const fs::path& cache) {
  return std::ranges::any_of(Table().remembered_in_caches, [&](const auto& memory) {
    return FitsAnyGlob(memory.second, path) && fs::exists(cache / memory.first);
  });
}

Kinds::Kinds(const Settings& settings, Strings test_folders)
    : folder_(settings.folder),
      test_files_(settings.test_files),
      test_folders_(std::move(test_folders)),
      scripts_(ScriptsIn(settings.test_cmd + "\n" + settings.quick_test_cmd, folder_)) {}

Kind Kinds::Of(const std::string& path) const {
  if (IsInTestFolder(path)) return Kind::kTest;
  if (Steers(path)) return Kind::kSteering;
  if (FitsAnyGlob(Table().prose, path)) return Kind::kProse;
  return IsTest(path) ? Kind::kTest : Kind::kCode;
}

bool Kinds::IsTest(const std::string& path) const {
  if (IsInTestFolder(path)) return true;
  return !test_files_ && (IsNamedLikeTest(path) || FitsAnyGlob(Table().tests.helpers, path));
}

bool Kinds::IsInTestFolder(const std::string& path) const {
  const auto holds_it = [&](const std::string& folder) { return IsWithin(path, folder); };
  if (std::ranges::any_of(test_folders_, holds_it)) return true;
  // The name of the project's own folder makes no test of its files.
  const bool is_inside = !folder_.empty() && IsWithin(path, folder_);
  const fs::path own = is_inside ? path.substr(std::min(folder_.size() + 1, path.size())) : path;
  if (test_files_) return FitsAnyGlob(*test_files_, own.string());
  return std::ranges::any_of(Split(own.parent_path().string(), '/'), IsTestFolderName);
}

bool Kinds::Steers(const std::string& path) const {
  return IsManifest(path) || FitsAnyGlob(Table().steering, path) || Has(scripts_, path);
}

}  // namespace bottega::proof
