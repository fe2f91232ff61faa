#pragma once

#include <string_view>
#include <vector>

namespace bottega::results {

/// What stands around the parts of a test's name that may differ in each run: a UUID, a hash, an
/// address, a time, a port, a temporary path or a masked secret. A name with none is one part.
std::vector<std::string_view> SteadyPartsOf(std::string_view name);

}  // namespace bottega::results
