// Payloads that forges and trackers share. Times are ISO 8601 in UTC.
#pragma once

#include <algorithm>
#include <cctype>
#include <string_view>

#include <boost/mp11/list.hpp>
#include <bottega/common.hpp>

namespace bottega::sdk {

/// One repository on a forge, as a git remote names it.
struct Remote {
  std::string url;      ///< Without credentials.
  std::string host;     ///< With SSH aliases resolved, and a web port if any. Empty for a path.
  std::string path;     ///< "owner/name" on a host.
  std::string git_dir;  ///< The common git directory of the user's clone.
  /// These two are set only when the user's own configuration ties them to `host`. A repository
  /// can name any host, so send no other token there unless the environment ties it to that host.
  std::string api_url;
  std::string token;
  std::string name;  ///< The clone's name for it, such as "origin". May be empty.
  /// How long one git command of the plugin's own may take. 0 means 600.
  int git_timeout_seconds = 0;
  std::string checkout;  ///< The user's own checkout. May be empty.
};
BOOST_DESCRIBE_STRUCT(Remote, (),
                      (url, host, path, git_dir, api_url, token, name, git_timeout_seconds,
                       checkout))

struct Author {
  std::string login;
  bool is_bot = false;           ///< As the forge flags it.
  bool is_collaborator = false;  ///< A member, an owner, or someone given access.
};
BOOST_DESCRIBE_STRUCT(Author, (), (login, is_bot, is_collaborator))

struct Comment {
  std::string id;
  Author author;
  std::string body;
  std::string updated_at;
  /// The key that it was made with, or one that the plugin made up. All of bottega's comments have
  /// one, whoever they were sent as, and a stranger's never do.
  std::string key;
};
BOOST_DESCRIBE_STRUCT(Comment, (), (id, author, body, updated_at, key))

/// Oldest first.
struct Comments {
  std::vector<Comment> comments;
};
BOOST_DESCRIBE_STRUCT(Comments, (), (comments))

/// The reply of a method that has nothing to say.
struct Done {};
BOOST_DESCRIBE_STRUCT(Done, (), ())

/// Gives `key` back, or refuses it as BOTTEGA_INVALID.
inline std::string CheckedKey(const std::string& key) {
  constexpr std::size_t kLongest = 200;
  const auto fits = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("._:/-").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (!key.empty() && key.size() <= kLongest && std::all_of(key.begin(), key.end(), fits))
    return key;
  throw Error(BOTTEGA_INVALID, "\"" + key + "\" is not a key");
}

}  // namespace bottega::sdk
