#include "core/dispatch/tool_variables.hpp"

#include "core/config/template.hpp"
#include "core/dispatch/scripts.hpp"
#include "core/dispatch/variable_use.hpp"
#include "core/git/git_dir.hpp"
#include "core/system/hash.hpp"
#include "core/system/json_file.hpp"

namespace bottega {
namespace {

struct VariableChanges {
  Environment set;
  Environment add;
};
BOOST_DESCRIBE_STRUCT(VariableChanges, (), (set, add))

struct ListVariable {
  Strings read_by;          ///< The programs to wrap.
  std::string defaults_in;  ///< A settings file of the user's that the variable would override.
};
BOOST_DESCRIBE_STRUCT(ListVariable, (), (read_by, defaults_in))

/// A folder of built files that the user may have told a tool to share among all checkouts.
struct BuildFolder {
  Strings variables;  ///< The variables that name the folder. The first overrides all else.
  std::string key;    ///< The key that names the folder in one of `files`.
  Strings files;      ///< In the tool's home, or in the folder `dot_folder` above the worktree.
  std::string home_variable;
  std::string dot_folder;
  std::string own;  ///< The folder's path inside the worktree.
};
BOOST_DESCRIBE_STRUCT(BuildFolder, (), (variables, key, files, home_variable, dot_folder, own))

/// A tool's database in the user's checkout, which a job's view of git would hide from the tool.
/// The tool would then start another in the worktree, and what an agent wrote there would be lost.
struct ToolDatabase {
  std::string folder;
  std::string variable;   ///< The variable that names the folder.
  Environment read_only;  ///< What makes the tool refuse to change the database.
};
BOOST_DESCRIBE_STRUCT(ToolDatabase, (), (folder, variable, read_only))

struct ToolFacts {
  VariableChanges every_job;
  VariableChanges agents_and_tests;
  VariableChanges tests;
  std::vector<ToolDatabase> databases;
  std::vector<BuildFolder> build_folders;
  std::map<std::string, ListVariable> lists;
  Strings scripts;
  Strings no_scripts_in;
};
BOOST_DESCRIBE_STRUCT(ToolFacts, (),
                      (every_job, agents_and_tests, tests, databases, build_folders, lists, scripts,
                       no_scripts_in))

/// The user's own options come last, and so win.
void PutFirst(Environment& environment, const std::string& name, const std::string& addition) {
  std::string& value = environment[name];
  value = value.empty() ? addition : addition + (name.ends_with("PATH") ? ":" : " ") + value;
}

/// The value of a line "key = value" in a file of settings.
std::string SettingIn(const fs::path& file, std::string_view key) {
  std::error_code absent;
  if (!fs::is_regular_file(file, absent)) return {};
  for (const std::string& line : Split(ReadBytes(file), '\n')) {
    const std::size_t sign = line.find('=');
    if (sign != std::string::npos && !Trim(line).starts_with('#') &&
        Trim(line.substr(0, sign)).ends_with(key))
      return std::string(Trim(line.substr(sign + 1)));
  }
  return {};
}

bool IsShared(const BuildFolder& folder, const fs::path& worktree, const Environment& environment) {
  for (const std::string& variable : folder.variables) {
    const std::string value = ValueIn(environment, variable);
    if (!value.empty()) return !IsWithin((worktree / value).lexically_normal(), worktree);
  }
  std::vector<fs::path> homes{fs::path(ValueIn(environment, "HOME")) / folder.dot_folder};
  if (const std::string home = ValueIn(environment, folder.home_variable); !home.empty())
    homes = {home};
  for (fs::path above = worktree; above.has_relative_path(); above = above.parent_path())
    homes.push_back(above.parent_path() / folder.dot_folder);
  for (const fs::path& home : homes) {
    for (const std::string& file : folder.files) {
      if (!SettingIn(home / file, folder.key).empty()) return true;
    }
  }
  return false;
}

std::string UsersDefault(const std::string& name, const ListVariable& list,
                         const Environment& environment) {
  if (list.defaults_in.empty()) return {};
  fs::path settings = ValueIn(environment, "XDG_CONFIG_HOME");
  if (settings.empty()) settings = ValueIn(environment, "HOME") + "/.config";
  return SettingIn(settings / list.defaults_in, name);
}

/// Links each installed program to `wrapper`. A link for a missing one would make it seem present.
void LayOutWrappers(const fs::path& folder, const fs::path& wrapper, const Strings& programs,
                    const Environment& environment) {
  fs::create_directories(folder);
  for (const std::string& program : programs) {
    const bool is_wanted = FindProgram(program, environment).has_value();
    std::error_code raced;  // Another job in this worktree may be doing the same.
    if (is_wanted && fs::read_symlink(folder / program, raced) == wrapper) continue;
    fs::remove(folder / program, raced);
    if (is_wanted) fs::create_symlink(wrapper, folder / program, raced);
  }
}

void AddToLists(const JobContext& job, const ToolJob& tool_job, const ToolFacts& facts,
                const Environment& additions, Environment& environment) {
  std::vector<fs::path> folders{tool_job.worktree};
  if (!job.folder.empty()) folders.insert(folders.begin(), tool_job.worktree / job.folder);
  const std::string scripts =
      ReadScripts(folders, facts.scripts, facts.no_scripts_in) + tool_job.line;
  const fs::path hooks = job.context.paths.hooks();
  for (const auto& [name, addition] : additions) {
    const auto list = facts.lists.find(name);
    if (list == facts.lists.end()) {
      PutFirst(environment, name, addition);
      continue;
    }
    const VariableUse use = UseOfVariable(name, scripts);
    const std::string fallback = UsersDefault(name, list->second, environment);
    const bool is_set = !ValueIn(environment, name).empty();
    if (is_set || use != VariableUse::kNeedsItUnset) {
      if (!is_set) environment[name] = fallback;
      PutFirst(environment, name, addition);
    }
    if (use == VariableUse::kNone || list->second.read_by.empty()) continue;
    const fs::path folder = git::GitDirOf(tool_job.worktree).value() / "bottega-wrappers" / name;
    LayOutWrappers(folder, hooks / "add-to-variable", list->second.read_by, environment);
    PutFirst(environment, "PATH", folder);
    SetAll(environment, {{"BOTTEGA_ADD_" + name, addition}, {"BOTTEGA_ELSE_" + name, fallback}});
  }
}

}  // namespace

void SetToolVariables(const JobContext& job, const ToolJob& tool_job, Environment& environment) {
  const fs::path file = job.context.paths.profiles / "tool-variables.json";
  const auto facts = ReadSettings<ToolFacts>(file);
  const Template::Values values{
      {"hooks", job.context.paths.hooks()},
      {"home", ValueIn(environment, "HOME")},
      {"tree", tool_job.worktree},
      {"tree_id", Sha256(tool_job.worktree.native()).substr(0, 16)},
      {"checkouts", Join({job.repository.checkout(), job.repository.primary()}, "\n")}};
  Environment additions = tool_job.additions;
  const auto apply = [&](const VariableChanges& changes) {
    for (const auto& [name, text] : changes.set)
      environment[name] = Template(text, file).Fill(values);
    for (const auto& [name, text] : changes.add)
      PutFirst(additions, name, Template(text, file).Fill(values));
  };
  apply(facts.every_job);
  if (tool_job.kind != JobKind::kSetup) apply(facts.agents_and_tests);
  if (tool_job.kind == JobKind::kTests) apply(facts.tests);
  for (const ToolDatabase& database : facts.databases) {
    const fs::path folder = job.repository.primary() / database.folder;
    if (tool_job.kind != JobKind::kAgent || !fs::is_directory(folder)) continue;
    environment.try_emplace(database.variable, folder);
    SetAll(environment, database.read_only);
  }
  for (const BuildFolder& folder : facts.build_folders) {
    if (IsShared(folder, tool_job.worktree, environment))
      environment[folder.variables.at(0)] = tool_job.worktree / job.folder / folder.own;
  }
  AddToLists(job, tool_job, facts, additions, environment);
}

}  // namespace bottega
