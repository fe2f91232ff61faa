// Stands in for your service, so that the plugin works before you change it.
#pragma once

#include <sys/file.h>

#include <cstdio>
#include <filesystem>

#include <bottega/profile.hpp>

namespace sample {

namespace sdk = bottega::sdk;

/// Calls `act` with the `State` that is kept in the clone, and saves it. Calls may come from
/// several threads and processes, so they take turns.
template <class State, class Act>
auto With(const sdk::Remote& repository, const Act& act) {
  const std::string file = repository.git_dir + "/{{name}}.json";
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> lock(
      std::fopen((file + ".lock").c_str(), "ae"), std::fclose);
  if (!lock || ::flock(::fileno(lock.get()), LOCK_EX) != 0)
    throw sdk::Error(BOTTEGA_UNAVAILABLE, "cannot lock " + file, "check that folder");
  const std::string text = sdk::FileText(file);
  auto state = sdk::Decode<State>(text.empty() ? "{}" : text);
  auto reply = act(state);
  if (!(std::ofstream(file + ".new") << sdk::Encode(state) << std::flush))
    throw sdk::Error(BOTTEGA_UNAVAILABLE, "cannot write " + file, "check that disk");
  std::filesystem::rename(file + ".new", file);
  return reply;
}

inline sdk::Author Account() { return {.login = "sample", .is_collaborator = true}; }

/// Made again with the same key, a request gives what the first one made.
inline sdk::Comment AddComment(sdk::Comments& list, const std::string& body,
                               const std::string& key) {
  const auto earlier = std::ranges::find(list.comments, key, &sdk::Comment::key);
  if (earlier != list.comments.end()) return *earlier;
  const std::string id = std::to_string(list.comments.size() + 1);
  // bottega tells its own comments by their having a key.
  list.comments.push_back({.id = id,
                           .author = Account(),
                           .body = body,
                           .key = key.empty() ? "once/" + id : sdk::CheckedKey(key)});
  return list.comments.back();
}

/// Each name once, in the order added.
inline void Change(sdk::Strings& names, const sdk::Strings& add, const sdk::Strings& remove = {}) {
  for (const std::string& name : add) {
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  for (const std::string& name : remove) std::erase(names, name);
}

}  // namespace sample
