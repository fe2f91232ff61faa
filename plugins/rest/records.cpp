#include "rest/records.hpp"

#include <sstream>

#include "common/text.hpp"
#include "rest/comments.hpp"
#include "rest/inert_json.hpp"

namespace bottega::rest {
namespace {

constexpr int kVersion = 1;
constexpr std::string_view kOpen = "<!-- bottega:record ";
constexpr const char* kBookkeeping = "bookkeeping";
constexpr const char* kDocument = "document";
constexpr std::size_t kPartBytes = 56000;

struct StoredPart {
  std::string name;
  std::string checksum;
  int index = 0;
  std::string text;
};
BOOST_DESCRIBE_STRUCT(StoredPart, (), (name, checksum, index, text))

/// The payload is one line of JSON in a fence: it survives a forge's handling of white space, and
/// mentions nobody.
std::string RecordText(const std::string& kind, const std::string& payload) {
  boost::system::error_code error;
  json::parse(payload, error);
  // A forge would mend such bytes, and the record would then read as edited.
  if (error) throw sdk::Error(BOTTEGA_INVALID, "the " + kind + " is not valid UTF-8");
  const std::string stored = ToInertJson(payload);
  std::ostringstream text;
  text << kOpen << kVersion << ' ' << kind << ' ' << common::Checksum(stored) << " -->\n"
       << "<details><summary>bottega's " << kind << ". Do not edit it.</summary>\n\n```json\n"
       << stored << "\n```\n\n</details>";
  return text.str();
}

/// From its mark on, which a person may have written above; empty when there is none.
std::string_view RecordIn(std::string_view body) {
  if (body.starts_with(kOpen)) return body;
  const std::size_t line = body.find("\n" + std::string(kOpen));
  return line == std::string_view::npos ? "" : body.substr(line + 1);
}

std::string PayloadIn(const std::string& body) {
  const std::size_t start = std::min(body.find("\n{"), body.size() - 1) + 1;
  return body.substr(start, body.find_first_of("\r\n", start) - start);
}

/// Pieces that end between characters, and fit in a comment once they are escaped.
sdk::Strings PiecesOf(std::string_view text) {
  sdk::Strings pieces;
  while (!text.empty()) {
    std::size_t size = std::min(text.size(), kPartBytes);
    while (ToInertJson(sdk::Encode(std::string(text.substr(0, size)))).size() > kPartBytes)
      size = size * 3 / 4;
    pieces.emplace_back(common::StartOf(text, size));
    text.remove_prefix(pieces.back().size());
  }
  return pieces;
}

}  // namespace

bool IsRecord(RepositoryApi& api, JsonView row) {
  // An ordinary comment of bottega's always ends in a key, so quoted text cannot pose as a record.
  const std::string_view body = row["body"].text();
  return !RecordIn(body).empty() && SplitKey(body).key.empty() && IsTrusted(api, api.AuthorOf(row));
}

Records::Records(RepositoryApi& api, std::string issue, const json::array& comment_rows)
    : api_(api), issue_(std::move(issue)) {
  for (const json::value& row : comment_rows) {
    if (IsRecord(api_, JsonView(&row))) Read(JsonView(&row));
  }
}

Records::Records(RepositoryApi& api, const std::string& issue)
    : Records(api, issue, CommentRows(api, issue)) {}

void Records::Read(JsonView row) {
  const std::string body(RecordIn(row["body"].text()));
  const std::string id = std::to_string(row["id"].number().value_or(0));
  int version = 0;
  std::string kind;
  std::string checksum;
  std::istringstream(body.substr(kOpen.size())) >> version >> kind >> checksum;
  if (version > kVersion) {
    throw sdk::Error(BOTTEGA_UNSUPPORTED,
                     "issue " + issue_ + " has a record in a newer format (version " +
                         std::to_string(version) + ")",
                     "upgrade bottega");
  }
  const std::string stored = PayloadIn(body);
  const bool is_intact = checksum == common::Checksum(stored);
  const std::string payload = FromInertJson(stored);
  if (kind == kDocument) {
    if (!is_intact) return;  // Its document then fails its own checksum.
    const auto part = sdk::Decode<StoredPart>(payload);
    parts_.push_back({id, part.name, part.checksum, part.index, part.text});
  } else if (comment_.empty()) {
    comment_ = id;
    if (is_intact) bookkeeping_ = sdk::Decode<Bookkeeping>(payload);
    if (!is_intact)
      damage_ = "bottega's bookkeeping comment on issue " + issue_ + " was edited by hand";
  }
}

std::string Records::Post(const std::string& body) {
  const Client::Look look = [&]() -> std::optional<json::value> {
    for (const json::value& row : CommentRows(api_, issue_)) {
      if (JsonView(&row)["body"].text() == body && IsRecord(api_, JsonView(&row))) return row;
    }
    return std::nullopt;
  };
  const json::value row = api_.client().SendOnce(
      "POST", api_.Path("/issues/" + issue_ + "/comments"), json::object{{"body", body}}, look);
  return std::to_string(JsonView(&row)["id"].number().value_or(0));
}

void Records::RefuseDamage() const {
  if (!damage_.empty())
    throw sdk::Error(BOTTEGA_CONFLICT, damage_, "undo that edit, or delete the comment");
}

void Records::Save(const Bookkeeping& bookkeeping) {
  RefuseDamage();
  if (bookkeeping == bookkeeping_) return;
  const std::string body = RecordText(kBookkeeping, sdk::Encode(bookkeeping));
  if (comment_.empty()) {
    comment_ = Post(body);
  } else {
    api_.client().Send("PATCH", api_.Path("/issues/comments/" + comment_),
                       json::object{{"body", body}});
  }
  bookkeeping_ = bookkeeping;
}

// The parts go first and the bookkeeping switches to them in one edit, so a crash leaves the old
// text.
void Records::PutDocument(const std::string& name, const std::string& text) {
  RefuseDamage();
  const std::string checksum = common::Checksum(text);
  int index = 0;
  for (const std::string& piece : PiecesOf(text)) {
    const auto is_this = [&](const Part& part) {
      return part.name == name && part.checksum == checksum && part.index == index;
    };
    if (std::ranges::none_of(parts_, is_this)) {
      Post(RecordText(kDocument, sdk::Encode(StoredPart{name, checksum, index, piece})));
    }
    ++index;
  }
  Bookkeeping next = bookkeeping_;
  next.documents[name] = checksum;
  Save(next);
  for (const Part& part : parts_) {
    if (part.name != name || part.checksum == checksum) continue;
    try {
      api_.client().Send("DELETE", api_.Path("/issues/comments/" + part.comment));
    } catch (const HttpError& error) {
      if (error.status() != BOTTEGA_NOT_FOUND) throw;
    }
  }
}

sdk::Variables Records::Documents() const {
  RefuseDamage();
  sdk::Variables documents;
  for (const auto& [name, checksum] : bookkeeping_.documents) {
    std::map<int, std::string> pieces;
    for (const Part& part : parts_) {
      if (part.name == name && part.checksum == checksum) pieces[part.index] = part.text;
    }
    std::string& text = documents[name];
    for (const auto& [index, piece] : pieces) text += piece;
    if (common::Checksum(text) == checksum) continue;
    throw sdk::Error(
        BOTTEGA_CONFLICT,
        "a comment that holds " + name + " on issue " + issue_ + " was edited or deleted",
        "undo that edit, or have the document written again");
  }
  return documents;
}

}  // namespace bottega::rest
