#include "cli/proof/proof_views.hpp"

#include <span>

#include <fmt/core.h>

#include "cli/render.hpp"
#include "core/proof/suite/cause.hpp"
#include "core/proof/telling.hpp"

namespace bottega::cli {
namespace {

constexpr const char* kUnderFloor = "              ";
constexpr const char* kSkippedCleanRun =
    "--quick skipped the clean run, so a fresh clone may give another result.";

Span MarkOf(const proof::BranchProof& branch, const engine::Proof& proof) {
  if (!branch.Holds(proof)) return {"✗", Style::kBad};
  return proof.is_neutral ? Span{"-", Style::kDim} : Span{"✓", Style::kGood};
}

/// What is known of the work, in one sentence.
Span Conclusion(const proof::BranchProof& branch) {
  if (!branch.is_proved()) return {"Not proved.", Style::kBad};
  const engine::Proof& reach = branch.reach.proof;
  if (reach.detail.empty() || branch.proofs.front().is_neutral)
    return {"No check failed, but no test was run.", Style::kWarning};
  if (!reach.findings.empty())
    return {fmt::format("The tests pass, and every finding is accepted. But {}.", reach.detail),
            Style::kWarning};
  if (reach.label == proof::kNotMeasured)
    return {"The tests pass. Whether they run this change could not be measured.", Style::kWarning};
  if (reach.is_neutral)
    return {"The tests pass. The change has no statement that they have to run.", Style::kGood};
  return {fmt::format("Proved: {}.", reach.detail), Style::kGood};
}

Strings PlacesOf(const std::vector<proof::Place>& hunks) {
  Strings places;
  for (const auto& [path, line] : hunks)
    places.push_back(fmt::format("{}:{}", OneLine(path), line));
  return places;
}

class ProofLines {
 public:
  explicit ProofLines(const proof::BranchProof& branch) : branch_(branch) {}

  void AddFloor(const engine::Proof& proof) {
    if (proof.label == proof::kNotTried) {
      AddHead({"-", Style::kDim}, proof.floor, {proof.detail, Style::kDim});
    } else {
      AddHead(MarkOf(branch_, proof), proof.floor, {proof.detail});
    }
    for (const engine::Finding& finding : branch_.disclosure.findings) {
      if (finding.floor == proof.floor) AddFinding(finding);
    }
    AddNames(proof.tests, proof.floor == proof::kTests ? "known failure: " : "");
    const bool has_failed_run =
        proof.floor == proof::kTests ? !branch_.Holds(proof) : !proof.passes();
    if (has_failed_run && !proof.command.empty()) AddCause(proof.log);
  }

  void AddRemarks(const std::vector<engine::Remark>& remarks) {
    constexpr std::size_t kMostShown = 20;
    if (remarks.empty()) return;
    AddHead({"!", Style::kWarning}, "remarks", {"these block nothing, but are worth a look"});
    for (const engine::Remark& remark :
         std::span(remarks).first(std::min(remarks.size(), kMostShown)))
      lines.push_back(
          {{kUnderFloor}, {proof::PlaceOf(remark), Style::kWarning}, {" " + remark.detail}});
    if (remarks.size() > kMostShown) {
      lines.push_back({{kUnderFloor},
                       {fmt::format("and {} more, which --json lists", remarks.size() - kMostShown),
                        Style::kDim}});
    }
  }

  void AddHunks(const std::vector<proof::Place>& hunks) {
    if (hunks.empty()) return AddHead({"✓", Style::kGood}, "hunks", {"a test notices each one"});
    AddHead({"!", Style::kWarning}, "hunks",
            {fmt::format("no test notices when {} taken back",
                         hunks.size() == 1 ? "this is" : "one of these is")});
    for (const std::string& place : PlacesOf(hunks)) lines.push_back({{kUnderFloor + place}});
  }

  std::vector<Styled> lines;

 private:
  void AddHead(const Span& mark, const std::string& name, const Span& detail) {
    lines.push_back({mark, {fmt::format(" {:<12}", name), Style::kBold}, detail});
  }

  void AddFinding(const engine::Finding& finding) {
    const Style style = finding.is_accepted() ? Style::kWarning : Style::kBad;
    lines.push_back({{kUnderFloor}, {OneLine(finding.name), style}});
    lines.push_back({{kUnderFloor}, {"  " + finding.detail}});
    if (!finding.is_accepted()) return;
    lines.push_back(
        {{kUnderFloor},
         {fmt::format("  accepted by {}: {}", finding.accepted_by, finding.reason), Style::kDim}});
  }

  void AddNames(const Strings& names, const std::string& lead) {
    constexpr std::size_t kMostShown = 8;
    for (std::size_t index = 0; index < std::min(names.size(), kMostShown); ++index)
      lines.push_back({{kUnderFloor}, {lead + names[index], Style::kDim}});
    if (names.size() > kMostShown)
      lines.push_back(
          {{kUnderFloor}, {fmt::format("and {} more", names.size() - kMostShown), Style::kDim}});
  }

  void AddCause(const std::string& log) {
    for (const std::string& line : Split(proof::CauseInLog(log), '\n'))
      lines.push_back({{kUnderFloor}, {"│ " + line, Style::kDim}});
    lines.push_back({{kUnderFloor}, {"all of it: " + ShortPath(log), Style::kDim}});
  }

  const proof::BranchProof& branch_;
};

}  // namespace

std::vector<Styled> ProofAsLines(const proof::BranchProof& branch, const std::string& ref,
                                 const std::string& to_accept) {
  ProofLines view(branch);
  view.lines = {{{ref.empty() ? "Your files" : ref, Style::kBold},
                 {" against "},
                 {branch.base.branch, Style::kBold},
                 {fmt::format(" ({})", git::Abbreviated(branch.base.commit)), Style::kDim}},
                {}};
  for (const engine::Proof& proof : branch.proofs) view.AddFloor(proof);
  if (branch.unguarded) view.AddHunks(*branch.unguarded);
  view.AddRemarks(branch.disclosure.AllRemarks());
  view.lines.emplace_back();
  if (branch.is_quick) view.lines.push_back({{kSkippedCleanRun, Style::kWarning}});
  view.lines.push_back({Conclusion(branch)});
  if (to_accept.empty()) return view.lines;
  view.lines.back().push_back({" If the work needs what was found:"});
  view.lines.push_back({{"  " + to_accept, Style::kCommand}});
  return view.lines;
}

std::string ProofAsMarkdown(const proof::BranchProof& branch) {
  std::string text = branch.is_proved() ? "" : "**Not proved.**\n\n";
  if (branch.is_quick) text += fmt::format("{}\n\n", kSkippedCleanRun);
  text +=
      proof::FindingsSection(branch.disclosure.findings) + proof::RemarksSection(branch.disclosure);
  if (const std::string failures = proof::FailureList(branch.proofs); !failures.empty())
    text += "## What did not hold\n\n" + failures + "\n";
  text += "## What bottega proved\n\n" + proof::ProofList(branch.proofs, branch.disclosure);
  if (branch.unguarded && !branch.unguarded->empty()) {
    text += "- No test notices when one of these is taken back:\n";
    for (const std::string& place : PlacesOf(*branch.unguarded))
      text += fmt::format("  - {}\n", proof::Quotation(place));
  }
  return std::string(TrimEnd(text));
}

json::object ProofAsJson(const proof::BranchProof& branch) {
  json::array floors;
  for (const engine::Proof& proof : branch.proofs) {
    floors.push_back({{"floor", proof.floor},
                      {"holds", branch.Holds(proof)},
                      {"neutral", proof.is_neutral},
                      {"label", proof.label},
                      {"detail", proof.detail},
                      {"log", proof.log}});
  }
  json::array findings;
  for (const engine::Finding& finding : branch.disclosure.findings) {
    findings.push_back({{"name", finding.name},
                        {"floor", finding.floor},
                        {"detail", finding.detail},
                        {"accepted", finding.is_accepted()}});
  }
  json::object tests = sdk::ToJson(branch.counts).as_object();
  tests["known_failures"] = sdk::ToJson(branch.disclosure.known_failures);
  tests["fail_without_the_work"] = sdk::ToJson(branch.disclosure.fail_without_the_work);
  json::object answer{{"proved", branch.is_proved()}, {"tree", branch.tree},
                      {"base", branch.base.commit},   {"floors", floors},
                      {"findings", findings},         {"tests", tests},
                      {"quick", branch.is_quick}};
  answer["reach"] = sdk::ToJson(branch.reach);
  answer["mutants"] = sdk::ToJson(branch.mutants);
  answer["remarks"] = sdk::ToJson(branch.disclosure.AllRemarks());
  if (branch.unguarded) answer["unguarded"] = sdk::ToJson(*branch.unguarded);
  return answer;
}

}  // namespace bottega::cli
