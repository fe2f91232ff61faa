#include <fmt/core.h>

#include "cli/campaign/steps.hpp"
#include "cli/handlers.hpp"
#include "cli/input.hpp"
#include "cli/json_output.hpp"
#include "cli/render.hpp"
#include "cli/work/verbs.hpp"
#include "core/campaign/discovery.hpp"
#include "core/campaign/gates.hpp"
#include "core/campaign/grill.hpp"
#include "core/campaign/growth.hpp"
#include "core/campaign/parked.hpp"
#include "core/system/interrupt.hpp"

namespace bottega::cli {
namespace {

using campaign::Board;
using campaign::CommandFor;

Board OpenBoard(Invocation& call) {
  CatchInterrupts();
  return {call.context(), call.repository(), PolicyFrom(call)};
}

Board BoardToReport(Invocation& call) {
  CatchInterrupts();
  return {call.context(), call.repository(), {}, campaign::Purpose::kReport};
}

/// The flag's text. Refuses an empty one, which usually comes from an unset shell variable.
std::string Given(Invocation& call, const std::string& name) {
  std::string text = call.arguments().Text(name);
  if (call.arguments().Has(name) && Trim(text).empty()) throw BadUsage(name + " is empty");
  return text;
}

campaign::Decisions DecisionsFrom(Invocation& call) {
  return {Choice<campaign::Autonomy>(call.arguments(), "--autonomy"),
          Choice<campaign::DeliveryMode>(call.arguments(), "--delivery"), Given(call, "--target")};
}

campaign::NewIssue IssueFrom(Invocation& call) {
  return {call.arguments().Text("--title"), call.arguments().Text("--description"),
          Given(call, "--parent")};
}

std::string DocumentFrom(Invocation& call, const std::string& flag) {
  return ReadGivenFile(call.arguments(), flag, campaign::kMaxBriefBytes);
}

/// The id stands alone on stdout, for scripts.
int SayFiled(Invocation& call, Board& board, const std::string& id, const std::string& next) {
  if (call.console().is_json()) {
    PrintJson(call.console(), campaign::ViewOf(board, id));
  } else {
    call.console().Line(id);
  }
  call.console().Progress(next);
  return kExitDone;
}

overview::NamedWork NamedNode(Invocation& call) { return {.id = call.arguments().Text("id")}; }

/// `typed` is the node's id. By default, it is the one that a `campaign` command names.
int SayChanged(Invocation& call, Board& board, const std::string& done,
               const std::string& typed = {}) {
  const std::string id = board.store().Load(typed.empty() ? NamedNode(call).id : typed).id();
  const campaign::NodeView node = campaign::ViewOf(board, id);
  call.console().Line(id + " " + done);
  if (node.state != campaign::State::kClosed)
    call.console().Line("next: " + node.next.value_or("bottega campaign run"));
  PrintJson(call.console(), node);
  return kExitDone;
}

int ConcludeInterview(Invocation& call, const campaign::Interview& interview) {
  Console& console = call.console();
  PrintJson(console, interview);
  const std::string again = CommandFor("grill", interview.id);
  if (interview.stop) throw Error(ErrorKind::kStopped, StopText(*interview.stop), again);
  if (interview.questions) {
    console.Line(
        fmt::format("answer in {}, then run: {}", ShortPath(interview.questions_file), again));
    return kExitWaiting;
  }
  const campaign::Decisions& staged = *interview.decisions;
  console.Line(fmt::format(
      "\n{}\nstaged: autonomy {}, delivery {}, onto {}", ReadText(*interview.brief_file),
      sdk::NameOf(*staged.autonomy), sdk::NameOf(*staged.delivery),
      staged.target.empty() ? "the trunk" : staged.target + ", which you have to push first"));
  console.Line(fmt::format("next: edit it if you like, then:\n  {} --brief {}\n  {} --from-staged",
                           CommandFor("init", interview.id), ShellQuoted(*interview.brief_file),
                           CommandFor("set-mode", interview.id)));
  return kExitDone;
}

}  // namespace

int CampaignAdd(Invocation& call) {
  const Arguments& arguments = call.arguments();
  if (arguments.Has("--issue")) {
    RefuseFlags(arguments, {"--title", "--description"}, "does not go with --issue");
    if (!arguments.Has("--parent"))
      throw BadUsage("--issue needs --parent", "name the container that it joins");
  } else if (!arguments.Has("--title")) {
    throw BadUsage("--title is required", "bottega campaign add --help");
  }
  Board board = OpenBoard(call);
  const std::string id = campaign::AddWork(
      board, {IssueFrom(call), Given(call, "--issue"), arguments.List("--after")});
  if (board.store().Cached(id).record.is_managed())
    return SayFiled(call, board, id, "next: bottega campaign run");
  return SayFiled(call, board, id,
                  fmt::format("next: {} --waive-prp, or for large work: {}",
                              CommandFor("init-task", id), CommandFor("grill", id)));
}

int CampaignGrill(Invocation& call) {
  const campaign::Decisions decisions = DecisionsFrom(call);
  Board board = OpenBoard(call);
  for (std::string answers = call.arguments().Text("--note");;) {
    const auto interview = campaign::Grill(board, call.arguments().Text("id"), decisions, answers);
    if (interview.questions) call.console().Line("\n" + *interview.questions + "\n");
    answers = interview.questions && Console::CanAsk() ? AskForAnswers(call.console()) : "";
    if (answers.empty()) return ConcludeInterview(call, interview);
  }
}

int CampaignInit(Invocation& call) {
  const std::string brief = DocumentFrom(call, "--brief");
  Board board = OpenBoard(call);
  campaign::Init(board, call.arguments().Text("id"), brief);
  return SayChanged(call, board, "is a campaign");
}

int CampaignSetMode(Invocation& call) {
  const campaign::Decisions decisions = DecisionsFrom(call);
  const bool from_staged = call.arguments().Has("--from-staged");
  if (!from_staged && decisions.empty())
    throw BadUsage("there is nothing to set",
                   "give --from-staged, --autonomy, --delivery or --target");
  Board board = OpenBoard(call);
  const campaign::Mode mode =
      campaign::SetMode(board, call.arguments().Text("id"), decisions, from_staged);
  return SayChanged(
      call, board,
      fmt::format("has autonomy {}, and delivery {} onto {}", sdk::NameOf(mode.autonomy),
                  sdk::NameOf(mode.delivery), board.TargetOf(mode)));
}

int CampaignStart(Invocation& call) {
  const campaign::Decisions decisions = DecisionsFrom(call);
  const std::string brief = DocumentFrom(call, "--brief");
  Board board = OpenBoard(call);
  const std::string id = campaign::Start(board, call.arguments().Text("--title"), brief, decisions);
  return SayFiled(call, board, id, "next: " + CommandFor("run", id));
}

int CampaignInitTask(Invocation& call) {
  const Arguments& arguments = call.arguments();
  const Strings ids = arguments.List("id");
  if (ids.empty()) throw BadUsage("id is required", "bottega campaign init-task --help");
  if (arguments.Has("--prp") == arguments.Has("--waive-prp"))
    throw BadUsage("a task has a PRP or a waiver", "give one of --prp FILE and --waive-prp");
  if (arguments.Has("--prp") && arguments.Has("--ruling"))
    throw BadUsage("--ruling is for a waiver", "leave it out, or give --waive-prp");
  campaign::TaskEntry door{.ruling = Given(call, "--ruling"), .decisions = DecisionsFrom(call)};
  if (arguments.Has("--prp")) door.prp = DocumentFrom(call, "--prp");
  Board board = OpenBoard(call);
  if (ids.size() == 1) {
    campaign::InitTask(board, ids.front(), door);
    return SayChanged(call, board, "is a lone task");
  }
  // Check every id first, so that one wrong id changes nothing.
  Strings checked;
  for (const std::string& typed : ids) {
    const std::string id = campaign::RequireOutside(board, typed).id();
    if (!Has(checked, id)) checked.push_back(id);
  }
  std::vector<campaign::NodeView> nodes;
  for (const std::string& id : checked) {
    campaign::InitTask(board, id, door);
    call.console().Line(id + " is a lone task");
    nodes.push_back(campaign::ViewOf(board, id));
  }
  call.console().Line("next: bottega campaign run");
  PrintJson(call.console(), nodes);
  return kExitDone;
}

int CampaignAdopt(Invocation& call) {
  Board board = OpenBoard(call);
  campaign::Adopt(board, call.arguments().Text("id"));
  return SayChanged(call, board, "is adopted");
}

int CampaignDiscover(Invocation& call) {
  if (const auto run_dir = EnclosingRunDir(); run_dir && ReadTicket(*run_dir)) {
    campaign::QueueDiscovery(*run_dir, IssueFrom(call));
    call.console().Progress("queued; bottega files it when you have finished");
    PrintJson(call.console(), json::object{{"id", nullptr}});
    return kExitDone;
  }
  Board board = OpenBoard(call);
  const auto [id, has_entered] =
      campaign::Discover(board, call.arguments().Text("--from"), IssueFrom(call));
  return SayFiled(call, board, id,
                  has_entered ? "next: " + CommandFor("run", id)
                              : "its finder's tree has reached discovery.max_entries_per_tree, so "
                                "it is only filed; to let it in: " +
                                    CommandFor("init-task", id) + " --waive-prp");
}

int CampaignRun(Invocation& call) { return RunNode(call, {.id = Given(call, "id")}); }

int RunNode(Invocation& call, const overview::NamedWork& work) {
  Board board = OpenBoard(call);
  return ReportRun(call, board, campaign::DriveCampaigns(board, work.id));
}

int ResumeNode(Invocation& call, const overview::NamedWork& work) {
  const AcceptanceAsked accept = AcceptanceFrom(call.arguments());
  Board board = OpenBoard(call);
  for (const std::string& id :
       campaign::Resume(board, work.id, call.arguments().Text("--note"), accept))
    call.console().Line(id + " is unparked");
  return ReportRun(call, board, campaign::DriveCampaigns(board, work.id));
}

int ApproveNode(Invocation& call, const overview::NamedWork& work) {
  Board board = OpenBoard(call);
  return SayChanged(call, board, "has passed " + campaign::Approve(board, work.id), work.id);
}

int CampaignComplete(Invocation& call) {
  const Arguments& arguments = call.arguments();
  Board board = OpenBoard(call);
  campaign::Complete(board, arguments.Text("id"),
                     {arguments.Text("--step"), Given(call, "--next"), arguments.Text("--ruling"),
                      arguments.Text("--authority")});
  return SayChanged(call, board, "has passed " + arguments.Text("--step"));
}

int CampaignReject(Invocation& call) {
  Board board = OpenBoard(call);
  campaign::Reject(board, call.arguments().Text("id"), call.arguments().Text("--note"));
  return SayChanged(call, board, "is sent back");
}

int CampaignUnpark(Invocation& call) {
  const bool drops = call.arguments().Has("--drop");
  const AcceptanceAsked accept = AcceptanceFrom(call.arguments());
  if (drops && !accept.names.empty())
    throw BadUsage("--drop and --accept exclude each other", "give one of them");
  Board board = OpenBoard(call);
  const std::string id = call.arguments().Text("id");
  const std::string note = call.arguments().Text("--note");
  return SayChanged(
      call, board,
      drops ? campaign::Drop(board, id, note) : campaign::Unpark(board, id, note, accept));
}

int CampaignDrop(Invocation& call) { return RemoveNode(call, NamedNode(call)); }

int RemoveNode(Invocation& call, const overview::NamedWork& work) {
  Board board = OpenBoard(call);
  return SayChanged(call, board, campaign::Drop(board, work.id, call.arguments().Text("--note")),
                    work.id);
}

int CampaignStatus(Invocation& call) {
  Board board = BoardToReport(call);
  const auto nodes = campaign::ListViews(board, Given(call, "id"));
  if (!PrintJson(call.console(), nodes)) call.console().Line(TreeText(nodes));
  return kExitDone;
}

int CampaignShow(Invocation& call) { return ShowNode(call, NamedNode(call)); }

int ShowNode(Invocation& call, const overview::NamedWork& work) {
  Board board = BoardToReport(call);
  board.store().Relist();
  const auto node = campaign::DetailOf(board, board.store().Load(work.id).id());
  if (!call.arguments().Has("--document")) {
    if (!PrintJson(call.console(), node)) call.console().Line(NodeText(node));
    return kExitDone;
  }
  Strings names;
  for (const campaign::NamedText& document : node.documents) {
    names.push_back(document.name);
    if (document.name != call.arguments().Text("--document")) continue;
    if (!PrintJson(call.console(), document)) call.console().Line(TrimEnd(document.text));
    return kExitDone;
  }
  throw Refused(fmt::format("{} has no document {}", node.id, call.arguments().Text("--document")),
                names.empty() ? "it has none yet" : "it has: " + Join(names, ", "));
}

int CampaignManifest(Invocation& call) {
  const fs::path file = campaign::ManifestFile(call.context().paths, call.repository().checkout());
  campaign::LoadManifest(file);
  const std::string text = ReadText(file);
  call.console().Json(text);
  if (!call.console().is_json()) call.console().Line(TrimEnd(text));
  return kExitDone;
}

}  // namespace bottega::cli
