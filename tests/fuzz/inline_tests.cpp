// Takes the input as a Rust file.
#include "core/proof/files/inline_tests.hpp"

#include "fuzz.hpp"

namespace bottega {

void Fuzz(std::string_view input) {
  const proof::Source source = proof::SplitSource(input);
  Require(source.code.size() + source.tests.size() == input.size(), "a byte is in neither part");
  Require(source.tests.empty() || input.find('#') != std::string_view::npos,
          "code is taken for a test");
}

}  // namespace bottega
