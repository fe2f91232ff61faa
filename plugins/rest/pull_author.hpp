#pragma once

#include "rest/repository_api.hpp"

namespace bottega::rest {

/// `pull`, with its author if `request` asks for that.
sdk::Pull WithAuthor(RepositoryApi& api, const sdk::GetPull& request, sdk::Pull pull);

}  // namespace bottega::rest
