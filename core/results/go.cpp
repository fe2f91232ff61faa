// What `go test -v` prints.
#include "core/results/formats.hpp"
#include "core/results/words.hpp"

namespace bottega::results {
namespace {

/// "--- PASS: Name (0.00s)" for each test, and then "ok  <tab>package<tab>0.01s".
class GoOutput : public LineReader {
 public:
  void Take(std::string_view line) override {
    if (Eat(line, "ok  \t")) return TakePass(line);
    if (line.starts_with("?   \t")) hearing_ = std::max(hearing_, Hearing::kAll);
    if (Eat(line, "FAIL\t")) return EndPackage(line.substr(0, line.find_first_of("\t ")), false);
    if (Eat(line, "=== RUN   ")) begun_.emplace_back(line);
    // A test may have printed something that lacks a line feed.
    line.remove_prefix(std::min(line.rfind("--- "), line.size()));
    if (!line.ends_with("s)")) return;
    if (Eat(line, "--- PASS: ")) pending_.Add({}, EatUpTo(line, " ("), Outcome::kPassed);
    if (Eat(line, "--- FAIL: ")) pending_.Add({}, EatUpTo(line, " ("), Outcome::kFailed);
    if (Eat(line, "--- SKIP: ")) pending_.Add({}, EatUpTo(line, " ("), Outcome::kSkipped);
  }

  Report Finish() override {
    if (cached_.empty()) return std::move(report_);
    throw Damaged("comes from Go's test cache for " + cached_ +
                  ", so those tests did not run; add -count=1 to the `go test` command");
  }

  Hearing hearing() const override { return hearing_; }

 private:
  void TakePass(std::string_view line) {
    const std::string_view package = EatUpTo(line, "\t");
    const bool has_no_tests = Contains(line, "[no tests to run]");
    if (line.starts_with("(cached)") && !has_no_tests) cached_ = OneLine(package);
    const bool lacks_names = pending_.empty() && !has_no_tests;
    hearing_ = std::max(hearing_, lacks_names ? Hearing::kPart : Hearing::kAll);
    EndPackage(package, true);
  }

  void EndPackage(std::string_view package, bool has_passed) {
    const Group group{.name = std::string(package)};
    for (const Test& test : pending_.tests()) {
      // In a package that passed, a failure is one that a test printed.
      if (!has_passed || test.outcome != Outcome::kFailed)
        report_.Add(group, test.name, test.outcome);
    }
    const bool has_ended_in_test =
        !begun_.empty() && std::ranges::count(pending_.tests(), begun_.back(), &Test::name) == 0;
    if (!has_passed && has_ended_in_test) {
      report_.Add(group, begun_.back(), Outcome::kFailed);
    } else if (!has_passed && pending_.empty()) {
      report_.AddUnloaded({}, package);
    } else if (!has_passed && pending_.Count(Outcome::kFailed) == 0) {
      report_.Add({}, package, Outcome::kFailed);
    }
    pending_ = {};
    begun_.clear();
  }

  Report report_;
  Report pending_;
  Strings begun_;
  std::string cached_;
  Hearing hearing_ = Hearing::kNothing;
};

}  // namespace

std::unique_ptr<LineReader> GoReader() { return std::make_unique<GoOutput>(); }

}  // namespace bottega::results
