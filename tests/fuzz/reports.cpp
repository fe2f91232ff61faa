// Takes the input as a test report in each format: JUnit, TAP, records, and what runners print.
#include "core/results/formats.hpp"
#include "core/results/overlap.hpp"
#include "core/results/steady_parts.hpp"
#include "fuzz.hpp"

namespace bottega {
namespace {

using results::Format;

std::string RecordsOf(const results::Report& report) {
  std::string records;
  results::WriteRecords(report, [&](std::string_view line) { records += line; });
  return records;
}

}  // namespace

void Fuzz(std::string_view input) {
  const auto parts = results::SteadyPartsOf(input);
  Require(input.starts_with(parts.front()) && input.ends_with(parts.back()), "a name is changed");
  for (const Format format : {Format::kFile, Format::kRecords, Format::kGo, Format::kCargo,
                              Format::kCtest, Format::kTap}) {
    results::Report report;
    try {
      report = results::Read(format, std::string(input));
    } catch (const results::Damaged&) {
      continue;
    }
    const results::Report again = results::Read(Format::kRecords, RecordsOf(report));
    Require(again.tests().size() == report.tests().size(), "a stored report has other tests");
    Require(results::WithoutEchoes(report, report).empty(), "a report is no echo of itself");
    Require(results::WithoutThoseNamedIn(report, again).tests().size() <= report.tests().size(),
            "a test is made up");
    for (std::size_t index = 0; const results::Test* same : results::Counterparts(report, report))
      Require(same != nullptr && same->outcome == report.tests()[index++].outcome,
              "a test is lost");
  }
}

}  // namespace bottega
