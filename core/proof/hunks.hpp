#pragma once

#include "core/proof/proof.hpp"

namespace bottega::proof {

/// Where a hunk starts in the work.
struct Unguarded {
  std::string path;
  std::size_t line = 0;
};
BOOST_DESCRIBE_STRUCT(Unguarded, (), (path, line))

/// Reverts each hunk of code in turn, and returns those that no test notices. The suite must pass
/// on the work.
std::vector<Unguarded> FindUnguardedHunks(const FloorInput& input, Reporter& reporter);

}  // namespace bottega::proof
