// Reads results as runners give them. Each reader throws Damaged.
#pragma once

#include <memory>

#include <boost/describe/enum.hpp>

#include "core/results/report.hpp"
#include "core/system/descriptor.hpp"

namespace bottega::results {

/// kFile is JUnit XML or TAP. kRecords is bottega's own, which its hooks write. The others are
/// what a runner prints, amid other output.
BOOST_DEFINE_ENUM_CLASS(Format, kFile, kRecords, kGo, kCargo, kCtest)

class LineReader {
 public:
  virtual ~LineReader() = default;
  virtual void Take(std::string_view line) = 0;
  virtual Report Finish() = 0;
};

std::unique_ptr<LineReader> TapReader();
std::unique_ptr<LineReader> RecordsReader();
/// `format` is kGo, kCargo or kCtest.
std::unique_ptr<LineReader> OutputReader(Format format);

Report ReadJunit(std::string xml);

/// A whole report, in any format.
Report Read(Format format, std::string bytes);

void WriteRecords(const Report& report, const Sink& sink);

}  // namespace bottega::results
