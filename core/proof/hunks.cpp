#include "core/proof/hunks.hpp"

#include <fmt/core.h>

#include "core/proof/files/work_files.hpp"
#include "core/proof/suite/execution.hpp"
#include "core/proof/suite/suite.hpp"
#include "core/source/inline_tests.hpp"
#include "core/source/outline.hpp"

namespace bottega::proof {
namespace {

/// The work without one hunk.
struct Reversal {
  Place place;
  git::Entry entry;
};

std::size_t StartOfLine(std::string_view text, std::size_t lines_before) {
  std::size_t at = 0;
  for (; lines_before > 0 && at < text.size(); --lines_before)
    at = std::min(text.find('\n', at), text.size() - 1) + 1;
  return at;
}

/// Where one side of a hunk starts in its text, and its size.
std::pair<std::size_t, std::size_t> SpanOf(std::string_view text, std::size_t line,
                                           std::size_t count) {
  const std::size_t start = StartOfLine(text, count == 0 ? line : line - 1);
  return {start, StartOfLine(text.substr(start), count)};
}

void AddReversals(const git::Git& git, const WorkFile& file, std::vector<Reversal>& reversals) {
  const bool has_lines = file.before.is_file() && file.after.is_file();
  const std::string before = has_lines ? git::BytesOf(git, file.before) : "";
  const std::string after = has_lines ? git::BytesOf(git, file.after) : "";
  const std::vector<git::Hunk> hunks = git::HunksBetween(before, after);
  if (hunks.empty()) return reversals.push_back({{file.path, 1}, file.before});
  for (const git::Hunk& hunk : hunks) {
    const auto [old_start, old_size] = SpanOf(before, hunk.old_line, hunk.old_count);
    const auto [new_start, new_size] = SpanOf(after, hunk.new_line, hunk.new_count);
    std::string text = std::string(after).replace(new_start, new_size, before, old_start, old_size);
    if (source::HaveSameCode(file.path, text, after)) continue;
    if (file.changes_tests) text = source::Spliced(file.path, text, after);
    reversals.push_back({{file.path, std::max<std::size_t>(hunk.new_line, 1)},
                         {file.after.mode, git::WriteBlob(git, text)}});
  }
}

}  // namespace

std::vector<Place> FindUnguardedHunks(const FloorInput& input, Reporter& reporter) {
  std::vector<Reversal> reversals;
  for (const WorkFiles files(input); const WorkFile& file : files.all()) {
    if (file.changes_code) AddReversals(input.git(), file, reversals);
  }
  Suite suite(input);
  const SuiteRun& work = suite.OnWork();
  std::vector<Place> unguarded;
  for (std::size_t number = 0; const auto& [place, entry] : reversals) {
    const std::string tree = input.testing.TreeWith(input.tree, {entry.At(place.path)});
    SuiteRequest request = suite.RequestForMix(tree, "hunk", "testing without it");
    request.timeout_seconds = suite.TimeoutWithoutTheWork();
    reporter.Progress(
        fmt::format("hunk {} of {}: {}:{}", ++number, reversals.size(), place.path, place.line));
    request.sharing = SharingForFailure(input);
    // What setup built from the work would still hold the hunk.
    if (!work.setup.empty()) request.reuse = Reuse::kNone;
    const SuiteRun run = Execute(input, request);
    const int passed = run.report.Count(results::Outcome::kPassed);
    if (Judge(run, work, "").passes() && passed >= work.report.Count(results::Outcome::kPassed))
      unguarded.push_back(place);
  }
  return unguarded;
}

}  // namespace bottega::proof
