// Decides what a node does next. It opens no file, reads no clock and prints nothing.
#pragma once

#include "core/engine/history.hpp"
#include "core/engine/route.hpp"
#include "core/engine/stops.hpp"

namespace bottega::engine {

/// What is true of the world now.
struct Facts {
  std::string subject;
  double spent_usd = 0;
  std::optional<double> budget_usd;
  /// Set after a wait, so that a pending check runs again.
  bool has_waited = false;
  bool has_unseen_note = false;  ///< A person has left a note that no reviewer has seen.
};

struct Dispatch {
  std::vector<std::string> roles;
  bool operator==(const Dispatch&) const = default;
};

/// An action must look for its own earlier work first: a crash may have cut it short.
struct Act {
  std::string action;
  bool operator==(const Act&) const = default;
};

struct Check {
  std::string floor;
  bool operator==(const Check&) const = default;
};

struct Wait {
  std::string floor;
  bool operator==(const Wait&) const = default;
};

/// The step's gate needs a person.
struct Ask {
  bool operator==(const Ask&) const = default;
};

/// The node is parked or finished.
struct Rest {
  bool operator==(const Rest&) const = default;
};

/// Entered, Parked and Finished ask for nothing but to be recorded.
using Effect = std::variant<Dispatch, Act, Check, Wait, Ask, Rest, Entered, Parked, Finished>;

/// Whether a floor that is checked now may pass provisionally: in a provisional step, or as
/// evidence for agents that have yet to work.
bool TakesProvisional(const Route& route, const Position& position);

Effect Next(const Route& route, const Position& position, const Facts& facts);

}  // namespace bottega::engine
