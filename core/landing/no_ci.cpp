#include "core/landing/no_ci.hpp"

#include "core/landing/proposal.hpp"

namespace bottega {

std::string NoCiSection(const Strings& pieces) {
  if (pieces.empty()) return {};
  return BodySection("Merged with no CI",
                     "Only bottega's own checks ran on these before they were merged into this "
                     "branch: " +
                         Join(pieces, ", ") + ".");
}

}  // namespace bottega
