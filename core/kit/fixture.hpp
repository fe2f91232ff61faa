// What a check of the conformance kit is, and what it works with.
#pragma once

#include <functional>
#include <stdexcept>

#include "core/host/harness.hpp"

namespace bottega::kit {

/// Thrown by a check when the plugin breaks its contract.
struct Breach : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Thrown by a check that cannot be made.
struct Skip : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void Demand(bool holds, const std::string& complaint) {
  if (!holds) throw Breach(complaint);
}

/// The empty directories that one check runs in.
struct Ground {
  fs::path root;

  fs::path home() const { return root / "home"; }
  fs::path temporary() const { return root / "tmp"; }
  fs::path worktree() const { return root / "worktree"; }
  fs::path private_dir() const { return root / "private"; }
};

struct Fixture {
  const Plugin& plugin;
  Ground ground;
  sdk::Profile profile;
  bool is_authors_profile = false;  ///< If not, the plugin has every right to refuse it.
  std::string remark;               ///< What a check that passes has to say.
};

struct Check {
  std::string name;
  std::function<void(Fixture&)> run;
};

struct Answer {
  bottega_status status = BOTTEGA_OK;
  std::string payload;
  sdk::Problem problem;
};

/// Makes a call that may fail. An error must be of a known kind, and say what is wrong.
Answer Ask(const std::string& name,
           const std::function<bottega_status(const bottega_reply*)>& call);

/// The request, with an unknown key added to each object that `within` names.
std::string WithUnknownKeys(const std::string& request, const Strings& within);

/// Calls `work(0)`, `work(1)` and so on, each on a thread of its own, and throws what they throw.
void AtOnce(int threads, const std::function<void(int)>& work);

}  // namespace bottega::kit
