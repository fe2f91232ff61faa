// A fixture that walks a node along a route, playing the agents, floors and people by hand.
#pragma once

#include <gtest/gtest.h>

#include "core/engine/engine.hpp"

namespace bottega {

/// A route of the source tree, as bottega loads it.
engine::Route ShippedRoute(const std::string& name);

/// "dispatch reviewer", "check tests", "wait merge", "ask", ...
std::string Describe(const engine::Effect& effect);

class RouteTest : public testing::Test {
 protected:
  virtual engine::Route route() const { return route_; }
  virtual const engine::Position& position() const { return position_; }
  virtual void Record(const engine::Transition& transition) { position_.Apply(transition); }

  /// Records what only asks to be recorded, and describes the effect after that. A node at rest is
  /// "done" or "parked <reason>".
  std::string Next();

  // Each of these fails the test unless the engine has asked for it.
  void Finish(const std::string& worker, const std::string& signal = "");
  void Fail(const std::string& worker, const std::string& reason);
  void Answer(const std::string& floor, engine::Answer answer, const std::string& label = "");
  void Pass(const std::string& floor) { Answer(floor, engine::Answer::kPass); }
  void Refuse(const std::string& floor) { Answer(floor, engine::Answer::kRefuse, "refused"); }
  void OpenGate();

  engine::Route route_;
  engine::Facts facts_{.subject = "first"};

 private:
  void Work(engine::WorkFinished finished);

  engine::Position position_;
  int runs_ = 0;
};

}  // namespace bottega
