// The syntax tree of one source file.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "core/source/language.hpp"

struct TSTree;

namespace bottega::source {

/// A larger file is not parsed. Few that people write come near it.
inline constexpr std::size_t kMostSourceBytes = kMebibyte;

/// Bytes of a text, from `begin` up to `end`.
struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;

  std::size_t size() const { return end - begin; }
  bool Holds(const Span& other) const { return begin <= other.begin && other.end <= end; }
  std::string_view In(std::string_view text) const { return text.substr(begin, size()); }
};

struct Node {
  const void* id = nullptr;  ///< Unique in its tree.
  Span span;
  std::size_t line = 0;  ///< From 1.
};

/// One place where a pattern of a query fits.
struct Match {
  std::size_t pattern = 0;  ///< Its position in the query.
  std::vector<std::pair<std::string_view, Node>> captures;
  const std::map<std::string, std::string>* properties = nullptr;  ///< What its #set! say.

  /// Null if the match has no capture of that name.
  const Node* Find(std::string_view capture) const;
  std::string Property(const std::string& name, const std::string& otherwise = {}) const;
};

/// A node, as a walk of the tree meets it.
struct Visit : Node {
  unsigned field = 0;  ///< Tells the roles of a node's children apart.
  bool is_named = false;
  bool is_error = false;  ///< The parser could not read the node's text, or had to imagine it.
};

class Syntax {
 public:
  /// `text` must outlive the result. Nothing if it is too large, or takes too long to parse.
  static std::optional<Syntax> Parse(const Language& language, std::string_view text);

  const Language& language() const { return *language_; }
  std::string_view text() const { return text_; }
  /// The matches of the language's query in the files named `query`, by the order of its patterns.
  std::vector<Match> Find(const std::string& query) const;
  /// Visits each node in the order of the text. `enter` says whether to visit the node's children.
  void Walk(const std::function<bool(const Visit&)>& enter,
            const std::function<void()>& leave) const;

 private:
  Syntax(const Language& language, std::string_view text, std::shared_ptr<TSTree> tree)
      : language_(&language), text_(text), tree_(std::move(tree)) {}

  const Language* language_;
  std::string_view text_;
  std::shared_ptr<TSTree> tree_;
};

}  // namespace bottega::source
