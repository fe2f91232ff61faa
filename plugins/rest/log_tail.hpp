#pragma once

#include <string>
#include <string_view>

namespace bottega::rest {

constexpr std::size_t kCheckLogBytes = 64 * std::size_t{1024};

/// At most the last `most_bytes`, as UTF-8: a log may hold any bytes, and a payload may not. Each
/// byte that is no part of a character becomes "?".
std::string TailOf(std::string_view log, std::size_t most_bytes = kCheckLogBytes);

}  // namespace bottega::rest
