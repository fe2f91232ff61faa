// Takes the input as a job's output, whole and in pieces.
#include <set>

#include "core/dispatch/refused_writes.hpp"
#include "fuzz.hpp"

namespace bottega {
namespace {

std::multiset<std::string> PathsFound(std::string_view output, std::size_t piece) {
  WriteErrorFinder finder;
  for (std::size_t at = 0; at < output.size(); at += piece) finder.Take(output.substr(at, piece));
  std::multiset<std::string> paths;
  for (const WriteError& error : finder.Finish()) {
    Require(error.path.empty() || error.path.starts_with('/'), "a path is not absolute");
    Require(NoticeOfRefusedWrite({error}, {}, false, "config.json").find('\n') == std::string::npos,
            "a notice has two lines");
    paths.insert(error.path);
  }
  return paths;
}

}  // namespace

void Fuzz(std::string_view input) {
  constexpr std::size_t kFewEnoughToKeepAll = 40;
  const auto whole = PathsFound(input, input.size() + 1);
  const auto in_pieces = PathsFound(input, 37);
  Require(whole.size() > kFewEnoughToKeepAll || whole == in_pieces, "the cuts changed the result");
}

}  // namespace bottega
