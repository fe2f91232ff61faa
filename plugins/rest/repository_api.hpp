#pragma once

#include "rest/client.hpp"

namespace bottega::rest {

/// One repository on a forge whose issues and comments work as GitHub's do. The virtual methods are
/// where such forges differ. Several threads may use it at once.
class RepositoryApi {
 public:
  virtual ~RepositoryApi() = default;

  virtual Client& client() = 0;
  /// "repos/OWNER/NAME" and then `suffix`.
  virtual std::string Path(const std::string& suffix) const = 0;
  /// The query that asks for the largest page, such as "per_page=100".
  virtual std::string PageQuery() const = 0;
  /// What a listing of issues adds to its query, starting with "&"; may be empty.
  virtual std::string IssueQuery() const = 0;
  virtual std::size_t max_body_characters() const = 0;

  virtual std::string Account() = 0;
  /// Of an issue, a comment or a review.
  virtual sdk::Author AuthorOf(JsonView row) = 0;

  /// How a request names these labels. It makes those that do not exist.
  virtual json::array LabelReferences(const sdk::Strings& names) = 0;
  /// How a path names this label. May be empty for one that does not exist.
  virtual std::string LabelInPath(const std::string& name) = 0;
  /// How a request names this milestone, or none for an empty title. It makes one that does not
  /// exist.
  virtual json::value MilestoneReference(const std::string& title) = 0;

  /// Whether a listing of issues that names this label holds all that have it.
  virtual bool CanListBy(const std::string& label) { return label.find(',') == std::string::npos; }

  /// The bookkeeping is what counts. These show it in the forge's own way too, where it has one.
  virtual void ShowParent(const std::string& /*issue*/, const std::string& /*parent*/) {}
  virtual void ShowBlocker(const std::string& /*issue*/, const std::string& /*blocker*/) {}
  /// The parent that a person gave the issue on the forge; empty if none.
  virtual std::string ParentShownIn(JsonView /*row*/) { return {}; }
  /// The rows of its children on the forge. Nothing where that cannot show them all.
  virtual std::optional<json::array> ChildrenShownOf(const std::string& /*issue*/) {
    return std::nullopt;
  }
};

/// "repos/OWNER/NAME". Refuses a remote that names none.
std::string RepositoryPath(const sdk::Remote& remote);
std::string OwnerOf(const sdk::Remote& remote);

/// Refuses anything but digits as BOTTEGA_NOT_FOUND, so that an id cannot become a path.
std::string CheckedNumber(const std::string& id);

sdk::Strings LabelsIn(JsonView row);

/// On an issue or a pull request.
void ChangeLabels(RepositoryApi& api, const std::string& number, const sdk::Strings& add,
                  const sdk::Strings& remove);

}  // namespace bottega::rest
