#include "core/proof/coverage/stages.hpp"

#include "core/system/json_file.hpp"
#include "core/system/text.hpp"

namespace bottega::proof {
namespace {

using Scripts = std::map<std::string, std::string>;

struct PackageScripts {
  Scripts scripts;
};
BOOST_DESCRIBE_STRUCT(PackageScripts, (), (scripts))

Scripts ScriptsOfPackage(const std::string& package_json) {
  try {
    return sdk::FromJson<PackageScripts>(ParseJson(package_json, "package.json")).scripts;
  } catch (const std::runtime_error&) {
    return {};  // With no package.json that npm can read, the command runs none of its scripts.
  }
}

/// A plain chain passes only if every stage runs, so running them all does nothing new. Any other
/// line is one stage.
Strings SplitChain(std::string_view line) {
  Strings stages{""};
  char quote = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const std::string_view rest = line.substr(at);
    if (quote == 0 && rest.starts_with("&&")) {
      stages.emplace_back();
      ++at;
      continue;
    }
    if (quote == 0 && (rest.starts_with("||") || Has(std::string_view(";\n(`#"), rest[0])))
      return {std::string(line)};
    if (rest[0] == '\\' && quote != '\'' && rest.size() > 1) {
      stages.back() += line[at++];
    } else if ((rest[0] == '"' || rest[0] == '\'') && (quote == 0 || quote == rest[0])) {
      quote = quote == 0 ? rest[0] : '\0';
    }
    stages.back() += line[at];
  }
  for (std::string& stage : stages) stage = Trim(stage);
  return stages;
}

/// "test" for `npm test`, and "unit" for `yarn run unit`.
std::string ScriptRunBy(Strings words) {
  if (words.empty() || !Has(Strings{"npm", "pnpm", "yarn", "bun"}, words.front())) return {};
  std::erase_if(words,
                [](const std::string& word) { return word == "run" || word.starts_with('-'); });
  return words.size() == 2 ? words.back() : "";
}

/// `scripts` loses each one that is being expanded, so that a script which calls itself ends.
void AddStages(const std::string& line, const Scripts& scripts, Strings& stages) {
  constexpr std::size_t kMostStages = 50;
  for (const std::string& stage : SplitChain(line)) {
    const std::string name = ScriptRunBy(Split(OneLine(stage), ' '));
    if (!scripts.contains(name) || stages.size() > kMostStages) {
      stages.push_back(stage.starts_with("make ") ? "make -i" + stage.substr(4) : stage);
      continue;
    }
    Scripts others = scripts;
    others.erase(name);
    stages.emplace_back(R"((PATH="$PWD/node_modules/.bin:$PATH")");
    for (const std::string& part : {"pre" + name, name}) {
      if (scripts.contains(part)) AddStages(scripts.at(part), others, stages);
    }
    stages.emplace_back(")");
  }
}

}  // namespace

std::optional<std::string> WithEveryStageRun(const std::string& line,
                                             const std::string& package_json) {
  Strings stages;
  AddStages(line, ScriptsOfPackage(package_json), stages);
  const auto brackets = std::ranges::count(stages, ")") * 2;
  const auto ignores_errors = [](const std::string& stage) { return stage.starts_with("make -i"); };
  if (std::ssize(stages) - brackets < 2 && std::ranges::none_of(stages, ignores_errors))
    return std::nullopt;
  return Join(stages, "\n");
}

}  // namespace bottega::proof
