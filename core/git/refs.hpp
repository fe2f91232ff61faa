// Lists refs, and clears bottega's own.
#pragma once

#include "core/git/reader.hpp"
#include "core/git/repository.hpp"

namespace bottega::git {

/// Sorted. Each prefix ends in a slash, and they come in order.
std::vector<Ref> ListRefs(const Git& git, const Strings& prefixes);
/// Their names.
Strings RefsUnder(const Git& git, const std::string& prefix);

/// Deletes `refs` in one step. With a `survivor`, that names `commit` from the same step on.
void ReplaceRefs(const Repository& repository, const Strings& refs,
                 const std::string& survivor = {}, const std::string& commit = {});

}  // namespace bottega::git
