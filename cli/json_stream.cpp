#include "cli/json_stream.hpp"

#include <utility>

#include "core/system/text.hpp"

namespace bottega::cli {
namespace {

constexpr const char* kMemberLine = "\n  ";
constexpr const char* kItemLine = "\n    ";

std::string Nested(const json::value& value, std::string_view new_line) {
  return ReplaceAll(TrimEnd(Pretty(value)), "\n", new_line);
}

}  // namespace

void JsonStream::Add(std::string_view key, const json::value& value) {
  BeginMember(key);
  Write(Nested(value, kMemberLine));
}

void JsonStream::BeginList(std::string_view key) {
  BeginMember(key);
  Write("[");
  has_items_ = false;
}

void JsonStream::AddItem(const json::value& item) {
  if (std::exchange(has_items_, true)) Write(",");
  Write(kItemLine);
  Write(Nested(item, kItemLine));
}

void JsonStream::EndList() {
  if (has_items_) Write(kMemberLine);
  Write("]");
}

void JsonStream::Finish() {
  Write("\n}\n");
  console_.Json(std::exchange(unprinted_, {}));
}

void JsonStream::BeginMember(std::string_view key) {
  Write(std::exchange(has_members_, true) ? "," : "{");
  Write(kMemberLine);
  Write(json::serialize(json::string_view(key)));
  Write(": ");
}

void JsonStream::Write(std::string_view text) {
  constexpr std::size_t kBatchBytes = 65536;
  unprinted_ += text;
  if (unprinted_.size() < kBatchBytes) return;
  console_.Json(unprinted_);
  unprinted_.clear();
}

}  // namespace bottega::cli
