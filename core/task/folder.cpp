#include "core/task/folder.hpp"

#include <fmt/core.h>

#include "core/node/node.hpp"
#include "core/node/notes.hpp"

namespace bottega::task {
namespace {

constexpr const char* kViewFile = "state.json";

/// The part of state.json that bottega reads back.
struct StoredSummary : Summary {
  static constexpr int kVersion = 1;
  std::size_t journal_bytes = 0;
};
BOOST_DESCRIBE_STRUCT(StoredSummary, (Summary), (journal_bytes))

bool IsAtWork(Phase phase) { return phase == Phase::kRunning || phase == Phase::kPlanning; }

State AsAbandoned(const State& state) {
  State abandoned = state;
  const engine::Stop stop{stop::kInterrupted, "the bottega that was running it has died"};
  for (const auto& [worker, started] : state.position.unfinished) {
    abandoned.Apply(engine::WorkFinished{.worker = worker, .run = started.run, .failure = stop});
  }
  if (abandoned.approval) abandoned.Apply(engine::Parked{.stop = stop});
  return abandoned;
}

}  // namespace

Folder::Folder(Context& context, fs::path directory)
    : context_(context), directory_(std::move(directory)), history_(ReadHistory()) {}

std::unique_ptr<Folder> Folder::Lock(Context& context, const fs::path& directory) {
  const std::string id = directory.filename();
  NodeLock lock =
      LockNode(LockFile(directory), "task " + id, "bottega show " + id, context.reporter);
  auto folder = std::make_unique<Folder>(context, directory);
  folder->lock_.emplace(std::move(lock));
  return folder;
}

History Folder::ReadHistory() {
  // state.json is written after the journal and read before it, so it is ahead only after damage.
  const fs::path view = directory_ / kViewFile;
  const bool has_view = fs::exists(view);
  const auto stored = ReadStored<StoredSummary>(view);
  History history(directory_, context_.reporter,
                  [&](const StoredEvent& event) { state_.Apply(event.As<Event>()); });
  if (!has_view) return history;
  if (state_.created.id.empty()) {
    throw Refused(fmt::format("{} is missing or damaged", History::FileIn(directory_).string()),
                  "restore it; the worktree, task.md and the receipts are untouched");
  }
  if (!stored) {
    context_.reporter.Warning(view.string() +
                              " is damaged. Nothing is lost: it is a view of the journal, and the "
                              "next command that works on the task writes it again");
  } else if (stored->journal_bytes > history.size()) {
    context_.reporter.Warning(fmt::format(
        "{} has lost its last {} bytes, so the task is back at an earlier point. The worktree and "
        "the receipts are untouched; restore the file if you have a copy",
        History::FileIn(directory_).string(), stored->journal_bytes - history.size()));
  }
  return history;
}

bool Folder::Exists(const fs::path& directory) {
  if (fs::exists(directory / kViewFile)) return true;
  const fs::path journal = History::FileIn(directory);
  return fs::is_regular_file(journal) && Contains(ReadBytes(journal), "\n");
}

Summary Folder::ReadSummary(Context& context, const fs::path& directory) {
  const auto stored = ReadStored<StoredSummary>(directory / kViewFile);
  std::error_code missing;
  if (stored && stored->next && !IsAtWork(stored->phase) &&
      stored->journal_bytes == fs::file_size(History::FileIn(directory), missing)) {
    return static_cast<const Summary&>(*stored);
  }
  const View view = Folder(context, directory).Observe();
  return static_cast<const Summary&>(view);
}

fs::path Folder::RunDir(const Dispatched& run) const {
  return directory_ / "runs" / RunName(run.seq, run.role);
}

std::string Folder::refs() const { return "refs/bottega/tasks/" + state_.created.id + "/"; }

void Folder::Record(const Event& event) {
  history_.Add(event, context_.clock.Now());
  state_.Apply(event);
  // Entered is always followed at once by another event, which writes the view.
  if (!std::holds_alternative<engine::Entered>(event)) WriteView();
}

void Folder::WriteView() const {
  json::object view = WithVersion(sdk::ToJson(ViewOf(state_, directory_)), StoredSummary::kVersion);
  view["journal_bytes"] = history_.size();
  WriteFile(directory_ / kViewFile, Pretty(view));
}

void Folder::MendView() {
  if (state_.created.id.empty()) return;
  const auto stored = ReadStored<StoredSummary>(directory_ / kViewFile);
  if (!stored || !stored->next || stored->journal_bytes != history_.size()) WriteView();
}

View Folder::Observe() const {
  const bool is_abandoned = IsAtWork(state_.phase()) && !NodeLock::IsHeld(LockFile(directory_));
  View view = ViewOf(is_abandoned ? AsAbandoned(state_) : state_, directory_);
  std::ranges::move(UnreadNotes(directory_, state_), std::back_inserter(view.notes));
  return view;
}

Document Folder::ReadDocument() const {
  if (!fs::exists(document_file())) {
    throw Refused(document_file().string() + " is missing",
                  "put it back; each receipt under runs/ has a copy");
  }
  const std::scoped_lock lock(document_mutex_);
  const bool is_known = last_document_ && fs::file_size(document_file()) <= kMaxDocumentBytes &&
                        last_document_->IsSavedAs(ReadBytes(document_file()));
  if (is_known) return *last_document_;
  last_document_.reset();
  return last_document_.emplace(ReadSavedText(document_file()));
}

void Folder::WriteDocument(const Document& document) const {
  WriteFile(document_file(), document.Saved(), Durability::kSynced);
  const std::scoped_lock lock(document_mutex_);
  last_document_ = document;
}

}  // namespace bottega::task
