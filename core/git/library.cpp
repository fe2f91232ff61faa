#include "core/git/library.hpp"

#include "core/system/error.hpp"
#include "core/system/files.hpp"

namespace bottega::git {
namespace {

constexpr const char* kLibrary = "libgit2.so." LIBGIT2_SOVERSION;

LateLibrary LoadLibrary() {
  LateLibrary library(kLibrary, std::string("install your system's package of ") + kLibrary);
  library.Find<decltype(git_libgit2_init)>("git_libgit2_init")();
  const auto set = library.Find<decltype(git_libgit2_opts)>("git_libgit2_opts");
  // Left alone, it keeps hundreds of megabytes, and a descriptor for every pack.
  constexpr std::size_t kMostOpenPacks = 32;
  set(GIT_OPT_SET_CACHE_MAX_SIZE, static_cast<ssize_t>(2 * kMebibyte));
  set(GIT_OPT_SET_MWINDOW_SIZE, std::size_t{kMebibyte});
  set(GIT_OPT_SET_MWINDOW_MAPPED_LIMIT, std::size_t{16 * kMebibyte});
  set(GIT_OPT_SET_MWINDOW_FILE_LIMIT, kMostOpenPacks);
  // Git does not hash what it reads either.
  set(GIT_OPT_ENABLE_STRICT_HASH_VERIFICATION, 0);
  return library;
}

}  // namespace

const LateLibrary& Library() {
  static const LateLibrary library = LoadLibrary();
  return library;
}

void Release::operator()(git_object* object) const { LIBGIT2(git_object_free)(object); }
void Release::operator()(git_odb* store) const { LIBGIT2(git_odb_free)(store); }
void Release::operator()(git_revwalk* walk) const { LIBGIT2(git_revwalk_free)(walk); }
void Release::operator()(git_reference* reference) const { LIBGIT2(git_reference_free)(reference); }

void Release::operator()(git_reference_iterator* iterator) const {
  LIBGIT2(git_reference_iterator_free)(iterator);
}

void Release::operator()(git_repository* repository) const {
  LIBGIT2(git_repository_free)(repository);
}

void RequireAnswer(int status) {
  if (status < 0) throw Unanswered{};
}

}  // namespace bottega::git
