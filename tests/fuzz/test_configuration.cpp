// The readers of commands, build files, test bodies and logs. An input is two texts, with a NUL
// between them.
#include "core/proof/files/build_changes.hpp"
#include "core/proof/files/renames.hpp"
#include "core/proof/files/scripts.hpp"
#include "core/proof/suite/cause.hpp"
#include "fuzz.hpp"

namespace bottega::proof {
namespace {

std::size_t CountLines(const std::string& text) { return Split(text, '\n').size(); }

void FollowCommand(const Versions& text) {
  const FileReader read = [&](const std::string& path) {
    return Contains(path, "/") ? std::nullopt : std::optional(text.after);
  };
  FilesBehind(text.before, "", {"a/b.sh"}, read);
}

void UndoChange(const Versions& text) {
  if (text.before.empty() || text.after.empty()) return;
  const git::Hunk whole{1, CountLines(text.before), 1, CountLines(text.after)};
  const std::string mixed = WithBuildChanges(text, {whole}, {{"src/new.c"}, {"old.c"}});
  Require(mixed == text.before || mixed == text.after, "a hunk is taken in part");
  WithBuildKeys(text);
}

void CompareTests(const Versions& text) {
  Require(FilesThatLoseLines({{"same", {text.after, text.after}}}).empty(),
          "an unchanged file loses a line");
  FilesThatLoseLines({{"changed", text}});
  results::Report base;
  results::Report work;
  base.Add({}, "old", results::Outcome::kPassed);
  work.Add({}, "new", results::Outcome::kPassed);
  const Pairing pairing = PairTests(base, work, {{"changed", text}});
  Require((pairing.on_work.front() == nullptr) == (pairing.on_base.front() == nullptr),
          "a test is paired one way only");
}

void FindError(const std::string& log) {
  ErrorFinder finder;
  for (const std::string& line : Split(log, '\n')) finder.Take(line);
  Require(!finder.misses_anything() || !finder.first_error().empty(), "a complaint is no error");
}

}  // namespace
}  // namespace bottega::proof

void bottega::Fuzz(std::string_view input) {
  const std::size_t middle = std::min(input.find('\0'), input.size());
  const proof::Versions text{std::string(input.substr(0, middle)),
                             std::string(input.substr(std::min(middle + 1, input.size())))};
  proof::FollowCommand(text);
  proof::UndoChange(text);
  proof::CompareTests(text);
  proof::FindError(text.before);
}
