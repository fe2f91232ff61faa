#include "core/proof/suite/company.hpp"

#include "core/system/json_file.hpp"

namespace bottega::proof {
namespace {

struct CompanyRecord {
  static constexpr int kVersion = 1;
  int collisions = 0;
  bool passed_together = false;
};
BOOST_DESCRIBE_STRUCT(CompanyRecord, (), (collisions, passed_together))

/// A suite changes, so an old record counts as none.
CompanyRecord ReadCompany(const fs::path& file) {
  std::error_code missing;
  const auto written = fs::last_write_time(file, missing);
  if (missing || fs::file_time_type::clock::now() - written > std::chrono::days(1)) return {};
  return ReadStored<CompanyRecord>(file).value_or(CompanyRecord{});
}

}  // namespace

void Company::NoteCollision() {
  const std::scoped_lock lock(mutex_);
  CompanyRecord record = ReadCompany(file_);
  ++record.collisions;
  WriteStored(file_, record);
}

void Company::NoteRun(const SuiteRun& run) {
  if (!run.is_green() || !run.had_company) return;
  // Runs that only touch at their ends show nothing.
  const auto overlaps = [&](const Span& other) {
    const auto shared =
        std::min(run.ended_ms, other.ended_ms) - std::max(run.began_ms, other.began_ms);
    return 2 * shared > std::max(run.ended_ms - run.began_ms, other.ended_ms - other.began_ms);
  };
  const std::scoped_lock lock(mutex_);
  CompanyRecord record = ReadCompany(file_);
  if (record.passed_together) return;
  record.passed_together = std::ranges::any_of(green_runs_, overlaps);
  green_runs_.push_back({run.began_ms, run.ended_ms});
  if (record.passed_together) WriteStored(file_, record);
}

bool Company::collides() const {
  // After suites have passed together, one failure is more likely a flaky test.
  const CompanyRecord record = ReadCompany(file_);
  return record.collisions > (record.passed_together ? 1 : 0);
}

bool Company::is_harmless() const {
  const CompanyRecord record = ReadCompany(file_);
  return record.passed_together && record.collisions == 0;
}

}  // namespace bottega::proof
