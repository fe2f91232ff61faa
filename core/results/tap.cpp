#include <fmt/core.h>

#include "core/results/formats.hpp"
#include "core/results/words.hpp"

namespace bottega::results {
namespace {

/// Where " # SKIP" or " # TODO" begins.
std::size_t DirectiveIn(std::string_view text) {
  for (std::size_t at = text.find('#'); at != std::string_view::npos; at = text.find('#', at + 1)) {
    if (at > 0 && text[at - 1] == '\\') continue;
    const std::string word = Lowercase(Trim(text.substr(at + 1)).substr(0, 4));
    if (word == "skip" || word == "todo") return at;
  }
  return std::string_view::npos;
}

class Tap : public LineReader {
 public:
  void Take(std::string_view whole) override {
    std::string_view line = Trim(whole);
    const bool is_nested = whole.starts_with(' ') || whole.starts_with('\t');
    if (is_nested && (line == "---" || line == "...")) is_in_yaml_ = line == "---";
    is_in_yaml_ = is_in_yaml_ && (is_nested || line.empty());
    if (is_in_yaml_) return;
    if (line.starts_with("Bail out!")) throw Damaged("bails out");
    if (!is_nested && Eat(line, "1..")) {
      planned_ = planned_.value_or(0) + EatNumber(line).value_or(0);
      return;
    }
    const bool has_failed = Eat(line, "not ");
    if (!Eat(line, "ok") || !(line.empty() || Eat(line, " "))) return;
    if (!is_nested) ++seen_;
    TakeTest(line, has_failed);
  }

  Report Finish() override {
    if (!planned_) throw Damaged("is neither JUnit XML nor TAP with a plan");
    if (*planned_ != seen_)
      throw Damaged(fmt::format("plans {} tests, but has {}", *planned_, seen_));
    return std::move(report_);
  }

 private:
  void TakeTest(std::string_view rest, bool has_failed) {
    const std::size_t number = EatNumber(rest).value_or(seen_);
    const std::size_t directive = DirectiveIn(rest);
    std::string_view name = Trim(rest.substr(0, std::min(directive, rest.find(" # time="))));
    Eat(name, "- ");
    Outcome outcome = has_failed ? Outcome::kFailed : Outcome::kPassed;
    if (directive != std::string_view::npos) outcome = Outcome::kSkipped;
    report_.Add({}, name.empty() ? fmt::format("test {}", number) : name, outcome);
  }

  Report report_;
  std::optional<std::size_t> planned_;
  std::size_t seen_ = 0;
  bool is_in_yaml_ = false;
};

}  // namespace

std::unique_ptr<LineReader> TapReader() { return std::make_unique<Tap>(); }

}  // namespace bottega::results
