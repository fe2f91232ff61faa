#pragma once

#include <string>
#include <string_view>

#include "core/system/descriptor.hpp"

namespace bottega {

/// In lowercase hexadecimal.
std::string Sha256(std::string_view bytes);
/// Of all that is left to read in `file`.
std::string Sha256(const Descriptor& file);

}  // namespace bottega
