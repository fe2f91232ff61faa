#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

struct sqlite3;

namespace bottega::local {

/// <git dir>/bottega/local.db, made on first use.
class Database {
 public:
  using Row = std::vector<std::string>;

  explicit Database(const std::string& git_dir);

  /// Runs one statement with a value for each "?".
  std::vector<Row> Query(const std::string& sql, const std::vector<std::string>& values = {});
  std::int64_t last_id() const;

 private:
  void Migrate();
  [[noreturn]] void Fail() const;

  std::string path_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

}  // namespace bottega::local
