// Records are a first line, then "OUTCOME<tab>FILE<tab>GROUP<tab>NAME" for each test, then "end".
// The outcome "retried" is a pass that the runner got by trying again, and "unloaded" is the
// failure of a file or package. With "damaged<tab>HOW", a hook says why not to believe the rest.
#include <array>

#include <fmt/core.h>

#include "core/results/formats.hpp"
#include "core/results/words.hpp"

namespace bottega::results {
namespace {

constexpr std::string_view kFirstLine = "bottega-results 1";
constexpr std::string_view kLastLine = "end";
constexpr std::string_view kRetried = "retried";
constexpr std::string_view kUnloaded = "unloaded";
constexpr std::array<std::string_view, 3> kOutcomeWords{"passed", "failed", "skipped"};

class Records : public LineReader {
 public:
  void Take(std::string_view line) override {
    if (line == kFirstLine || line == kLastLine) {
      if (is_open_ == (line == kFirstLine)) throw Damaged("is out of order");
      is_open_ = !is_open_;
      is_whole_ = !is_open_;
      return;
    }
    const std::string_view word = EatUpTo(line, "\t");
    if (word == "damaged") throw Damaged(OneLine(line));
    const Group group{std::string(EatUpTo(line, "\t")), std::string(EatUpTo(line, "\t"))};
    if (is_open_ && word == kUnloaded) return report_.AddUnloaded(group, line);
    const auto* outcome = std::ranges::find(kOutcomeWords, word == kRetried ? "passed" : word);
    if (!is_open_ || outcome == kOutcomeWords.end()) throw Damaged("has a line that is no result");
    report_.Add(group, line, static_cast<Outcome>(outcome - kOutcomeWords.begin()),
                word == kRetried);
  }

  Report Finish() override {
    if (!is_whole_) throw Damaged("is cut short, so the runner ended early");
    return std::move(report_);
  }

 private:
  Report report_;
  bool is_open_ = false;
  bool is_whole_ = false;
};

std::string_view WordFor(const Test& test) {
  if (test.was_retried && test.outcome == Outcome::kPassed) return kRetried;
  if (test.did_not_load && test.outcome == Outcome::kFailed) return kUnloaded;
  return kOutcomeWords.at(static_cast<int>(test.outcome));
}

}  // namespace

std::unique_ptr<LineReader> RecordsReader() { return std::make_unique<Records>(); }

void WriteRecords(const Report& report, const Sink& sink) {
  sink(fmt::format("{}\n", kFirstLine));
  for (const Test& test : report.tests()) {
    const Group& group = report.GroupOf(test);
    sink(fmt::format("{}\t{}\t{}\t{}\n", WordFor(test), group.file, group.name, test.name));
  }
  sink(fmt::format("{}\n", kLastLine));
}

}  // namespace bottega::results
