#pragma once

#include <cstdint>

#include "core/system/files.hpp"

namespace bottega {

/// The bytes of disk that deleting `path`, with all that is in it, gives back. A file that has a
/// hard link elsewhere gives none.
std::int64_t SpaceHeldBy(const fs::path& path);

/// "950 bytes", "48 kB", "1.3 GB"
std::string SpaceText(std::int64_t bytes);

}  // namespace bottega
