#include "database.hpp"

#include <filesystem>

#include <sqlite3.h>

#include "common/patience.hpp"
#include "schema.hpp"

namespace bottega::local {
namespace {

std::string PreparedPath(const std::filesystem::path& git_dir) {
  if (!git_dir.is_absolute() || !std::filesystem::is_directory(git_dir))
    throw sdk::Error(BOTTEGA_INVALID, "\"" + git_dir.string() + "\" is not a git directory");
  const std::filesystem::path folder = git_dir / "bottega";
  std::error_code error;
  std::filesystem::create_directory(folder, error);
  if (!error) return folder / "local.db";
  throw sdk::Error(BOTTEGA_UNAVAILABLE, "cannot make " + folder.string() + ": " + error.message(),
                   "fix that, then run the command again");
}

int OnBusy(void* host, int tries) {
  return common::PauseForLock(*static_cast<sdk::Host*>(host), tries) ? 1 : 0;
}

std::string HintFor(int code, const std::string& path) {
  if (code == SQLITE_FULL) return "free some disk space, then run the command again";
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
    return "restore " + path + " from a backup, or move it away to start with an empty one";
  return "fix that, then run the command again";
}

}  // namespace

// The journal stays in SQLite's default mode: write-ahead logging fails on network file systems.
Database::Database(const sdk::Host& host, const sdk::Remote& repository)
    : host_(host), path_(PreparedPath(repository.git_dir)), connection_(nullptr, sqlite3_close) {
  sqlite3* opened = nullptr;
  const int status = sqlite3_open(path_.c_str(), &opened);
  connection_.reset(opened);
  Check(status);
  sqlite3_busy_handler(opened, OnBusy, &host_);
  if (CheckedVersion() < kMigrations.size()) Migrate();
}

std::size_t Database::CheckedVersion() {
  const std::string version = Query("PRAGMA user_version").at(0).at(0);
  if (std::stoul(version) <= kMigrations.size()) return std::stoul(version);
  throw sdk::Error(BOTTEGA_UNSUPPORTED, path_ + " is in a newer format (version " + version + ")",
                   "upgrade bottega");
}

void Database::Migrate() {
  Begin();
  // Read again, as another process may have migrated it while this one waited.
  for (std::size_t version = CheckedVersion(); version < kMigrations.size(); ++version) {
    Check(sqlite3_exec(connection_.get(), kMigrations.at(version), nullptr, nullptr, nullptr));
  }
  Query("PRAGMA user_version = " + std::to_string(kMigrations.size()));
  Commit();
}

std::vector<Database::Row> Database::Query(const std::string& sql, const sdk::Strings& values) {
  sqlite3_stmt* prepared = nullptr;
  Check(sqlite3_prepare_v2(connection_.get(), sql.c_str(), -1, &prepared, nullptr));
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement(prepared, sqlite3_finalize);
  int index = 0;
  for (const std::string& value : values) {
    Check(sqlite3_bind_text64(prepared, ++index, value.data(), value.size(), SQLITE_STATIC,
                              SQLITE_UTF8));
  }
  std::vector<Row> rows;
  int status = SQLITE_OK;
  while ((status = sqlite3_step(prepared)) == SQLITE_ROW) {
    Row& row = rows.emplace_back();
    for (int column = 0; column < sqlite3_column_count(prepared); ++column) {
      // Not sqlite3_column_text: its unsigned bytes would be copied one by one.
      const auto* text = static_cast<const char*>(sqlite3_column_blob(prepared, column));
      row.emplace_back(text, text + sqlite3_column_bytes(prepared, column));
    }
  }
  Check(status);
  return rows;
}

std::int64_t Database::NextNumber() {
  const auto rows = Query(
      "SELECT 1 + max(ifnull((SELECT max(number) FROM pulls), 0), "
      "ifnull((SELECT max(number) FROM issues), 0))");
  return std::stoll(rows.at(0).at(0));
}

void Database::Check(int status) const {
  if (status == SQLITE_OK || status == SQLITE_DONE) return;
  throw sdk::Error(BOTTEGA_UNAVAILABLE, path_ + ": " + sqlite3_errmsg(connection_.get()),
                   HintFor(status, path_));
}

}  // namespace bottega::local
