// Takes the input as a source file of each language in turn.
#include "core/proof/loosened/test_marks.hpp"
#include "core/source/inline_tests.hpp"
#include "core/source/instrument.hpp"
#include "fuzz.hpp"

namespace bottega {
namespace {

void Instrument(const source::SourceFile& file) {
  std::vector<source::Probe> probes;
  for (std::size_t index = 0; const source::Statement& statement : file.outline.statements) {
    Require(statement.span.end <= file.text.size(), "a statement ends after the file");
    if (statement.takes_probe()) {
      probes.push_back({index, index + 1});
      for (const source::Mutation& mutation : statement.mutations)
        source::WithMutation(file, statement, mutation, "/probes");
    }
    ++index;
  }
  const std::string probed = source::WithProbes(file, probes, "/probes");
  std::size_t at = 0;
  for (const char letter : file.text) {
    at = probed.find(letter, at);
    Require(at++ != std::string::npos, "probes take something out of the file");
  }
  for (const source::Function& function : file.outline.functions) {
    if (function.empty_body.empty()) continue;
    for (const source::EmptyBody& body : file.language->bodies.at(function.empty_body))
      source::WithEmptyBody(file, function, body, "/probes");
  }
}

}  // namespace

void Fuzz(std::string_view input) {
  const source::Parts parts = source::SplitSource("a.rs", input);
  Require(parts.code.size() + parts.tests.size() == input.size(), "a byte is in neither part");
  for (const source::Language& language : source::Languages()) {
    proof::MarksIn(language, input, true);
    if (const auto outline = source::OutlineOf(language, input))
      Instrument({"a", &language, std::string(input), *outline});
  }
}

}  // namespace bottega
