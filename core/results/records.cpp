// Records are a first line, then "OUTCOME<tab>FILE<tab>GROUP<tab>NAME" for each test, then "end".
// The outcome "retried" is a pass that the runner got by trying again.
#include <array>

#include <fmt/core.h>

#include "core/results/formats.hpp"
#include "core/results/words.hpp"

namespace bottega::results {
namespace {

constexpr std::string_view kFirstLine = "bottega-results 1";
constexpr std::string_view kLastLine = "end";
constexpr std::string_view kRetried = "retried";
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
    const auto* outcome = std::ranges::find(kOutcomeWords, word == kRetried ? "passed" : word);
    if (!is_open_ || outcome == kOutcomeWords.end()) throw Damaged("has a line that is no result");
    const Group group{std::string(EatUpTo(line, "\t")), std::string(EatUpTo(line, "\t"))};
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

}  // namespace

std::unique_ptr<LineReader> RecordsReader() { return std::make_unique<Records>(); }

void WriteRecords(const Report& report, const Sink& sink) {
  sink(fmt::format("{}\n", kFirstLine));
  for (const Test& test : report.tests()) {
    const Group& group = report.GroupOf(test);
    const bool is_retried = test.was_retried && test.outcome == Outcome::kPassed;
    sink(fmt::format("{}\t{}\t{}\t{}\n",
                     is_retried ? kRetried : kOutcomeWords.at(static_cast<int>(test.outcome)),
                     group.file, group.name, test.name));
  }
  sink(fmt::format("{}\n", kLastLine));
}

}  // namespace bottega::results
