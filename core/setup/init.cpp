#include "core/setup/init.hpp"

#include "core/system/json_file.hpp"

namespace bottega {
namespace {

struct TestRule : TestProposal {
  std::string holds;
  std::string lacks;
  std::string target;  ///< Of a makefile.
  std::string beside;  ///< Another file that must be there.
};
BOOST_DESCRIBE_STRUCT(TestRule, (TestProposal), (holds, lacks, target, beside))

bool HasTarget(const std::string& makefile, const std::string& target) {
  return std::ranges::any_of(Split(makefile, '\n'), [&](const std::string& line) {
    const std::size_t colon = line.find(':');
    if (colon == std::string::npos || line.starts_with('\t') || line.starts_with('#')) return false;
    return line.substr(colon, 2) != ":=" && Has(Split(line.substr(0, colon), ' '), target);
  });
}

bool Fits(const TestRule& rule, const fs::path& checkout) {
  if (!fs::is_regular_file(checkout / rule.file) || !fs::exists(checkout / rule.beside))
    return false;
  const std::string text = Normalized(ReadBytes(checkout / rule.file));
  return Contains(text, rule.holds) && (rule.lacks.empty() || !Contains(text, rule.lacks)) &&
         (rule.target.empty() || HasTarget(text, rule.target));
}

}  // namespace

Strings HarnessesOnPath(const Paths& paths) {
  Strings found;
  for (const fs::path& starter : ListDirectory(paths.profiles / "starters")) {
    if (FindProgram(starter.stem(), CurrentEnvironment())) found.push_back(starter.stem());
  }
  return found;
}

std::optional<TestProposal> ProposeTests(const Paths& paths, const fs::path& checkout) {
  for (const TestRule& rule :
       ReadSettings<std::vector<TestRule>>(paths.profiles / "test-commands.json")) {
    if (Fits(rule, checkout)) return TestProposal{rule.file, rule.test_cmd, rule.setup_cmd};
  }
  return std::nullopt;
}

std::string SettingsText(const TestProposal& proposal) {
  json::object settings{{"test_cmd", proposal.test_cmd}};
  if (!proposal.setup_cmd.empty()) settings["setup_cmd"] = proposal.setup_cmd;
  return Pretty(settings);
}

bool WriteStarterConfig(const Paths& paths, const StarterFilter& is_allowed) {
  if (fs::exists(fs::symlink_status(paths.config_file()))) return false;
  const std::string starter = ReadBytes(FindStarter(paths, is_allowed));
  fs::create_directories(paths.config);
  WriteFile(paths.config_file(), starter, Durability::kSynced);
  return true;
}

}  // namespace bottega
