// The work that `stop` and `note` name.
#pragma once

#include "core/overview/named_work.hpp"

namespace bottega::overview {

/// As KnownWork::Find, and also a scenario or a node that has not begun. Refuses finished work.
NamedWork FindSteerable(Context& context, const git::Repository& repository,
                        const std::string& name);

/// The command that sets stopped work going again.
std::string WayOnFor(Context& context, const git::Repository& repository, const NamedWork& work);

}  // namespace bottega::overview
