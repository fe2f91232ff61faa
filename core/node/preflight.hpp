#pragma once

#include "core/node/briefing.hpp"
#include "core/node/session.hpp"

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
void Preflight(Session& session, const Needs& needs);

/// Warns of uncommitted files in the user's checkout, which agents will not see. `taken` is a
/// folder to leave out, because bottega copies it from there.
void WarnOfUncommitted(const git::Repository& repository, Reporter& reporter,
                       const std::string& taken = {});

}  // namespace bottega
