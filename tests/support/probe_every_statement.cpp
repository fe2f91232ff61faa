// probe_every_statement FILE FOLDER prints FILE with a probe before each statement. A probe's
// number is its statement's line times 100, plus its position among the statements on that line.
#include <iostream>

#include "core/source/instrument.hpp"

int main(int count, char** words) try {
  using namespace bottega::source;
  if (count != 3) return 64;
  SourceFile file{words[1], LanguageOf(words[1]), bottega::ReadBytes(words[1])};
  file.outline = OutlineOf(*file.language, file.text).value();
  constexpr std::size_t kMostOnLine = 100;
  std::map<std::size_t, std::size_t> on_line;
  std::vector<Probe> probes;
  for (std::size_t index = 0; const Statement& statement : file.outline.statements) {
    if (statement.takes_probe())
      probes.push_back({index, statement.line * kMostOnLine + on_line[statement.line]++});
    ++index;
  }
  std::cout << WithProbes(file, probes, words[2]);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
