// The one definition of what is secret in a repository.
#pragma once

#include "core/git/repository.hpp"
#include "core/host/context.hpp"
#include "core/system/masker.hpp"

namespace bottega {

/// The agents' keys, the forges' tokens, what config.json refers to, and the secrets in `included`,
/// the files that .worktreeinclude lists. A value that the base branch's files contain is none.
/// `base` gives that branch's name, or "" for the usual one; it is called only if a value turns up.
Masker KnownSecrets(Context& context, const git::Repository& repository, const Strings& included,
                    std::function<std::string()> base);

}  // namespace bottega
