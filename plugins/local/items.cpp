#include "items.hpp"

#include <pwd.h>
#include <unistd.h>

namespace bottega::local {
namespace {

sdk::Comments SelectComments(Database& database, const std::string& condition,
                             const sdk::Strings& values) {
  const std::string sql =
      "SELECT id, author, body, updated_at, key FROM comments WHERE " + condition + " ORDER BY id";
  sdk::Comments found;
  for (const Database::Row& row : database.Query(sql, values)) {
    found.comments.push_back({row[0], AuthorNamed(row[1]), row[2], row[3], row[4]});
  }
  return found;
}

}  // namespace

std::string Account() {
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 4096> buffer{};
  ::getpwuid_r(::geteuid(), &entry, buffer.data(), buffer.size(), &found);
  return found != nullptr ? found->pw_name : std::to_string(::geteuid());
}

sdk::Author AuthorNamed(std::string login) {
  return {.login = std::move(login), .is_collaborator = true};
}

sdk::Strings Changed(sdk::Strings names, const sdk::Strings& add, const sdk::Strings& remove) {
  for (const std::string& name : add) {
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  for (const std::string& name : remove) std::erase(names, name);
  return names;
}

sdk::Comments CommentsOn(Database& database, const std::string& number) {
  return SelectComments(database, "number = ?", {number});
}

sdk::Comment AddComment(Database& database, const std::string& number, const std::string& body,
                        const std::string& key) {
  const std::string mark = key.empty()
                               ? database.Query("SELECT 'once/' || hex(randomblob(12))").at(0).at(0)
                               : sdk::CheckedKey(key);
  database.Query(
      "INSERT INTO comments (number, author, body, key) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
      {number, Account(), body, mark});
  return SelectComments(database, "number = ? AND key = ?", {number, mark}).comments.at(0);
}

}  // namespace bottega::local
