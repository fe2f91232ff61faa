// The log of a job of GitHub's or Gitea's Actions.
#pragma once

#include <bottega/forge.hpp>

namespace bottega::rest {

constexpr std::size_t kWholeLogBytes = std::size_t{4} << 20;

/// Without the time at the start of each line. Its `text` ends at the last error, as what follows
/// that is the job's clean-up.
sdk::CheckLog JobLogOf(std::string_view log);

}  // namespace bottega::rest
