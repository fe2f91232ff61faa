#pragma once

#include "core/node/run.hpp"
#include "core/system/lock.hpp"

namespace bottega::campaign {

inline constexpr const char* kRefsOfNodes = "refs/bottega/nodes/";

/// An id as it stands in the names of files and refs.
std::string NameOfNode(const std::string& id);

/// What this machine keeps about nodes, beside the tracker.
class NodeFiles {
 public:
  explicit NodeFiles(const Run& run) : run_(run) {}

  /// Nothing when a live bottega works on the node.
  std::optional<NodeLock> TryLock(const std::string& id) const;
  /// Refuses instead.
  NodeLock Lock(const std::string& id) const;
  bool IsLocked(const std::string& id) const;

  /// A file about the node that this clone keeps in its git directory.
  fs::path PrivateFile(const std::string& id, const std::string& extension) const;
  /// For the node's receipts and logs.
  fs::path DirectoryOf(const std::string& id) const { return directory() / NameOfNode(id); }
  /// The folder that holds every node's directory.
  fs::path directory() const;

 private:
  const Run& run_;
};

/// As NodeFiles::PrivateFile, without making its folder.
fs::path PrivatePathOf(const git::Repository& repository, const std::string& id,
                       const std::string& extension);
/// Where its snapshots go.
std::string RefsOf(const std::string& id);

/// What holds those private files.
fs::path PrivateFolderOf(const git::Repository& repository);

}  // namespace bottega::campaign
