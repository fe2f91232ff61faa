#include "core/campaign/discovery.hpp"

#include <fmt/core.h>

#include "core/campaign/children.hpp"
#include "core/campaign/status.hpp"
#include "core/system/hash.hpp"
#include "core/system/json_file.hpp"

namespace bottega::campaign {
namespace {

constexpr const char* kQueueFolder = "discoveries";
constexpr std::size_t kMostQueued = 20;

struct QueuedDiscovery {
  static constexpr int kVersion = 1;
  std::string title;
  std::string description;
  std::string parent;
};
BOOST_DESCRIBE_STRUCT(QueuedDiscovery, (), (title, description, parent))

Entry RequireBacklog(Board& board, const std::string& named) {
  const std::string id = named.empty() ? board.manifest().discovery.parent : named;
  if (id.empty())
    throw BadUsage("no parent was given", "give --parent, or set the manifest's discovery.parent");
  Entry parent = board.store().Load(id);
  if (board.Read(&Forest::HasEntered, parent)) {
    throw Refused(fmt::format("the children of {} are the pipeline's own", parent.id()),
                  "give a parent that only collects issues, such as one from: bottega campaign "
                  "add --title Backlog");
  }
  return parent;
}

/// The tree whose cap applies. Discovered tasks share their finder's, or discovery would never end.
std::string TreeOf(const Forest& forest, const Entry& finder) {
  const Entry& root = forest.RootOf(finder);
  return root.record.discovered_in.empty() ? root.id() : root.record.discovered_in;
}

std::optional<Entry> OpenNamesake(const Forest& forest, const std::string& parent,
                                  const std::string& title) {
  for (const std::string& id : forest.ChildrenOf(parent)) {
    const Entry& child = *forest.Find(id);
    if (!child.issue.closed && IsSameTitle(child.issue.title, title)) return child;
  }
  return std::nullopt;
}

int EntriesIn(const Forest& forest, const std::string& tree) {
  return static_cast<int>(std::ranges::count_if(
      forest.entries(), [&](const Entry& entry) { return entry.record.discovered_in == tree; }));
}

}  // namespace

Discovered Discover(Board& board, const std::string& finder_id, const NewIssue& issue) {
  const NewIssue found = Checked(issue);
  const Entry finder = RequireEntered(board, finder_id);
  const Entry parent = RequireBacklog(board, found.parent);
  const std::string tree = board.Read(TreeOf, finder);
  // Always lock in this order. The locks keep two finders from both passing the checks below.
  const FileLock tree_lock(board.files().PrivateFile(tree, ".finds"));
  const FileLock parent_lock(board.files().PrivateFile(parent.id(), ".gathers"));
  board.store().Relist();
  board.store().ListBelow(parent.id());

  const bool enters = board.Read(EntriesIn, tree) < board.manifest().discovery.max_entries_per_tree;
  std::optional<Entry> filed = board.Read(OpenNamesake, parent.id(), found.title);
  const bool was_cut_short =
      filed && Has(filed->issue.labels, kDiscoveredLabel) && filed->record.discovered_from.empty();
  if (filed && !was_cut_short) {
    throw Refused(fmt::format("{} has an open child of that title: {}", parent.id(), filed->id()),
                  CommandFor("show", filed->id()));
  }
  if (!filed) {
    const std::string link = "Discovered from " + board.tracker().ReferenceTo(finder.issue) + ".";
    filed = board.store().File({.title = found.title,
                                .body = std::string(Trim(found.description + "\n\n" + link)),
                                .labels = {kDiscoveredLabel},
                                .parent = parent.id(),
                                .discovered_from = finder.id()});
  }
  if (!enters) {
    board.store().Lock(filed->id()).Save({.fields = {{"pipeline.discovered_from", finder.id()}}});
    return {filed->id(), false};
  }
  // Always by pull request: the task targets the trunk, which takes no direct commit.
  InitTask(board, filed->id(),
           {.decisions = {board.ModeOf(finder).autonomy, DeliveryMode::kPr},
            .discovered_from = finder.id(),
            .discovered_in = tree});
  return {filed->id(), true};
}

void QueueDiscovery(const fs::path& run_dir, const NewIssue& issue) {
  const NewIssue found = Checked(issue);
  const fs::path folder = run_dir / kQueueFolder;
  fs::create_directories(folder);
  const std::size_t queued = ListDirectory(folder).size();
  if (queued >= kMostQueued) {
    throw Refused(fmt::format("one dispatch may queue {} discoveries", kMostQueued),
                  "name the rest in your final message");
  }
  WriteStored(folder / fmt::format("{:02}-{}.json", queued, Sha256(found.title).substr(0, 8)),
              QueuedDiscovery{found.title, found.description, found.parent});
}

void FileQueuedDiscoveries(Board& board, const std::string& finder, const fs::path& run_dir) {
  const Session& session = board.session();
  std::vector<fs::path> files = ListDirectory(run_dir / kQueueFolder);
  files.resize(std::min(files.size(), kMostQueued));
  for (const fs::path& file : files) {
    try {
      const auto queued = ReadStored<QueuedDiscovery>(file);
      if (!queued) continue;
      const Discovered found = Discover(board, finder,
                                        {session.PlainTextForForge(queued->title),
                                         session.ForForge(queued->description), queued->parent});
      board.reporter().Progress(fmt::format("{} discovered {}{}", finder, found.id,
                                            found.has_entered ? "" : ", which is past the cap"));
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::kFailed) throw;
      board.reporter().Warning(fmt::format("a discovery of {} was not filed: {}; it is kept in {}",
                                           finder, error.what(), file.string()));
    }
  }
}

}  // namespace bottega::campaign
