#pragma once

#include <bottega/plugin.hpp>

struct sqlite3;

namespace bottega::local {

/// <git dir>/bottega/local.db, made on first use. Each call opens its own, so threads share
/// nothing.
class Database {
 public:
  using Row = sdk::Strings;

  Database(const sdk::Host& host, const sdk::Remote& repository);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;

  const std::string& path() const { return path_; }

  /// Runs one statement with a value for each "?".
  std::vector<Row> Query(const std::string& sql, const sdk::Strings& values = {});

  /// Keeps other writers out until Commit. Without that, what was written is undone at the end.
  void Begin() { Query("BEGIN IMMEDIATE"); }
  void Commit() { Query("COMMIT"); }

  /// Issues and pull requests share their numbers, so "#7" means one thing. Call it after Begin.
  std::int64_t NextNumber();

 private:
  std::size_t CheckedVersion();
  void Migrate();
  void Check(int status) const;

  sdk::Host host_;
  std::string path_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

}  // namespace bottega::local
