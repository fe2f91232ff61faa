// Findings, and how they are accepted. Nothing here does I/O.
#pragma once

#include "core/proof/proof.hpp"

namespace bottega::proof {

/// Result labels. A check that has findings still passes, with the first.
inline constexpr const char* kHasFindings = "findings";
inline constexpr const char* kUnseenFindings = "unseen-findings";

/// Gathers what one floor notices, as one finding for each name.
class Notices {
 public:
  explicit Notices(std::string floor) : floor_(std::move(floor)) {}

  /// `state` identifies the current content behind `name`, such as a hash of the file.
  void Add(const std::string& name, const std::string& detail, const std::string& state);
  void AddRemark(Remark remark) { remarks_.push_back(std::move(remark)); }
  /// `detail` describes the result if there are no findings.
  Proof Conclude(const std::string& detail) const;
  /// Conclude, for a check that has shown nothing.
  Proof ConcludeNeutral(const std::string& detail, const std::string& label = "passed") const;

 private:
  std::string floor_;
  std::map<std::string, Finding> findings_;
  std::vector<Remark> remarks_;
};

Proof CheckFindings(const FloorInput& input);

/// Accepts the findings with these names. Returns the names that no finding has.
Strings Accept(std::vector<Finding>& findings, const Strings& names, const std::string& by,
               const std::string& reason);

/// Accepts what the list under "Tests that change" in `plan` names.
void AcceptAsPlanned(std::vector<Finding>& findings, std::string_view plan);
/// Whether the list under "Tests that change" in `plan` has `name`.
bool IsPlanned(const std::string& name, std::string_view plan);

/// Cuts a proof to a size that any tracker can store. Findings that do not fit become one.
void Abridge(Proof& proof);

/// What a pull request must say, whatever became of the tree after it was proved.
struct Disclosure {
  std::vector<Finding> findings;
  Strings known_failures;
  std::string without_the_work;  ///< The new-tests check's summary.
  Strings fail_without_the_work;
  std::map<std::string, std::vector<Remark>> remarks;  ///< By the floor that made them.

  /// Takes in a check's result. An unchanged finding stays accepted.
  void Take(const Proof& proof);
  /// The first finding of `proof` that would still be open after Take.
  std::optional<Finding> FirstOpenFindingOf(const Proof& proof) const;
  /// In the order of their files and lines.
  std::vector<Remark> AllRemarks() const;
  /// For a pull request that gathers several pieces of work.
  void Gather(const Disclosure& piece);
};
BOOST_DESCRIBE_STRUCT(Disclosure, (),
                      (findings, known_failures, without_the_work, fail_without_the_work, remarks))

}  // namespace bottega::proof
