#pragma once

#include "core/system/text.hpp"

namespace bottega {

/// For a pull request that gathers work: names the pieces that were merged with no CI. Each of
/// `pieces` is Markdown. Empty if there is none.
std::string NoCiSection(const Strings& pieces);

}  // namespace bottega
