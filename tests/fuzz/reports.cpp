// Takes the input as a test report in each format: JUnit, TAP, records, and what go, cargo and
// ctest print.
#include "core/results/formats.hpp"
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
  for (const Format format :
       {Format::kFile, Format::kRecords, Format::kGo, Format::kCargo, Format::kCtest}) {
    results::Report report;
    try {
      report = results::Read(format, std::string(input));
    } catch (const results::Damaged&) {
      continue;
    }
    const results::Report again = results::Read(Format::kRecords, RecordsOf(report));
    Require(again.tests().size() == report.tests().size(), "a stored report has other tests");
    for (std::size_t index = 0; const results::Test* same : results::Counterparts(report, report))
      Require(same != nullptr && same->outcome == report.tests()[index++].outcome,
              "a test is lost");
  }
}

}  // namespace bottega
