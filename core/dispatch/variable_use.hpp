// What a project's makefiles and scripts do with a variable to which bottega would add.
#pragma once

#include <string_view>

namespace bottega {

enum class VariableUse {
  kNone,
  kAssigns,       ///< They may drop what bottega added.
  kNeedsItUnset,  ///< They act otherwise once it is set, as with a default for it.
};

VariableUse UseOfVariable(std::string_view name, std::string_view scripts);

}  // namespace bottega
