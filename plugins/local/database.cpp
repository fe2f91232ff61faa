#include "database.hpp"

#include <filesystem>

#include <bottega/common.hpp>
#include <sqlite3.h>

namespace bottega::local {
namespace {

constexpr int kVersion = 1;
constexpr int kBusyMilliseconds = 30000;

constexpr const char* kSchema = R"(
  BEGIN IMMEDIATE;
  CREATE TABLE IF NOT EXISTS pulls (
    number INTEGER PRIMARY KEY,
    title TEXT NOT NULL,
    body TEXT NOT NULL,
    head TEXT NOT NULL,
    base TEXT NOT NULL,
    draft INTEGER NOT NULL,
    state TEXT NOT NULL DEFAULT 'open',
    head_url TEXT NOT NULL,
    head_commit TEXT NOT NULL,
    searched_to TEXT NOT NULL DEFAULT ''  -- The base commit up to which no merge was found.
  );
  CREATE UNIQUE INDEX IF NOT EXISTS open_pulls ON pulls (head, base) WHERE state = 'open';
  PRAGMA user_version = 1;
  COMMIT;
)";

}  // namespace

Database::Database(const std::string& git_dir)
    : path_(git_dir + "/bottega/local.db"), connection_(nullptr, sqlite3_close) {
  std::filesystem::create_directories(git_dir + "/bottega");
  sqlite3* opened = nullptr;
  const int status = sqlite3_open(path_.c_str(), &opened);
  connection_.reset(opened);
  if (status != SQLITE_OK) Fail();
  sqlite3_busy_timeout(opened, kBusyMilliseconds);
  Migrate();
}

void Database::Migrate() {
  const int version = std::stoi(Query("PRAGMA user_version").at(0).at(0));
  if (version > kVersion) {
    throw sdk::Error(BOTTEGA_UNSUPPORTED,
                     path_ + " is in a newer format (version " + std::to_string(version) + ")",
                     "upgrade bottega");
  }
  if (version == kVersion) return;
  if (sqlite3_exec(connection_.get(), kSchema, nullptr, nullptr, nullptr) != SQLITE_OK) Fail();
}

std::vector<Database::Row> Database::Query(const std::string& sql,
                                           const std::vector<std::string>& values) {
  sqlite3_stmt* prepared = nullptr;
  if (sqlite3_prepare_v2(connection_.get(), sql.c_str(), -1, &prepared, nullptr) != SQLITE_OK)
    Fail();
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement(prepared, sqlite3_finalize);
  int index = 0;
  for (const std::string& value : values) {
    sqlite3_bind_text64(prepared, ++index, value.data(), value.size(), SQLITE_STATIC, SQLITE_UTF8);
  }
  std::vector<Row> rows;
  for (int status = sqlite3_step(prepared); status != SQLITE_DONE;
       status = sqlite3_step(prepared)) {
    if (status != SQLITE_ROW) Fail();
    Row& row = rows.emplace_back();
    for (int column = 0; column < sqlite3_column_count(prepared); ++column) {
      const unsigned char* text = sqlite3_column_text(prepared, column);
      row.emplace_back(text, text + sqlite3_column_bytes(prepared, column));
    }
  }
  return rows;
}

std::int64_t Database::last_id() const { return sqlite3_last_insert_rowid(connection_.get()); }

void Database::Fail() const {
  const int code = sqlite3_errcode(connection_.get());
  throw sdk::Error(code == SQLITE_CONSTRAINT ? BOTTEGA_CONFLICT : BOTTEGA_UNAVAILABLE,
                   path_ + ": " + sqlite3_errmsg(connection_.get()),
                   code == SQLITE_FULL ? "free some disk space, then run the command again"
                                       : "fix that, then run the command again");
}

}  // namespace bottega::local
