#include "core/overview/evidence.hpp"

#include "core/atdd/spec.hpp"
#include "core/floors/tests.hpp"
#include "core/overview/timeline.hpp"
#include "core/system/journal.hpp"
#include "core/task/caveats.hpp"
#include "core/task/store.hpp"

namespace bottega::overview {
namespace {

Tone ToneOfState(const Item& item) {
  if (Has(Strings{"stopped", "parked", "escalated"}, item.state)) return Tone::kBad;
  if (Has(Strings{"done", "closed", "merged"}, item.state)) return Tone::kGood;
  return item.attention == Attention::kNeedsYou ? Tone::kWarning : Tone::kNeutral;
}

Verdict TestsOf(const task::State& state) {
  if (state.waiver) return {"waived", Tone::kWarning};
  for (const engine::FloorChecked& checked : state.ChecksOf(state.tree)) {
    if (checked.floor != floors::kTests) continue;
    return {checked.label, ToneOf(checked)};
  }
  return {"not run", Tone::kWarning};
}

/// Snapshots are not masked, so a diff can show a secret that this command does not know.
void WarnOfUnknownSecrets(Context& context) {
  if (!fs::exists(context.paths.config_file())) return;
  Secrets secrets(context.paths.secrets_file(), CurrentEnvironment());
  for (const auto& [name, profile] : LoadConfig(context.paths).profiles) {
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
        subjects_(context, repository),
        archive_(repository, LoadMasker(context.paths)) {}

  Evidence OfTask(const Subject& subject) {
    const task::Store store(context_, subject.directory);
    const Item item = ItemOfTask(store.Observe(), subject);
    Chapter chapter = Opening(item, store.state());
    chapter.tests = TestsOf(store.state());
    const task::Document document = store.ReadDocument();
    if (store.state().approval) {
      for (const auto& [lead, detail] : CaveatsOn(store.state(), document, store.state().tree))
        chapter.caveats.push_back(archive_.Take(Join({lead, detail}, " ")));
    }
    for (const task::Part part : document.Parts()) {
      // The findings and the verdict are shown with the dispatches that gave them.
      if (part < task::Part::kFindings) AddPaper(chapter, task::TitleOf(part), document.Body(part));
    }
    Timeline timeline(archive_, subject);
    task::State state;
    Journal(subject.directory / "journal.jsonl")
        .Read([&](const std::string& type, const json::value& entry) {
          state.Apply(EntryAs<task::Event>(type, entry));
          timeline.Add(type, entry, state.round());
        });
    chapter.moments = timeline.Finish();
    return {Kind::kTask, {chapter}, Needs({item}), SpendingOf({subject})};
  }

  Evidence OfStory(const Subject& subject) {
    const atdd::Store store(context_, repository_, subject.directory);
    store.RequireOpened();
    const atdd::State& state = store.state();
    const std::vector<Item> items = ItemsOfStory(context_, store, subject);
    Evidence evidence{
        Kind::kStory, {Opening(items.front(), {})}, Needs(items), SpendingOf({subject})};
    if (state.final_pull) evidence.chapters.front().pull_request = state.final_pull->url;
    AddSpec(evidence.chapters.front(), store);

    std::map<std::string, Timeline> timelines;
    timelines.try_emplace("", archive_, subject);
    for (const auto& [slug, scenario] : state.scenarios)
      timelines.try_emplace(slug, archive_, ScenarioOf(subject, slug));
    Journal(subject.directory / "journal.jsonl")
        .Read([&](const std::string& type, const json::value& entry) {
          const json::value* slug = entry.as_object().if_contains("scenario");
          const auto timeline =
              timelines.find(slug != nullptr ? sdk::FromJson<std::string>(*slug) : "");
          if (timeline != timelines.end()) timeline->second.Add(type, entry);
        });
    evidence.chapters.front().moments = timelines.at("").Finish();
    for (const atdd::ScenarioState* scenario : state.InOrder()) {
      const atdd::FiledScenario& filed = scenario->filed;
      Chapter chapter =
          Opening({.id = filed.slug, .title = filed.title, .state = scenario->status()}, *scenario);
      chapter.parent = subject.id;
      if (scenario->escalation) chapter.reason = scenario->escalation->reason;
      chapter.moments = timelines.at(filed.slug).Finish();
      evidence.chapters.push_back(std::move(chapter));
    }
    return evidence;
  }

  Evidence OfCampaign(const Subject& subject) {
    campaign::Board board(context_, repository_, {}, campaign::Purpose::kReport);
    board.Relist();
    const std::string top = board.Fetch(subject.id).id();
    std::vector<campaign::NodeView> nodes = campaign::ViewsOf(board, top);
    const auto first = std::ranges::find(nodes, top, &campaign::NodeView::id);
    std::rotate(nodes.begin(), first, std::next(first));
    Evidence evidence{.kind = Kind::kCampaign, .needs = Needs(ItemsOfNodes(nodes))};
    std::vector<Subject> subjects;
    for (const campaign::NodeView& node : nodes) {
      subjects.push_back(subjects_.Node(node.id));
      evidence.chapters.push_back(ChapterOfNode(board, node, subjects.back()));
    }
    evidence.spending = SpendingOf(subjects);
    return evidence;
  }

 private:
  Chapter Opening(const Item& item, const Progress& progress) {
    return {.id = item.id,
            .title = archive_.Take(item.title),
            .state = item.state,
            .tone = ToneOfState(item),
            .pull_request = progress.pull ? progress.pull->url : "",
            .change = archive_.DiffOf(progress.base_commit, progress.tree)};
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

  void AddSpec(Chapter& chapter, const atdd::Store& store) {
    // The story's directory keeps a copy, for when its worktree is gone.
    const fs::path folder =
        fs::exists(store.spec_dir()) ? store.spec_dir() : store.directory() / "spec";
    AddPaper(chapter, "Context", atdd::TextIn(folder / atdd::kContextFile));
    for (const auto& [name, text] : atdd::ReadFeatures(folder))
      AddPaper(chapter, name, text, false);
  }

  Chapter ChapterOfNode(campaign::Board& board, const campaign::NodeView& node,
                        const Subject& subject) {
    const campaign::Entry entry = board.Get(node.id);
    Chapter chapter = Opening({.id = node.id,
                               .title = OneLine(node.title),
                               .attention = node.next ? Attention::kNeedsYou : Attention::kIdle,
                               .state = sdk::NameOf(node.state)},
                              entry.record.progress);
    chapter.reason = archive_.Take(node.reason.value_or(""));
    chapter.parent = node.parent.value_or("");
    chapter.after = node.after;
    AddPaper(chapter, "Description", entry.issue.body);
    for (const auto& [name, text] : campaign::DocumentsOf(board, node.id)) {
      const auto rule = board.manifest().steps.find(name);
      const bool lists_children = rule != board.manifest().steps.end() &&
                                  rule->second.product == campaign::Product::kChildren;
      if (!lists_children) AddPaper(chapter, name, text);
    }
    Timeline timeline(archive_, subject);
    timeline.AddLog(entry.record);
    chapter.moments = timeline.Finish();
    return chapter;
  }

  Context& context_;
  const git::Repository& repository_;
  Subjects subjects_;
  Archive archive_;
};

}  // namespace

Evidence GatherEvidence(Context& context, const git::Repository& repository,
                        const Subject& subject) {
  Gatherer gatherer(context, repository);
  WarnOfUnknownSecrets(context);
  if (subject.kind == Kind::kTask) return gatherer.OfTask(subject);
  if (subject.kind == Kind::kCampaign) return gatherer.OfCampaign(subject);
  const std::string story = subject.id.substr(0, subject.id.find('/'));
  return gatherer.OfStory(Subjects(context, repository).Find(story));
}

}  // namespace bottega::overview
