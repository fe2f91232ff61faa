// What the query code.scm says of each node.
#pragma once

#include <unordered_map>

#include "core/source/outline.hpp"

namespace bottega::source {

/// What holds for a node and for all that is inside it.
struct Region {
  Exemption exemption = Exemption::kNone;
  bool is_unmeasurable = false;
  bool is_test = false;

  void Add(const Region& other);
};

struct Marks {
  Region region;
  bool is_comment = false;
  bool is_literal = false;    ///< Each of its bytes counts, and nothing inside it is a statement.
  bool is_attribute = false;  ///< It belongs to the next node, which also takes its region.
  bool is_not_statement = false;
  bool is_body = false;
  bool is_before_prelude = false;
  Role role = Role::kOrdinary;
  std::string placement;  ///< Empty unless the node is a statement.
  std::optional<Span> probed;
  std::optional<Function> function;
  /// With the position of the pattern that asks for each.
  std::vector<std::pair<std::size_t, Mutation>> mutations;
};

/// By the nodes' ids. Where two patterns disagree about a node, the earlier one decides.
std::unordered_map<const void*, Marks> MarksOf(const Syntax& syntax);

}  // namespace bottega::source
