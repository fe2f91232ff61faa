// profiles/forges.json: which plugin serves which remote.
#pragma once

#include <string>
#include <vector>

#include <boost/describe/class.hpp>

#include "core/config/paths.hpp"
#include "core/system/text.hpp"

namespace bottega {

struct ForgeRule {
  Strings hosts;  ///< "" stands for a path; "*.example.com" for any host below that one.
  std::string forge;
  std::string needs_program;  ///< The rule applies only when this is on PATH.
};
BOOST_DESCRIBE_STRUCT(ForgeRule, (), (hosts, forge, needs_program))

struct ForgeDefaults {
  std::vector<ForgeRule> rules;
  Strings token_variables;  ///< Kept from agents and from the code that they write.

  /// The rules for `host`, best first.
  std::vector<ForgeRule> RulesFor(const std::string& host) const;
};
BOOST_DESCRIBE_STRUCT(ForgeDefaults, (), (rules, token_variables))

/// With the user's own "hosts" in front.
ForgeDefaults LoadForgeDefaults(const Paths& paths);

}  // namespace bottega
