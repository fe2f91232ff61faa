// `plugin check`: holds one library to the contract in plugin.h.
#pragma once

#include "core/host/context.hpp"
#include "core/kit/worker.hpp"

namespace bottega::kit {

struct CheckRequest {
  fs::path library;
  fs::path streams;  ///< Empty for none.
  /// What a harness is asked with. The kit makes up those that are empty.
  std::string model;
  std::string effort;
  std::string options;
  int timeout_seconds = 0;  ///< For each check.
};

struct CheckResult {
  std::string name;
  CheckStatus status = CheckStatus::kFailed;
  std::string detail;
};
BOOST_DESCRIBE_STRUCT(CheckResult, (), (name, status, detail))

struct Conformance {
  std::string name;
  std::optional<std::string> version;
  Strings interfaces;
  fs::path path;
  std::string sha256;
  bool passed = false;  ///< No check failed.
  std::vector<CheckResult> checks;
};
BOOST_DESCRIBE_STRUCT(Conformance, (), (name, version, interfaces, path, sha256, passed, checks))

/// The organization's locks apply. The repository's does not: the user names the file, and it is
/// checked before it is pinned.
Conformance CheckPlugin(Context& context, const CheckRequest& request);

}  // namespace bottega::kit
