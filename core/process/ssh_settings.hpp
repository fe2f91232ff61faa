#pragma once

#include "core/system/files.hpp"

namespace bottega {

/// The files of settings that ssh reads only if they are the user's or root's, and that are root's.
std::vector<fs::path> SshSettingsOfRoot();

}  // namespace bottega
