#include "core/results/formats.hpp"

#include "core/system/line_splitter.hpp"

namespace bottega::results {
namespace {

Report ReadLines(LineReader& reader, std::string_view bytes) {
  LineSplitter lines([&](std::string_view line) { reader.Take(line); }, kMostReportBytes);
  lines.Write(bytes);
  lines.Finish();
  return reader.Finish();
}

}  // namespace

std::unique_ptr<LineReader> OutputReader(Format format) {
  if (format == Format::kGo) return GoReader();
  if (format == Format::kCargo) return CargoReader();
  if (format == Format::kCtest) return CtestReader();
  return PrintedTapReader();
}

Report Read(Format format, std::string bytes) {
  if (bytes.starts_with(kByteOrderMark)) bytes.erase(0, kByteOrderMark.size());
  if (format == Format::kRecords) return ReadLines(*RecordsReader(), bytes);
  if (format != Format::kFile) return ReadLines(*OutputReader(format), bytes);
  const bool is_xml = Trim(bytes).starts_with('<') || bytes.starts_with("\xFF\xFE");
  return is_xml ? ReadJunit(std::move(bytes)) : ReadLines(*TapReader(), bytes);
}

}  // namespace bottega::results
