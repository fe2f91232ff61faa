#include "sandbox_check.hpp"

#include "sandbox_failure.hpp"

namespace bottega::codex {
namespace {

/// Tries the program in $1, and exits with kNoSandbox. Any other failure, such as a bad
/// config.toml, is left to the run.
constexpr const char* kTrial = R"sh(
if ! complaint=$("$1" sandbox -c 'sandbox_mode="read-only"' -- true </dev/null 2>&1); then
  printf '%s\n' "$complaint" | grep -E '^bwrap:|bubblewrap' >&2 && exit 97
fi
)sh";

}  // namespace

void RequireSandbox(const sdk::Host& host, const std::string& program,
                    const sdk::Profile& profile) {
  const sdk::RunResult tried =
      host.Run({.argv = {"/bin/sh", "-c", std::string(kTrial) + "exit 0", "sh", program},
                .env = profile.env});
  if (const auto failure = SandboxFailureIn({tried.exit_code, tried.err})) {
    throw sdk::Error(BOTTEGA_UNAVAILABLE, failure->message,
                     failure->hint + R"(. If a launcher runs Codex on another machine, )"
                                     R"(set the option "runs_elsewhere")");
  }
}

void TrySandboxFirst(const std::string& private_dir, sdk::Launch& launch) {
  launch.files["try-sandbox.sh"] = std::string(kTrial) + "exec \"$@\"\n";
  launch.argv.insert(launch.argv.begin(), {"/bin/sh", private_dir + "/try-sandbox.sh"});
}

}  // namespace bottega::codex
