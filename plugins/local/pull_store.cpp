#include "pull_store.hpp"

namespace bottega::local {
namespace {

constexpr const char* kPullColumns =
    "number, title, body, head, base, draft, state, head_commit, merge_commit, mergeability, "
    "labels, head_url, searched_to, landing, landing_head";

StoredPull PullFrom(const Database::Row& row) {
  sdk::Pull pull{.number = std::stoll(row[0]),
                 .title = row[1],
                 .body = row[2],
                 .head = row[3],
                 .base = row[4],
                 .draft = row[5] == "1",
                 .state = sdk::FromJson<sdk::PullState>(sdk::ToJson(row[6])),
                 .head_commit = row[7],
                 .merge_commit = row[8],
                 .mergeability = sdk::FromJson<sdk::Mergeability>(sdk::ToJson(row[9])),
                 .labels = sdk::Decode<sdk::Strings>(row[10])};
  return {std::move(pull), row[11], row[12], row[13], row[14]};
}

Database::Row RowOf(const StoredPull& pull) {
  return {std::to_string(pull.number),
          pull.title,
          pull.body,
          pull.head,
          pull.base,
          pull.draft ? "1" : "0",
          sdk::NameOf(pull.state),
          pull.head_commit,
          pull.merge_commit,
          sdk::NameOf(pull.mergeability),
          sdk::Encode(pull.labels),
          pull.head_url,
          pull.searched_to,
          pull.landing,
          pull.landing_head};
}

void WritePull(Database& database, const StoredPull& pull) {
  database.Query(std::string("REPLACE INTO pulls (") + kPullColumns +
                     ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                 RowOf(pull));
}

std::vector<StoredPull> SelectPulls(Database& database, const std::string& condition,
                                    const std::string& value) {
  const std::string sql = std::string("SELECT ") + kPullColumns + " FROM pulls WHERE " + condition +
                          " ORDER BY number DESC";
  std::vector<StoredPull> pulls;
  for (const Database::Row& row : database.Query(sql, {value})) pulls.push_back(PullFrom(row));
  return pulls;
}

}  // namespace

StoredPull LoadPull(Database& database, std::int64_t number) {
  const std::vector<StoredPull> found = SelectPulls(database, "number = ?", std::to_string(number));
  if (!found.empty()) return found.front();
  throw sdk::Error(BOTTEGA_NOT_FOUND, "there is no pull request " + std::to_string(number),
                   "bottega pulls");
}

std::vector<StoredPull> LoadPullsFrom(Database& database, const std::string& head) {
  return SelectPulls(database, "head = ?", head);
}

void SavePull(Database& database, StoredPull& pull) {
  database.Begin();
  if (pull.number == 0) pull.number = database.NextNumber();
  WritePull(database, pull);
  database.Commit();
}

bool ReplacePull(Database& database, const StoredPull& before, const StoredPull& after) {
  database.Begin();
  const bool is_unchanged = RowOf(LoadPull(database, before.number)) == RowOf(before);
  if (is_unchanged) WritePull(database, after);
  database.Commit();
  return is_unchanged;
}

void SaveLanding(Database& database, const StoredPull& pull) {
  database.Query("UPDATE pulls SET landing = ?, landing_head = ? WHERE number = ?",
                 {pull.landing, pull.landing_head, std::to_string(pull.number)});
}

}  // namespace bottega::local
