#include "core/atdd/specify.hpp"

#include <fmt/core.h>

#include "core/markdown/embed.hpp"
#include "core/markdown/sections.hpp"
#include "core/node/node.hpp"
#include "core/node/questions.hpp"
#include "core/node/routes.hpp"

namespace bottega::atdd {
namespace {

Duty DutyInSpec(const std::string& role) {
  return role == kImpactMap ? Duty::kSignals : Duty::kRunsCommands;
}

class SpecNode : private NodeHome, private Requirements {
 public:
  SpecNode(Story& story, const Strings& roles)
      : story_(story),
        spec_dir_(story.folder().spec_dir()),
        node_(story.session(),
              {.name = story.slug(),
               .label = story.slug(),
               .lineage = {story.folder().directory()},
               .base_branch = story.state().opened->trunk,
               .folder = story.session().folder(),
               .lock = &story.lock()},
              *this, *this) {
    engine::Route route = LoadRoute(story.context().paths, "story");
    std::erase_if(route.steps, [&](const engine::Step& step) {
      return !step.roles.empty() && !Has(roles, step.name);
    });
    node_.Follow(std::move(route), {stop::kAsked});
  }

  Node& node() { return node_; }

 private:
  const Progress& progress() const override { return story_.state(); }
  Placement placement() override { return story_.placement(); }

  void Store(const NodeEvent& event) override {
    std::visit([&](const auto& alternative) { story_.folder().Record(alternative); }, event);
  }

  Briefing Brief(const std::string& role) override {
    return {.prompt = role,
            .duty = DutyInSpec(role),
            .id = story_.slug(),
            .title = story_.slug(),
            .task = Material(),
            .context = ContextSections(node_, false),
            .round = kAttempts - (node_.position().Limit(role) - node_.position().Try(role)),
            .rounds = kAttempts};
  }

  std::string Material() const {
    const std::string& told = story_.state().told.text;
    std::string material =
        told.empty() ? "" : Section("The story, as the user told it", markdown::Verbatim(told));
    Features files = ReadFeatures(spec_dir_);
    for (const char* name : {kContextFile, kQuestionsFile}) {
      if (const std::string text = TextIn(spec_dir_ / name); !text.empty())
        material += Section(name, markdown::Fenced(text));
    }
    for (const auto& [name, text] : files)
      material += Section(OneLine(name), markdown::Fenced(text));
    return material;
  }

  void TakeProduct(const Receipt& receipt, const fs::path& run_dir,
                   engine::WorkFinished& finished) override {
    if (receipt.failure || finished.signal == kBlocked) return;
    const std::string message = ReadFinalMessage(run_dir);
    if (finished.worker == kImpactMap) {
      TakeContext(run_dir, message, finished);
    } else if (finished.worker == kSpecGenerate) {
      TakeFeatures(run_dir, message, finished);
    } else {
      Replace(run_dir, kReviewFile, message);
    }
    story_.BackUpSpec();
    node_.workspace().Refresh();
  }

  void TakeContext(const fs::path& run_dir, const std::string& message,
                   engine::WorkFinished& finished) {
    const Strings missing = ReadContext(message).missing;
    if (Asks(QuestionsIn(message, missing.empty(), ContextTitles()), finished)) return;
    if (!missing.empty()) return SendBack(finished, "its answer lacks " + Join(missing, ", "));
    Replace(run_dir, kContextFile, markdown::DocumentIn(message, IsContextTitle));
  }

  void TakeFeatures(const fs::path& run_dir, const std::string& message,
                    engine::WorkFinished& finished) {
    Features features;
    try {
      RequireNoFeatureBelow(run_dir / "scratch");
      features = ReadFeatures(run_dir / "scratch");
      if (Asks(QuestionsIn(message, !features.empty()), finished)) return;
      CheckedScenarios(features, story_.context().paths.profiles);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::kRefused) throw;
      return SendBack(finished, fmt::format("{} ({})", error.what(), error.hint()));
    }
    for (const auto& [name, text] : features) Replace(run_dir, name, text);
    for (const fs::path& file : ListDirectory(spec_dir_)) {
      if (!IsFeatureFile(file) || features.contains(file.filename())) continue;
      KeepReplaced(run_dir, file.filename());
      fs::remove(file);
    }
  }

  bool Asks(const std::string& questions, engine::WorkFinished& finished) const {
    if (questions.empty()) return false;
    AddQuestions(spec_dir_ / kQuestionsFile, questions);
    finished.signal = stop::kAsked;
    return true;
  }

  void Replace(const fs::path& run_dir, const std::string& name, std::string_view text) const {
    KeepReplaced(run_dir, name);
    WriteFile(spec_dir_ / name, std::string(Trim(text)) + "\n", Durability::kSynced);
  }

  /// Backs up a spec file before it is replaced: it may hold a person's edits that no snapshot has.
  void KeepReplaced(const fs::path& run_dir, const std::string& name) const {
    const fs::path copy = run_dir / "replaced" / name;
    if (!fs::is_regular_file(spec_dir_ / name) || fs::exists(copy)) return;
    fs::create_directories(copy.parent_path());
    WriteFile(copy, ReadBytes(spec_dir_ / name), Durability::kSynced);
  }

  Story& story_;
  fs::path spec_dir_;
  Node node_;
};

}  // namespace

Strings SpecRolesDue(Story& story) {
  const State& state = story.state();
  const fs::path folder = story.folder().spec_dir();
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
  SpecNode spec(story, roles);
  Node& node = spec.node();
  story.CheckRoles(node.route(), DutyInSpec);
  const engine::Position& position = node.position();
  if (position.unfinished.empty()) {
    node.Store(engine::Resumed{.step = roles.front(),
                               .limits = FreshLimits(node.route(), position, kAttempts)});
  }
  node.RunAlone();
  return position.stop();
}

}  // namespace bottega::atdd
