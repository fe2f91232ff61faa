// Forges keep no free-form data on an issue, so bottega keeps it in comments: one for the
// bookkeeping, edited in place, and one for each part of a document. They are stored formats.
#pragma once

#include "rest/repository_api.hpp"

namespace bottega::rest {

struct Bookkeeping {
  std::string parent;
  sdk::Strings blocked_by;
  sdk::Variables fields;
  sdk::Variables documents;  ///< Name to the checksum of its text.
  bool operator==(const Bookkeeping&) const = default;
};
BOOST_DESCRIBE_STRUCT(Bookkeeping, (), (parent, blocked_by, fields, documents))

/// Whether the comment is a record, by someone whose records count.
bool IsRecord(RepositoryApi& api, JsonView row);

/// The records on one issue.
class Records {
 public:
  Records(RepositoryApi& api, std::string issue, const json::array& comment_rows);
  /// Reads the comments itself.
  Records(RepositoryApi& api, const std::string& issue);

  const Bookkeeping& bookkeeping() const { return bookkeeping_; }
  /// Empty unless the bookkeeping was edited by hand.
  const std::string& damage() const { return damage_; }

  void Save(const Bookkeeping& bookkeeping);
  void PutDocument(const std::string& name, const std::string& text);
  sdk::Variables Documents() const;

 private:
  struct Part {
    std::string comment;
    std::string name;
    std::string checksum;  ///< Of the whole text.
    int index = 0;
    std::string text;
  };

  void Read(JsonView row);
  void RefuseDamage() const;
  std::string Post(const std::string& body);

  RepositoryApi& api_;
  std::string issue_;
  std::string comment_;
  Bookkeeping bookkeeping_;
  std::string damage_;
  std::vector<Part> parts_;
};

}  // namespace bottega::rest
