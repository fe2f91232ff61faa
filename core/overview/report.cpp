#include "core/overview/report.hpp"

#include "core/atdd/spec.hpp"
#include "core/dispatch/opening.hpp"
#include "core/git/worktree.hpp"
#include "core/node/known_secrets.hpp"
#include "core/overview/timeline.hpp"
#include "core/task/folder.hpp"
#include "core/task/pull_body.hpp"

namespace bottega::overview {
namespace {

Tone ToneOfState(const Item& item) {
  if (Has(Strings{"stopped", "parked", "escalated"}, item.state)) return Tone::kBad;
  if (Has(Strings{"done", "closed", "merged"}, item.state)) return Tone::kGood;
  return item.attention == Attention::kNeedsYou ? Tone::kWarning : Tone::kNeutral;
}

Verdict TestsOf(const task::State& state) {
  if (state.waiver) return {"waived", Tone::kWarning};
  for (const engine::Proof& checked : state.EvidenceAbout(state.tree).proofs) {
    if (checked.floor != proof::kTests) continue;
    return {checked.label, ToneOf(checked)};
  }
  return {"not run", Tone::kWarning};
}

/// Snapshots are not masked, so a diff can show a secret that this command does not know.
void WarnOfUnknownSecrets(Context& context) {
  Secrets secrets(context.paths.secrets_file(), CurrentEnvironment());
  for (const auto& [name, profile] : WrittenConfig(context.paths).profiles) {
    try {
      secrets.Resolve(name, profile);
    } catch (const Error& error) {
      context.reporter.Warning(std::string(error.what()) + ", so it cannot be masked in the diffs");
    }
  }
}

class Gatherer {
 public:
  Gatherer(Context& context, const git::Repository& repository)
      : context_(context),
        repository_(repository),
        known_(context, repository),
        archive_(repository, KnownSecrets(context, repository, git::IncludedFiles(repository),
                                          [&repository] { return SettingsOf(repository).base; })) {}

  Report OfTask(const NamedWork& work) {
    const task::Folder folder(context_, work.directory);
    const Item item = ItemOfTask(folder.Observe(), work, work.id);
    Chapter chapter = Opening(item, folder.state());
    chapter.tests = TestsOf(folder.state());
    const task::Document document = folder.ReadDocument();
    if (folder.state().approval) {
      for (const auto& [lead, detail] :
           task::CaveatsOn(folder.state(), document, folder.state().tree))
        chapter.caveats.push_back(archive_.Take(Join({lead, detail}, " ")));
    }
    for (const task::Part part : document.Parts()) {
      // The findings and the verdict are shown with the dispatches that gave them.
      if (part < task::Part::kFindings) AddPaper(chapter, task::TitleOf(part), document.Body(part));
    }
    Timeline timeline(archive_, work);
    task::State state;
    const History history(work.directory, context_.reporter, [&](const StoredEvent& event) {
      state.Apply(event.As<task::Event>());
      timeline.Add(event, state.round());
    });
    chapter.moments = timeline.Finish();
    return {Kind::kTask, {chapter}, Needs({item}), SpendingOf({work})};
  }

  Report OfStory(const NamedWork& work) {
    const atdd::Folder folder(context_, repository_, work.directory);
    folder.RequireOpened();
    const atdd::State& state = folder.state();
    const std::vector<Item> items = ItemsOfStory(context_, folder, work);
    Report report{Kind::kStory, {Opening(items.front(), {})}, Needs(items), SpendingOf({work})};
    if (state.final_pull) report.chapters.front().pull_request = state.final_pull->url;
    AddSpec(report.chapters.front(), folder);

    std::map<std::string, Timeline> timelines;
    timelines.try_emplace("", archive_, work);
    for (const auto& [slug, scenario] : state.scenarios)
      timelines.try_emplace(slug, archive_, ScenarioOf(work, slug));
    const History history(work.directory, context_.reporter, [&](const StoredEvent& event) {
      if (timelines.contains(event.scenario)) timelines.at(event.scenario).Add(event);
    });
    report.chapters.front().moments = timelines.at("").Finish();
    for (const atdd::ScenarioState* scenario : state.InOrder()) {
      const atdd::FiledScenario& filed = scenario->filed;
      Chapter chapter =
          Opening({.id = filed.slug, .title = filed.title, .state = scenario->status()}, *scenario);
      chapter.parent = work.id;
      if (scenario->escalation) chapter.reason = scenario->escalation->reason;
      chapter.moments = timelines.at(filed.slug).Finish();
      report.chapters.push_back(std::move(chapter));
    }
    return report;
  }

  Report OfCampaign(const NamedWork& work) {
    campaign::Board board(context_, repository_, {}, campaign::Purpose::kReport);
    board.store().Relist();
    const std::string top = board.store().Load(work.id).id();
    std::vector<campaign::NodeView> nodes = campaign::ViewsOf(board, top);
    const auto first = std::ranges::find(nodes, top, &campaign::NodeView::id);
    std::rotate(nodes.begin(), first, std::next(first));
    Report report{.kind = Kind::kCampaign, .needs = Needs(ItemsOfNodes(nodes))};
    std::vector<NamedWork> works;
    for (const campaign::NodeView& node : nodes) {
      works.push_back(known_.Node(node.id));
      report.chapters.push_back(ChapterOfNode(board, node, works.back()));
    }
    report.spending = SpendingOf(works);
    return report;
  }

 private:
  Chapter Opening(const Item& item, const Progress& progress) {
    return {.id = item.id,
            .title = archive_.Take(item.title),
            .state = item.state,
            .tone = ToneOfState(item),
            .pull_request = progress.pull ? progress.pull->url : "",
            .findings = FindingsOf(progress.disclosure),
            .change = archive_.DiffOf(progress.base_commit, progress.tree)};
  }

  std::vector<engine::Finding> FindingsOf(const proof::Disclosure& disclosure) {
    std::vector<engine::Finding> findings = disclosure.findings;
    for (engine::Finding& finding : findings) {
      for (std::string* text : {&finding.name, &finding.detail, &finding.reason})
        *text = archive_.Take(*text);
    }
    return findings;
  }

  std::vector<Item> Needs(std::vector<Item> items) {
    std::erase_if(items, [](const Item& item) { return item.attention != Attention::kNeedsYou; });
    for (Item& item : items) item.detail = archive_.Take(item.detail);
    return items;
  }

  void AddPaper(Chapter& chapter, const std::string& title, std::string_view text,
                bool is_markdown = true) {
    if (!Trim(text).empty()) chapter.papers.push_back({title, archive_.Take(text), is_markdown});
  }

  void AddSpec(Chapter& chapter, const atdd::Folder& folder) {
    // The story's directory keeps a copy, for when its worktree is gone.
    const fs::path spec =
        fs::exists(folder.spec_dir()) ? folder.spec_dir() : folder.directory() / "spec";
    AddPaper(chapter, "Context", atdd::TextIn(spec / atdd::kContextFile));
    for (const auto& [name, text] : atdd::ReadFeatures(spec)) AddPaper(chapter, name, text, false);
  }

  Chapter ChapterOfNode(campaign::Board& board, const campaign::NodeView& node,
                        const NamedWork& work) {
    const campaign::Entry entry = board.store().Cached(node.id);
    Chapter chapter = Opening({.id = node.id,
                               .title = OneLine(node.title),
                               .attention = node.next ? Attention::kNeedsYou : Attention::kIdle,
                               .state = sdk::NameOf(node.state)},
                              entry.record.progress);
    chapter.reason = archive_.Take(node.reason.value_or(""));
    chapter.parent = node.parent.value_or("");
    chapter.after = node.after;
    AddPaper(chapter, "Description", entry.issue.body);
    for (const auto& [name, text] : board.DocumentsOf(node.id)) {
      const auto rule = board.manifest().steps.find(name);
      const bool lists_children = rule != board.manifest().steps.end() &&
                                  rule->second.product == campaign::Product::kChildren;
      if (!lists_children) AddPaper(chapter, name, text);
    }
    Timeline timeline(archive_, work);
    timeline.AddNode(work.directory, entry.record, context_.reporter);
    chapter.moments = timeline.Finish();
    return chapter;
  }

  Context& context_;
  const git::Repository& repository_;
  KnownWork known_;
  Archive archive_;
};

}  // namespace

Report GatherReport(Context& context, const git::Repository& repository, const NamedWork& work) {
  Gatherer gatherer(context, repository);
  WarnOfUnknownSecrets(context);
  if (work.kind == Kind::kTask) return gatherer.OfTask(work);
  if (work.kind == Kind::kCampaign) return gatherer.OfCampaign(work);

  return gatherer.OfStory(KnownWork(context, repository).Find(work.story()));
}

}  // namespace bottega::overview
