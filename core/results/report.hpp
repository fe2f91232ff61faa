// What a run of a suite says of each test.
#pragma once

#include <cstdint>
#include <map>

#include "core/system/error.hpp"
#include "core/system/text.hpp"

namespace bottega::results {

inline constexpr std::size_t kMostTests = 1'000'000;
inline constexpr std::size_t kMostReportBytes = std::size_t{64} << 20;

enum class Outcome : std::uint8_t { kPassed, kFailed, kSkipped };

/// Where tests stand. A runner may give either part, or both.
struct Group {
  std::string file;
  std::string name;  ///< Of a class, a package or a `describe`.
  auto operator<=>(const Group&) const = default;
};

struct Test {
  std::string name;
  std::uint32_t group = 0;
  Outcome outcome = Outcome::kPassed;
  bool was_retried = false;   ///< By the runner itself, after a failure.
  bool did_not_load = false;  ///< A failed entry that stands for a file or package, not a test.
};

/// A report that cannot be believed. The message goes on from "the test report".
struct Damaged : Error {
  explicit Damaged(const std::string& how) : Error(Failed(how)) {}
};

class Report {
 public:
  /// Names become one printable line. Throws Damaged past kMostTests.
  void Add(const Group& group, std::string_view name, Outcome outcome, bool was_retried = false);
  /// A failed entry for a file or package that did not load or build.
  void AddUnloaded(const Group& group, std::string_view name);
  /// Adds a test of `other`, as it is there.
  void Copy(const Report& other, const Test& test);
  void Append(Report other);
  void SetOutcome(std::size_t index, Outcome outcome) { tests_.at(index).outcome = outcome; }

  const std::vector<Test>& tests() const { return tests_; }
  const Group& GroupOf(const Test& test) const { return groups_.at(test.group); }
  /// As people are shown it: "tests/test_cart.py::Cart::test_total".
  std::string NameOf(const Test& test) const;
  int Count(Outcome outcome) const;
  bool empty() const { return tests_.empty(); }

 private:
  std::vector<Test> tests_;
  std::vector<Group> groups_;
  std::map<Group, std::uint32_t> group_numbers_;
};

/// For each test of `report`, the same test in `other`, or null. A test is still the same in
/// another file or group, or with a parameter or a part of its name that is spelled anew on each
/// run.
std::vector<const Test*> Counterparts(const Report& report, const Report& other);

/// Without the parameters of "test_total[1-2]", or the subtest of "TestTotal/empty".
std::string_view StemOf(std::string_view name);

}  // namespace bottega::results
