// gh rewrites the control characters in what it reads, and any text that looks like their JSON
// escapes. This is a spelling of JSON that has neither, and is JSON itself for ordinary text.
#pragma once

#include <string>
#include <string_view>

namespace bottega::rest {

/// The escape "\u" becomes "\U", and so do the characters U+0080 to U+009F. An escaped backslash
/// before a "u" becomes "\B".
std::string ToInertJson(std::string_view json);
std::string FromInertJson(std::string_view inert);

}  // namespace bottega::rest
