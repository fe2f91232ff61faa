#include "core/proof/suite/run_cache.hpp"

#include "core/config/config.hpp"
#include "core/results/formats.hpp"
#include "core/system/hash.hpp"
#include "core/system/json_file.hpp"

namespace bottega::proof {
namespace {

constexpr EpochSeconds kWeek = EpochSeconds{3600} * 24 * 7;

/// A hash of all that the run depends on.
std::string KeyOf(const FloorInput& input, const SuiteRequest& request) {
  const Settings& settings = input.settings;
  Strings parts{request.subject(),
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
                input.testing.HashOfSurroundings(),
                sdk::Encode(WrittenConfig(input.context.paths).test_env),
                Version()};
  std::ranges::copy(request.files.value_or(Strings{}), std::back_inserter(parts));
  if (request.selection) parts.push_back("only " + git::NulTerminated(request.selection->files));
  // A probed run that reused a setup may be followed by one that does not, and both are kept.
  if (request.instrumentation && request.reuse == Reuse::kNone) parts.emplace_back("clean");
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

RunCache::RunCache(const FloorInput& input, const SuiteRequest& request)
    : RunCache(input, KeyOf(input, request)) {}

RunCache::RunCache(const FloorInput& input, const std::string& key)
    : input_(input),
      record_(input.testing.directory() / "runs" / (key + ".json")),
      results_(input.testing.directory() / "runs" / (key + ".records")),
      lock_(input.testing.directory() / "runs.lock", std::stoul(key.substr(0, 7), nullptr, 16)) {}

std::optional<SuiteRun> RunCache::Take() const {
  const auto record = ReadStored<RunRecord>(record_);
  if (!record || !fs::exists(results_)) return std::nullopt;
  try {
    SuiteRun run{*record, results::Read(results::Format::kRecords, ReadBytes(results_))};
    if (input_.context.clock.Now() - run.ended_at < kWeek) return run;
    return std::nullopt;
  } catch (const results::Damaged&) {
    return std::nullopt;  // A power cut can damage the report.
  }
}

void RunCache::Put(const SuiteRun& run) const {
  fs::create_directories(record_.parent_path());
  RemoveOldRuns(record_.parent_path());
  fs::remove(record_);
  std::string records;
  results::WriteRecords(run.report, [&](std::string_view line) { records += line; });
  WriteFile(results_, records);
  WriteStored<RunRecord>(record_, run);
}

}  // namespace bottega::proof
