#pragma once

#include <bottega/harness.hpp>

namespace bottega::codex {

/// The exit code of a trial in which the sandbox did not start.
inline constexpr int kNoSandbox = 97;

inline constexpr const char* kSandboxHint =
    "allow user namespaces. On Ubuntu 24.04: sudo apt install bubblewrap apparmor-profiles && "
    "sudo install -m 644 /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/ "
    "&& sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict. Start a container with "
    "--security-opt seccomp=unconfined --security-opt apparmor=unconfined";

/// Nothing for any other exit.
inline std::optional<sdk::Failure> SandboxFailureIn(const sdk::Exit& exit) {
  if (exit.exit_code != kNoSandbox) return std::nullopt;
  std::string complaint = exit.stderr_tail;
  if (complaint.ends_with('\n')) complaint.pop_back();
  complaint.erase(0, complaint.rfind('\n') + 1);
  return sdk::Failure{.message = "Codex's sandbox cannot start: " + complaint,
                      .hint = kSandboxHint};
}

}  // namespace bottega::codex
