// The base's files, with the edits that a person has made and the base lacks.
#pragma once

#include <functional>

#include "core/config/project_files.hpp"

namespace bottega {

/// A file that is missing from `edited` is no edit. Where both sides changed a bottega.json, the
/// edit decides only the keys that it touched.
class EditedFiles : public ProjectFiles {
 public:
  /// Says whether an edit of a file counts, or a new folder, whose path ends in a slash.
  using Filter = std::function<bool(const fs::path& path)>;

  /// `original` is what `edited` began as. The three are borrowed.
  EditedFiles(const ProjectFiles& base, const ProjectFiles& original, const ProjectFiles& edited,
              Filter counts)
      : base_(base), original_(original), edited_(edited), counts_(std::move(counts)) {}

  std::string Read(const fs::path& file) const override;
  std::string Describe(const fs::path& file) const override;

 private:
  Names List(const fs::path& folder) const override;
  bool IsEdited(const fs::path& file) const;
  std::string MergedSettings(const fs::path& file) const;

  const ProjectFiles& base_;
  const ProjectFiles& original_;
  const ProjectFiles& edited_;
  Filter counts_;
};

}  // namespace bottega
