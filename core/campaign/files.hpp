#pragma once

#include "core/node/session.hpp"

namespace bottega::campaign {

inline constexpr const char* kRefsOfNodes = "refs/bottega/nodes/";

/// The id in a form that is safe in file and ref names.
std::string NameOfNode(const std::string& id);

/// What this machine keeps about nodes, beside the tracker.
class NodeFiles {
 public:
  explicit NodeFiles(const Session& session) : session_(session) {}

  bool IsLocked(const std::string& id) const;

  /// A file about the node that this clone keeps in its git directory.
  fs::path PrivateFile(const std::string& id, const std::string& extension) const;
  /// The folder for the node's receipts and logs.
  fs::path DirectoryOf(const std::string& id) const { return directory() / NameOfNode(id); }
  /// The folder that holds every node's directory.
  fs::path directory() const;

 private:
  const Session& session_;
};

/// As NodeFiles::PrivateFile, without making its folder.
fs::path PrivatePathOf(const git::Repository& repository, const std::string& id,
                       const std::string& extension);
/// The prefix of the refs that hold the node's snapshots.
std::string RefsOf(const std::string& id);

/// The folder in the git directory that holds every node's private files.
fs::path PrivateFolderOf(const git::Repository& repository);

/// Deletes the snapshots of each node that has landed. Gives their names.
Strings Prune(const git::Repository& repository);

}  // namespace bottega::campaign
