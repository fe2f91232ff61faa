// What the files of a project say of how it is tested: profiles/test-commands.json. Nothing runs.
#pragma once

#include <optional>

#include <boost/describe/class.hpp>

#include "core/system/files.hpp"
#include "core/system/text.hpp"

namespace bottega {

struct TestProposal {
  std::string file;  ///< The one that suggests it.
  std::string test_cmd;
  std::string setup_cmd;
  bool operator==(const TestProposal&) const = default;
};
BOOST_DESCRIBE_STRUCT(TestProposal, (), (file, test_cmd, setup_cmd))

/// By the first rule that fits `folder`. Some rules fit only a repository's top.
std::optional<TestProposal> ProposeTests(const fs::path& folder, bool is_top);

/// The build folders of each kind of project that `folder` holds.
Strings UsualCaches(const fs::path& folder);

/// The files that those two look for.
Strings ProjectFiles();

}  // namespace bottega
