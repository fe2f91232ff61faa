#include "core/config/workspaces.hpp"

#include "core/system/json_file.hpp"

namespace bottega {
namespace {

constexpr const char* kPackageFile = "package.json";
constexpr const char* kPnpmWorkspaceFile = "pnpm-workspace.yaml";

/// Null if it is not there. A package.json that cannot be read is the package manager's to refuse.
json::value PackageField(const ProjectFiles& files, const fs::path& folder, const char* key) {
  boost::system::error_code error;
  const json::value package =
      json::parse(files.TextOf(folder / kPackageFile), error, {}, sdk::LenientParsing());
  const json::value* field = package.is_object() ? package.get_object().if_contains(key) : nullptr;
  return field != nullptr ? *field : json::value();
}

std::string ScriptNamed(const json::value& scripts, const std::string& name) {
  const json::value* script =
      scripts.is_object() ? scripts.get_object().if_contains(name) : nullptr;
  return script != nullptr && script->is_string() ? std::string(script->get_string()) : "";
}

std::string TestScriptOf(const ProjectFiles& files, const fs::path& folder) {
  const std::string script = ScriptNamed(PackageField(files, folder, "scripts"), "test");
  const bool is_placeholder = Contains(script, "no test specified");  // `npm init` writes it.
  return is_placeholder ? "" : std::string(Trim(script));
}

Strings WordsBetween(std::string text, std::string_view separators) {
  std::ranges::replace_if(
      text, [&](char letter) { return separators.find(letter) != separators.npos; }, ' ');
  Strings words = Split(text, ' ');
  std::erase(words, "");
  return words;
}

/// The items of the list that follows `key`, in YAML or TOML. No item may hold a space.
Strings ListAfter(const std::string& text, const std::string& key) {
  Strings items;
  bool is_inside = false;
  for (const std::string& line : Split(text, '\n')) {
    Strings words = WordsBetween(line.substr(0, line.find('#')), "\t\"',[]:=");
    if (words.empty()) continue;
    if (line.find_first_of(" \t-\"'") != 0) {
      if (is_inside) break;
      is_inside = words.front() == key;
      words.erase(words.begin());
    }
    std::erase(words, "-");
    if (is_inside) items.insert(items.end(), words.begin(), words.end());
  }
  return items;
}

/// One that starts with "!" takes folders out again.
Strings PackageGlobs(const ProjectFiles& files, const fs::path& top) {
  if (files.HasFile(top / kPnpmWorkspaceFile))
    return ListAfter(files.TextOf(top / kPnpmWorkspaceFile), "packages");
  json::value listed = PackageField(files, top, "workspaces");
  if (listed.is_object()) listed = json::value(listed.get_object()["packages"]);
  Strings globs;
  if (!listed.is_array()) return globs;
  for (const json::value& glob : listed.get_array()) {
    if (glob.is_string()) globs.emplace_back(glob.get_string());
  }
  return globs;
}

Strings UvGlobs(const std::string& pyproject) {
  const std::size_t table = pyproject.find("[tool.uv.workspace]");
  if (table == std::string::npos) return {};
  const std::string keys = pyproject.substr(table, pyproject.find("\n[", table) - table);
  Strings globs = ListAfter(keys, "members");
  for (const std::string& glob : ListAfter(keys, "exclude")) globs.push_back("!" + glob);
  return globs;
}

/// Sorted, starting at `top`, and without `top` itself.
Strings MembersOf(const ProjectFiles& files, const fs::path& top, const std::string& manifest) {
  const Strings globs =
      manifest == kPackageFile ? PackageGlobs(files, top) : UvGlobs(files.TextOf(top / manifest));
  std::set<std::string> members;
  std::set<std::string> excluded{""};
  for (const std::string& glob : globs) {
    const bool excludes = glob.starts_with('!');
    for (const fs::path file : files.Find(top, glob.substr(excludes ? 1 : 0) + "/" + manifest))
      (excludes ? excluded : members).insert(file.parent_path());
  }
  Strings kept;
  std::ranges::set_difference(members, excluded, std::back_inserter(kept));
  return kept;
}

/// The words of the "test" script, and of each other script that it names.
Strings WordsOfTestScript(const json::value& scripts) {
  Strings words{"test"};
  std::set<std::string> followed;
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (!followed.insert(words[at]).second) continue;
    const Strings more = WordsBetween(ScriptNamed(scripts, words[at]), "\t=&|;\"'");
    words.insert(words.end(), more.begin(), more.end());
  }
  return words;
}

bool Delegates(const json::value& scripts, const WorkspaceRunners& runners) {
  const std::string words = " " + Join(WordsOfTestScript(scripts), " ") + " ";
  return std::ranges::any_of(runners.delegating, [&](const std::string& phrase) {
    return Contains(words, " " + phrase + " ");
  });
}

/// A script that only searches finds a package's tests if the package uses the same runner.
bool FindsTestsOf(const std::string& top_script, const std::string& package_script,
                  const WorkspaceRunners& runners) {
  return std::ranges::any_of(runners.searching, [&](const std::string& command) {
    const Strings own = Split(command, ' ');
    const auto names_no_path = [&](const std::string& word) {
      return word.starts_with('-') || Has(own, word);
    };
    return top_script.starts_with(command) && package_script.starts_with(own.front()) &&
           std::ranges::all_of(WordsBetween(top_script + " " + package_script, ""), names_no_path);
  });
}

}  // namespace

bool IsWorkspaceMember(const ProjectFiles& files, const fs::path& top, const fs::path& folder,
                       const std::string& manifest) {
  return Has(MembersOf(files, top, manifest), folder.lexically_relative(top).string());
}

Strings FoldersWithTestScripts(const ProjectFiles& files, const fs::path& top,
                               const WorkspaceRunners& runners) {
  const std::string own = TestScriptOf(files, top);
  Strings folders;
  if (!own.empty()) folders.emplace_back(".");
  if (!own.empty() && Delegates(PackageField(files, top, "scripts"), runners)) return folders;
  for (const std::string& member : MembersOf(files, top, kPackageFile)) {
    const std::string script = TestScriptOf(files, top / member);
    if (!script.empty() && !FindsTestsOf(own, script, runners)) folders.push_back(member);
  }
  return folders;
}

Strings GoModulesToTest(const ProjectFiles& files, const fs::path& top) {
  Strings folders{"."};
  for (const fs::path file : files.Find(top, "[!_]*/**/go.mod")) {
    const fs::path module = file.parent_path();
    // `go test` fails in a module with no package, such as one that only pins tools.
    if (!files.Find(top / module, "**/*_test.go").empty()) folders.push_back(module);
  }
  return folders;
}

}  // namespace bottega
