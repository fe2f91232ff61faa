// Titles, keys and long texts, as every forge and tracker treats them.
#pragma once

#include <string>
#include <string_view>

namespace bottega::common {

/// Gives `title` back, or refuses an empty one.
std::string CheckedTitle(const std::string& title);

/// `key` itself, checked; or a random one, so that even a call without a key can be looked for.
std::string KeyOrRandom(const std::string& key);

/// At most the first `bytes` of `text`, ending between characters.
std::string_view StartOf(std::string_view text, std::size_t bytes);

/// FNV-1a, in decimal. It only has to notice a careless edit. Stored formats hold it.
std::string Checksum(std::string_view text);

}  // namespace bottega::common
