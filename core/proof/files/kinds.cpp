#include "core/proof/files/kinds.hpp"

#include "core/config/paths.hpp"
#include "core/system/glob.hpp"
#include "core/system/json_file.hpp"

namespace bottega::proof {
namespace {

struct TestNames {
  Strings folder_words;
  Strings folders;
  Strings first_words;  ///< Of a file's name without its extension.
  Strings last_words;
  Strings helpers;  ///< From here on, globs.
  Strings files;
};
BOOST_DESCRIBE_STRUCT(TestNames, (),
                      (folder_words, folders, first_words, last_words, helpers, files))

struct KindTable {
  TestNames tests;
  Strings steering;
  Strings scripts;
  Strings prose;
  Strings listed_in_builds;
  Strings inline_tests;
  Strings makefiles;
  std::map<std::string, Strings> remembered_in_caches;
  Strings compiled;
};
BOOST_DESCRIBE_STRUCT(KindTable, (),
                      (tests, steering, scripts, prose, listed_in_builds, inline_tests, makefiles,
                       remembered_in_caches, compiled))

const KindTable& Table() {
  static const auto table = ReadSettings<KindTable>(ProfilesDirectory() / "file-kinds.json");
  return table;
}

Strings ScriptsIn(std::string line, const fs::path& folder) {
  std::ranges::replace_if(
      line, [](char letter) { return Has(std::string_view("\t\n;&|()<>'\""), letter); }, ' ');
  Strings scripts;
  for (const std::string& word : Split(line, ' ')) {
    const bool is_script =
        fs::path(word).has_extension() ? FitsAnyGlob(Table().scripts, word) : Contains(word, "/");
    if (is_script) scripts.push_back((folder / word).lexically_normal());
  }
  return scripts;
}

bool IsTestFolderName(const std::string& name) {
  const TestNames& names = Table().tests;
  const Strings words = WordsOfName(name);
  return Has(names.folders, name) ||
         std::ranges::find_first_of(words, names.folder_words) != words.end();
}

}  // namespace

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

bool MayHoldInlineTests(const std::string& path) { return FitsAnyGlob(Table().inline_tests, path); }

bool IsMakefile(const std::string& path) { return FitsAnyGlob(Table().makefiles, path); }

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
      scripts_(ScriptsIn(settings.test_cmd + " " + settings.quick_test_cmd, folder_)) {}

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
  return FitsAnyGlob(Table().steering, path) || Has(scripts_, path);
}

}  // namespace bottega::proof
