#include "core/proof/coverage/ahead.hpp"

#include "core/proof/floors/mutants.hpp"
#include "core/proof/suite/suite.hpp"
#include "core/source/language.hpp"

namespace bottega::proof {

void MeasuringAhead::Before(const std::string& floor, const Strings& floors,
                            const FloorInput& input) {
  if (runs_ && runs_->tree() != input.tree) Stop();
  if (runs_ && floor == kReach) std::exchange(runs_, nullptr)->Await();
  if (runs_ || floor != kKeptTests || !Has(floors, kReach)) return;
  if (input.settings.test_jobs == 1 || !input.testing.company().is_harmless()) return;
  const auto is_source = [](const git::Change& change) {
    return source::LanguageOf(change.path) != nullptr;
  };
  if (std::ranges::none_of(input.Changes(), is_source)) return;
  // The other thread may not ask for the request, which only known failures make it need.
  if (Suite suite(input); !suite.OnWork().is_green() || !suite.OnBase().is_green()) return;
  runs_ = std::make_unique<Background>(input, [](const FloorInput& copy) { TryMutants(copy); });
}

}  // namespace bottega::proof
