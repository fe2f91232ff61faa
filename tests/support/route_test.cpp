#include "support/route_test.hpp"

#include "core/node/routes.hpp"
#include "core/system/text.hpp"

namespace bottega {
namespace {

struct Describer {
  std::string operator()(const engine::Dispatch& effect) const {
    return "dispatch " + Join(effect.roles, " ");
  }
  std::string operator()(const engine::Act& effect) const { return "act " + effect.action; }
  std::string operator()(const engine::Check& effect) const { return "check " + effect.floor; }
  std::string operator()(const engine::Wait& effect) const { return "wait " + effect.floor; }
  std::string operator()(const engine::Ask& /*effect*/) const { return "ask"; }
  std::string operator()(const engine::Rest& /*effect*/) const { return "rest"; }
  std::string operator()(const engine::Entered& effect) const { return "enter " + effect.step; }
  std::string operator()(const engine::Parked& /*effect*/) const { return "park"; }
  std::string operator()(const engine::Finished& /*effect*/) const { return "finish"; }
};

}  // namespace

engine::Route ShippedRoute(const std::string& name) {
  return LoadRoute({.profiles = BOTTEGA_SOURCE_DIR "/profiles"}, name);
}

std::string Describe(const engine::Effect& effect) { return std::visit(Describer(), effect); }

std::string RouteTest::Next() {
  constexpr int kMostMoves = 20;
  for (int move = 0; move < kMostMoves; ++move) {
    const engine::Effect effect = engine::Next(route(), position(), facts_);
    if (const auto* entered = std::get_if<engine::Entered>(&effect)) {
      Record(*entered);
    } else if (const auto* parked = std::get_if<engine::Parked>(&effect)) {
      Record(*parked);
    } else if (const auto* finished = std::get_if<engine::Finished>(&effect)) {
      Record(*finished);
    } else if (std::holds_alternative<engine::Rest>(effect)) {
      return position().parked ? "parked " + position().parked->stop.reason : "done";
    } else {
      return Describe(effect);
    }
  }
  return "going in circles";
}

void RouteTest::Work(engine::WorkFinished finished) {
  const std::string next = Next();
  const bool is_work = next.starts_with("dispatch ") || next.starts_with("act ");
  ASSERT_TRUE(is_work && Has(Split(next, ' '), finished.worker))
      << finished.worker << " is not due; the engine says: " << next;
  finished.run = ++runs_;
  finished.subject = facts_.subject;
  Record(engine::WorkStarted{.worker = finished.worker, .run = finished.run});
  Record(finished);
}

void RouteTest::Finish(const std::string& worker, const std::string& signal) {
  Work({.worker = worker, .signal = signal, .reason = "says the " + worker});
}

void RouteTest::Fail(const std::string& worker, const std::string& reason) {
  Work({.worker = worker, .failure = engine::Stop{.reason = reason}});
}

void RouteTest::Answer(const std::string& floor, engine::Answer answer, const std::string& label) {
  ASSERT_EQ(Next(), "check " + floor);
  Record(
      engine::Proof{.floor = floor, .subject = facts_.subject, .answer = answer, .label = label});
  facts_.has_waited = false;
}

void RouteTest::OpenGate() {
  ASSERT_EQ(Next(), "ask");
  Record(engine::GateOpened{facts_.subject});
}

}  // namespace bottega
