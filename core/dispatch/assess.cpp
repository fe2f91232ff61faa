#include "core/dispatch/assess.hpp"

#include <fmt/core.h>

#include "core/dispatch/launcher.hpp"
#include "core/git/git.hpp"

namespace bottega {
namespace {

using engine::Stop;

std::optional<Stop> AssessEnding(const Profile& profile, const Ending& ending) {
  switch (ending.cause) {
    case EndCause::kNotStarted:
      return Stop{stop::kDispatchFailed, ending.detail, "bottega doctor"};
    case EndCause::kTimedOut:
      return Stop{stop::kTimeout, fmt::format("it ran for longer than {} s", profile.timeout),
                  "raise the profile's \"timeout\" if the work needs longer"};
    case EndCause::kIdle:
      return Stop{stop::kTimeout, fmt::format("it printed nothing for {} s", profile.idle_timeout),
                  "raise the profile's \"idle_timeout\" if the work needs longer"};
    case EndCause::kInterrupted:
      return Stop{stop::kInterrupted, "it was ended before it finished"};
    case EndCause::kLost:
      return StopForLost(ending);
    case EndCause::kExited:
    case EndCause::kLingered:
      break;
  }
  return std::nullopt;
}

Stop StopFor(const sdk::Failure& failure) {
  const bool is_limit =
      failure.kind == sdk::FailureKind::kUsageLimit || failure.kind == sdk::FailureKind::kRateLimit;
  Stop stop{is_limit ? stop::kRateLimited : stop::kDispatchFailed, failure.message, failure.hint,
            failure.resets_at};
  if (failure.kind == sdk::FailureKind::kInterrupted) stop.reason = stop::kInterrupted;
  if (failure.kind == sdk::FailureKind::kAuth) stop.reason = stop::kAccountUnusable;
  return stop;
}

std::string WithLastLine(const std::string& message, const std::string& stderr_tail) {
  const std::string_view tail = Trim(stderr_tail);
  return tail.empty() ? message : fmt::format("{}: {}", message, tail.substr(tail.rfind('\n') + 1));
}

}  // namespace

Identity IdentityOf(const Profile& profile, const sdk::Result& result) {
  if (result.models.empty()) return Identity::kUnverified;
  const auto is_expected = [&](const std::string& model) {
    return model == profile.model || Has(profile.aliases, model) ||
           Has(result.resolved_models, model);
  };
  return std::ranges::all_of(result.models, is_expected) ? Identity::kVerified
                                                         : Identity::kMismatch;
}

std::optional<Stop> AssessRun(const Profile& profile, const Ending& ending,
                              const sdk::Result& result, const std::string& stderr_tail) {
  if (auto stop = AssessEnding(profile, ending)) return stop;
  if (result.failure) return StopFor(*result.failure);
  if (ending.cause == EndCause::kExited && ending.exit_code != 0) {
    const std::string message = fmt::format("{} exited with {}", profile.harness, ending.exit_code);
    return Stop{stop::kDispatchFailed, WithLastLine(message, stderr_tail)};
  }
  if (Trim(result.final_message).empty()) {
    return Stop{stop::kDispatchFailed, WithLastLine("it gave no final message", stderr_tail)};
  }
  if (IdentityOf(profile, result) == Identity::kMismatch) {
    return Stop{
        stop::kIdentityMismatch,
        fmt::format("asked for {}, but {} answered", profile.model, Summarize(result.models)),
        "if that is the model you want, add it to the profile's \"aliases\""};
  }
  return std::nullopt;
}

std::string DescribeTrespass(const Snapshot& before, const Snapshot& after,
                             const Strings& changed) {
  Strings deeds;
  if (before.branch != after.branch) deeds.push_back("switched to " + after.branch);
  if (before.head != after.head) deeds.push_back("moved HEAD to " + git::Abbreviated(after.head));
  if (before.tree != after.tree) deeds.push_back("changed " + Summarize(changed));
  if (before.nested != after.nested) deeds.emplace_back("changed a submodule");
  return Join(deeds, " and ");
}

}  // namespace bottega
