// `diff`, for any work. It needs no lock.
#pragma once

#include "core/overview/named_work.hpp"

namespace bottega::overview {

struct TreePair {
  std::string from;
  std::string to;
};

/// The whole change against its base, or what one agent run changed.
TreePair TreesToCompare(Context& context, const git::Repository& repository, const NamedWork& work,
                        std::optional<int> run);

}  // namespace bottega::overview
