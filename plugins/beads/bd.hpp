// The `bd` program, and the database that it finds from the user's checkout.
#pragma once

#include <bottega/json_lines.hpp>
#include <bottega/plugin.hpp>

#include "common/lock.hpp"

namespace bottega::beads {

namespace json = boost::json;
using sdk::JsonView;

/// While it lives, bottega makes no other call to bd from this clone. bd's embedded database takes
/// one process at a time, and looking for a key and creating its issue must be one step.
class Bd {
 public:
  Bd(const sdk::Host& host, const sdk::Remote& repository);

  /// Gives the JSON that it prints.
  json::value Run(sdk::Strings words, const std::string& input = {}) const;
  /// The same, as a list even where bd gives one thing alone.
  json::array Rows(sdk::Strings words, const std::string& input = {}) const;

  void WarnOfVersionThatLosesChanges() const;

  /// The name that bd records as the author.
  std::string Account() const;

 private:
  const sdk::Host& host_;
  std::string checkout_;
  common::Lock lock_;
};

/// A flag that takes a list, which bd reads as a row of CSV.
std::string ListFlag(const std::string& flag, const sdk::Strings& values);

/// Whoever can write the database is a collaborator.
inline sdk::Author AuthorNamed(JsonView name) {
  return {.login = name.string(), .is_collaborator = true};
}

}  // namespace bottega::beads
