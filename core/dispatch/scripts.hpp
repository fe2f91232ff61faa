// What a project's makefiles and scripts do with a variable to which bottega would add.
#pragma once

#include "core/system/files.hpp"
#include "core/system/text.hpp"

namespace bottega {

enum class VariableUse {
  kNone,
  kAssigns,       ///< They may drop what bottega added.
  kNeedsItUnset,  ///< They act otherwise once it is set, as with a default for it.
};

VariableUse UseOfVariable(std::string_view name, std::string_view scripts);

/// The text of the files that fit `globs`, and of small programs with no suffix, in and just below
/// each of `folders`. The folders that fit `skipped` are not entered.
std::string ReadScripts(const std::vector<fs::path>& folders, const Strings& globs,
                        const Strings& skipped);

}  // namespace bottega
