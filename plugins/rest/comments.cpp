#include "rest/comments.hpp"

#include "common/text.hpp"
#include "rest/records.hpp"
#include "rest/times.hpp"

namespace bottega::rest {
namespace {

constexpr std::string_view kKeyOpen = "<!-- bottega:key ";
constexpr std::string_view kKeyClose = " -->";
constexpr std::string_view kCut = "\n\n(cut to fit)";
constexpr std::size_t kTitleCharacters = 240;

std::string CutTo(const std::string& text, std::size_t limit, std::string_view sign) {
  std::size_t characters = 0;
  std::size_t fitting = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if ((static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80U) continue;
    if (characters + sign.size() <= limit) fitting = at;
    if (++characters > limit) return text.substr(0, fitting).append(sign);
  }
  return text;
}

}  // namespace

std::string Fitted(const std::string& text, std::size_t limit) { return CutTo(text, limit, kCut); }

std::string FittedTitle(const std::string& title) {
  return CutTo(common::CheckedTitle(title), kTitleCharacters, "...");
}

std::string WithKey(const std::string& text, const std::string& key, std::size_t limit) {
  const std::string mark = std::string("\n\n").append(kKeyOpen).append(key).append(kKeyClose);
  return Fitted(text, limit - mark.size()) + mark;
}

KeyedText SplitKey(std::string_view body) {
  const std::string_view trimmed = body.substr(0, body.find_last_not_of(" \r\n") + 1);
  const std::size_t open = trimmed.rfind(kKeyOpen);
  if (open == std::string_view::npos) return {.text = std::string(body)};
  const std::string_view rest = trimmed.substr(open + kKeyOpen.size());
  const std::string_view key = rest.substr(0, rest.find(' '));
  if (rest.substr(key.size()) != kKeyClose) return {.text = std::string(body)};
  std::string_view text = trimmed.substr(0, open);
  // One that does not start its line is quoted, as in a person's reply.
  if (!text.empty() && !text.ends_with('\n')) return {.text = std::string(body)};
  const std::string_view gap = text.ends_with("\r\n") ? "\r\n\r\n" : "\n\n";
  if (text.ends_with(gap)) text.remove_suffix(gap.size());
  return {std::string(text), std::string(key)};
}

KeyedText SplitIssueKey(std::string_view body) {
  const std::size_t close = body.find(kKeyClose, body.rfind(kKeyOpen));
  if (close == std::string_view::npos) return {.text = std::string(body)};
  const std::size_t end = close + kKeyClose.size();
  KeyedText keyed = SplitKey(body.substr(0, end));
  if (keyed.key.empty() || body.find_first_not_of(" \r\n", end) != std::string_view::npos)
    keyed.text.append(body.substr(end));
  return keyed;
}

bool IsTrusted(RepositoryApi& api, const sdk::Author& author) {
  return author.is_collaborator || author.login == api.Account();
}

sdk::Comment CommentOf(RepositoryApi& api, sdk::Comment written) {
  KeyedText keyed = SplitKey(written.body);
  if (keyed.key.empty() || !IsTrusted(api, written.author)) return written;
  written.body = std::move(keyed.text);
  written.key = std::move(keyed.key);
  return written;
}

sdk::Comment CommentFrom(RepositoryApi& api, JsonView row) {
  return CommentOf(api, {.id = std::to_string(row["id"].number().value_or(0)),
                         .author = api.AuthorOf(row),
                         .body = row["body"].string(),
                         .updated_at = InUtc(row["updated_at"].text())});
}

json::array CommentRows(RepositoryApi& api, const std::string& number) {
  return api.client().GetAll(api.Path("/issues/" + number + "/comments?" + api.PageQuery()));
}

sdk::Comments ListComments(RepositoryApi& api, const std::string& number) {
  sdk::Comments listed;
  for (const json::value& row : CommentRows(api, number)) {
    if (!IsRecord(api, JsonView(&row))) listed.comments.push_back(CommentFrom(api, JsonView(&row)));
  }
  return listed;
}

sdk::Comment AddComment(RepositoryApi& api, const std::string& number, const std::string& body,
                        const std::string& key) {
  const std::string mark = common::KeyOrRandom(key);
  const Client::Look look = [&]() -> std::optional<json::value> {
    for (const json::value& row : CommentRows(api, number)) {
      if (CommentFrom(api, JsonView(&row)).key == mark) return row;
    }
    return std::nullopt;
  };
  std::optional<json::value> row = key.empty() ? std::nullopt : look();
  if (!row) {
    const json::object comment{{"body", WithKey(body, mark, api.max_body_characters())}};
    row = api.client().SendOnce("POST", api.Path("/issues/" + number + "/comments"), comment, look);
  }
  return CommentFrom(api, JsonView(&*row));
}

}  // namespace bottega::rest
