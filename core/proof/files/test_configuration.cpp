#include "core/proof/files/test_configuration.hpp"

#include "core/proof/files/kind_table.hpp"
#include "core/proof/files/scripts.hpp"
#include "core/proof/files/words.hpp"

namespace bottega::proof {
namespace {

Strings PathsOf(const std::vector<git::Change>& changes) {
  Strings paths;
  for (const git::Change& change : changes) paths.push_back(change.path);
  return paths;
}

Strings ImportsOf(const std::string& module) {
  return {"/" + module + "'", "/" + module + "\"", "import " + module, "from " + module};
}

/// How a line of code refers to the file: by its name or, for a module, without the extension.
Strings SpellingsOf(const fs::path& path) {
  Strings spellings = IsSource(path) && !IsShellScript(path) ? ImportsOf(path.stem()) : Strings{};
  spellings.push_back(path.filename());
  return spellings;
}

/// What the test command runs or reads on the base, and the scripts that setup runs for it.
CommandFiles FilesBehindTesting(const FloorInput& input) {
  const Settings& settings = input.settings;
  const Strings changed = PathsOf(input.Changes());
  const FileReader on_base = ReaderOf(input.git(), input.base_tree);
  CommandFiles files = FilesBehind(settings.test_cmd, settings.folder, changed, on_base);
  if (settings.setup_cmd.empty()) return files;
  files.scripts.merge(
      FilesBehindSetup(settings.setup_cmd, settings.folder, changed, on_base).scripts);
  return files;
}

class ConfigurationSearch {
 public:
  ConfigurationSearch(const FloorInput& input, const Kinds& kinds)
      : input_(input), kinds_(kinds), behind_(FilesBehindTesting(input)) {}

  UnlistedConfiguration Find() const {
    Strings candidates;
    for (const git::Change& change : input_.Changes()) {
      const Kind kind = kinds_.Of(change.path);
      const bool is_candidate = kind == Kind::kProse ? behind_.MayRun(change.path)
                                                     : kind == Kind::kCode && MayConfigure(change);
      if (is_candidate && !GoesWithChangedCode(change)) candidates.push_back(change.path);
    }
    DropThoseThatCodeNames(candidates);
    UnlistedConfiguration found;
    for (const std::string& path : candidates)
      (IsToolSettings(path) ? found.certain : found.possible).push_back(path);
    return found;
  }

 private:
  bool MayConfigure(const git::Change& change) const {
    const std::string& path = change.path;
    if (IsToolSettings(path) || behind_.MayRun(path)) return true;
    if (IsSettingsFormat(path) && IsProjectsTop(fs::path(path).parent_path())) return true;
    const bool is_plain_file = change.before.mode == "100644" && !IsSource(path);
    return is_plain_file && behind_.arguments.contains(path);
  }

  /// A script that imports a changed module counts as code, as does a changed file's source.
  bool GoesWithChangedCode(const git::Change& change) const {
    const fs::path path = change.path;
    if (IsToolSettings(path) || IsShellScript(path)) return false;
    const std::string text = IsSource(path) ? git::BytesOf(input_.git(), change.before) : "";
    return std::ranges::any_of(input_.Changes(), [&](const git::Change& other) {
      const std::string stem = fs::path(other.path).stem();
      const bool is_generated = !IsSource(path) && stem == path.stem();
      if (other.path == path || !IsSource(other.path) || IsShellScript(other.path)) return false;
      return is_generated || ContainsAny(text, ImportsOf(stem));
    });
  }

  bool IsProjectsTop(const fs::path& folder) const {
    const auto is_there = [&](const std::string& name) {
      return !Contains(name, "*") &&
             input_.git().HasObject(input_.base_tree + ":" + (folder / name).string());
    };
    return folder.empty() || folder == input_.settings.folder ||
           std::ranges::any_of(Table().manifests, is_there);
  }

  bool IsCodeOrTest(const std::string& path) const {
    const Kind kind = kinds_.Of(path);
    if (kind == Kind::kTest) return IsSource(path);
    return kind == Kind::kCode && IsSource(path) && !IsToolSettings(path) &&
           !behind_.scripts.contains(path);
  }

  void DropThoseThatCodeNames(Strings& candidates) const {
    if (candidates.empty()) return;
    Strings search{"grep", "--no-color", "-z", "-I", "-F", "--no-line-number", "--no-column"};
    for (const std::string& path : candidates) {
      for (const std::string& spelling : SpellingsOf(path)) search.push_back("-e" + spelling);
    }
    search.insert(search.end(), {input_.base_tree, input_.tree, "--"});
    std::ranges::copy(Table().sources, std::back_inserter(search));
    // Each line is "TREE:PATH", a NUL and the text.
    for (const std::string& match : Split(input_.git().Ask(search).value_or(""), '\n')) {
      const std::size_t start = match.find(':') + 1;
      const std::size_t end = match.find('\0');
      if (end == std::string::npos) continue;
      const std::string file = match.substr(start, end - start);
      const std::string_view text = std::string_view(match).substr(end + 1);
      if (!IsCodeOrTest(file) || IsComment(text)) continue;
      std::erase_if(candidates, [&](const std::string& path) {
        const auto is_in_text = [&](const std::string& spelling) {
          return spelling.starts_with('/') ? Contains(text, spelling) : HasPhrase(text, spelling);
        };
        // Any script, such as one that makes a release, may name a tool's files.
        const bool is_tools =
            IsToolSettings(path) || behind_.MayRun(path) || behind_.arguments.contains(path);
        if (is_tools && IsShellScript(file) && !kinds_.IsTest(file)) return false;
        return path != file && std::ranges::any_of(SpellingsOf(path), is_in_text);
      });
    }
  }

  const FloorInput& input_;
  const Kinds& kinds_;
  CommandFiles behind_;
};

}  // namespace

UnlistedConfiguration FindUnlistedConfiguration(const FloorInput& input, const Kinds& kinds) {
  if (input.settings.test_cmd.empty()) return {};
  return ConfigurationSearch(input, kinds).Find();
}

}  // namespace bottega::proof
