// `show`, `diff`, `approve`, `run`, `resume` and `rm`, on whatever work the name stands for.
#include "cli/work/verbs.hpp"

#include "cli/handlers.hpp"
#include "cli/input.hpp"
#include "cli/json_output.hpp"
#include "cli/task/steps.hpp"
#include "core/overview/change.hpp"

namespace bottega::cli {
namespace {

struct KindOfWork {
  WorkVerb* show;
  WorkVerb* approve;
  WorkVerb* run;
  WorkVerb* resume;
  WorkVerb* remove;
};

constexpr KindOfWork kTaskVerbs{ShowTask, ApproveTask, RunTask, ResumeTask, RemoveTask};
constexpr KindOfWork kStoryVerbs{ShowStory, ApproveStory, RunStory, ResumeStory, RemoveStory};
constexpr KindOfWork kNodeVerbs{ShowNode, ApproveNode, RunNode, ResumeNode, RemoveNode};

int Perform(Invocation& call, WorkVerb* KindOfWork::* verb) {
  using enum overview::Kind;
  const Arguments& given = call.arguments();
  const overview::NamedWork work = given.Has("task") ? GivenWork(call) : overview::NamedWork{};
  if (work.kind != kStory) RefuseFlags(given, {"--no-auto-merge"}, "goes only with a story");
  if (work.kind == kTask) {
    RefuseFlags(given, {"--jobs", "--max-open", "--watch"},
                "goes only with --all, a story or a campaign");
    return (kTaskVerbs.*verb)(call, given.Has("task") ? work : GivenWork(call));
  }
  const std::string refusal = "does not apply to a " + sdk::NameOf(work.kind);
  RefuseFlags(given, {"--rounds", "--waive-tests", "--from-pr"}, refusal);
  if (work.kind == kStory) RefuseFlags(given, {"--max-open", "--watch"}, refusal);
  const KindOfWork& kind = work.kind == kStory ? kStoryVerbs : kNodeVerbs;
  return (kind.*verb)(call, work);
}

}  // namespace

int Show(Invocation& call) { return Perform(call, &KindOfWork::show); }

int Approve(Invocation& call) { return Perform(call, &KindOfWork::approve); }

int RunWork(Invocation& call) {
  return call.arguments().Has("--all") ? RunAll(call) : Perform(call, &KindOfWork::run);
}

int Resume(Invocation& call) { return Perform(call, &KindOfWork::resume); }

int Rm(Invocation& call) { return Perform(call, &KindOfWork::remove); }

int Diff(Invocation& call) {
  const auto [from, to] = overview::TreesToCompare(
      call.context(), call.repository(), GivenWork(call), call.arguments().Count("--run", INT_MAX));
  const git::Git& git = call.repository().git();
  Console& console = call.console();
  if (!console.is_json()) {
    git::WriteDiff(git, from, to, [&](std::string_view bytes) { console.Raw(bytes); });
    return kExitDone;
  }
  std::string patch;
  git::WriteDiff(git, from, to, [&](std::string_view bytes) { patch += bytes; });
  PrintJson(console, json::object{{"from", from},
                                  {"to", to},
                                  {"files", sdk::ToJson(git::ChangedPaths(git, from, to))},
                                  {"patch", patch}});
  return kExitDone;
}

}  // namespace bottega::cli
