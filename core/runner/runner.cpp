#include "core/runner/runner.hpp"

#include "core/dispatch/launcher.hpp"
#include "core/system/interrupt.hpp"

namespace bottega {
namespace {

/// Each call says whether the node can go on.
class Performer {
 public:
  explicit Performer(Node& node) : node_(node) {}

  bool operator()(const engine::Dispatch& dispatch) const { return Work(dispatch.roles); }
  bool operator()(const engine::Act& act) const { return Work({act.action}); }

  bool operator()(const engine::Check& check) const {
    if (Interrupted()) throw InterruptedError();
    try {
      return Record(node_.Check(check.floor));
    } catch (const LauncherError& error) {
      return Record(engine::Parked{.stop = error.stop()});
    }
  }

  bool operator()(const engine::Entered& entered) const { return Record(entered); }
  bool operator()(const engine::Parked& parked) const { return Record(parked); }
  bool operator()(const engine::Finished& finished) const { return Record(finished); }

  bool operator()(const engine::Wait& /*wait*/) const { return false; }
  bool operator()(const engine::Ask& /*ask*/) const { return false; }
  bool operator()(const engine::Rest& /*rest*/) const { return false; }

 private:
  bool Work(const std::vector<std::string>& workers) const {
    if (Interrupted()) throw InterruptedError();
    node_.Work(workers);
    return true;
  }

  bool Record(const engine::Transition& transition) const {
    node_.Record(transition);
    return true;
  }

  Node& node_;
};

}  // namespace

engine::Effect Drive(Node& node) {
  // Whoever calls again after a Wait has waited, so a pending floor gets one new look.
  for (bool first = true;; first = false) {
    engine::Facts facts = node.Observe();
    facts.has_waited = first;
    engine::Effect effect = engine::Next(node.route(), node.position(), facts);
    if (!node.Admits(effect) || !std::visit(Performer(node), effect)) return effect;
  }
}

}  // namespace bottega
