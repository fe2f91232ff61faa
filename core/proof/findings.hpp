// Findings, and how they are accepted. Nothing here does I/O.
#pragma once

#include "core/proof/proof.hpp"

namespace bottega::proof {

/// Labels. The first is that of a floor that has findings, which passes by itself.
inline constexpr const char* kHasFindings = "findings";
inline constexpr const char* kUnseenFindings = "unseen-findings";
inline constexpr const char* kNeedsAcceptance = "needs-acceptance";

/// Gathers what one floor notices, as one finding for each name.
class Notices {
 public:
  explicit Notices(std::string floor) : floor_(std::move(floor)) {}

  /// `state` is what the name stands for just now, such as a hash of its file.
  void Add(const std::string& name, const std::string& detail, const std::string& state);
  /// `detail` is for when there are none.
  Proof Conclude(const std::string& detail) const;

 private:
  std::string floor_;
  std::map<std::string, Finding> findings_;
};

Proof CheckFindings(const Trial& trial);

/// Gives those of `names` that no finding has.
Strings Accept(std::vector<Finding>& findings, const Strings& names, const std::string& by,
               const std::string& reason);

/// Accepts what the list under "Tests that change" in `plan` names.
void AcceptAsPlanned(std::vector<Finding>& findings, std::string_view plan);
/// Whether that list names it.
bool IsPlanned(const std::string& name, std::string_view plan);

/// Cuts a proof to a size that any tracker can store. Findings that do not fit become one.
void Abridge(Proof& proof);

/// What a pull request must say, whatever became of the tree after it was proved.
struct Disclosure {
  std::vector<Finding> findings;
  Strings known_failures;
  std::string without_the_work;  ///< What new-tests said.
  Strings fail_without_the_work;

  /// A finding that is as it was stays accepted.
  void Take(const Proof& proof);
  /// The first finding of `proof` that would not be accepted if this took it.
  std::optional<Finding> FirstOpenFindingOf(const Proof& proof) const;
  /// For a pull request that gathers several pieces of work.
  void Gather(const Disclosure& piece);
};
BOOST_DESCRIBE_STRUCT(Disclosure, (),
                      (findings, known_failures, without_the_work, fail_without_the_work))

}  // namespace bottega::proof
