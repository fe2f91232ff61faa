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
  /// Whether the effect may be performed now.
  virtual bool Admits(const engine::Effect& /*effect*/) { return true; }
};

/// For a usage limit whose end is not known.
inline constexpr std::int64_t kWaitWithoutResetTime = 600;

/// Moves the node until it rests, waits, needs a person or does not admit an effect, and gives that
/// last effect. Throws when interrupted.
engine::Effect Drive(Node& node);

}  // namespace bottega
