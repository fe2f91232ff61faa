// Performs the engine's effects and records the results.
#pragma once

#include "core/engine/engine.hpp"

namespace bottega {

/// What a process gives the runner for one of its nodes.
class Node {
 public:
  virtual ~Node() = default;

  virtual const engine::Route& route() const = 0;
  virtual const engine::Position& position() const = 0;
  virtual engine::Facts Observe() = 0;

  /// Makes the transition durable, and applies it to position().
  virtual void Record(const engine::Transition& transition) = 0;

  /// Does the work of roles or of an action. It records WorkStarted before each, and WorkFinished
  /// after.
  virtual void Work(const std::vector<std::string>& workers) = 0;
  virtual engine::FloorChecked Check(const std::string& floor) = 0;
};

/// Moves the node until it rests, waits or needs a person, and gives that last effect. An interrupt
/// parks it.
engine::Effect Drive(Node& node);

}  // namespace bottega
