// The tree-sitter library and the grammars, each loaded on its first use. Only this folder's
// sources include this header.
#pragma once

#include <tree_sitter/api.h>

#include <memory>

#include "core/source/language.hpp"
#include "core/source/syntax.hpp"
#include "core/system/late_library.hpp"

namespace bottega::source {

const LateLibrary& TreeSitter();

/// As in TREE_SITTER(ts_tree_root_node)(tree).
#define TREE_SITTER(function)                                                    \
  ([] {                                                                          \
    static auto* const found = TreeSitter().Find<decltype(function)>(#function); \
    return found;                                                                \
  }())

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

const TSLanguage* GrammarOf(const Language& language);

Node NodeOf(TSNode node);

}  // namespace bottega::source
