// Gitea has reviews with comments on lines, and no threads: those are worked out here.
#pragma once

#include "api.hpp"

namespace bottega::gitea {

sdk::Reviews ReviewsOn(Api& api, std::int64_t pull);
sdk::Threads ThreadsOn(Api& api, std::int64_t pull);
sdk::Comment Reply(Api& api, const sdk::ReplyToThread& request);

}  // namespace bottega::gitea
