// What the files of a project say of how it is tested: profiles/test-commands.json. Nothing runs.
#pragma once

#include <optional>

#include <boost/describe/class.hpp>

#include "core/config/project_files.hpp"

namespace bottega {

struct TestProposal {
  std::string file;  ///< The one that suggests it.
  std::string test_cmd;
  std::string setup_cmd;
  bool operator==(const TestProposal&) const = default;
};
BOOST_DESCRIBE_STRUCT(TestProposal, (), (file, test_cmd, setup_cmd))

/// The guess for the project in `folder`, if any. A make target may run anything, so the other
/// guesses that fit come after one. Paths and commands start at `folder`.
std::vector<TestProposal> ProposeTests(const ProjectFiles& files, const fs::path& folder);

/// The build folders of each kind of project that `folder` holds.
Strings UsualCaches(const ProjectFiles& files, const fs::path& folder);

}  // namespace bottega
