// HTTP through `gh api`, which brings the user's login, proxy and certificates.
#pragma once

#include "github_api/site.hpp"

namespace bottega::gh {

std::string SignInHint(const github::Site& site);

/// The site with the token that gh has to be handed, if any. Refuses one that gh has no login for.
github::Site SignedIn(const sdk::Host& host, github::Site site);

/// Empty when this gh can fetch a job's log safely. `site` is from SignedIn.
std::string WhyNoLogs(const sdk::Host& host, const github::Site& site);

std::unique_ptr<rest::Transport> MakeTransport(const sdk::Host& host, const github::Site& site,
                                               const std::string& root);

}  // namespace bottega::gh
