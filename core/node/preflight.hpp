#pragma once

#include "core/node/briefing.hpp"
#include "core/node/run.hpp"

namespace bottega {

struct RoleUse {
  std::string role;
  std::string profile;
  std::string prompt;
  Duty duty = Duty::kReads;
};

/// What the work that is about to start will use.
struct Needs {
  std::vector<RoleUse> roles;
  std::string test_launcher;
  bool commits = false;
  bool has_budget = false;
};

/// Refuses now what would otherwise stop the work after agents have been paid. Warns of what the
/// budget cannot count.
void Preflight(Run& run, const Needs& needs);

/// As work begins: names the files of the user's checkout that agents will not see as they are.
/// `taken` is a folder that bottega does take from there, if any.
void WarnOfUncommitted(const git::Repository& repository, Reporter& reporter,
                       const std::string& taken = {});

}  // namespace bottega
