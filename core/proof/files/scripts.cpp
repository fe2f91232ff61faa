#include "core/proof/files/scripts.hpp"

#include "core/git/commits.hpp"
#include "core/proof/files/kind_table.hpp"
#include "core/proof/files/kinds.hpp"
#include "core/system/glob.hpp"
#include "core/system/json_file.hpp"

namespace bottega::proof {
namespace {

constexpr const char* kPackageFile = "package.json";

std::string WithEach(std::string text, std::string_view letters, char replacement) {
  std::ranges::replace_if(text, [&](char letter) { return Has(letters, letter); }, replacement);
  return text;
}

/// The words of each simple command. Quotes only separate words, so `sh -c 'a b'` shows a and b.
std::vector<Strings> CommandsIn(std::string_view text) {
  std::vector<Strings> commands;
  std::string joined = ReplaceAll(Normalized(text), "\\\n", " ");
  for (const char* own_folder : {R"($(dirname "$0"))", "$(dirname $0)", "$(CURDIR)", "$PWD"})
    joined = ReplaceAll(joined, own_folder, ".");
  joined = ReplaceAll(joined, "$(MAKE)", "make");
  for (const std::string& line : Split(joined, '\n')) {
    if (Trim(line).starts_with('#')) continue;
    for (const std::string& command : Split(WithEach(line, ";&|(){}`", '\n'), '\n')) {
      Strings words = Split(WithEach(command, "\t<>'\"@,", ' '), ' ');
      std::erase(words, "");
      if (!words.empty()) commands.push_back(std::move(words));
    }
  }
  return commands;
}

/// The word that names the program, past variables, flags, keywords and interpreters.
std::string ProgramOf(const Strings& words) {
  const auto program = std::ranges::find_if(words, [](const std::string& word) {
    return !word.starts_with('-') && !word.starts_with('$') && !Contains(word, "=") &&
           word.find_first_not_of("0123456789.") != std::string::npos &&
           !FitsAnyGlob(Table().before_programs, fs::path(word).filename().string());
  });
  return program == words.end() ? "" : *program;
}

bool LooksLikeScript(const std::string& word) {
  if (word.ends_with('/')) return false;
  return fs::path(word).has_extension() ? FitsAnyGlob(Table().scripts, word) : Contains(word, "/");
}

std::string PathIn(const fs::path& folder, const std::string& word) {
  return (folder / word).lexically_normal().relative_path();
}

class CommandWalk {
 public:
  explicit CommandWalk(const FileReader& read) : read_(read) {}

  /// `own_folder` is that of the script which holds `text`, and `folder` where the script runs.
  void TakeShell(std::string_view text, const fs::path& folder,
                 const std::optional<fs::path>& own_folder) {
    // A `cd` in a script may hold for one line or for the rest, so both places are tried.
    fs::path entered = folder;
    for (const Strings& words : CommandsIn(text)) {
      const std::string program = ProgramOf(words);
      if (program == "cd") entered = (own_folder ? folder : entered) / words.back();
      std::set<fs::path> places{entered};
      if (own_folder) places.insert({folder, *own_folder});
      for (const fs::path& from : places) {
        if (LooksLikeScript(program)) TakeScript(PathIn(from, program), entered);
        TakeArguments(words, from, own_folder.has_value());
      }
      for (const std::string& word : words) {
        for (const fs::path& from : {entered, own_folder ? folder : entered})
          TakeTaskRunner(word, words, from);
      }
    }
  }

  /// A task runner that is in use may reach any package, as `make -C` and workspaces do.
  void TakePackagesAround(const Strings& paths, const Strings& script_names) {
    std::set<fs::path> packages{""};
    for (const fs::path path : paths) {
      for (fs::path above = path.parent_path(); !above.empty(); above = above.parent_path())
        packages.insert(above);
    }
    for (const std::string& runner : std::set(runners_)) {
      for (const fs::path& package : packages) TakeTaskRunner(runner, script_names, package);
    }
  }

  void TakePackageScripts(const fs::path& folder, const Strings& names) {
    const std::string path = PathIn(folder, kPackageFile);
    boost::system::error_code error;
    const json::value package =
        json::parse(sdk::WithoutByteOrderMark(read_(path).value_or("")), error);
    for (const std::string& name : names) {
      for (const std::string& key : {"pre" + name, name, "post" + name}) {
        const json::value* script = package.find_pointer("/scripts/" + key, error);
        if (script != nullptr && script->is_string() && followed_.emplace(path, key).second)
          TakeShell(script->get_string(), folder, folder);
      }
    }
  }

  CommandFiles files;

 private:
  /// The command line's own arguments may be anything that is tested, unless they are settings.
  void TakeArguments(const Strings& words, const fs::path& folder, bool is_in_script) {
    for (const std::string& word : words) {
      const std::string value = word.substr(word.rfind('=') + 1);
      // `python -m tools.lint` runs lint.py.
      files.names.insert({fs::path(value).filename(), value.substr(value.rfind('.') + 1) + ".py"});
      if (!value.empty() && (is_in_script || IsSettingsFormat(value)))
        files.arguments.insert(PathIn(folder, value));
    }
  }

  void TakeScript(const std::string& path, const fs::path& folder) {
    if (!files.scripts.insert(path).second) return;
    const std::optional<std::string> text = read_(path);
    if (!text) return;
    const fs::path own_folder = fs::path(path).parent_path();
    const std::string first_line = text->substr(0, text->find('\n'));
    if (IsShellScript(path) || (first_line.starts_with("#!") && Contains(first_line, "sh")))
      return TakeShell(*text, folder, own_folder);
    for (const Strings& words : CommandsIn(*text)) {
      for (const fs::path& from : {folder, own_folder}) TakeArguments(words, from, true);
    }
  }

  void TakeTaskRunner(const std::string& word, const Strings& words, const fs::path& folder) {
    const auto runner = Table().task_runners.find(word);
    if (runner == Table().task_runners.end()) return;
    runners_.insert(word);
    for (const std::string& file : runner->second) {
      const std::string path = PathIn(folder, file);
      if (file == kPackageFile) {
        TakePackageScripts(folder, words);
      } else if (!path.starts_with("..") && files.scripts.insert(path).second) {
        TakeShell(read_(path).value_or(""), folder, folder);
      }
    }
  }

  const FileReader& read_;
  std::set<std::string> runners_;
  std::set<std::pair<std::string, std::string>> followed_;  ///< Files, and their scripts.
};

}  // namespace

FileReader ReaderOf(const git::Git& git, const std::string& tree) {
  return [&git, tree](const std::string& path) -> std::optional<std::string> {
    if (path.starts_with("..") || !git.HasObject(tree + ":" + path)) return std::nullopt;
    return git::FileIn(git, tree, path);
  };
}

Strings ScriptsIn(std::string_view line, const std::string& folder) {
  const FileReader nothing = [](const std::string& /*path*/) { return std::nullopt; };
  const std::set<std::string> files = FilesBehind(line, folder, {}, nothing).scripts;
  Strings scripts;
  std::ranges::copy_if(files, std::back_inserter(scripts), [](const std::string& path) {
    return !FitsAnyGlob(Table().steering, path);
  });
  return scripts;
}

bool CommandFiles::MayRun(const std::string& path) const {
  const bool is_tool = IsShellScript(path) || (FitsAnyGlob(Table().scripts, path) &&
                                               FitsAnyGlob(Table().tool_folders, path));
  return scripts.contains(path) || (is_tool && names.contains(fs::path(path).filename()));
}

CommandFiles FilesBehind(std::string_view line, const std::string& folder, const Strings& paths,
                         const FileReader& read) {
  CommandWalk walk(read);
  walk.TakeShell(line, folder, std::nullopt);
  walk.TakePackagesAround(paths, {"test"});
  return std::move(walk.files);
}

CommandFiles FilesBehindSetup(std::string_view line, const std::string& folder,
                              const Strings& paths, const FileReader& read) {
  CommandWalk walk(read);
  walk.TakeShell(line, folder, std::nullopt);
  walk.TakePackagesAround(paths, Table().install_scripts);
  return std::move(walk.files);
}

}  // namespace bottega::proof
