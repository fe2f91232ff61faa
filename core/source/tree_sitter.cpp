#include "core/source/tree_sitter.hpp"

#include "core/config/paths.hpp"

namespace bottega::source {

const LateLibrary& TreeSitter() {
  static const LateLibrary library(BOTTEGA_TREE_SITTER,
                                   "install your system's package of " BOTTEGA_TREE_SITTER);
  return library;
}

const TSLanguage* GrammarOf(const Language& language) {
  const std::string name =
      ReplaceAll(fs::path(language.grammar).filename().string(), "tree-sitter-", "");
  const LateLibrary grammar(GrammarsDirectory() / (name + ".so"), "install bottega again");
  return grammar.Find<const TSLanguage*()>(("tree_sitter_" + name).c_str())();
}

Node NodeOf(TSNode node) {
  return {.id = node.id,
          .span = {TREE_SITTER(ts_node_start_byte)(node), TREE_SITTER(ts_node_end_byte)(node)},
          .line = TREE_SITTER(ts_node_start_point)(node).row + std::size_t{1}};
}

}  // namespace bottega::source
