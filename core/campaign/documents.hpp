#pragma once

#include "core/campaign/board.hpp"

namespace bottega::campaign {

struct NamedText {
  std::string name;
  std::string text;
};
BOOST_DESCRIBE_STRUCT(NamedText, (), (name, text))

/// What people and steps wrote for the node, in the order in which they wrote it.
std::vector<NamedText> DocumentsOf(Board& board, const std::string& id);

}  // namespace bottega::campaign
