// What a file is to the suite, going by its path: profiles/file-kinds.json.
#pragma once

#include "core/config/settings.hpp"
#include "core/system/files.hpp"

namespace bottega::proof {

enum class Kind {
  kCode,
  kTest,      ///< Also a fixture, a golden file or a helper.
  kSteering,  ///< It decides how the suite is built and run.
  kProse,     ///< Code for which nobody expects a test.
};

class Kinds {
 public:
  /// All that is in `test_folders` is a test.
  explicit Kinds(const Settings& settings, Strings test_folders = {});

  Kind Of(const std::string& path) const;
  /// These two also hold for a file that is both, as tests/package.json is.
  bool IsTest(const std::string& path) const;
  bool Steers(const std::string& path) const;
  /// The scripts that a test command itself runs.
  const Strings& TestScripts() const { return scripts_; }

 private:
  bool IsInTestFolder(const std::string& path) const;

  std::string folder_;
  std::optional<Strings> test_files_;
  Strings test_folders_;
  Strings scripts_;
};

/// Whether its own name says that it holds tests, and not what tests use.
bool IsNamedLikeTest(const std::string& path);
/// Whether a build may fail when a file like this, which it names, is missing.
bool IsListedInBuilds(const std::string& path);
bool MayHoldInlineTests(const std::string& path);
bool IsSource(const std::string& path);
bool IsShellScript(const std::string& path);
/// Whether it only says what the code depends on, as a lock file does.
bool IsDependencyList(const std::string& path);
/// Whether a package manager reads or runs it.
bool IsManifest(const std::string& path);
/// Whether it is named like a tool's settings, as a dot-file is.
bool IsToolSettings(const std::string& path);
bool IsSettingsFormat(const std::string& path);
/// Whether that line of a test file may check something. In a shell script or in data, any may.
bool MayCheck(const std::string& path, std::string_view line);
bool IsCompiled(const std::string& path);
/// Whether the folder `cache` would go on building as if that file had not changed.
bool SpoilsCache(const std::string& path, const fs::path& cache);

/// In lowercase: "CartTest.java" has cart, test and java.
Strings WordsOfName(std::string_view name);

}  // namespace bottega::proof
