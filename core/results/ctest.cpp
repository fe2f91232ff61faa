// What ctest prints.
#include "core/results/formats.hpp"
#include "core/results/words.hpp"

namespace bottega::results {
namespace {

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

std::unique_ptr<LineReader> CtestReader() { return std::make_unique<CtestOutput>(); }

}  // namespace bottega::results
