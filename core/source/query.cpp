#include "core/source/query.hpp"

#include <mutex>
#include <span>

#include <fmt/core.h>

#include "core/system/error.hpp"

namespace bottega::source {
namespace {

Owned<TSQuery> Compile(const Language& language, const std::string& name) {
  std::string text;
  for (const fs::path& folder : language.folders) text += TextIfThere(folder / name) + "\n";
  std::uint32_t error_at = 0;
  TSQueryError error = TSQueryErrorNone;
  TSQuery* query = TREE_SITTER(ts_query_new)(
      GrammarOf(language), text.data(), static_cast<std::uint32_t>(text.size()), &error_at, &error);
  if (query != nullptr) return {query, TREE_SITTER(ts_query_delete)};
  throw Failed(fmt::format("the query {} does not fit the grammar of {} at: {}", name,
                           language.name,
                           text.substr(error_at, text.find('\n', error_at) - error_at)));
}

}  // namespace

const Query& Query::Of(const Language& language, const std::string& name) {
  static std::mutex mutex;
  static std::map<std::pair<std::string, std::string>, Query> compiled;
  const std::scoped_lock lock(mutex);
  return compiled.try_emplace({language.name, name}, language, name).first->second;
}

Query::Query(const Language& language, const std::string& name)
    : origin_(language.folders.front() / name), query_(Compile(language, name)) {
  for (std::uint32_t index = 0; index < TREE_SITTER(ts_query_pattern_count)(query_.get()); ++index)
    patterns_.push_back(ReadPredicates(index));
}

std::string_view Query::CaptureName(std::uint32_t id) const {
  std::uint32_t size = 0;
  const char* name = TREE_SITTER(ts_query_capture_name_for_id)(query_.get(), id, &size);
  return {name, size};
}

Query::Pattern Query::ReadPredicates(std::uint32_t index) const {
  std::uint32_t count = 0;
  const auto* steps = TREE_SITTER(ts_query_predicates_for_pattern)(query_.get(), index, &count);
  Pattern pattern;
  std::vector<std::string_view> words;
  for (const TSQueryPredicateStep& step : std::span(steps, count)) {
    if (step.type == TSQueryPredicateStepTypeDone) {
      AddPredicate(std::exchange(words, {}), pattern);
    } else if (step.type == TSQueryPredicateStepTypeCapture) {
      words.push_back(CaptureName(step.value_id));
    } else {
      std::uint32_t size = 0;
      const char* word =
          TREE_SITTER(ts_query_string_value_for_id)(query_.get(), step.value_id, &size);
      words.emplace_back(word, size);
    }
  }
  return pattern;
}

void Query::AddPredicate(const std::vector<std::string_view>& words, Pattern& pattern) const {
  const std::string_view verb = words.size() == 3 ? words[0] : "";
  if (verb == "set!") {
    pattern.properties.emplace(words[1], words[2]);
  } else if (verb == "match?" || verb == "not-match?") {
    pattern.conditions.push_back(
        {words[1], Expression(std::string(words[2]), origin_), verb == "not-match?"});
  } else {
    throw Failed(
        fmt::format("{} uses #{}, but only #match?, #not-match? and #set! are known, each "
                    "with two arguments",
                    origin_, words.at(0)));
  }
}

bool Query::Condition::HoldsIn(const Match& match, std::string_view text) const {
  // An expression may take quadratic time, and a node may be a whole file.
  constexpr std::size_t kMostSearchedBytes = 2000;
  const Node* node = match.Find(capture);
  const std::string start(node == nullptr ? "" : node->span.In(text).substr(0, kMostSearchedBytes));
  return expression.IsIn(start) != is_negated;
}

std::vector<Match> Query::Run(TSNode root, std::string_view text) const {
  const Owned<TSQueryCursor> cursor(TREE_SITTER(ts_query_cursor_new)(),
                                    TREE_SITTER(ts_query_cursor_delete));
  TREE_SITTER(ts_query_cursor_exec)(cursor.get(), query_.get(), root);
  std::vector<Match> matches;
  for (TSQueryMatch found{}; TREE_SITTER(ts_query_cursor_next_match)(cursor.get(), &found);) {
    const Pattern& pattern = patterns_.at(found.pattern_index);
    Match match{.pattern = found.pattern_index, .properties = &pattern.properties};
    for (const TSQueryCapture& capture : std::span(found.captures, found.capture_count))
      match.captures.emplace_back(CaptureName(capture.index), NodeOf(capture.node));
    const auto holds = [&](const Condition& condition) { return condition.HoldsIn(match, text); };
    if (!match.captures.empty() && std::ranges::all_of(pattern.conditions, holds))
      matches.push_back(std::move(match));
  }
  std::ranges::sort(matches, {}, [](const Match& match) {
    return std::pair(match.pattern, match.captures.front().second.span.begin);
  });
  return matches;
}

}  // namespace bottega::source
