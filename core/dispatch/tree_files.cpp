#include "core/dispatch/tree_files.hpp"

#include "core/git/reader.hpp"

namespace bottega {

std::string FilesInTree::Read(const fs::path& file) const {
  return git::BytesOf(git_, EntriesIn(file.parent_path()).at(file.filename()));
}

ProjectFiles::Names FilesInTree::List(const fs::path& folder) const {
  Names names;
  for (const auto& [name, entry] : EntriesIn(folder)) {
    if (entry.is_file() || name.ends_with('/')) names.insert(name);
  }
  return names;
}

const FilesInTree::Entries& FilesInTree::EntriesIn(const fs::path& folder) const {
  if (folders_.contains(folder)) return folders_.at(folder);
  std::string id = tree_;
  if (!folder.empty()) {
    const Entries& above = EntriesIn(folder.parent_path());
    const auto found = above.find(folder.filename().string() + "/");
    id = found == above.end() ? "" : found->second.id;
  }
  if (id.empty() || folders_.contains(folder)) return folders_[folder];
  auto entries = git_.reader() != nullptr ? git_.reader()->EntriesOf(id) : std::nullopt;
  if (entries) return folders_[folder] = std::move(*entries);
  ListAllWithGit();
  return folders_[folder];
}

void FilesInTree::ListAllWithGit() const {
  // Each is "MODE TYPE ID", a tab and the path.
  const std::string listed = git_.Run({"ls-tree", "-r", "-t", "-z", "--full-tree", tree_});
  for (const std::string& record : Split(listed, '\0')) {
    const std::size_t tab = record.find('\t');
    const Strings fields = Split(record.substr(0, tab), ' ');
    const fs::path path = record.substr(tab + 1);
    const std::string name = path.filename().string() + (fields.at(1) == "tree" ? "/" : "");
    folders_[path.parent_path()][name] = {fields.at(0), fields.at(2)};
  }
}

}  // namespace bottega
