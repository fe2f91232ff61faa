// A node's history is an append-only list of these transitions. They are stored on disk, so never
// rename one or its fields.
//
// A subject is what a verdict, proof or approval is about: a tree, a commit or a hash.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>

namespace bottega::engine {

/// The engine moved the node to a step.
struct Entered {
  static constexpr const char* kType = "entered";
  std::string step;
  std::string spends;                 ///< The budget that this move spends a try of, if any.
  std::optional<std::string> passed;  ///< The subject on which the step before it passed.
  bool operator==(const Entered&) const = default;
};
BOOST_DESCRIBE_STRUCT(Entered, (), (step, spends, passed))

/// A person started or resumed the node.
struct Resumed {
  static constexpr const char* kType = "resumed";
  std::string step;  ///< Empty: stay at the current step.
  std::string spends;
  std::map<std::string, int> limits;  ///< The total number of tries, by budget.
  bool operator==(const Resumed&) const = default;
};
BOOST_DESCRIBE_STRUCT(Resumed, (), (step, spends, limits))

/// The intent, recorded before an agent or an action starts.
struct WorkStarted {
  static constexpr const char* kType = "work-started";
  std::string worker;  ///< A role or an action.
  int run = 0;
  std::string profile;
  std::string model;
};
BOOST_DESCRIBE_STRUCT(WorkStarted, (), (worker, run, profile, model))

struct Stop {
  std::string reason;
  std::string detail;
  std::string hint;
  std::optional<std::int64_t> resets_at;
  bool operator==(const Stop&) const = default;
};
BOOST_DESCRIBE_STRUCT(Stop, (), (reason, detail, hint, resets_at))

struct WorkFinished {
  static constexpr const char* kType = "work-finished";
  std::string worker;
  int run = 0;
  std::string subject;
  std::string signal;
  std::string reason;  ///< Given with the signal.
  std::optional<Stop> failure;
  std::optional<double> cost_usd;
  std::int64_t duration_ms = 0;
  bool repeats = false;  ///< The failure is transient, so the run counts as never begun.
  std::vector<std::string> accepts;  ///< The names of the findings that the agent accepts.
};
BOOST_DESCRIBE_STRUCT(WorkFinished, (),
                      (worker, run, subject, signal, reason, failure, cost_usd, duration_ms,
                       repeats, accepts))

/// kRefuse: the work needs a fix. kPending: check again later. kEscalate: the check cannot tell.
BOOST_DEFINE_ENUM_CLASS(Answer, kPass, kRefuse, kPending, kEscalate)

/// A suspicious change that may be legitimate. It blocks the work until it is accepted by name.
struct Finding {
  std::string name;  ///< A path, or the floor's name.
  std::string floor;
  std::string detail;
  std::string mark;  ///< A hash of the finding's subject. If it changes, an acceptance expires.
  std::string accepted_by;
  std::string reason;

  bool is_accepted() const { return !accepted_by.empty(); }
  bool operator==(const Finding&) const = default;
};
BOOST_DESCRIBE_STRUCT(Finding, (), (name, floor, detail, mark, accepted_by, reason))

/// Something that a check noticed, which blocks nothing but is worth a reader's look.
struct Remark {
  std::string path;
  std::size_t line = 0;  ///< 0 for the whole file.
  std::string detail;

  bool operator==(const Remark&) const = default;
};
BOOST_DESCRIBE_STRUCT(Remark, (), (path, line, detail))

/// The result of one check (a floor) on one subject.
struct Proof {
  static constexpr const char* kType = "floor-checked";
  std::string floor;
  std::string subject;
  Answer answer = Answer::kEscalate;
  std::string label;  ///< A word for the answer, such as "tests-failed" or "flaky".
  std::string detail;
  std::string command;  ///< What was run, if anything.
  std::string log;      ///< The path of the command's output.
  std::vector<Finding> findings;
  std::vector<std::string> tests;  ///< The names of the tests that the result is about.
  std::optional<Stop> stop;        ///< For a kEscalate that has a stop reason of its own.
  /// The pass rests on what earlier runs left behind, so only a clean run can confirm it.
  bool is_provisional = false;
  std::vector<Remark> remarks;
  /// The check passes only because it had nothing to go on.
  bool is_neutral = false;

  bool passes() const { return answer == Answer::kPass; }
  bool refuses() const { return answer == Answer::kRefuse; }
  bool operator==(const Proof&) const = default;
};
BOOST_DESCRIBE_STRUCT(Proof, (),
                      (floor, subject, answer, label, detail, command, log, findings, tests, stop,
                       is_provisional, remarks, is_neutral))

struct GateOpened {
  static constexpr const char* kType = "gate-opened";
  std::string subject;
};
BOOST_DESCRIBE_STRUCT(GateOpened, (), (subject))

struct Parked {
  static constexpr const char* kType = "parked";
  Stop stop;
  std::string worker;  ///< The worker whose result caused the stop. It runs again on resuming.
  bool operator==(const Parked&) const = default;
};
BOOST_DESCRIBE_STRUCT(Parked, (), (stop, worker))

struct Finished {
  static constexpr const char* kType = "finished";
  std::string subject;
  bool operator==(const Finished&) const = default;
};
BOOST_DESCRIBE_STRUCT(Finished, (), (subject))

using Transition =
    std::variant<Entered, Resumed, WorkStarted, WorkFinished, Proof, GateOpened, Parked, Finished>;

/// A node's state after its history. Computed without the route, so a new route cannot alter it.
struct Position {
  std::string step;  ///< Empty before the start.
  std::map<std::string, int> spent;
  std::map<std::string, int> limits;
  std::map<std::string, std::string> passed;  ///< The subject on which each step passed.

  // Work, checks and the gate start afresh each time the node enters a step.
  std::map<std::string, WorkStarted> unfinished;
  std::map<std::string, WorkFinished> work;
  std::map<std::string, Proof> floors;
  std::optional<std::string> gate;

  std::optional<Parked> parked;
  std::optional<std::string> finished;

  void Apply(const Transition& transition);
  std::optional<Stop> stop() const { return parked ? std::optional(parked->stop) : std::nullopt; }

  /// Which try of the budget is under way, from 1.
  int Try(const std::string& budget) const;
  int Limit(const std::string& budget) const;
};
BOOST_DESCRIBE_STRUCT(Position, (),
                      (step, spent, limits, passed, unfinished, work, floors, gate, parked,
                       finished))

}  // namespace bottega::engine
