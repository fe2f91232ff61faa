// Takes the input as an agent's words.
#include "core/markdown/inert.hpp"

#include "core/system/text.hpp"
#include "fuzz.hpp"

namespace bottega {

void Fuzz(std::string_view input) {
  const std::string inert = markdown::Inert(input);
  Require(markdown::WithoutJoiners(inert) == markdown::WithoutJoiners(input), "words changed");
  Require(!Contains(inert, " fix #7"), "it closes an issue");
  Require(!Contains(markdown::InertPlainText(input), " @a"), "it mentions somebody");
}

}  // namespace bottega
