#include "core/proof/coverage/mutant_list.hpp"

#include <span>

#include <fmt/core.h>

namespace bottega::proof {
namespace {

using source::Function;
using source::Statement;

/// Mutants are tried in the order of these: bodies first, then each in its turn.
using Turn = std::pair<bool, std::size_t>;
using MutantQueue = std::multimap<Turn, Mutant>;

/// For a statement that ran. Code for some platforms is then for this one.
bool IsWorthMutating(const Statement& statement) {
  return statement.exemption == source::Exemption::kNone ||
         statement.exemption == source::Exemption::kPlatform;
}

/// Two classes may have methods with the same code, and a test for only one of them.
std::string IdentityOf(const CodeFile& file, std::size_t function) {
  const auto earlier = std::span(file.outline.functions).first(function);
  const source::Fingerprint fingerprint = file.outline.functions[function].fingerprint;
  return fmt::format("{} {:x} {}", file.path, fingerprint,
                     std::ranges::count(earlier, fingerprint, &Function::fingerprint));
}

bool HasTrivialBody(const CodeFile& file, const Function& function) {
  const auto body =
      std::span(file.outline.statements)
          .subspan(function.first_statement, function.end_statement - function.first_statement);
  return std::ranges::none_of(body, [](const Statement& statement) {
    return statement.role == source::Role::kOrdinary && IsWorthMutating(statement);
  });
}

void AddBodies(const CodeFile& file, const HasRun& has_run, MutantQueue& queue) {
  for (const std::size_t index : file.new_functions) {
    const Function& function = file.outline.functions[index];
    if (function.empty_body.empty() || HasTrivialBody(file, function)) continue;
    const ChangedStatement& first =
        *std::ranges::find(file.changed, function.first_statement, &ChangedStatement::index);
    if (!has_run(first)) continue;
    for (std::size_t turn = 0; const auto& body : file.language->bodies.at(function.empty_body)) {
      const auto text = [&file, &function, &body](const fs::path& folder) {
        return source::WithEmptyBody(file, function, body, folder);
      };
      queue.emplace(Turn{false, turn++},
                    Mutant{&file, first, &function, function.line,
                           fmt::format("`{}` only {}", function.name, body.change),
                           IdentityOf(file, index) + body.text, text});
    }
  }
}

/// The line on which the mutation starts, before and after.
std::string ChangeOf(std::string_view text, const source::Mutation& mutation) {
  constexpr std::size_t kContextBytes = 24;
  const source::Span& span = mutation.span;
  const std::size_t line_begin = span.begin == 0 ? 0 : text.rfind('\n', span.begin - 1) + 1;
  const std::size_t begin = std::max(line_begin + kContextBytes, span.begin) - kContextBytes;
  const std::string lead =
      std::string(begin > line_begin ? "…" : "").append(text, begin, span.begin - begin);
  const std::string rest(text.substr(span.end, 4 * kContextBytes));
  return fmt::format("`{}` becomes `{}`", ExcerptOf(lead + std::string(span.In(text)) + rest),
                     ExcerptOf(lead + mutation.replacement + rest));
}

Mutant MutantOf(const CodeFile& file, const ChangedStatement& changed, std::size_t which) {
  const Statement& statement = file.StatementOf(changed);
  const source::Mutation& mutation = statement.mutations[which];
  const std::optional<std::size_t>& function = statement.function;
  const std::string around =
      function ? IdentityOf(file, *function) : fmt::format("{} {:x}", file.path, file.outline.code);
  const std::size_t position =
      changed.index - (function ? file.outline.functions[*function].first_statement : 0);
  const std::string_view lead =
      source::Span{statement.span.begin, mutation.span.begin}.In(file.text);
  return {.file = &file,
          .statement = changed,
          .line = statement.line + static_cast<std::size_t>(std::ranges::count(lead, '\n')),
          .change = ChangeOf(file.text, mutation),
          .identity = fmt::format("{} {} {}", around, position, which),
          .text = [&file, &statement, &mutation](const fs::path& folder) {
            return source::WithMutation(file, statement, mutation, folder);
          }};
}

void AddLines(const CodeFile& file, const HasRun& has_run, bool is_thorough, MutantQueue& queue) {
  std::set<std::size_t> lines;
  std::size_t turn = 0;
  for (const ChangedStatement& changed : file.changed) {
    const Statement& statement = file.StatementOf(changed);
    if (changed.is_moved || !IsWorthMutating(statement) || !has_run(changed)) continue;
    const std::size_t most = is_thorough ? statement.mutations.size() : 1;
    for (std::size_t which = 0; which < std::min(most, statement.mutations.size()); ++which) {
      Mutant mutant = MutantOf(file, changed, which);
      if (is_thorough || lines.insert(mutant.line).second)
        queue.emplace(Turn{true, turn++}, std::move(mutant));
    }
  }
}

}  // namespace

std::vector<Mutant> MutantsOf(const ChangedCode& code, const HasRun& has_run, bool is_thorough) {
  MutantQueue queue;
  for (const CodeFile& file : code.files) {
    AddBodies(file, has_run, queue);
    AddLines(file, has_run, is_thorough, queue);
  }
  std::vector<Mutant> mutants;
  for (auto& [turn, mutant] : queue) mutants.push_back(std::move(mutant));
  return mutants;
}

Fate FateIn(const SuiteRun& run, const SuiteRun& control, int exit_code) {
  using results::Outcome;
  if (!run.ran_probe(source::kMutantProbe)) return Fate::kNoAnswer;
  if (run.timed_out_after) return Fate::kKilled;
  const auto is_a_test = [](const results::Test* failed) { return !failed->did_not_load; };
  if (std::ranges::any_of(run.FailuresBeyond(control), is_a_test)) return Fate::kKilled;
  const bool went_as_usual =
      run.exit_code == exit_code && run.damage.empty() &&
      run.report.Count(Outcome::kPassed) >= control.report.Count(Outcome::kPassed);
  return went_as_usual ? Fate::kSurvived : Fate::kNoAnswer;
}

}  // namespace bottega::proof
