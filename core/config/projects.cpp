#include "core/config/projects.hpp"

#include "core/config/paths.hpp"
#include "core/system/json_file.hpp"

namespace bottega {
namespace {

struct TestRule : TestProposal {
  std::string holds;
  std::string lacks;
  std::string target;  ///< Of a makefile.
  std::string beside;  ///< Another file that must be there.
  /// Below the top, the file must hold this to mark a project, and not a part of one.
  std::string holds_below_top;
  bool only_at_top = false;
  Strings caches;
  /// If the file holds the key, setup builds from the code, so the suite does that again first.
  std::map<std::string, std::string> first;
};
BOOST_DESCRIBE_STRUCT(TestRule, (TestProposal),
                      (holds, lacks, target, beside, holds_below_top, only_at_top, caches, first))

const std::vector<TestRule>& TestRules() {
  static const auto rules =
      ReadSettings<std::vector<TestRule>>(ProfilesDirectory() / "test-commands.json");
  return rules;
}

bool HasTarget(const std::string& makefile, const std::string& target) {
  return std::ranges::any_of(Split(makefile, '\n'), [&](const std::string& line) {
    const std::size_t colon = line.find(':');
    if (colon == std::string::npos || line.starts_with('\t') || line.starts_with('#')) return false;
    return line.substr(colon, 2) != ":=" && Has(Split(line.substr(0, colon), ' '), target);
  });
}

bool Fits(const TestRule& rule, const fs::path& folder, bool is_top) {
  if (!fs::is_regular_file(folder / rule.file) || !fs::exists(folder / rule.beside)) return false;
  const std::string text = Normalized(ReadBytes(folder / rule.file));
  if (!is_top && (rule.only_at_top || !Contains(Lowercase(text), rule.holds_below_top)))
    return false;
  return Contains(text, rule.holds) && (rule.lacks.empty() || !Contains(text, rule.lacks)) &&
         (rule.target.empty() || HasTarget(text, rule.target));
}

}  // namespace

std::optional<TestProposal> ProposeTests(const fs::path& folder, bool is_top) {
  for (const TestRule& rule : TestRules()) {
    if (!Fits(rule, folder, is_top)) continue;
    TestProposal proposal{rule.file, rule.test_cmd, rule.setup_cmd};
    for (const auto& [sign, command] : rule.first) {
      if (Contains(ReadBytes(folder / rule.file), sign))
        proposal.test_cmd.insert(0, command + " && ");
    }
    return proposal;
  }
  return std::nullopt;
}

Strings UsualCaches(const fs::path& folder) {
  Strings caches;
  for (const TestRule& rule : TestRules()) {
    if (!rule.caches.empty() && fs::exists(folder / rule.file))
      std::ranges::copy(rule.caches, std::back_inserter(caches));
  }
  return caches;
}

Strings ProjectFiles() {
  Strings files;
  for (const TestRule& rule : TestRules()) {
    for (const std::string& file : {rule.file, rule.beside}) {
      if (!file.empty() && !Has(files, file)) files.push_back(file);
    }
  }
  return files;
}

}  // namespace bottega
