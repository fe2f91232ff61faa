#pragma once

#include <memory>

#include "rest/transport.hpp"

namespace bottega::gitea {

/// Makes up for how Gitea reads JSON and gives pages, so that the shared client need not know.
std::unique_ptr<rest::Transport> WithQuirks(std::unique_ptr<rest::Transport> transport);

}  // namespace bottega::gitea
