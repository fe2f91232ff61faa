#include "cli/handlers.hpp"
#include "cli/input.hpp"
#include "cli/json_output.hpp"
#include "cli/proof/proof_views.hpp"
#include "core/node/next_move.hpp"
#include "core/system/interrupt.hpp"

namespace bottega::cli {
namespace {

/// The `bottega prove` command line that accepts the open findings. Empty if there are none.
std::string CommandToAccept(const proof::BranchRequest& request, const proof::BranchProof& branch) {
  std::vector<engine::Finding> findings = branch.disclosure.findings;
  if (AcceptArguments(findings).empty()) return {};
  for (engine::Finding& finding : findings) finding.accepted_by.clear();
  Strings words{"bottega", "prove"};
  if (!request.ref.empty()) words.push_back(request.ref);
  if (!request.base.empty()) words.insert(words.end(), {"--base", request.base});
  return ShellLine(words) + ArgumentsText(AcceptArguments(findings));
}

}  // namespace

int Prove(Invocation& call) {
  const Arguments& arguments = call.arguments();
  if (arguments.Has("--json") && arguments.Has("--markdown"))
    throw BadUsage("--json and --markdown exclude each other", "bottega prove --markdown");
  const AcceptanceAsked accept = AcceptanceFrom(arguments);
  const proof::BranchRequest request{.directory = fs::current_path(),
                                     .ref = arguments.Text("ref"),
                                     .base = arguments.Text("--base"),
                                     .accepted = accept.names,
                                     .reason = accept.reason,
                                     .tries_hunks = arguments.Has("--hunks"),
                                     .is_thorough = arguments.Has("--thorough"),
                                     .is_quick = arguments.Has("--quick")};
  Session& session = call.session();
  CatchInterrupts();
  const proof::BranchProof branch =
      proof::ProveBranch(call.context(), session.testing(), session.masker(), request);
  if (arguments.Has("--markdown")) {
    call.console().Line(session.masker().Mask(ProofAsMarkdown(branch)));
  } else if (!PrintJson(call.console(), ProofAsJson(branch))) {
    call.console().Lines(ProofAsLines(branch, request.ref, CommandToAccept(request, branch)));
  }
  return branch.is_proved() ? kExitDone : kExitStopped;
}

}  // namespace bottega::cli
