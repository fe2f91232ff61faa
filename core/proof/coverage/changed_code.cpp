#include "core/proof/coverage/changed_code.hpp"

#include <span>

#include <fmt/core.h>

#include "core/proof/files/kind_table.hpp"
#include "core/system/glob.hpp"

namespace bottega::proof {
namespace {

using source::Outline;
using source::Statement;

constexpr const char* kDoesNotParse = "the file could not be parsed";

/// Empty unless the whole file needs no test.
std::string WhyFileIsExempt(const std::string& path, const source::Language* language,
                            const Versions& text, const Settings& settings) {
  const bool is_inside = !settings.folder.empty() && IsWithin(path, settings.folder);
  const std::string own = is_inside ? path.substr(settings.folder.size() + 1) : path;
  if (FitsAnyGlob(settings.untested, own)) return R"("untested" in bottega.json lists this file)";
  if (IsGeneratedOrVendored(own, text)) return "this file is generated or vendored";
  if (FitsAnyGlob(Table().examples, own)) return "this file is an example or a benchmark";
  if (language != nullptr && FitsAnyGlob(language->platform_files, own))
    return "this file is for another platform";
  return {};
}

/// Two lines for each statement, so that a diff of two such texts passes over comments and layout.
/// The first is what leads up to the statement, which tells two equal statements apart.
std::string ListOfStatements(const Outline& outline) {
  std::string list;
  for (const Statement& statement : outline.statements) {
    const auto& function = statement.function;
    list += fmt::format("{:x}\n{} {} {:x}\n", statement.lead,
                        function ? outline.functions[*function].name : "", statement.depth,
                        statement.fingerprint);
  }
  return list;
}

/// The indices of the statements among these lines of such a list.
std::vector<std::size_t> StatementsOnLines(std::size_t first, std::size_t count) {
  std::vector<std::size_t> indices;
  for (std::size_t line = first + first % 2; line < first + count; line += 2)
    indices.push_back(line / 2 - 1);
  return indices;
}

struct Comparison {
  const ChangedSource* source;
  Outline before;
  Outline after;
  std::vector<std::size_t> added;  ///< Indices into `after`.
};

/// Whether each of its statements is changed, and some are more than moved.
bool HasNewBody(const source::Function& function, const CodeFile& file) {
  const auto first = std::ranges::lower_bound(file.changed, function.first_statement, {},
                                              &ChangedStatement::index);
  const auto end =
      std::ranges::lower_bound(file.changed, function.end_statement, {}, &ChangedStatement::index);
  const std::span changed(first, end);
  return changed.size() == function.end_statement - function.first_statement &&
         !std::ranges::all_of(changed, &ChangedStatement::is_moved);
}

/// A function that is rewritten keeps its name, so a new one also adds a name or a use of one.
std::vector<std::size_t> NewFunctionsIn(const CodeFile& file, const Outline& before) {
  const std::vector<source::Function>& functions = file.outline.functions;
  std::map<std::string_view, int> gained;
  for (const source::Function& function : functions) ++gained[function.name];
  for (const source::Function& function : before.functions) --gained[function.name];
  std::vector<std::size_t> indices;
  for (std::size_t index = 0; index < functions.size(); ++index) {
    if (gained[functions[index].name] > 0 && HasNewBody(functions[index], file))
      indices.push_back(index);
  }
  return indices;
}

class CodeFinder {
 public:
  explicit CodeFinder(const Settings& settings) : settings_(settings) {}

  void AddUnread(const UnreadFile& unread) {
    const WorkFile& file = *unread.file;
    if (file.kind != Kind::kCode || !file.after.is_file()) return;
    const std::string exempt = WhyFileIsExempt(file.path, nullptr, {}, settings_);
    if (exempt.empty()) {
      code_.not_measured[file.path] = unread.reason;
    } else if (IsSource(file.path)) {
      code_.exempt[file.path] = exempt;
    }
  }

  void Compare(const ChangedSource& source) {
    auto before = source::OutlineOf(*source.language, source.text.before);
    auto after = source::OutlineOf(*source.language, source.text.after);
    if (!before || !after) return AddUnread({source.file, kDoesNotParse});
    Comparison comparison{&source, std::move(*before), std::move(*after)};
    for (const git::Hunk& hunk : git::HunksBetween(ListOfStatements(comparison.before),
                                                   ListOfStatements(comparison.after))) {
      for (const std::size_t index : StatementsOnLines(hunk.old_line, hunk.old_count))
        removed_.insert(comparison.before.statements.at(index).fingerprint);
      for (const std::size_t index : StatementsOnLines(hunk.new_line, hunk.new_count)) {
        if (!comparison.after.statements.at(index).is_test) comparison.added.push_back(index);
      }
    }
    if (!comparison.added.empty()) comparisons_.push_back(std::move(comparison));
  }

  /// Only when every file is compared is it known which statements were moved.
  ChangedCode Finish() {
    for (Comparison& comparison : comparisons_) {
      const auto& [file, language, text] = *comparison.source;
      const std::string exempt = WhyFileIsExempt(file->path, language, text, settings_);
      if (!exempt.empty()) {
        code_.exempt[file->path] = exempt;
      } else if (!language->has_macros && AddsSyntaxError(comparison)) {
        code_.not_measured[file->path] = kDoesNotParse;
      } else {
        AddFile(comparison);
      }
    }
    return std::move(code_);
  }

 private:
  static bool AddsSyntaxError(const Comparison& comparison) {
    return std::ranges::any_of(comparison.added, [&](std::size_t index) {
      return comparison.after.statements[index].is_broken;
    });
  }

  void AddFile(Comparison& comparison) {
    const ChangedSource& source = *comparison.source;
    CodeFile file{
        {source.file->path, source.language, source.text.after, std::move(comparison.after)},
        source.file->after.id};
    for (const std::size_t index : comparison.added) {
      const Statement& statement = file.outline.statements[index];
      const auto twin = removed_.find(statement.fingerprint);
      const bool is_moved = twin != removed_.end();
      if (is_moved) removed_.erase(twin);
      if (statement.takes_probe()) {
        file.changed.push_back({index, is_moved, code_.next_probe++});
      } else if (!is_moved) {
        const char* why = statement.is_broken
                              ? "could not be parsed"
                              : "is in a macro, or may run while the code is compiled";
        code_.not_measured.try_emplace(file.path, fmt::format("line {} {}", statement.line, why));
      }
    }
    file.new_functions = NewFunctionsIn(file, comparison.before);
    if (!file.changed.empty()) code_.files.push_back(std::move(file));
  }

  const Settings& settings_;
  ChangedCode code_;
  std::vector<Comparison> comparisons_;
  std::multiset<source::Fingerprint> removed_;
};

}  // namespace

ChangedCode FindChangedCode(const ChangedSources& sources, const Settings& settings) {
  CodeFinder finder(settings);
  for (const UnreadFile& unread : sources.unread) finder.AddUnread(unread);
  for (const ChangedSource& source : sources.read) {
    if (source.file->kind == Kind::kCode) finder.Compare(source);
  }
  return finder.Finish();
}

std::string ExcerptOf(std::string_view code) {
  constexpr std::size_t kExcerptBytes = 60;
  return Clipped(OneLine(code.substr(0, code.find('\n'))), kExcerptBytes);
}

}  // namespace bottega::proof
