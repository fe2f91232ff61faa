// The worker is bottega, run again to make one check. Only it loads the plugin, so a crash or a
// hang costs no more than that check.
#pragma once

#include "core/config/paths.hpp"
#include "core/kit/fixture.hpp"

namespace bottega::kit {

/// The worker's only argument. Its Orders come on stdin.
inline constexpr const char* kWorkerFlag = "--make-one-plugin-check";

/// The check that only loads the plugin, and that all others depend on.
inline constexpr const char* kTableCheck = "table";

struct Orders {
  fs::path library;
  std::string sha256;
  std::string check;
  fs::path streams;  ///< Empty for none.
  sdk::Profile profile;
  bool is_authors_profile = false;
  fs::path ground;
  fs::path verdict_file;
};
BOOST_DESCRIBE_STRUCT(Orders, (),
                      (library, sha256, check, streams, profile, is_authors_profile, ground,
                       verdict_file))

BOOST_DEFINE_ENUM_CLASS(CheckStatus, kFailed, kPassed, kSkipped)

struct Verdict {
  static constexpr int kVersion = 1;
  CheckStatus status = CheckStatus::kFailed;
  std::string detail;
  std::optional<std::string> version;  ///< The plugin's, once it has loaded.
  Strings interfaces;
};
BOOST_DESCRIBE_STRUCT(Verdict, (), (status, detail, version, interfaces))

/// Refuses a library that the organization does not allow.
SealedLibrary SealForChecking(const Paths& paths, const fs::path& file, Reporter& reporter);

/// All the checks that follow kTableCheck.
std::vector<Check> ChecksFor(const Strings& interfaces, const fs::path& streams);

/// The worker's main(). It prints nothing, so all that its process prints is the plugin's doing.
int WorkerMain();

}  // namespace bottega::kit
