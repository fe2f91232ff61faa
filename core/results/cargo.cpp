// What `cargo test` and `cargo nextest run` print.
#include "core/results/formats.hpp"
#include "core/results/words.hpp"

namespace bottega::results {
namespace {

/// Adds "tests::cart::total" as the test "total" in the group "tests::cart".
void AddByPath(Report& report, const std::string& file, std::string_view path, Outcome outcome,
               bool was_retried = false) {
  const std::size_t colons = path.rfind("::");
  if (colons == std::string_view::npos) return report.Add({file}, path, outcome, was_retried);
  report.Add({file, std::string(path.substr(0, colons))}, path.substr(colons + 2), outcome,
             was_retried);
}

/// One run of nextest: "PASS [ 0.003s] (1/2) program a::b" for each test, then "Summary [...] ...".
class NextestRun {
 public:
  static bool BeginsWith(std::string_view line) {
    return Eat(line, "Starting ") && EatNumber(line) && Contains(line, " across ");
  }

  /// Whether the run goes on. After a failure it repeats what failed, up to a last line.
  bool Take(std::string_view line) {
    if (counted_) return !line.starts_with("error: test run failed");
    std::string_view status = EatUpTo(line, " [");
    EatUpTo(line, "s] ");
    if (status == "Summary") {
      counted_ = EatNumber(line).value_or(0);
      return Contains(line, " failed") || Contains(line, " timed out");
    }
    const bool is_retry = Eat(status, "TRY ") && EatNumber(status) && Eat(status, " ");
    if (line.starts_with('(')) EatUpTo(line, ") ");
    const std::optional<Outcome> outcome = OutcomeOf(status);
    if (outcome && Contains(line, " "))
      tests_[ReplaceAll(line, " ", "::")] = {.outcome = *outcome, .was_retried = is_retry};
    return true;
  }

  /// Nothing unless each test that ran was named.
  std::optional<Report> Finish() const {
    Report report;
    for (const auto& [path, test] : tests_)
      AddByPath(report, "", path, test.outcome,
                test.was_retried && test.outcome == Outcome::kPassed);
    if (counted_ != report.tests().size() - report.Count(Outcome::kSkipped)) return std::nullopt;
    return report;
  }

 private:
  static std::optional<Outcome> OutcomeOf(std::string_view status) {
    if (status == "PASS" || status == "LEAK") return Outcome::kPassed;
    if (status == "SKIP") return Outcome::kSkipped;
    if (Contains(status, "FAIL") || status.starts_with("SIG") || status.starts_with("ABORT") ||
        status == "TIMEOUT")
      return Outcome::kFailed;
    return std::nullopt;
  }

  std::map<std::string, Test> tests_;
  std::optional<std::size_t> counted_;
};

/// "Running tests/cart.rs (…)", "running 2 tests", "test a::b ... ok", and "test result: …".
class CargoOutput : public LineReader {
 public:
  void Take(std::string_view line) override {
    line = Trim(line);
    if (nextest_) {
      if (!nextest_->Take(line)) EndNextest();
    } else if (!announced_ && NextestRun::BeginsWith(line)) {
      nextest_.emplace();
    } else if (line.starts_with("Running ") || line.starts_with("Doc-tests ")) {
      Eat(line, "Running ");
      file_ = line.starts_with("tests/") ? EatUpTo(line, " (") : "";
    } else if (Eat(line, "running ")) {
      const auto count = EatNumber(line);
      if (count && line.starts_with(" test")) Begin(*count);
    } else if (Eat(line, "test result: ")) {
      End(line.starts_with("ok"));
    } else if (announced_ && Contains(line, " ... ")) {
      EatUpTo(line, "test ");  // A test may have printed something that lacks a line feed.
      if (Contains(line, " ... ")) TakeTest(line);
    }
  }

  Report Finish() override {
    if (announced_) Begin(0);
    if (nextest_) EndNextest();
    return hearing_ == Hearing::kPart ? Report() : std::move(report_);
  }

  Hearing hearing() const override { return hearing_; }

 private:
  void NoteEnd(bool is_whole) {
    hearing_ = std::max(hearing_, is_whole ? Hearing::kAll : Hearing::kPart);
  }

  void EndNextest() {
    std::optional<Report> run = nextest_ ? nextest_->Finish() : std::nullopt;
    NoteEnd(run.has_value());
    if (run) report_.Append(std::move(*run));
    nextest_.reset();
  }

  void Begin(unsigned count) {
    if (announced_) {
      report_.Append(pending_);
      report_.Add({.file = file_}, "(a test program that ended early)", Outcome::kFailed);
    }
    pending_ = {};
    announced_ = count;
    is_unsure_ = false;
  }

  /// With -q, names are missing. A test's own output can hide its verdict.
  void End(bool has_passed) {
    if (!announced_) return;
    const std::size_t named = pending_.tests().size();
    const bool shows_failure = !is_unsure_ && pending_.Count(Outcome::kFailed) > 0;
    NoteEnd(has_passed ? named >= *announced_ : named == *announced_ && shows_failure);
    for (const Test& test : pending_.tests()) {
      // In a program that passed, a failure is one that a test printed.
      if (!has_passed || test.outcome != Outcome::kFailed) report_.Copy(pending_, test);
    }
    announced_.reset();
  }

  void TakeTest(std::string_view line) {
    std::string_view name = EatUpTo(line, " ... ");
    // trybuild prints such a line for each file that one test compiles.
    if (Contains(name, ".rs") && !Contains(name, "(line ")) return;
    Outcome outcome = line.ends_with("FAILED") ? Outcome::kFailed : Outcome::kPassed;
    if (line.starts_with("ignored")) outcome = Outcome::kSkipped;
    is_unsure_ = is_unsure_ || (outcome == Outcome::kPassed && !line.ends_with("ok"));
    // The line of a doc test moves with any edit above it.
    if (const std::size_t at = name.rfind("(line "); at != std::string_view::npos) {
      name = name.substr(0, at);
      const Group group{.file = std::string(EatUpTo(name, " - "))};
      return pending_.Add(group, std::string(name) + "(doc)", outcome);
    }
    AddByPath(pending_, file_, EatUpTo(name, " - "), outcome);
  }

  Report report_;
  Report pending_;
  std::string file_;
  std::optional<unsigned> announced_;
  bool is_unsure_ = false;
  std::optional<NextestRun> nextest_;
  Hearing hearing_ = Hearing::kNothing;
};

}  // namespace

std::unique_ptr<LineReader> CargoReader() { return std::make_unique<CargoOutput>(); }

}  // namespace bottega::results
