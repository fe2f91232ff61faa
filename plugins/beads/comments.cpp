#include "comments.hpp"

#include <regex>

#include "common/text.hpp"
#include "issues.hpp"

namespace bottega::beads {
namespace {

constexpr int kMarkVersion = 1;
constexpr std::string_view kMarkOpen = "\n\n<!-- bottega:text ";
constexpr std::size_t kLongestMark = 300;
constexpr const char* kComment = "comment";
constexpr const char* kDocument = "document";

struct Mark {
  std::string kind;
  std::string name;
  std::int64_t serial = 0;
  std::int64_t part = 0;
  std::int64_t parts = 0;
};

std::string MarkText(const Mark& mark) {
  return std::string(kMarkOpen) + std::to_string(kMarkVersion) + " " + mark.kind + " " + mark.name +
         " " + std::to_string(mark.serial) + " " + std::to_string(mark.part) + "/" +
         std::to_string(mark.parts) + " -->";
}

/// Takes the mark off the end of `text`, if it has one.
std::optional<Mark> TakeMark(std::string& text) {
  static const std::regex versioned(R"((\d{1,9}) (.*) -->)");
  static const std::regex words(R"((\w+) (\S+) (\d{1,9}) (\d{1,9})/(\d{1,9}))");
  const std::size_t open = text.rfind(kMarkOpen);
  if (open == std::string::npos || text.size() - open > kLongestMark) return std::nullopt;
  const std::string ending = text.substr(open + kMarkOpen.size());
  std::smatch whole;
  if (!std::regex_match(ending, whole, versioned)) return std::nullopt;
  if (std::stoi(whole[1]) > kMarkVersion)
    throw sdk::Error(BOTTEGA_UNSUPPORTED, "a newer bottega wrote a comment here",
                     "upgrade bottega");
  std::smatch found;
  if (!std::regex_match(whole[2].first, whole[2].second, found, words)) return std::nullopt;
  text.erase(open);
  return Mark{found[1], found[2], std::stoi(found[3]), std::stoi(found[4]), std::stoi(found[5])};
}

}  // namespace

Thread::Thread(const Bd& bd, const std::string& issue)
    : bd_(bd), issue_(FindBead(bd, issue).issue.id) {
  Read();
}

void Thread::Read() {
  texts_.clear();
  for (const json::value& row : bd_.Rows({"comments", issue_})) ReadRow(JsonView(&row));
  for (Text& text : texts_) {
    for (const auto& [part, piece] : text.pieces) text.comment.body += piece;
  }
}

void Thread::ReadRow(JsonView row) {
  std::string piece = row["text"].string();
  const std::optional<Mark> marked = TakeMark(piece);
  const Mark mark = marked.value_or(Mark{.part = 1, .parts = 1});
  auto text = std::ranges::find_if(texts_, [&](const Text& begun) {
    return marked && begun.serial == mark.serial && begun.comment.key == mark.name;
  });
  if (text == texts_.end()) {
    const sdk::Comment comment{.id = row["id"].string(),
                               .author = AuthorNamed(row["author"]),
                               .updated_at = row["created_at"].string(),
                               .key = mark.name};
    text = texts_.insert(text, {mark.kind, mark.serial, comment, mark.parts});
  }
  text->pieces[mark.part] = std::move(piece);
}

void Thread::Write(const std::string& kind, const std::string& name, std::string_view text) {
  sdk::Strings pieces;
  while (pieces.empty() || !text.empty()) {
    pieces.emplace_back(common::StartOf(text, kMostTextBytes));
    text.remove_prefix(pieces.back().size());
  }
  Mark mark{kind, name, 1, 0, std::ssize(pieces)};
  for (const Text& earlier : texts_) mark.serial = std::max(mark.serial, earlier.serial + 1);
  for (const std::string& piece : pieces) {
    ++mark.part;
    bd_.Run({"comments", "add", issue_, "--file=/dev/stdin"}, piece + MarkText(mark));
  }
}

sdk::Comments Thread::Comments() const {
  sdk::Comments listed;
  for (const Text& text : texts_) {
    if (text.kind != kDocument && text.is_whole()) listed.comments.push_back(text.comment);
  }
  return listed;
}

sdk::Comment Thread::AddComment(const std::string& body, const std::string& key) {
  const std::string name = common::KeyOrRandom(key);
  if (std::ranges::count(Comments().comments, name, &sdk::Comment::key) == 0) {
    Write(kComment, name, body);
    Read();
  }
  for (sdk::Comment& comment : Comments().comments) {
    if (comment.key == name) return std::move(comment);
  }
  throw sdk::Error(BOTTEGA_UNAVAILABLE, "bd does not list the comment that it took", "bd doctor");
}

sdk::Variables Thread::Documents() const {
  sdk::Variables documents;
  std::map<std::string, std::int64_t> serials;
  for (const Text& text : texts_) {
    const std::string& name = text.comment.key;
    if (text.kind != kDocument || !text.is_whole() || text.serial < serials[name]) continue;
    serials[name] = text.serial;
    documents[name] = text.comment.body;
  }
  return documents;
}

void Thread::PutDocument(const std::string& name, const std::string& text) {
  const sdk::Variables documents = Documents();
  if (documents.contains(name) && documents.at(name) == text) return;
  Write(kDocument, sdk::CheckedKey(name), text);
}

}  // namespace bottega::beads
