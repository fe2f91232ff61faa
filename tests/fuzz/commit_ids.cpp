// Takes the input as a reflog, as commit messages, or as the body of a pull request.
#include "core/git/removed.hpp"
#include "fuzz.hpp"

namespace bottega {

void Fuzz(std::string_view input) {
  for (const char* prefix : {"", "<!-- base "}) {
    for (const std::string& id : git::IdsAfter(prefix, input)) {
      Require(Contains(input, prefix + id), "an id is made up");
      Require(id.find_first_not_of("0123456789abcdef") == std::string::npos,
              "git could take an id for an option or a range");
    }
  }
}

}  // namespace bottega
