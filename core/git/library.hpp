// libgit2, which is loaded on its first use: `signal` and `guard` start often, and never need it.
#pragma once

#include <git2.h>

#include <memory>

#include "core/system/late_library.hpp"

namespace bottega::git {

const LateLibrary& Library();

/// As in LIBGIT2(git_tree_lookup)(&tree, repository, &id).
#define LIBGIT2(function)                                                     \
  ([] {                                                                       \
    static auto* const found = Library().Find<decltype(function)>(#function); \
    return found;                                                             \
  }())

struct Release {
  void operator()(git_object* object) const;
  void operator()(git_odb* store) const;
  void operator()(git_reference* reference) const;
  void operator()(git_reference_iterator* iterator) const;
  void operator()(git_repository* repository) const;
  void operator()(git_revwalk* walk) const;
};

template <class T>
using Owned = std::unique_ptr<T, Release>;

/// libgit2 did not answer, so git has to.
struct Unanswered {};

/// Throws Unanswered for any of libgit2's errors.
void RequireAnswer(int status);

/// Calls a function that makes something for its caller to free.
template <class T, class... Parameters, class... Arguments>
Owned<T> Make(int (*function)(T**, Parameters...), Arguments... arguments) {
  T* made = nullptr;
  RequireAnswer(function(&made, arguments...));
  return Owned<T>(made);
}

}  // namespace bottega::git
