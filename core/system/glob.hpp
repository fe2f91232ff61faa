#pragma once

#include "core/system/text.hpp"

namespace bottega {

/// As in a .gitignore: "*" stays within one name, "**" is any folders, a pattern with no slash
/// fits a name at any depth, and one that fits a folder fits all that is in it.
bool FitsGlob(std::string_view pattern, std::string_view path);
bool FitsAnyGlob(const Strings& patterns, std::string_view path);

}  // namespace bottega
