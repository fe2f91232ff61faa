#include "core/results/report.hpp"

#include <array>

#include <boost/container_hash/hash.hpp>
#include <fmt/core.h>

namespace bottega::results {
namespace {

constexpr std::size_t kNameBytes = 1000;

std::string Tidy(std::string_view name) { return Clipped(OneLine(name), kNameBytes); }

/// What two tests must share to count as the same.
struct Likeness {
  bool group;
  bool whole_name;
  bool outcome;
};

/// The closest first, so that tests of one name do not take each other's counterparts.
constexpr std::array<Likeness, 5> kLikenesses{{{true, true, true},
                                               {true, true, false},
                                               {false, true, true},
                                               {false, true, false},
                                               {true, false, true}}};

/// A hash and an index for each test that is not `taken`, in the order of the hashes.
std::vector<std::pair<std::size_t, std::size_t>> KeysOf(const Report& report, Likeness likeness,
                                                        const std::vector<bool>& taken) {
  std::vector<std::pair<std::size_t, std::size_t>> keys;
  for (std::size_t index = 0; index < taken.size(); ++index) {
    if (taken[index]) continue;
    const Test& test = report.tests()[index];
    std::size_t hash =
        std::hash<std::string_view>()(likeness.whole_name ? test.name : StemOf(test.name));
    if (likeness.group) {
      boost::hash_combine(hash, report.GroupOf(test).file);
      boost::hash_combine(hash, report.GroupOf(test).name);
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

void Report::Append(Report other) {
  if (empty()) return std::swap(*this, other);
  for (const Test& test : other.tests())
    Add(other.GroupOf(test), test.name, test.outcome, test.was_retried);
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
