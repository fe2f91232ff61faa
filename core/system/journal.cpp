#include "core/system/journal.hpp"

#include <fcntl.h>

#include <fmt/core.h>

#include "core/system/text.hpp"

namespace bottega {

void Journal::ReadEntry(const json::value& entry, const Visitor& visit) const {
  RequireKnownVersion(entry, kVersion, path_);
  const json::value* type = entry.is_object() ? entry.get_object().if_contains("type") : nullptr;
  if (type == nullptr || !type->is_string()) throw sdk::JsonError("type", "is missing");
  visit(std::string(type->get_string()), entry);
}

void Journal::Read(const Visitor& visit) {
  const std::string text = fs::exists(path_) ? ReadBytes(path_) : "";
  size_ = text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  torn_.clear();
  lacks_line_end_ = false;
  for (int number = 1; size_ < text.size(); ++number) {
    const std::size_t end = text.find('\n', size_);
    const std::string_view line = std::string_view(text).substr(size_, end - size_);
    boost::system::error_code error;
    const json::value entry = json::parse(line, error, {}, sdk::LenientParsing());
    if (error && end == std::string::npos) {
      torn_ = line;
      return;
    }
    try {
      if (error && !Trim(line).empty()) throw sdk::JsonError("", "is not JSON");
      if (!error) ReadEntry(entry, visit);
    } catch (const sdk::JsonError& damage) {
      throw Refused(
          fmt::format("{} is damaged at line {}: {}", path_.string(), number, damage.what()),
          "repair that line or restore the file; the worktree and the receipts are untouched");
    }
    lacks_line_end_ = end == std::string::npos;
    size_ = lacks_line_end_ ? text.size() : end + 1;
  }
}

void Journal::WarnIfTorn(Reporter& reporter) const {
  if (torn_.empty()) return;
  reporter.Warning("the journal's last line was cut short; it is set aside in journal.jsonl.torn");
}

void Journal::Append(const std::string& type, const json::value& entry, EpochSeconds time) {
  json::object stamped{{kVersionKey, kVersion}, {"at", IsoTime(time)}, {"type", type}};
  stamped.insert(entry.as_object().begin(), entry.as_object().end());
  const std::string line = (lacks_line_end_ ? "\n" : "") + json::serialize(stamped) + "\n";

  if (!torn_.empty()) AppendToFile(path_.string() + ".torn", torn_ + "\n");
  torn_.clear();
  const Descriptor file = Descriptor::Open(path_, O_WRONLY | O_CREAT | O_APPEND);
  // Also drops what a failed write of this process left behind.
  if (fs::file_size(path_) > size_) file.Truncate(size_);
  file.Write(line);
  if (durability_ == Durability::kSynced) {
    file.Sync();
    if (size_ == 0) SyncDirectory(path_.parent_path());
  }
  size_ += line.size();
  lacks_line_end_ = false;
}

}  // namespace bottega
