#include "core/proof/floors/mutants.hpp"

#include <fmt/core.h>

#include "core/proof/coverage/measurement.hpp"
#include "core/proof/coverage/mutant_runs.hpp"
#include "core/proof/findings.hpp"
#include "core/system/amounts.hpp"

namespace bottega::proof {
namespace {

constexpr int kMostRemarksForFile = 7;

class MutantsCheck {
 public:
  explicit MutantsCheck(const FloorInput& input) : input_(input), measured_(input) {}

  MutantsResult Check() {
    if (measured_.not_tried) return {*measured_.not_tried};
    if (measured_.probed) TryEach(*measured_.probed);
    const bool has_shown = result_.killed > 0;
    result_.proof = has_shown ? notices_.Conclude("") : notices_.ConcludeNeutral("");
    result_.proof.detail = Summary();
    return std::move(result_);
  }

 private:
  void TryEach(ProbedSuite& probed) {
    const auto has_run = [&](const ChangedStatement& statement) { return probed.Ran(statement); };
    MutantRuns runs(input_, measured_.suite, probed, measured_.files);
    for (const Mutant& mutant : MutantsOf(measured_.code, has_run, input_.is_thorough)) {
      if (IsInUncheckedFunction(mutant) || !probed.WhyNotMeasured(*mutant.file).empty()) continue;
      const bool has_said_enough =
          remarks_[mutant.file] == kMostRemarksForFile && !input_.is_thorough;
      const std::optional<Fate> fate = has_said_enough ? std::nullopt : runs.Try(mutant);
      ++(fate ? result_.tried : result_.not_tried);
      if (fate == Fate::kKilled) ++result_.killed;
      if (fate == Fate::kSurvived) NoteSurvivor(mutant);
    }
  }

  /// Where no test notices that the whole body is gone, smaller mutants would tell nothing more.
  bool IsInUncheckedFunction(const Mutant& mutant) const {
    return std::ranges::any_of(unchecked_, [&](const Mutant& body) {
      return body.file == mutant.file &&
             body.emptied->body.Holds(mutant.file->StatementOf(mutant.statement).span);
    });
  }

  void NoteSurvivor(const Mutant& mutant) {
    const CodeFile& file = *mutant.file;
    result_.survivors.push_back({file.path, mutant.line, mutant.change});
    const std::string detail = "the test command still passes if " + mutant.change;
    if (mutant.emptied != nullptr) {
      unchecked_.push_back(mutant);
      notices_.Add(file.path, fmt::format("{} (line {})", detail, mutant.line), file.blob);
    } else if (remarks_[&file] < kMostRemarksForFile) {
      ++remarks_[&file];
      notices_.AddRemark({file.path, mutant.line, detail});
    }
  }

  std::string Summary() const {
    if (result_.tried + result_.not_tried == 0)
      return "there is no changed code that the tests run and that bottega could break on purpose";
    std::string text = fmt::format("a test fails for {} of {} put in on purpose", result_.killed,
                                   Counted(result_.tried, "bug"));
    const auto unanswered = result_.tried - result_.killed - std::ssize(result_.survivors);
    if (unanswered > 0)
      text += fmt::format(
          "; {} gave no answer, as when the build fails or the runner names no failed test",
          unanswered);
    if (result_.not_tried > 0) {
      text += fmt::format("; `bottega prove --thorough` would try {} more", result_.not_tried);
    }
    return text;
  }

  const FloorInput& input_;
  Measurement measured_;
  MutantsResult result_;
  std::vector<Mutant> unchecked_;  ///< The replaced bodies that survived.
  std::map<const CodeFile*, int> remarks_;
  Notices notices_{kMutants};
};

}  // namespace

MutantsResult TryMutants(const FloorInput& input) { return MutantsCheck(input).Check(); }

Proof CheckMutants(const FloorInput& input) { return TryMutants(input).proof; }

}  // namespace bottega::proof
