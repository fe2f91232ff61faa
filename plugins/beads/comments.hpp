// bd can add a comment, but not change or delete one, and each holds only so much. So a comment or
// a document is one or more parts, each ending in a mark. That is a stored format.
#pragma once

#include "bd.hpp"

namespace bottega::beads {

/// The comments and documents on one issue.
class Thread {
 public:
  Thread(const Bd& bd, const std::string& issue);

  sdk::Comments Comments() const;
  sdk::Comment AddComment(const std::string& body, const std::string& key);

  sdk::Variables Documents() const;
  void PutDocument(const std::string& name, const std::string& text);

 private:
  /// A person's comment, or all the parts of one text of bottega's.
  struct Text {
    std::string kind;         ///< Empty for a person's.
    std::int64_t serial = 0;  ///< Higher for each text that bottega begins on the issue.
    sdk::Comment comment;     ///< A document's name is its key.
    std::int64_t parts = 0;
    std::map<std::int64_t, std::string> pieces;

    /// An interrupt may have left it unfinished.
    bool is_whole() const { return std::ssize(pieces) == parts; }
  };

  void Read();
  void ReadRow(JsonView row);
  void Write(const std::string& kind, const std::string& name, std::string_view text);

  const Bd& bd_;
  std::string issue_;
  std::vector<Text> texts_;
};

}  // namespace bottega::beads
