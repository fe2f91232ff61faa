#include "core/campaign/grill.hpp"

#include "core/campaign/doors.hpp"
#include "core/campaign/node.hpp"
#include "core/git/base.hpp"
#include "core/git/worktree.hpp"
#include "core/markdown/embed.hpp"
#include "core/markdown/outline.hpp"
#include "core/markdown/sections.hpp"
#include "core/node/preflight.hpp"
#include "core/node/questions.hpp"
#include "core/system/json_file.hpp"

namespace bottega::campaign {
namespace {

bool IsBriefTitle(const std::string& title) {
  return Has(Strings{"goal", "inscope", "donewhen"}, markdown::KeyOf(title));
}

template <class Enum>
std::optional<Enum> EnumeratorNamed(const std::string& word) {
  try {
    return sdk::FromJson<Enum>(json::string(Lowercase(word)));
  } catch (const sdk::JsonError&) {
    return std::nullopt;
  }
}

/// From lines such as "- Autonomy: wave" under the brief's "How it runs".
Decisions DecisionsIn(const std::string& brief, const std::string& trunk) {
  const auto is_section = [](const std::string& title) {
    return markdown::KeyOf(title) == "howitruns";
  };
  std::map<std::string, std::string> words;
  for (const markdown::Section& section : markdown::SectionsOf(brief, is_section)) {
    for (const std::string& line : Split(section.body, '\n')) {
      const std::size_t colon = line.find(':');
      const std::size_t word = line.find_first_not_of(": *`", colon);
      if (word == std::string::npos) continue;
      std::string value = line.substr(word, line.find_first_of(" *`,;", word) - word);
      if (value.ends_with('.')) value.pop_back();
      words.try_emplace(markdown::KeyOf(line.substr(0, colon)), value);
    }
  }
  const bool is_trunk = Has(Strings{trunk, "none", "None", "trunk", "the"}, words["target"]);
  return {EnumeratorNamed<Autonomy>(words["autonomy"]),
          EnumeratorNamed<DeliveryMode>(words["delivery"]), is_trunk ? "" : words["target"]};
}

std::string SettledText(const Decisions& decisions) {
  std::string lines;
  if (decisions.autonomy) lines += "- Autonomy: " + sdk::NameOf(*decisions.autonomy) + "\n";
  if (decisions.delivery) lines += "- Delivery: " + sdk::NameOf(*decisions.delivery) + "\n";
  return decisions.target.empty() ? lines : lines + "- Target: " + decisions.target + "\n";
}

/// Its history lasts for one command: the interview itself is all that there is to keep.
class GrillNode : public Node {
 public:
  GrillNode(Board& board, const Entry& entry, const NodeLock& lock)
      : Node(board.run(), LabelOf(entry), board.files().DirectoryOf(entry.id())),
        board_(board),
        entry_(entry),
        lock_(lock) {
    Follow(LoadRoute(context().paths, "grill"));
    progress_.base_commit = git::FreshTipOf(board.repository(), board.trunk(), reporter());
    progress_.position.limits = FreshLimits(route(), {}, board.manifest().max_attempts);
  }

  fs::path questions_file() const { return directory() / "questions.md"; }
  fs::path brief_file() const { return directory() / "brief.md"; }
  const std::string& questions() const { return questions_; }

  const Progress& progress() const override { return progress_; }
  void Store(const NodeEvent& event) override { progress_.Apply(event); }

  Placement placement() override {
    return {.path = git::FindWorktree(board_.repository(), "grill-" + NameOfNode(entry_.id())),
            .start = progress_.base_commit,
            .refs = RefsOf(entry_.id()) + "grill/",
            .setup_log = directory() / "setup.log",
            .node_dir = directory()};
  }

  std::string Subject() override { return {}; }

 private:
  const NodeLock& lock() const override { return lock_; }
  std::string BaseBranch() const override { return board_.trunk(); }

  Briefing Brief(const std::string& role) override {
    const auto text_of = [](const fs::path& file) {
      return fs::exists(file) ? markdown::Fenced(TrimEnd(ReadText(file))) : "";
    };
    const std::string request = board_.tracker().RequestIn(entry_.issue, reporter());
    return {.prompt = role,
            .id = entry_.id(),
            .title = entry_.issue.title,
            .task = Section("What the user wants", markdown::Fenced(request)) +
                    Section("The interview so far", text_of(questions_file())) +
                    Section("The brief so far", text_of(brief_file())) +
                    Section("How it runs, as settled so far", SettledText(entry_.Staged())),
            .context = ContextSections(*this, false)};
  }

  void TakeProduct(const fs::path& run_dir, engine::WorkFinished& finished) override {
    finished.subject.clear();
    const std::string message(Trim(ReadFinalMessage(run_dir)));
    if (message.empty()) return SendBack(finished, "its final message is empty");
    const bool has_brief =
        HasOwnHeadings(message) || !markdown::SectionsOf(message, IsBriefTitle).empty();
    questions_ = QuestionsIn(message, has_brief);
    if (!questions_.empty()) return AddQuestions(questions_file(), questions_);
    // The person may have edited it.
    if (fs::exists(brief_file())) WriteFile(run_dir / "replaced-brief.md", ReadBytes(brief_file()));
    WriteFile(brief_file(), std::string(Trim(markdown::DocumentIn(message, IsBriefTitle))) + "\n",
              Durability::kSynced);
  }

  Board& board_;
  const Entry& entry_;
  const NodeLock& lock_;
  Progress progress_;
  std::string questions_;
};

void Stage(Board& board, Entry& entry, const Decisions& decisions) {
  sdk::EditIssue edit;
  if (decisions.autonomy) edit.fields[kStagedAutonomy] = sdk::NameOf(*decisions.autonomy);
  if (decisions.delivery) edit.fields[kStagedDelivery] = sdk::NameOf(*decisions.delivery);
  if (!decisions.target.empty()) edit.fields[kStagedTarget] = decisions.target;
  board.Save(entry, edit);
}

void RestoreFile(const fs::path& file, const std::string& text) {
  if (!fs::exists(file) && !text.empty()) WriteFile(file, text);
}

void KeepOnNode(Board& board, const Entry& entry, const char* document, const fs::path& file) {
  if (fs::exists(file)) board.tracker().PutDocument(entry.id(), document, ReadText(file));
}

}  // namespace

Interview Grill(Board& board, const std::string& id, const Decisions& decisions,
                const std::string& answers) {
  auto [lock, entry] = LockOutside(board, id);
  GrillNode node(board, entry, lock);
  const std::string role = node.route().steps.front().name;
  Preflight(board.run(), {.roles = {{role, board.run().config().ProfileFor(role), role}}});

  fs::create_directories(node.directory());
  sdk::Variables documents = board.tracker().DocumentsOf(entry.id());
  RestoreFile(node.questions_file(), documents[kInterviewDocument]);
  RestoreFile(node.brief_file(), documents[kBriefDocument]);
  if (!Trim(answers).empty()) AddAnswers(node.questions_file(), answers);
  KeepOnNode(board, entry, kInterviewDocument, node.questions_file());
  Stage(board, entry, decisions);

  node.Vacate();  // One that a crash left is at an older commit.
  node.RunAlone();
  node.Vacate();
  Interview interview{.id = entry.id(), .questions_file = node.questions_file()};
  if (node.position().parked) {
    interview.stop = node.position().parked->stop;
  } else if (!node.questions().empty()) {
    KeepOnNode(board, entry, kInterviewDocument, node.questions_file());
    interview.questions = node.questions();
  } else {
    KeepOnNode(board, entry, kBriefDocument, node.brief_file());
    // The flags of this round outrank the brief, and that outranks what was staged before.
    const Decisions staged = entry.Staged();
    const Decisions told = DecisionsIn(ReadText(node.brief_file()), board.trunk());
    Stage(board, entry,
          {told.autonomy.value_or(staged.autonomy.value_or(Mode().autonomy)),
           told.delivery.value_or(staged.delivery.value_or(Mode().delivery)), told.target});
    Stage(board, entry, decisions);
    interview.decisions = entry.Staged();
    interview.brief_file = node.brief_file();
  }
  return interview;
}

}  // namespace bottega::campaign
