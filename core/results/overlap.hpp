// Two sources may tell of one test, each with a name of its own for it. It counts once.
#pragma once

#include "core/results/report.hpp"

namespace bottega::results {

/// Without the tests that `other` names as "Suite.Test", whatever it adds for a type or a
/// parameter.
Report WithoutThoseNamedIn(const Report& report, const Report& other);

/// The tests of PrintedTapReader, in no group, without the streams that mostly repeat `other`.
Report WithoutEchoes(const Report& streams, const Report& other);

}  // namespace bottega::results
