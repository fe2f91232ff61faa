// Takes the input as a file that .worktreeinclude lists.
#include "core/config/secret_values.hpp"

#include "core/system/masker.hpp"
#include "fuzz.hpp"

namespace bottega {

void Fuzz(std::string_view input) {
  for (const Secret& secret : SecretsInFile(".env", input))
    Require(!secret.variable.empty() && CanBeSecret(secret.value), "it is nameless, or no secret");
  SecretsInReference({"NAME", std::string(input)}, input);
}

}  // namespace bottega
