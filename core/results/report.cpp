#include "core/results/report.hpp"

#include <array>

#include <boost/container_hash/hash.hpp>
#include <fmt/core.h>

#include "core/results/steady_parts.hpp"
#include "core/results/words.hpp"

namespace bottega::results {
namespace {

constexpr std::size_t kNameBytes = 1000;

std::string Tidy(std::string_view name) { return Clipped(OneLine(name), kNameBytes); }

enum class NamePart { kWhole, kStem, kSteady };

/// What two tests must share to count as the same.
struct Likeness {
  bool group;
  NamePart name;
  bool outcome;
};

/// The closest first, so that tests of one name do not take each other's counterparts.
constexpr std::array<Likeness, 7> kLikenesses{{{true, NamePart::kWhole, true},
                                               {true, NamePart::kWhole, false},
                                               {false, NamePart::kWhole, true},
                                               {false, NamePart::kWhole, false},
                                               {true, NamePart::kStem, true},
                                               {true, NamePart::kSteady, true},
                                               {true, NamePart::kSteady, false}}};

/// Gradle names a parameterized test by its number and its argument: "[1] 19e2580b".
std::string_view StemOrNumberOf(std::string_view name) {
  std::string_view rest = name;
  const bool is_numbered = Eat(rest, "[") && EatNumber(rest) && Eat(rest, "] ");
  return is_numbered ? name.substr(0, name.size() - rest.size()) : StemOf(name);
}

std::size_t HashOf(std::string_view name, NamePart part) {
  if (part == NamePart::kSteady) return boost::hash_value(SteadyPartsOf(name));
  return std::hash<std::string_view>()(part == NamePart::kStem ? StemOrNumberOf(name) : name);
}

/// A hash and an index for each test that is not `taken`, in the order of the hashes.
std::vector<std::pair<std::size_t, std::size_t>> KeysOf(const Report& report, Likeness likeness,
                                                        const std::vector<bool>& taken) {
  std::vector<std::pair<std::size_t, std::size_t>> keys;
  for (std::size_t index = 0; index < taken.size(); ++index) {
    if (taken[index]) continue;
    const Test& test = report.tests()[index];
    std::size_t hash = HashOf(test.name, likeness.name);
    if (likeness.group) {
      boost::hash_combine(hash, report.GroupOf(test).file);
      const NamePart part = likeness.name == NamePart::kStem ? NamePart::kWhole : likeness.name;
      boost::hash_combine(hash, HashOf(report.GroupOf(test).name, part));
    }
    if (likeness.outcome) boost::hash_combine(hash, test.outcome);
    keys.emplace_back(hash, index);
  }
  std::ranges::sort(keys);
  return keys;
}

}  // namespace

void Report::Add(const Group& group, std::string_view name, Outcome outcome, bool was_retried) {
  if (tests_.size() == kMostTests) throw Damaged(fmt::format("has over {} tests", kMostTests));
  const auto [known, is_new] = group_numbers_.try_emplace(group, groups_.size());
  if (is_new) groups_.push_back({Tidy(group.file), Tidy(group.name)});
  tests_.push_back({Tidy(name), known->second, outcome, was_retried});
}

void Report::AddUnloaded(const Group& group, std::string_view name) {
  Add(group, name, Outcome::kFailed);
  tests_.back().did_not_load = true;
}

void Report::Copy(const Report& other, const Test& test) {
  Add(other.GroupOf(test), test.name, test.outcome, test.was_retried);
  tests_.back().did_not_load = test.did_not_load;
}

void Report::Append(Report other) {
  if (empty()) return std::swap(*this, other);
  for (const Test& test : other.tests()) Copy(other, test);
}

std::string Report::NameOf(const Test& test) const {
  Strings parts{GroupOf(test).file, GroupOf(test).name, test.name};
  std::erase(parts, "");
  return Join(parts, "::");
}

int Report::Count(Outcome outcome) const {
  return static_cast<int>(std::ranges::count(tests_, outcome, &Test::outcome));
}

std::vector<const Test*> Counterparts(const Report& report, const Report& other) {
  std::vector<const Test*> counterparts(report.tests().size());
  std::vector<bool> is_paired(report.tests().size());
  std::vector<bool> is_taken(other.tests().size());
  for (const Likeness likeness : kLikenesses) {
    const auto theirs = KeysOf(other, likeness, is_taken);
    if (theirs.empty()) break;
    auto next = theirs.begin();
    for (const auto& [hash, index] : KeysOf(report, likeness, is_paired)) {
      while (next != theirs.end() && next->first < hash) ++next;
      if (next == theirs.end() || next->first != hash) continue;
      counterparts[index] = &other.tests()[next->second];
      is_paired[index] = is_taken[next->second] = true;
      ++next;
    }
  }
  return counterparts;
}

std::string_view StemOf(std::string_view name) {
  const std::string_view stem = name.substr(0, name.find_first_of("[/"));
  return stem.empty() || Contains(stem, " ") ? name : stem;  // Such as "GET /users".
}

}  // namespace bottega::results
