#include "core/atdd/specify.hpp"

#include <fmt/core.h>

#include "core/markdown/embed.hpp"
#include "core/markdown/outline.hpp"
#include "core/markdown/sections.hpp"
#include "core/runner/crew_node.hpp"
#include "core/runner/questions.hpp"
#include "core/runner/routes.hpp"

namespace bottega::atdd {
namespace {

class SpecNode : public CrewNode {
 public:
  SpecNode(Story& story, const Strings& roles)
      : CrewNode(story.crew(), story.slug(), story.store().directory()),
        story_(story),
        folder_(story.store().spec_dir()),
        route_(LoadRoute(story.context().paths, "story")) {
    std::erase_if(route_.steps, [&](const engine::Step& step) {
      return !step.roles.empty() && !Has(roles, step.name);
    });
  }

  const engine::Route& route() const override { return route_; }
  const Progress& progress() const override { return story_.state(); }
  Placement placement() override { return story_.placement(); }

  void Store(const NodeEvent& event) override {
    std::visit([&](const auto& alternative) { story_.store().Record(alternative); }, event);
  }

  engine::FloorChecked Check(const std::string& floor) override {
    throw Failed("a spec has no floor " + floor);
  }

 private:
  // A person judges the spec, so no verdict here has anything to lapse with.
  std::string Subject() override { return {}; }
  std::string BaseBranch() override { return story_.state().opened->trunk; }
  Acted Act(const std::string& action) override { throw Failed("a spec has no action " + action); }

  Briefing Brief(const std::string& role) override {
    return {.prompt = role,
            .duty = role == kImpactMap ? Duty::kReads : Duty::kRunsCommands,
            .id = story_.slug(),
            .title = story_.slug(),
            .task = Material(),
            .context = ContextSections(false),
            .base = story_.state().opened->trunk,
            .base_commit = progress().base_commit,
            .round = kAttempts - (position().Limit(role) - position().Try(role)),
            .rounds = kAttempts};
  }

  std::string Material() const {
    const std::string& told = story_.state().told.text;
    std::string material =
        told.empty() ? "" : Section("The story, as the user told it", markdown::Verbatim(told));
    Features files = ReadFeatures(folder_);
    for (const char* name : {kContextFile, kQuestionsFile}) {
      if (const std::string text = TextIn(folder_ / name); !text.empty())
        material += Section(name, markdown::Fenced(text));
    }
    for (const auto& [name, text] : files)
      material += Section(OneLine(name), markdown::Fenced(text));
    return material;
  }

  void TakeProduct(const fs::path& run_dir, engine::WorkFinished& finished) override {
    finished.subject.clear();
    const std::string message = ReadFinalMessage(run_dir);
    if (finished.worker == kImpactMap) {
      TakeContext(run_dir, message, finished);
    } else if (finished.worker == kSpecGenerate) {
      TakeFeatures(run_dir, message, finished);
    } else {
      Replace(run_dir, kReviewFile, message);
    }
    story_.BackUpSpec();
    workspace().Refresh();
  }

  void TakeContext(const fs::path& run_dir, const std::string& message,
                   engine::WorkFinished& finished) {
    const Strings missing = ReadContext(message).missing;
    if (Asks(QuestionsIn(message, missing.empty(), ContextTitles()), finished)) return;
    if (!missing.empty()) return SendBack(finished, "its answer lacks " + Join(missing, ", "));
    const bool is_wrapped = markdown::ReadOutline(message).headings.empty();
    Replace(run_dir, kContextFile, is_wrapped ? markdown::Unwrapped(message) : message);
  }

  void TakeFeatures(const fs::path& run_dir, const std::string& message,
                    engine::WorkFinished& finished) {
    Features features;
    try {
      RequireNoFeatureBelow(run_dir / "scratch");
      features = ReadFeatures(run_dir / "scratch");
      if (Asks(QuestionsIn(message, !features.empty()), finished)) return;
      CheckedScenarios(features, crew().context().paths.profiles);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::kRefused) throw;
      return SendBack(finished, fmt::format("{} ({})", error.what(), error.hint()));
    }
    for (const auto& [name, text] : features) Replace(run_dir, name, text);
    for (const fs::path& file : ListDirectory(folder_)) {
      if (!IsFeatureFile(file) || features.contains(file.filename())) continue;
      KeepReplaced(run_dir, file.filename());
      fs::remove(file);
    }
  }

  bool Asks(const std::string& questions, engine::WorkFinished& finished) const {
    if (questions.empty()) return false;
    AddQuestions(folder_ / kQuestionsFile, questions);
    finished.signal = kAsked;
    return true;
  }

  void Replace(const fs::path& run_dir, const std::string& name, std::string_view text) const {
    KeepReplaced(run_dir, name);
    WriteFile(folder_ / name, std::string(Trim(text)) + "\n", Durability::kSynced);
  }

  /// A person may have edited it, and git may ignore the folder, so that no snapshot has it.
  void KeepReplaced(const fs::path& run_dir, const std::string& name) const {
    const fs::path copy = run_dir / "replaced" / name;
    if (!fs::is_regular_file(folder_ / name) || fs::exists(copy)) return;
    fs::create_directories(copy.parent_path());
    WriteFile(copy, ReadBytes(folder_ / name), Durability::kSynced);
  }

  Story& story_;
  fs::path folder_;
  engine::Route route_;
};

}  // namespace

Strings SpecRolesDue(Story& story) {
  const State& state = story.state();
  const fs::path folder = story.store().spec_dir();
  const auto is_asked = [&](const char* role) {
    return state.redo.contains(role) || state.position.unfinished.contains(role);
  };
  Strings due;
  if (is_asked(kImpactMap) || !fs::exists(folder / kContextFile)) due.emplace_back(kImpactMap);
  const bool generates = is_asked(kSpecGenerate) || ReadFeatures(folder).empty();
  if (generates) due.emplace_back(kSpecGenerate);
  // Advice on a spec that the person has approved would come too late.
  const bool lacks_review = !fs::exists(folder / kReviewFile) && state.approved_sha256.empty();
  if (generates || is_asked(kSpecReview) || lacks_review) due.emplace_back(kSpecReview);
  return due;
}

std::optional<engine::Stop> Specify(Story& story, const Strings& roles) {
  for (const std::string& role : roles) story.crew().CheckRole(role, role);
  SpecNode node(story, roles);
  const engine::Position& position = node.position();
  if (position.unfinished.empty()) {
    node.Store(engine::Resumed{.step = roles.front(),
                               .limits = FreshLimits(node.route(), position, kAttempts)});
  }
  RunAlone(node, story.lock());
  return position.parked ? std::optional(position.parked->stop) : std::nullopt;
}

}  // namespace bottega::atdd
