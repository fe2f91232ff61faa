// A tree-sitter query, with the predicates that the library leaves to its callers.
#pragma once

#include "core/source/expression.hpp"
#include "core/source/tree_sitter.hpp"

namespace bottega::source {

class Query {
 public:
  /// The files `name` in the language's folders, as one query that is compiled only once.
  static const Query& Of(const Language& language, const std::string& name);

  Query(const Language& language, const std::string& name);

  std::vector<Match> Run(TSNode root, std::string_view text) const;

 private:
  /// A #match? or a #not-match?.
  struct Condition {
    std::string_view capture;
    Expression expression;
    bool is_negated = false;

    bool HoldsIn(const Match& match, std::string_view text) const;
  };
  struct Pattern {
    std::vector<Condition> conditions;
    std::map<std::string, std::string> properties;
  };

  Pattern ReadPredicates(std::uint32_t index) const;
  void AddPredicate(const std::vector<std::string_view>& words, Pattern& pattern) const;
  std::string_view CaptureName(std::uint32_t id) const;

  std::string origin_;
  Owned<TSQuery> query_;
  std::vector<Pattern> patterns_;
};

}  // namespace bottega::source
