// GitHub has two kinds of result on a commit: check runs ("run/ID") and statuses ("status/ID").
#pragma once

#include "github_api/repository.hpp"

namespace bottega::github {

sdk::Checks ChecksOn(Repository& repository, const std::string& commit);
sdk::CheckLog LogOf(Repository& repository, const std::string& check);

/// A fine-grained token cannot, in a private repository. It sees only statuses and Actions.
bool CanReadCheckRuns(Repository& repository, const std::string& commit);

}  // namespace bottega::github
