#include "core/proof/floors/reach.hpp"

#include <fmt/core.h>

#include "core/proof/coverage/measurement.hpp"
#include "core/proof/findings.hpp"
#include "core/system/amounts.hpp"

namespace bottega::proof {
namespace {

using source::Exemption;

/// Empty for a statement that a test has to run.
std::string WhyNoTestIsNeeded(const source::Statement& statement, bool is_moved) {
  switch (statement.exemption) {
    case Exemption::kError:
      return "only passes on an error";
    case Exemption::kLog:
      return "only logs or warns";
    case Exemption::kPlatform:
      return "is for some platforms or builds only";
    case Exemption::kTypes:
      return "is only for a type checker";
    case Exemption::kAbstract:
      return "is in an abstract method";
    case Exemption::kEntry:
      return "only starts the program";
    case Exemption::kNone:
      break;
  }
  return is_moved ? "was only moved" : "";
}

/// "line 7", or "lines 7, 9-12"
std::string LinesText(const std::set<std::size_t>& lines) {
  Strings ranges;
  for (const std::size_t first : lines) {
    if (lines.contains(first - 1)) continue;
    std::size_t last = first;
    while (lines.contains(last + 1)) ++last;
    ranges.push_back(last == first ? std::to_string(first) : fmt::format("{}-{}", first, last));
  }
  return (lines.size() == 1 ? "line " : "lines ") + Join(ranges, ", ");
}

/// Statements of one file that did not run, for one reason.
struct Misses {
  std::set<std::size_t> lines;
  Strings excerpts;

  std::string Text() const { return fmt::format("{}: {}", LinesText(lines), Summarize(excerpts)); }
};

class ReachCheck {
 public:
  explicit ReachCheck(const FloorInput& input) : measured_(input) {}

  ReachResult Check() {
    if (measured_.not_tried) return {*measured_.not_tried};
    not_measured_ = measured_.code.not_measured;
    for (const CodeFile& file : measured_.code.files) {
      const std::string why =
          measured_.probed ? measured_.probed->WhyNotMeasured(file) : "the project has no tests";
      if (why.empty()) {
        Count(file);
      } else {
        not_measured_[file.path] = why;
      }
    }
    for (const auto& [path, why] : measured_.code.exempt)
      notices_.AddRemark({path, 0, fmt::format("no test has to run this change: {}", why)});
    for (const auto& [path, why] : not_measured_) {
      result_.not_measured.push_back(path);
      // Data, pictures and the like would drown the other remarks.
      if (IsSource(path) || source::LanguageOf(path) != nullptr)
        notices_.AddRemark({path, 0, "whether the tests run this change was not measured: " + why});
    }
    result_.proof = Conclude();
    if (result_.proof.label == kNotMeasured && measured_.probed)
      result_.proof.log = measured_.probed->log();
    return std::move(result_);
  }

 private:
  void Count(const CodeFile& file) {
    std::map<std::string, Misses> by_reason;
    for (const ChangedStatement& changed : file.changed) {
      const source::Statement& statement = file.StatementOf(changed);
      ++measured_count_;
      if (measured_.probed->Ran(changed)) {
        ++result_.run;
        continue;
      }
      Misses& misses = by_reason[WhyNoTestIsNeeded(statement, changed.is_moved)];
      if (misses.lines.insert(statement.line).second)
        misses.excerpts.push_back(fmt::format("`{}`", ExcerptOf(statement.span.In(file.text))));
    }
    for (const auto& [reason, misses] : by_reason) {
      if (!reason.empty()) {
        notices_.AddRemark(
            {file.path, *misses.lines.begin(),
             fmt::format("no test runs code that {}, on {}", reason, misses.Text())});
        continue;
      }
      notices_.Add(file.path, "no test runs " + misses.Text(), file.blob);
      for (const std::size_t line : misses.lines) result_.not_run.push_back({file.path, line});
    }
  }

  std::string WhatRan() const {
    if (result_.run < measured_count_) {
      return fmt::format("the tests run {} of {}", result_.run,
                         Counted(measured_count_, "changed statement"));
    }
    return measured_count_ == 1
               ? "the tests run the one changed statement"
               : fmt::format("the tests run all {} changed statements", result_.run);
  }

  Proof Conclude() const {
    const std::string others = Summarize(result_.not_measured);
    if (measured_count_ == 0) {
      if (others.empty())
        return notices_.ConcludeNeutral("the change has no statement that a test has to run");
      return notices_.ConcludeNeutral(
          fmt::format("whether the tests run the change to {} could not be measured", others),
          kNotMeasured);
    }
    std::string detail = WhatRan();
    if (result_.run < measured_count_ && result_.not_run.empty())
      detail += result_.run == 0 ? ", but none needs a test" : ", and the rest need no test";
    if (!others.empty()) detail += fmt::format("; the change to {} could not be measured", others);
    Proof proof = result_.run == 0 ? notices_.ConcludeNeutral(detail) : notices_.Conclude(detail);
    proof.detail = detail;
    return proof;
  }

  Measurement measured_;
  ReachResult result_;
  int measured_count_ = 0;
  std::map<std::string, std::string> not_measured_;
  Notices notices_{kReach};
};

}  // namespace

ReachResult MeasureReach(const FloorInput& input) { return ReachCheck(input).Check(); }

Proof CheckReach(const FloorInput& input) { return MeasureReach(input).proof; }

}  // namespace bottega::proof
