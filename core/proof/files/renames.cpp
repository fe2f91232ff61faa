#include "core/proof/files/renames.hpp"

namespace bottega::proof {
namespace {

using Body = Strings;

/// The block that is indented below the line at `index`, or else that line, without `name`.
Body BodyAt(const Strings& lines, std::size_t index, std::string_view name) {
  Body body{ReplaceAll(OneLine(lines[index]), name, "")};
  const std::size_t depth = IndentOf(lines[index]);
  for (++index; index < lines.size(); ++index) {
    const std::string line = OneLine(lines[index]);
    if (line.empty()) continue;
    if (IndentOf(lines[index]) <= depth && line != "{") break;
    body.push_back(ReplaceAll(line, name, ""));
  }
  // A signature may change, as it does when a test moves into a class.
  if (body.size() > 1) body.erase(body.begin());
  return body;
}

std::vector<Body> BodiesOf(const std::map<std::string, Versions>& files,
                           std::string Versions::* version, std::string_view name) {
  std::vector<Body> bodies;
  for (const auto& [path, text] : files) {
    if (!HasPhrase(text.*version, name)) continue;
    const Strings lines = Split(Normalized(text.*version), '\n');
    for (std::size_t index = 0; index < lines.size(); ++index) {
      if (HasPhrase(lines[index], name)) bodies.push_back(BodyAt(lines, index, name));
    }
  }
  return bodies;
}

bool HoldsInOrder(const Body& whole, const Body& part) {
  auto next = whole.begin();
  for (const std::string& line : part) {
    next = std::find(next, whole.end(), line);
    if (next == whole.end()) return false;
    ++next;
  }
  return true;
}

/// A name may also stand in a list of tests, which has to be kept too, or in a comment.
bool AreKept(const std::vector<Body>& before, const std::vector<Body>& after) {
  const auto is_kept = [&](const Body& old_body) {
    const auto holds_it = [&](const Body& body) { return HoldsInOrder(body, old_body); };
    return (old_body.size() == 1 && IsComment(old_body.front())) ||
           std::ranges::any_of(after, holds_it);
  };
  return !before.empty() && !after.empty() && std::ranges::all_of(before, is_kept);
}

}  // namespace

std::string_view WrittenName(std::string_view name) {
  std::string_view word = results::StemOf(name);
  if (Contains(word, " ")) return word;
  word = word.substr(0, word.find('('));
  return word.substr(word.rfind('.') + 1);
}

Pairing PairTests(const results::Report& base, const results::Report& work,
                  const std::map<std::string, Versions>& files) {
  // Past this, comparing each with each would be felt.
  constexpr std::size_t kMostComparisons = 100'000;
  Pairing pairing{results::Counterparts(base, work), results::Counterparts(work, base)};
  const auto gone = static_cast<std::size_t>(std::ranges::count(pairing.on_work, nullptr));
  const auto fresh = static_cast<std::size_t>(std::ranges::count(pairing.on_base, nullptr));
  if (gone == 0 || fresh == 0 || gone * fresh > kMostComparisons) return pairing;
  std::map<std::size_t, std::vector<Body>> unpaired;
  for (std::size_t index = 0; index < pairing.on_base.size(); ++index) {
    if (pairing.on_base[index] == nullptr)
      unpaired[index] = BodiesOf(files, &Versions::after, WrittenName(work.tests()[index].name));
  }
  for (std::size_t index = 0; index < pairing.on_work.size(); ++index) {
    if (pairing.on_work[index] != nullptr) continue;
    const results::Test& test = base.tests()[index];
    const std::vector<Body> before = BodiesOf(files, &Versions::before, WrittenName(test.name));
    const auto renamed = std::ranges::find_if(
        unpaired, [&](const auto& candidate) { return AreKept(before, candidate.second); });
    if (renamed == unpaired.end()) continue;
    pairing.on_work[index] = &work.tests()[renamed->first];
    pairing.on_base[renamed->first] = &test;
    unpaired.erase(renamed);
  }
  return pairing;
}

}  // namespace bottega::proof
