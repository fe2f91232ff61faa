// For harnesses that print one JSON event a line.
#pragma once

#include <array>
#include <charconv>

#include <boost/json/monotonic_resource.hpp>
#include <boost/json/parser.hpp>
#include <bottega/json.hpp>

namespace bottega::sdk {

/// A view of foreign JSON in which a missing or mistyped value reads as empty.
class JsonView {
 public:
  JsonView() = default;
  explicit JsonView(const json::value* value) : value_(value) {}

  bool exists() const { return value_ != nullptr && !value_->is_null(); }
  bool is_true() const { return exists() && value_->is_bool() && value_->get_bool(); }

  JsonView operator[](std::string_view key) const {
    if (!exists() || !value_->is_object()) return {};
    return JsonView(value_->get_object().if_contains(key));
  }

  std::string_view text() const {
    if (!exists() || !value_->is_string()) return {};
    return value_->get_string();
  }
  std::string string() const { return std::string(text()); }

  template <class Number = std::int64_t>
  std::optional<Number> number() const {
    if (!exists()) return std::nullopt;
    boost::system::error_code error;
    const auto result = value_->to_number<Number>(error);
    return error ? std::nullopt : std::optional(result);
  }

  /// A count of things, which is never negative.
  std::int64_t count() const { return number<std::uint32_t>().value_or(0); }

  std::vector<JsonView> items() const {
    std::vector<JsonView> items;
    if (!exists() || !value_->is_array()) return items;
    for (const json::value& item : value_->get_array()) items.emplace_back(&item);
    return items;
  }

  Strings keys() const {
    Strings keys;
    if (!exists() || !value_->is_object()) return keys;
    for (const auto& entry : value_->get_object()) keys.emplace_back(entry.key());
    return keys;
  }

 private:
  const json::value* value_ = nullptr;
};

/// Parses line after line in the same memory.
class JsonLines {
 public:
  /// The view lasts until the next call. It is empty for a line that is not JSON.
  JsonView Parse(std::string_view line) {
    if (!TryParse(line) && !TryParse(WithoutLoneSurrogates(line))) return {};
    return value_ ? JsonView(&*value_) : JsonView();
  }

 private:
  bool TryParse(std::string_view line) {
    value_.reset();
    parser_.reset();
    // Made anew, since release() would keep doubling the size of its next block, without end.
    parser_.reset(&memory_.emplace(buffer_.data(), buffer_.size()));
    boost::system::error_code error;
    parser_.write(line.data(), line.size(), error);
    if (!error) value_.emplace(parser_.release());
    return !error;
  }

  /// The code unit of the \uXXXX escape at `at`, or 0.
  static unsigned EscapeAt(std::string_view line, std::size_t at) {
    unsigned unit = 0;
    if (at + 6 > line.size() || line.substr(at, 2) != "\\u") return unit;
    std::from_chars(line.data() + at + 2, line.data() + at + 6, unit, 16);
    return unit;
  }

  /// JavaScript prints half of a surrogate pair when it cuts a string, and Boost.JSON rejects that.
  static std::string WithoutLoneSurrogates(std::string_view line) {
    std::string mended(line);
    for (auto at = line.find('\\'); at != std::string_view::npos; at = line.find('\\', at + 2)) {
      const unsigned unit = EscapeAt(line, at);
      if ((unit & 0xFC00U) == 0xD800U && (EscapeAt(line, at + 6) & 0xFC00U) == 0xDC00U) {
        at += 6;
      } else if ((unit & 0xF800U) == 0xD800U) {
        mended.replace(at, 6, "\\ufffd");
      }
    }
    return mended;
  }

  std::array<unsigned char, 65536> buffer_{};
  std::optional<json::monotonic_resource> memory_;
  json::parser parser_{{}, LenientParsing()};
  std::optional<json::value> value_;
};

}  // namespace bottega::sdk
