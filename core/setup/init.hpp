#pragma once

#include "core/config/config.hpp"

namespace bottega {

/// Writes the starter configuration as config.json. False when there is one already.
bool WriteStarterConfig(const Paths& paths, const StarterFilter& is_allowed);

/// The starter harnesses whose program is on PATH.
Strings HarnessesOnPath(const Paths& paths);

struct TestProposal {
  std::string file;  ///< The one that suggests it.
  std::string test_cmd;
  std::string setup_cmd;
};
BOOST_DESCRIBE_STRUCT(TestProposal, (), (file, test_cmd, setup_cmd))

/// By the first rule of profiles/test-commands.json that fits. It runs nothing.
std::optional<TestProposal> ProposeTests(const Paths& paths, const fs::path& checkout);
/// As bottega.json would hold it.
std::string SettingsText(const TestProposal& proposal);

}  // namespace bottega
