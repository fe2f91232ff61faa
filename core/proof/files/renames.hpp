// Tells a renamed test from a removed one, by its text. Nothing here does I/O.
#pragma once

#include "core/proof/files/words.hpp"
#include "core/results/report.hpp"

namespace bottega::proof {

/// The name of a test as its source file spells it, without parameters or a suite's name.
std::string_view WrittenName(std::string_view name);

/// The tests of the base and of the work, as two reports of the same suite have them.
struct Pairing {
  std::vector<const results::Test*> on_work;  ///< For each test of the base. Null if it is gone.
  std::vector<const results::Test*> on_base;  ///< For each test of the work. Null if it is new.
};

/// As results::Counterparts, but a test that is renamed in `files` is still the same.
Pairing PairTests(const results::Report& base, const results::Report& work,
                  const std::map<std::string, Versions>& files);

}  // namespace bottega::proof
