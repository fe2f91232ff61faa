#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace bottega::rest {

/// Epoch seconds of an RFC 3339 time in any zone; 0 when it is not one.
std::int64_t SecondsOf(std::string_view time);

/// "2026-01-31T12:00:00Z"
std::string UtcTime(std::int64_t seconds);

/// A forge may give times in its own zone. Empty when `time` is not one.
std::string InUtc(std::string_view time);

}  // namespace bottega::rest
