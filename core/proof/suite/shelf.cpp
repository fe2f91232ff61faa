#include "core/proof/suite/shelf.hpp"

#include "core/config/config.hpp"
#include "core/results/formats.hpp"
#include "core/system/hash.hpp"
#include "core/system/json_file.hpp"

namespace bottega::proof {
namespace {

constexpr EpochSeconds kWeek = EpochSeconds{3600} * 24 * 7;

/// A hash of all that the run depends on.
std::string KeyOf(const Trial& trial, const SuiteRequest& request) {
  const Settings& settings = trial.settings;
  Strings parts{request.tree,
                request.line,
                request.setup.value_or(settings.setup_cmd),
                request.wants_results ? settings.test_report : "no results",
                request.expected ? "with expected failures" : "",
                request.is_bound_to_origin ? request.origin : "",
                settings.folder,
                settings.test_launcher,
                std::to_string(settings.test_timeout),
                std::to_string(settings.other_guesses.size()),
                sdk::Encode(settings.caches),
                trial.testing.HashOfSurroundings(),
                sdk::Encode(WrittenConfig(trial.context.paths).test_env),
                Version()};
  std::ranges::copy(request.files.value_or(Strings{}), std::back_inserter(parts));
  return Sha256(git::NulTerminated(parts));
}

void RemoveOldRuns(const fs::path& folder) {
  const auto oldest = fs::file_time_type::clock::now() - std::chrono::seconds(kWeek);
  for (const fs::path& file : ListDirectory(folder)) {
    std::error_code gone;
    if (fs::last_write_time(file, gone) < oldest && !gone) fs::remove(file, gone);
  }
}

}  // namespace

Shelf::Shelf(const Trial& trial, const SuiteRequest& request)
    : Shelf(trial, KeyOf(trial, request)) {}

Shelf::Shelf(const Trial& trial, const std::string& key)
    : trial_(trial),
      record_(trial.testing.directory() / "runs" / (key + ".json")),
      results_(trial.testing.directory() / "runs" / (key + ".records")),
      lock_(trial.testing.directory() / "runs.lock", std::stoul(key.substr(0, 7), nullptr, 16)) {}

std::optional<SuiteRun> Shelf::Take() const {
  const auto record = ReadStored<RunRecord>(record_);
  if (!record || !fs::exists(results_)) return std::nullopt;
  try {
    SuiteRun run{*record, results::Read(results::Format::kRecords, ReadBytes(results_))};
    if (trial_.context.clock.Now() - run.ended_at < kWeek) return run;
    return std::nullopt;
  } catch (const results::Damaged&) {
    return std::nullopt;  // By a power cut.
  }
}

void Shelf::Put(const SuiteRun& run) const {
  fs::create_directories(record_.parent_path());
  RemoveOldRuns(record_.parent_path());
  fs::remove(record_);
  std::string records;
  results::WriteRecords(run.report, [&](std::string_view line) { records += line; });
  WriteFile(results_, records);
  WriteStored<RunRecord>(record_, run);
}

}  // namespace bottega::proof
