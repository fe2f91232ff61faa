#include "core/campaign/grill.hpp"

#include "core/campaign/doors.hpp"
#include "core/campaign/node.hpp"
#include "core/git/base.hpp"
#include "core/git/worktree.hpp"
#include "core/markdown/embed.hpp"
#include "core/markdown/outline.hpp"
#include "core/node/preflight.hpp"
#include "core/node/questions.hpp"

namespace bottega::campaign {
namespace {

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
                    Section("The brief so far", text_of(brief_file())),
            .context = ContextSections(*this, false)};
  }

  void TakeProduct(const fs::path& run_dir, engine::WorkFinished& finished) override {
    finished.subject.clear();
    const std::string message(Trim(ReadFinalMessage(run_dir)));
    if (message.empty()) return SendBack(finished, "its final message is empty");
    const bool has_brief = markdown::ReadOutline(message).headings.size() > 1;
    questions_ = QuestionsIn(message, has_brief);
    if (!questions_.empty()) return AddQuestions(questions_file(), questions_);
    // The person may have edited it.
    if (fs::exists(brief_file())) WriteFile(run_dir / "replaced-brief.md", ReadBytes(brief_file()));
    WriteFile(brief_file(), message + "\n", Durability::kSynced);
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
  const NodeLock lock = board.files().Lock(RequireOutside(board, id).id());
  Entry entry = RequireOutside(board, id);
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
    const Decisions staged = entry.Staged();
    Stage(board, entry,
          {staged.autonomy.value_or(Mode().autonomy), staged.delivery.value_or(Mode().delivery)});
    interview.brief_file = node.brief_file();
  }
  return interview;
}

}  // namespace bottega::campaign
