#include "core/proof/files/build_changes.hpp"

#include "core/proof/files/kind_table.hpp"
#include "core/system/json_file.hpp"

namespace bottega::proof {
namespace {

/// Each with its line end.
Strings LinesWithEnds(std::string_view text) {
  Strings lines;
  while (!text.empty()) {
    const std::size_t size = std::min(text.find('\n'), text.size() - 1) + 1;
    lines.emplace_back(text.substr(0, size));
    text.remove_prefix(size);
  }
  return lines;
}

/// One side of a hunk.
struct Side {
  const Strings& lines;
  std::size_t start;
  std::size_t count;

  Side(const Strings& all, std::size_t line, std::size_t size)
      : lines(all), start(size == 0 ? line : line - 1), count(size) {}
  Strings own() const {
    const auto first = lines.begin() + static_cast<std::ptrdiff_t>(start);
    return {first, first + static_cast<std::ptrdiff_t>(count)};
  }
  std::string text() const { return Join(own(), ""); }
};

/// The lines that open the blocks around that line, and the last "[header]" before it.
std::string SurroundingsOf(const Strings& lines, std::size_t index) {
  std::string surroundings;
  std::size_t depth = IndentOf(lines[index]);
  for (std::size_t above = index + 1; above-- > 0;) {
    const std::string& line = lines[above];
    if (Trim(line).empty()) continue;
    if (line.starts_with('[')) return surroundings + line;
    if (IndentOf(line) >= depth) continue;
    depth = IndentOf(line);
    // A make target may have any name, and its recipe is no list of dependencies.
    if (lines[index].starts_with('\t') && Contains(line, ":") && depth == 0) return {};
    surroundings += line;
  }
  return surroundings;
}

bool IsInBuildSection(const Side& side) {
  for (std::size_t index = side.start; index < side.start + side.count; ++index) {
    if (Trim(side.lines[index]).empty()) continue;
    if (!ContainsAny(Lowercase(SurroundingsOf(side.lines, index)), Table().build_words.sections))
      return false;
  }
  return true;
}

bool NamesAnyOf(std::string_view text, const Strings& paths) {
  return std::ranges::any_of(paths, [&](const fs::path& path) {
    const std::string stem = path.stem();
    // A build names a file, its object file, or the folder that holds it.
    return HasPhrase(text, path.filename().string()) || HasPhrase(text, stem + ".o") ||
           HasPhrase(text, stem + ".lo") ||
           (path.has_parent_path() &&
            ContainsAny(text, {"(" + path.parent_path().filename().string() + ")",
                               "\"" + path.parent_path().string() + "\""}));
  });
}

bool GainsExclusion(const Side& before, const Side& after, const Strings& added_files) {
  const std::string old_text = Lowercase(before.text());
  std::string new_text = Lowercase(after.text());
  for (const fs::path file : added_files) {
    for (const std::string& name :
         {file.string(), file.filename().string(), file.stem().string() + ".o"})
      new_text = ReplaceAll(new_text, Lowercase(name), "");
  }
  if (after.count > 0) new_text += Lowercase(SurroundingsOf(after.lines, after.start));
  return std::ranges::any_of(Table().build_words.exclusions, [&](const std::string& word) {
    return Contains(new_text, word) && !Contains(old_text, word);
  });
}

/// As `find_package(` and `LDLIBS +=` do.
bool DeclaresDependency(const std::string& line) {
  const std::size_t end = line.find_first_of("(=");
  const std::string name =
      Lowercase(Trim(line.substr(0, std::min(end, line.find_first_of("+?:")))));
  const auto ends_it = [&](const std::string& word) { return name.ends_with(word); };
  return end != std::string::npos && !Contains(name, " ") &&
         std::ranges::any_of(Table().build_words.dependencies, ends_it);
}

bool GainsLibrary(const Side& before, const Side& after) {
  const Strings old_words = Split(OneLine(before.text()), ' ');
  return std::ranges::any_of(Split(OneLine(after.text()), ' '), [&](const std::string& word) {
    const bool is_flag = word.starts_with("-l") || word.starts_with("-L") || word.starts_with("-I");
    const bool is_library = (is_flag && word.size() > 2) || Contains(word, "pkg-config");
    return is_library && !Has(old_words, word);
  });
}

/// A threshold has at most two parts, and no line about it speaks of a version.
std::string WithoutVersions(const Strings& lines) {
  std::string text;
  for (const std::string& line : lines) {
    const bool names_version = Contains(Lowercase(line), "version");
    for (std::size_t at = 0; at < line.size();) {
      const std::size_t end = std::min(line.find_first_not_of("0123456789.", at), line.size());
      const std::string token = line.substr(at, std::max<std::size_t>(end - at, 1));
      if (std::ranges::count(token, '.') < (names_version ? 1 : 2)) text += token;
      at += token.size();
    }
  }
  return text;
}

/// As `LINT = --lax` would, beside a line that adds a source file.
bool SetsOtherVariable(const Side& before, const Side& after, const SourceChanges& sources) {
  const Strings old_lines = before.own();
  return std::ranges::any_of(after.own(), [&](const std::string& line) {
    const bool is_assignment = IndentOf(line) == 0 && Contains(line, "=") &&
                               !TrimEnd(line).ends_with('\\') && !TrimEnd(line).ends_with('[');
    const Strings own{line};
    return is_assignment && !Has(old_lines, line) && !DeclaresDependency(line) &&
           !NamesAnyOf(line, sources.added) && !GainsLibrary(before, Side(own, 1, 1)) &&
           !NamesAnyOf(before.text(), sources.removed);
  });
}

bool OnlyChangesBuild(const Side& before, const Side& after, const SourceChanges& sources) {
  const std::string old_text = before.text();
  const std::string new_text = after.text();
  if (WithoutVersions(before.own()) == WithoutVersions(after.own())) return true;
  if (IsInBuildSection(before) && IsInBuildSection(after))
    return !ContainsAny(new_text, Table().build_words.never_in_sections);
  if (GainsExclusion(before, after, sources.added) || SetsOtherVariable(before, after, sources))
    return false;
  const Strings old_lines = before.own();
  const Strings new_lines = after.own();
  if (new_lines.empty()) {
    return std::ranges::all_of(old_lines, [&](const std::string& line) {
      return Trim(line).empty() || NamesAnyOf(line, sources.removed) || DeclaresDependency(line);
    });
  }
  const bool is_about_build =
      NamesAnyOf(new_text, sources.added) || NamesAnyOf(old_text, sources.removed) ||
      GainsLibrary(before, after) || std::ranges::any_of(new_lines, DeclaresDependency);
  // Nothing may go but the names of removed files and their object files, and dependencies.
  std::string allowed = new_text;
  for (const std::string& path : sources.removed) allowed += " " + path + " o";
  for (const std::string& line : old_lines) {
    if (DeclaresDependency(line)) allowed += " " + line;
  }
  return is_about_build && FilesThatLoseWords({{"", {old_text, allowed}}}).empty();
}

bool IsBuildKey(std::string_view key) {
  const BuildWords& words = Table().build_words;
  return Has(words.json_keys, key) || ContainsAny(Lowercase(key), words.sections);
}

}  // namespace

std::string WithBuildChanges(const Versions& text, const std::vector<git::Hunk>& hunks,
                             const SourceChanges& sources) {
  const Strings old_lines = LinesWithEnds(text.before);
  const Strings new_lines = LinesWithEnds(text.after);
  std::string mixed;
  std::size_t copied = 0;
  for (const git::Hunk& hunk : hunks) {
    const Side before(old_lines, hunk.old_line, hunk.old_count);
    const Side after(new_lines, hunk.new_line, hunk.new_count);
    if (!OnlyChangesBuild(before, after, sources)) continue;
    for (; copied < before.start; ++copied) mixed += old_lines[copied];
    mixed += after.text();
    copied += before.count;
  }
  for (; copied < old_lines.size(); ++copied) mixed += old_lines[copied];
  return mixed;
}

std::string WithNewNames(std::string text, const std::map<std::string, std::string>& moves) {
  std::set<std::pair<std::string, std::string>> names;
  for (const auto& [new_path, old_path] : moves) {
    Strings from = Split(old_path, '/');
    Strings to = Split(new_path, '/');
    // What the two paths end in alike has not moved by itself, but with its folder.
    while (from.size() > 1 && to.size() > 1 && from.back() == to.back()) {
      from.pop_back();
      to.pop_back();
    }
    names.emplace(Join(from, "/"), Join(to, "/"));
  }
  for (const auto& [from, to] : names) text = WithPhraseReplaced(text, from, to);
  return text;
}

std::optional<std::string> WithBuildKeys(const Versions& text) {
  boost::system::error_code error;
  const json::value before = json::parse(sdk::WithoutByteOrderMark(text.before), error);
  const json::value after = json::parse(sdk::WithoutByteOrderMark(text.after), error);
  if (!before.is_object() || !after.is_object()) return std::nullopt;
  json::object mixed;
  for (const auto& [key, value] : after.get_object()) {
    const json::value* taken = IsBuildKey(key) ? &value : before.get_object().if_contains(key);
    if (taken != nullptr) mixed[key] = *taken;
  }
  for (const auto& [key, value] : before.get_object()) {
    if (!IsBuildKey(key)) mixed.emplace(key, value);
  }
  // A formatter among the tests would object to any text that was written anew.
  if (mixed == after.get_object()) return text.after;
  return mixed == before.get_object() ? text.before : Pretty(mixed);
}

}  // namespace bottega::proof
