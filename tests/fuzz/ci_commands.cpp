// Takes the input as a CI workflow, as a test command, and as a package.json.
#include "core/proof/coverage/stages.hpp"
#include "core/proof/loosened/workflows.hpp"
#include "fuzz.hpp"

namespace bottega {

void Fuzz(std::string_view input) {
  const std::string text(input);
  Require(proof::FindLoosenedSteps({{"ci.yml", {text, text}}}).empty(),
          "a workflow that did not change is loosened");
  proof::WithEveryStageRun(text, "");
  proof::WithEveryStageRun("npm test", text);
}

}  // namespace bottega
