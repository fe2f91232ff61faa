#pragma once

#include "core/proof/proof.hpp"

namespace bottega::proof {

/// A mutant with which no test failed.
struct Survivor {
  std::string path;
  std::size_t line = 0;
  std::string change;
};
BOOST_DESCRIBE_STRUCT(Survivor, (), (path, line, change))

struct MutantsResult {
  Proof proof;
  int tried = 0;
  int killed = 0;
  int not_tried = 0;  ///< For lack of time, or since their file has enough remarks.
  std::vector<Survivor> survivors;
};
BOOST_DESCRIBE_STRUCT(MutantsResult, (), (tried, killed, not_tried, survivors))

/// Breaks the changed code on purpose, a little at a time, to check that the tests notice.
MutantsResult TryMutants(const FloorInput& input);
Proof CheckMutants(const FloorInput& input);

}  // namespace bottega::proof
