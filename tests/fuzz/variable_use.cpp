// Takes the input as a project's makefiles and scripts, which may name the variable X.
#include "core/dispatch/variable_use.hpp"

#include "fuzz.hpp"

namespace bottega {

void Fuzz(std::string_view input) {
  const VariableUse use = UseOfVariable("X", input);
  Require(UseOfVariable("X", std::string(input) + "\nX=1") == std::max(use, VariableUse::kAssigns),
          "one script changes how another is read");
}

}  // namespace bottega
