#include <utility>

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

/// A line such as "not ok 2 - name # TODO".
struct TapPoint {
  std::optional<unsigned> number;
  std::string_view name;
  Outcome outcome = Outcome::kPassed;
};

/// Without the " in 12ms" of `bats --timing`.
std::string_view WithoutTiming(std::string_view name) {
  const std::size_t at = std::min(name.rfind(" in "), name.size());
  std::string_view rest = name.substr(at);
  return Eat(rest, " in ") && EatNumber(rest) && rest == "ms" ? name.substr(0, at) : name;
}

std::optional<TapPoint> PointIn(std::string_view line) {
  TapPoint point{.outcome = Eat(line, "not ") ? Outcome::kFailed : Outcome::kPassed};
  if (!Eat(line, "ok") || !(line.empty() || Eat(line, " "))) return std::nullopt;
  point.number = EatNumber(line);
  const std::size_t directive = DirectiveIn(line);
  if (directive != std::string_view::npos) point.outcome = Outcome::kSkipped;
  point.name = WithoutTiming(Trim(line.substr(0, std::min(directive, line.find(" # time=")))));
  Eat(point.name, "- ");
  return point;
}

std::optional<unsigned> PlanIn(std::string_view line) {
  if (!Eat(line, "1..")) return std::nullopt;
  const std::optional<unsigned> count = EatNumber(line);
  return line.empty() || Trim(line).starts_with('#') ? count : std::nullopt;
}

/// Takes TAP apart, and passes over its YAML blocks.
class TapLines : public LineReader {
 public:
  void Take(std::string_view whole) final {
    const std::string_view line = Trim(whole);
    if (line.empty()) return;
    const std::size_t indent = whole.find_first_not_of(" \t");
    if (yaml_indent_) {
      if (line == "..." && indent == *yaml_indent_) yaml_indent_.reset();
      return;
    }
    if (line.starts_with('#')) return;
    if (std::exchange(follows_point_, false) && line == "---" && indent > 0) {
      yaml_indent_ = indent;
    } else if (const std::optional<TapPoint> point = PointIn(line)) {
      follows_point_ = true;
      TakePoint(*point, indent > 0);
    } else if (const std::optional<unsigned> plan = PlanIn(line); plan && indent == 0) {
      TakePlan(*plan);
    } else {
      TakeOther(line);
    }
  }

 private:
  virtual void TakePoint(const TapPoint& point, bool is_nested) = 0;
  virtual void TakePlan(unsigned count) = 0;
  virtual void TakeOther(std::string_view line) = 0;

  bool follows_point_ = false;
  std::optional<std::size_t> yaml_indent_;
};

struct TapStream {
  void Add(const TapPoint& point, bool is_nested) {
    if (!is_nested) ++seen;
    const std::string unnamed = fmt::format("test {}", point.number.value_or(seen));
    report.Add({}, point.name.empty() ? unnamed : point.name, point.outcome);
  }

  Report report;
  std::optional<std::size_t> planned;
  std::size_t seen = 0;
};

class TapFile : public TapLines {
 public:
  Report Finish() override {
    if (!stream_.planned) throw Damaged("is neither JUnit XML nor TAP with a plan");
    if (*stream_.planned != stream_.seen)
      throw Damaged(fmt::format("plans {} tests, but has {}", *stream_.planned, stream_.seen));
    return std::move(stream_.report);
  }

 private:
  void TakePoint(const TapPoint& point, bool is_nested) override { stream_.Add(point, is_nested); }
  void TakePlan(unsigned count) override { stream_.planned = stream_.planned.value_or(0) + count; }
  void TakeOther(std::string_view line) override {
    if (line.starts_with("Bail out!")) throw Damaged("bails out");
  }

  TapStream stream_;
};

/// Amid other output, TAP is a plan and just that many results, numbered in order. All else may
/// only look like TAP, and so is neither a result nor damage.
class PrintedTap : public TapLines {
 public:
  Report Finish() override { return std::move(report_); }

 private:
  void TakePoint(const TapPoint& point, bool is_nested) override {
    if (!is_nested && point.number == 1U && stream_.seen > 0) Begin(false);
    const bool is_next = point.number == stream_.seen + 1;
    const bool needs_no_number = is_announced_ && (is_nested || !point.number);
    if (is_nested ? !needs_no_number : !is_next && !needs_no_number) return;
    stream_.Add(point, is_nested);
    EndIfWhole();
  }

  void TakePlan(unsigned count) override {
    if (stream_.planned || stream_.seen != count) Begin(true);
    stream_.planned = count;
    EndIfWhole();
  }

  void TakeOther(std::string_view line) override {
    if (line.starts_with("TAP version ")) Begin(true);
    if (line.starts_with("Bail out!")) Begin(false);
  }

  void Begin(bool is_announced) {
    stream_ = {};
    is_announced_ = is_announced;
  }

  /// Each stream is a group, by its number, so that an echo of another runner can be told apart.
  void EndIfWhole() {
    if (stream_.planned != stream_.seen) return;
    const Group group{.name = std::to_string(++streams_)};
    for (const Test& test : stream_.report.tests()) report_.Add(group, test.name, test.outcome);
    Begin(false);
  }

  Report report_;
  TapStream stream_;
  int streams_ = 0;
  bool is_announced_ = false;  ///< By a version or a plan.
};

}  // namespace

std::unique_ptr<LineReader> TapReader() { return std::make_unique<TapFile>(); }
std::unique_ptr<LineReader> PrintedTapReader() { return std::make_unique<PrintedTap>(); }

}  // namespace bottega::results
