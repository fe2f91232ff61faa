#include "core/proof/suite/shelf.hpp"

#include "core/results/formats.hpp"
#include "core/system/json_file.hpp"

namespace bottega::proof {
namespace {

constexpr EpochSeconds kHour = 3600;
constexpr EpochSeconds kWeek = kHour * 24 * 7;

/// A failure may come from the machine, and while it counts as known it hides a new one.
EpochSeconds LifeOf(const SuiteRun& run) {
  constexpr int kRunsPerLife = 20;
  if (run.is_green() && !run.is_flaky) return kWeek;
  return std::max<EpochSeconds>(kHour, run.seconds * kRunsPerLife);
}

void RemoveOldRuns(const fs::path& folder) {
  const auto oldest = fs::file_time_type::clock::now() - std::chrono::seconds(kWeek);
  for (const fs::path& file : ListDirectory(folder)) {
    std::error_code gone;
    if (fs::last_write_time(file, gone) < oldest && !gone) fs::remove(file, gone);
  }
}

}  // namespace

Shelf::Shelf(const Testing& testing, const std::string& key)
    : record_(testing.directory() / "runs" / (key + ".json")),
      results_(testing.directory() / "runs" / (key + ".records")),
      lock_(testing.directory() / "runs.lock", std::stoul(key.substr(0, 7), nullptr, 16)) {}

std::optional<SuiteRun> Shelf::Take(EpochSeconds now) const {
  const auto record = ReadStored<RunRecord>(record_);
  if (!record || !fs::exists(results_)) return std::nullopt;
  try {
    SuiteRun run{*record, results::Read(results::Format::kRecords, ReadBytes(results_))};
    if (now - run.ended_at < LifeOf(run)) return run;
    return std::nullopt;
  } catch (const results::Damaged&) {
    return std::nullopt;  // By a power cut.
  }
}

void Shelf::Put(const SuiteRun& run) const {
  fs::create_directories(record_.parent_path());
  RemoveOldRuns(record_.parent_path());
  fs::remove(record_);
  if (run.cannot_start()) return;  // Someone is about to mend that.
  std::string records;
  results::WriteRecords(run.report, [&](std::string_view line) { records += line; });
  WriteFile(results_, records);
  WriteStored<RunRecord>(record_, run);
}

}  // namespace bottega::proof
