#pragma once

#include <bottega/plugin.hpp>

namespace bottega::opencode {

/// What opencode's catalog says of one model.
struct Model {
  sdk::Strings variants;
  bool has_price = false;
};

/// Asks `opencode models`. Throws when the user's opencode cannot use the profile's model.
Model LookUpModel(const sdk::Host& host, const std::string& program, const sdk::Profile& profile);

}  // namespace bottega::opencode
