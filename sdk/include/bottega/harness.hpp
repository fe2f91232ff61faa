// Payloads of bottega.harness/1.
#pragma once

#include <bottega/common.hpp>

namespace bottega::sdk {

/// The part of the user's profile that a harness reads.
struct Profile {
  std::string model;
  std::string effort;
  Variables env;  ///< With references resolved. The host sets these last, so they always win.
  RawJson options;
  std::optional<double> max_budget_usd;
};
BOOST_DESCRIBE_STRUCT(Profile, (), (model, effort, env, options, max_budget_usd))

/// <probe-request>
struct ProbeRequest {
  Profile profile;
  bool check_sign_in = false;
};
BOOST_DESCRIBE_STRUCT(ProbeRequest, (), (profile, check_sign_in))

/// <probe>
struct Probe {
  std::string version;
  Strings efforts;  ///< Empty: any effort will do.
  Strings options;  ///< The keys that a profile's `options` may hold.
  bool reports_cost = false;
  std::optional<bool> signed_in;  ///< Null: not asked, or it cannot tell.
  std::string sign_in_hint;
  std::string signed_in_with;  ///< Such as "a subscription", when it was asked and can tell.
  std::string tested_version;  ///< What the plugin was written for. `doctor` warns of an older one.
};
BOOST_DESCRIBE_STRUCT(Probe, (),
                      (version, efforts, options, reports_cost, signed_in, sign_in_hint,
                       signed_in_with, tested_version))

/// What the agent is meant to be able to do. It may always read the worktree, and never push.
struct Permissions {
  bool may_edit = false;
  bool may_run_commands = false;
  std::vector<Strings> allowed_commands;  ///< Beginnings of commands that it may run regardless.
  Strings writable_dirs;                  ///< Outside the worktree.
};
BOOST_DESCRIBE_STRUCT(Permissions, (),
                      (may_edit, may_run_commands, allowed_commands, writable_dirs))

/// <launch-request>. The prompt is not in it: the host puts that on the agent's stdin.
struct LaunchRequest {
  Profile profile;
  Permissions permissions;
  std::string worktree;     ///< The working directory.
  std::string private_dir;  ///< An empty directory that is deleted after the run.
  int command_timeout_seconds = 0;
  Strings guard;         ///< A command to run before each file edit, for a harness that has hooks.
  std::string checkout;  ///< The user's own checkout. May be empty.
};
BOOST_DESCRIBE_STRUCT(LaunchRequest, (),
                      (profile, permissions, worktree, private_dir, command_timeout_seconds, guard,
                       checkout))

namespace restriction {
inline constexpr const char* kNoEdits = "no-edits";  ///< The worktree is read-only.
inline constexpr const char* kConfinedWrites =
    "confined-writes";  ///< So is all that is not listed.
inline constexpr const char* kNoPush = "no-push";
inline constexpr const char* kBudget = "budget";
}  // namespace restriction

/// <launch>
struct Launch {
  Strings argv;
  Variables env;
  Strings unset_env;   ///< Inherited variables to drop.
  Strings secret_env;  ///< Variables whose values the host masks in all that it stores.
  Variables files;     ///< File name to content; the host writes them into `private_dir`.
  Strings enforces;    ///< The restrictions that really hold for this launch.
  /// Where the harness keeps its own files, which a sandbox leaves writable. Each is an absolute
  /// path; a directory's ends in a slash.
  Strings state;
};
BOOST_DESCRIBE_STRUCT(Launch, (), (argv, env, unset_env, secret_env, files, enforces, state))

/// <exit>
struct Exit {
  int exit_code = 0;  ///< 128 + N when signal N ended it.
  std::string stderr_tail;
};
BOOST_DESCRIBE_STRUCT(Exit, (), (exit_code, stderr_tail))

/// kAuth: the account cannot be used, because it is signed out or has no credit.
BOOST_DEFINE_ENUM_CLASS(FailureKind, kOther, kAuth, kRateLimit, kUsageLimit, kOverloaded,
                        kServerError, kConnectionLost, kBudget, kInterrupted)

struct Failure {
  FailureKind kind = FailureKind::kOther;
  std::string message;
  std::string hint;
  std::optional<std::int64_t> resets_at;  ///< Epoch seconds.
};
BOOST_DESCRIBE_STRUCT(Failure, (), (kind, message, hint, resets_at))

struct Usage {
  std::int64_t input_tokens = 0;  ///< Without the cached ones.
  std::int64_t cached_input_tokens = 0;
  std::int64_t output_tokens = 0;
};
BOOST_DESCRIBE_STRUCT(Usage, (), (input_tokens, cached_input_tokens, output_tokens))

inline std::int64_t TokensIn(const Usage& usage) {
  return usage.input_tokens + usage.cached_input_tokens + usage.output_tokens;
}

inline Usage& operator+=(Usage& total, const Usage& more) {
  total.input_tokens += more.input_tokens;
  total.cached_input_tokens += more.cached_input_tokens;
  total.output_tokens += more.output_tokens;
  return total;
}

/// <result>
struct Result {
  std::string final_message;
  Strings models;           ///< Those that answered. Empty when the harness does not say.
  Strings resolved_models;  ///< Other names that the harness itself gave the requested model.
  std::optional<Usage> usage;
  std::optional<double> cost_usd;  ///< Null when unknown, which is not 0.
  Strings denials;
  std::string session_id;
  std::optional<Failure> failure;
};
BOOST_DESCRIBE_STRUCT(Result, (),
                      (final_message, models, resolved_models, usage, cost_usd, denials, session_id,
                       failure))

}  // namespace bottega::sdk
