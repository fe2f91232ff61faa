#include "core/proof/files/test_configuration.hpp"

#include "core/proof/files/kind_table.hpp"
#include "core/proof/files/scripts.hpp"
#include "core/proof/files/words.hpp"

namespace bottega::proof {
namespace {

/// How a line of code refers to the file: by its name or, for a module, without the extension.
Strings SpellingsOf(const fs::path& path) {
  const std::string stem = path.stem();
  if (!IsSource(path) || IsShellScript(path)) return {path.filename()};
  return {path.filename(), "/" + stem + "'", "/" + stem + "\"", "import " + stem, "from " + stem};
}

bool IsComment(std::string_view line) {
  line = Trim(line);
  return line.starts_with("# ") || line.starts_with("//") || line.starts_with("* ") ||
         line.starts_with("/*");
}

class ConfigurationSearch {
 public:
  ConfigurationSearch(const Trial& trial, const Kinds& kinds)
      : trial_(trial),
        kinds_(kinds),
        behind_(FilesBehind(trial.settings.test_cmd, trial.settings.folder,
                            ReaderOf(trial.git(), trial.base_tree))) {}

  UnlistedConfiguration Find() const {
    Strings candidates;
    for (const git::Change& change : trial_.Changes()) {
      if (kinds_.Of(change.path) == Kind::kCode && MayConfigure(change))
        candidates.push_back(change.path);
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
    if (IsToolSettings(path) || behind_.scripts.contains(path)) return true;
    if (IsSettingsFormat(path) && IsProjectsTop(fs::path(path).parent_path())) return true;
    const bool is_plain_file = change.before.mode == "100644" && !IsSource(path);
    return is_plain_file && behind_.arguments.contains(path);
  }

  bool IsProjectsTop(const fs::path& folder) const {
    const auto is_there = [&](const std::string& name) {
      return !Contains(name, "*") &&
             trial_.git().HasObject(trial_.base_tree + ":" + (folder / name).string());
    };
    return folder.empty() || folder == trial_.settings.folder ||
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
    search.insert(search.end(), {trial_.base_tree, trial_.tree, "--"});
    std::ranges::copy(Table().sources, std::back_inserter(search));
    // Each line is "TREE:PATH", a NUL and the text.
    for (const std::string& match : Split(trial_.git().Ask(search).value_or(""), '\n')) {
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
        return path != file && std::ranges::any_of(SpellingsOf(path), is_in_text);
      });
    }
  }

  const Trial& trial_;
  const Kinds& kinds_;
  CommandFiles behind_;
};

}  // namespace

UnlistedConfiguration FindUnlistedConfiguration(const Trial& trial, const Kinds& kinds) {
  if (trial.settings.test_cmd.empty()) return {};
  return ConfigurationSearch(trial, kinds).Find();
}

}  // namespace bottega::proof
