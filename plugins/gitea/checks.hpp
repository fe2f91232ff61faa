// Gitea has commit statuses and no check runs. A status that Actions set leads to its job's log.
#pragma once

#include "api.hpp"

namespace bottega::gitea {

sdk::Checks ChecksOn(Api& api, const std::string& commit);
sdk::CheckLog LogOf(Api& api, const std::string& check);

}  // namespace bottega::gitea
