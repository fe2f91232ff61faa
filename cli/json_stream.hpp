#pragma once

#include "cli/console.hpp"
#include "core/system/json_file.hpp"

namespace bottega::cli {

/// Prints an object as PrintJson does, but piece by piece, so that a list in it may have any
/// length. The object has at least one member.
class JsonStream {
 public:
  explicit JsonStream(Console& console) : console_(console) {}

  void Add(std::string_view key, const json::value& value);

  void BeginList(std::string_view key);
  void AddItem(const json::value& item);
  void EndList();

  void Finish();

 private:
  void BeginMember(std::string_view key);
  void Write(std::string_view text);

  Console& console_;
  std::string unprinted_;
  bool has_members_ = false;
  bool has_items_ = false;
};

}  // namespace bottega::cli
