// Reads results as runners give them. Each reader throws Damaged.
#pragma once

#include <memory>

#include <boost/describe/enum.hpp>

#include "core/results/report.hpp"
#include "core/system/descriptor.hpp"

namespace bottega::results {

/// kFile is JUnit XML or TAP. kRecords is bottega's own, which its hooks write. The others are
/// what a runner prints, amid other output.
BOOST_DEFINE_ENUM_CLASS(Format, kFile, kRecords, kGo, kCargo, kCtest, kTap)

/// What a reader has seen of its runner. Of several, the greatest holds.
enum class Hearing : std::uint8_t {
  kNothing,
  kAll,   ///< The runner ended, and named each test that it ran, if it ran any.
  kPart,  ///< The runner ran tests that it did not name.
};

class LineReader {
 public:
  virtual ~LineReader() = default;
  virtual void Take(std::string_view line) = 0;
  virtual Report Finish() = 0;
  virtual Hearing hearing() const { return Hearing::kNothing; }
};

std::unique_ptr<LineReader> TapReader();
std::unique_ptr<LineReader> RecordsReader();
std::unique_ptr<LineReader> PrintedTapReader();
std::unique_ptr<LineReader> GoReader();
std::unique_ptr<LineReader> CargoReader();
std::unique_ptr<LineReader> CtestReader();
/// `format` is one that a runner prints.
std::unique_ptr<LineReader> OutputReader(Format format);

Report ReadJunit(std::string xml);

/// A whole report, in any format.
Report Read(Format format, std::string bytes);

void WriteRecords(const Report& report, const Sink& sink);

}  // namespace bottega::results
