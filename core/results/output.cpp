// The runners that name their tests only in what they print.
#include "core/results/formats.hpp"
#include "core/results/words.hpp"

namespace bottega::results {
namespace {

/// "--- PASS: Name (0.00s)" for each test, and then "ok  <tab>package<tab>0.01s".
class GoOutput : public LineReader {
 public:
  void Take(std::string_view line) override {
    if (Eat(line, "ok  \t")) return EndPackage(EatUpTo(line, "\t"), true);
    if (Eat(line, "FAIL\t")) return EndPackage(line.substr(0, line.find_first_of("\t ")), false);
    if (Eat(line, "=== RUN   ")) begun_.emplace_back(line);
    // A test may have printed something that lacks a line feed.
    line.remove_prefix(std::min(line.rfind("--- "), line.size()));
    if (!line.ends_with("s)")) return;
    if (Eat(line, "--- PASS: ")) pending_.Add({}, EatUpTo(line, " ("), Outcome::kPassed);
    if (Eat(line, "--- FAIL: ")) pending_.Add({}, EatUpTo(line, " ("), Outcome::kFailed);
    if (Eat(line, "--- SKIP: ")) pending_.Add({}, EatUpTo(line, " ("), Outcome::kSkipped);
  }

  Report Finish() override { return std::move(report_); }

 private:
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
    } else if (!has_passed && pending_.Count(Outcome::kFailed) == 0) {
      report_.Add({}, package, Outcome::kFailed);
    }
    pending_ = {};
    begun_.clear();
  }

  Report report_;
  Report pending_;
  Strings begun_;
};

/// "Running tests/cart.rs (…)", "running 2 tests", "test a::b ... ok", and "test result: …".
class CargoOutput : public LineReader {
 public:
  void Take(std::string_view line) override {
    line = Trim(line);
    if (line.starts_with("Running ") || line.starts_with("Doc-tests ")) {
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
    return is_incomplete_ ? Report() : std::move(report_);
  }

 private:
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
    const bool hides_failure = !has_passed && (is_unsure_ || pending_.Count(Outcome::kFailed) == 0);
    is_incomplete_ = is_incomplete_ || pending_.tests().size() != *announced_ || hides_failure;
    report_.Append(pending_);
    announced_.reset();
  }

  void TakeTest(std::string_view line) {
    std::string_view name = EatUpTo(line, " ... ");
    Outcome outcome = line.ends_with("FAILED") ? Outcome::kFailed : Outcome::kPassed;
    if (line.starts_with("ignored")) outcome = Outcome::kSkipped;
    is_unsure_ = is_unsure_ || (outcome == Outcome::kPassed && !line.ends_with("ok"));
    // The line of a doc test moves with any edit above it.
    if (const std::size_t at = name.rfind("(line "); at != std::string_view::npos) {
      name = name.substr(0, at);
      const Group group{.file = std::string(EatUpTo(name, " - "))};
      return pending_.Add(group, std::string(name) + "(doc)", outcome);
    }
    name = EatUpTo(name, " - ");
    const std::size_t colons = name.rfind("::");
    if (colons == std::string_view::npos) return pending_.Add({.file = file_}, name, outcome);
    pending_.Add({file_, std::string(name.substr(0, colons))}, name.substr(colons + 2), outcome);
  }

  Report report_;
  Report pending_;
  std::string file_;
  std::optional<unsigned> announced_;
  bool is_unsure_ = false;
  bool is_incomplete_ = false;
};

/// "1/3 Test #1: name .......   Passed    0.01 sec"
class CtestOutput : public LineReader {
 public:
  void Take(std::string_view line) override {
    line = Trim(line);
    if (EatNumber(line) && !(Eat(line, "/") && EatNumber(line))) return;
    line = Trim(line);
    if (!Eat(line, "Test ") || !line.ends_with(" sec")) return;
    line = Trim(line);
    if (!Eat(line, "#") || !EatNumber(line) || !Eat(line, ": ")) return;
    const std::size_t dots = line.rfind(" ..");
    if (dots == std::string_view::npos) return;
    const std::string_view verdict = line.substr(dots);
    Outcome outcome = Contains(verdict, " Passed ") ? Outcome::kPassed : Outcome::kFailed;
    if (Contains(verdict, "Skipped") || Contains(verdict, "(Disabled)"))
      outcome = Outcome::kSkipped;
    report_.Add({}, line.substr(0, dots), outcome);
  }

  Report Finish() override { return std::move(report_); }

 private:
  Report report_;
};

}  // namespace

std::unique_ptr<LineReader> OutputReader(Format format) {
  if (format == Format::kGo) return std::make_unique<GoOutput>();
  if (format == Format::kCargo) return std::make_unique<CargoOutput>();
  return std::make_unique<CtestOutput>();
}

}  // namespace bottega::results
