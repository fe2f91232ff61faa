// runs/NNN-<role>/: what one dispatch was given, did and cost.
#pragma once

#include <bottega/harness.hpp>

#include "core/dispatch/signal.hpp"
#include "core/dispatch/workspace.hpp"
#include "core/engine/history.hpp"

namespace bottega {

/// kExited: the agent has gone, and the rails have not looked yet.
BOOST_DEFINE_ENUM_CLASS(RunStatus, kRunning, kExited, kOk, kFailed)
BOOST_DEFINE_ENUM_CLASS(Identity, kUnverified, kVerified, kMismatch)

/// run.json. It holds the names of variables, never their values.
struct Receipt {
  static constexpr int kVersion = 1;
  std::string role;
  std::string title;  ///< Of the work.
  std::string profile;
  RunStatus status = RunStatus::kRunning;
  std::optional<engine::Stop> failure;
  std::optional<sdk::FailureKind> failure_kind;  ///< As the harness gave it.
  std::optional<Signal> signal;
  Strings warnings;

  std::string harness;
  std::string harness_version;
  std::string plugin_version;
  std::string plugin_sha256;
  sdk::RawJson options;  ///< The profile's, unless they hold a secret.
  Strings argv;
  Strings variables;
  bool may_edit = false;
  Strings enforced;
  std::string unprotected;  ///< Why nothing limited where it wrote, if nothing did.
  std::string launcher;
  std::string host;  ///< Where the launcher ran it.

  std::string model_requested;
  Strings models_reported;
  Identity identity = Identity::kUnverified;
  std::string effort;
  std::optional<sdk::Usage> usage;
  std::optional<double> cost_usd;
  Strings denials;
  std::string session_id;

  std::string started_at;
  std::string ended_at;
  std::int64_t queued_ms = 0;  ///< With the launcher, and no part of the duration.
  std::int64_t duration_ms = 0;
  std::optional<int> exit_code;
  Snapshot before;
  std::optional<Snapshot> after;
};
BOOST_DESCRIBE_STRUCT(Receipt, (),
                      (role, title, profile, status, failure, failure_kind, signal, warnings,
                       harness, harness_version, plugin_version, plugin_sha256, options, argv,
                       variables, may_edit, enforced, unprotected, launcher, host, model_requested,
                       models_reported, identity, effort, usage, cost_usd, denials, session_id,
                       started_at, ended_at, queued_ms, duration_ms, exit_code, before, after))

/// "003-reviewer"
std::string RunName(int number, const std::string& role);

/// 3 for "003-reviewer", and 0 for a name with no number.
int RunNumberOf(const fs::path& run_dir);

/// One past the highest in `runs_dir`, even of a folder that no history knows: its receipt would be
/// overwritten, and its signal taken for the new agent's.
int NextRunNumber(const fs::path& runs_dir);

/// In a word: why it failed, else its signal, else "done", or "running".
std::string OutcomeOf(const Receipt& receipt);

/// The receipt as a node's history keeps it.
engine::WorkFinished WorkIn(const Receipt& receipt, int run);

std::optional<Receipt> ReadReceipt(const fs::path& run_dir);
/// Also writes error.json when the run failed.
void WriteReceipt(const fs::path& run_dir, const Receipt& receipt);

/// Empty when the agent left none, or the receipt is gone.
std::string ReadFinalMessage(const fs::path& run_dir);
void WriteFinalMessage(const fs::path& run_dir, const std::string& message);

}  // namespace bottega
