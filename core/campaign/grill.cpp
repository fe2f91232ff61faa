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

/// Parses lines such as "- Autonomy: wave" in the brief's section "How it runs".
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
  // "the" begins a description, such as "the default branch", and not a branch's name.
  const bool is_trunk = Has(Strings{"none", "trunk", "default", "the"}, Lowercase(words["target"]));
  return {EnumeratorNamed<Autonomy>(words["autonomy"]),
          EnumeratorNamed<DeliveryMode>(words["delivery"]), is_trunk ? trunk : words["target"]};
}

std::string SettledText(const Decisions& decisions) {
  std::string lines;
  if (decisions.autonomy) lines += "- Autonomy: " + sdk::NameOf(*decisions.autonomy) + "\n";
  if (decisions.delivery) lines += "- Delivery: " + sdk::NameOf(*decisions.delivery) + "\n";
  return decisions.target.empty() ? lines : lines + "- Target: " + decisions.target + "\n";
}

/// Runs the interviewing agent. Progress is kept in memory: only the interview's text must last.
class GrillNode : private NodeHome, private Requirements {
 public:
  GrillNode(Board& board, const LockedEntry& entry)
      : board_(board),
        entry_(*entry),
        node_(board.session(),
              {.name = NameOfNode(entry->id()),
               .label = LabelOf(*entry),
               .lineage = {board.files().DirectoryOf(entry->id())},
               .base_branch = board.trunk(),
               .folder = board.session().folder(),
               .lock = &entry.lock()},
              *this, *this) {
    engine::Route route = LoadRoute(board.context().paths, "grill");
    route.AllowTries(board.manifest().max_attempts);
    node_.Follow(std::move(route));
    Store(Synced{git::FreshTipOf(board.repository(), board.trunk(), node_.reporter())});
  }

  Node& node() { return node_; }
  const fs::path& directory() const { return node_.directory(); }
  fs::path questions_file() const { return directory() / "questions.md"; }
  fs::path brief_file() const { return directory() / "brief.md"; }
  const std::string& questions() const { return questions_; }

 private:
  const Progress& progress() const override { return progress_; }
  void Store(const NodeEvent& event) override { progress_.Apply(event); }

  Placement placement() override {
    return {.path = git::FindWorktree(board_.repository(), "grill-" + NameOfNode(entry_.id())),
            .start = progress_.base_commit,
            .refs = RefsOf(entry_.id()) + "grill/",
            .node_dir = directory()};
  }

  Briefing Brief(const std::string& role) override {
    const auto text_of = [](const fs::path& file) {
      return fs::exists(file) ? markdown::Fenced(TrimEnd(ReadText(file))) : "";
    };
    const std::string request = board_.tracker().RequestIn(entry_.issue, node_.reporter());
    return {.prompt = role,
            .id = entry_.id(),
            .title = entry_.issue.title,
            .task = Section("What the user wants", markdown::Fenced(request)) +
                    Section("The interview so far", text_of(questions_file())) +
                    Section("The brief so far", text_of(brief_file())) +
                    Section("How it runs, as settled so far", SettledText(entry_.Staged())),
            .context = ContextSections(node_, false)};
  }

  void TakeProduct(const Receipt& receipt, const fs::path& run_dir,
                   engine::WorkFinished& finished) override {
    if (receipt.failure) return;
    const std::string message(Trim(ReadFinalMessage(run_dir)));
    if (message.empty()) return SendBack(finished, "its final message is empty");
    const bool has_brief =
        HasOwnHeadings(message) || !markdown::SectionsOf(message, IsBriefTitle).empty();
    questions_ = QuestionsIn(message, has_brief);
    if (!questions_.empty()) return AddQuestions(questions_file(), questions_);
    // Back up the old brief, which the person may have edited.
    if (fs::exists(brief_file())) WriteFile(run_dir / "replaced-brief.md", ReadBytes(brief_file()));
    WriteFile(brief_file(), std::string(Trim(markdown::DocumentIn(message, IsBriefTitle))) + "\n",
              Durability::kSynced);
  }

  Board& board_;
  const Entry& entry_;
  Progress progress_;
  Node node_;
  std::string questions_;
};

/// Stores decisions on the issue for later. Naming the trunk clears the staged target.
void Stage(const Board& board, LockedEntry& entry, const Decisions& decisions) {
  sdk::EditIssue edit;
  if (decisions.autonomy) edit.fields[kStagedAutonomy] = sdk::NameOf(*decisions.autonomy);
  if (decisions.delivery) edit.fields[kStagedDelivery] = sdk::NameOf(*decisions.delivery);
  if (!decisions.target.empty())
    edit.fields[kStagedTarget] = decisions.target == board.trunk() ? "" : decisions.target;
  entry.Save(edit);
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
  LockedEntry entry = LockOutside(board, id);
  GrillNode grill(board, entry);
  Node& node = grill.node();
  const std::string role = "grill";
  Preflight(board.session(), {.roles = {{role, board.session().config().ProfileFor(role), role}}});

  fs::create_directories(node.directory());
  sdk::Variables documents = board.tracker().DocumentsOf(entry->id());
  RestoreFile(grill.questions_file(), documents[kInterviewDocument]);
  RestoreFile(grill.brief_file(), documents[kBriefDocument]);
  if (!Trim(answers).empty()) AddAnswers(grill.questions_file(), answers);
  KeepOnNode(board, *entry, kInterviewDocument, grill.questions_file());
  Stage(board, entry, decisions);

  node.Vacate();  // A worktree left by a crash would be at an older commit.
  node.RunAlone();
  node.Vacate();
  Interview interview{.id = entry->id(), .questions_file = grill.questions_file()};
  if (node.position().parked) {
    interview.stop = node.position().parked->stop;
  } else if (!grill.questions().empty()) {
    KeepOnNode(board, *entry, kInterviewDocument, grill.questions_file());
    interview.questions = grill.questions();
  } else {
    KeepOnNode(board, *entry, kBriefDocument, grill.brief_file());
    // This round's flags override the brief, which overrides what was staged before.
    const Decisions staged = entry->Staged();
    const Decisions told = DecisionsIn(ReadText(grill.brief_file()), board.trunk());
    Stage(board, entry,
          {told.autonomy.value_or(staged.autonomy.value_or(Mode().autonomy)),
           told.delivery.value_or(staged.delivery.value_or(Mode().delivery)), told.target});
    Stage(board, entry, decisions);
    interview.decisions = entry->Staged();
    interview.brief_file = grill.brief_file();
  }
  return interview;
}

}  // namespace bottega::campaign
