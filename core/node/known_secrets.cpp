#include "core/node/known_secrets.hpp"

#include <unistd.h>

#include "core/config/forge_defaults.hpp"
#include "core/config/secrets.hpp"
#include "core/dispatch/agent_keys.hpp"
#include "core/git/base.hpp"
#include "core/git/remote.hpp"
#include "core/markdown/inert.hpp"
#include "core/proof/leaks.hpp"
#include "core/system/log.hpp"

namespace bottega {
namespace {

std::vector<Secret> ForgeTokens(const Paths& paths, const git::Git& git) {
  const auto urls = git.AskSettings({"config", "--get-regexp", R"(^remote\..*url$)"});
  std::vector<Secret> tokens = SecretsInFile({}, urls.value_or(""));
  for (Secret& token : tokens) token.variable = "the password in a remote's URL";
  for (const std::string& variable : LoadForgeDefaults(paths).token_variables) {
    if (const auto value = GetVariable(variable)) tokens.push_back({variable, *value});
  }
  return tokens;
}

/// People also include whole folders of dependencies or data, which hold none of their secrets.
std::vector<Secret> SecretsInIncludedFile(const fs::path& checkout, const fs::path& name) {
  constexpr std::size_t kLargestSettingsFile = kMebibyte / 4;
  static const Strings dependencies{"node_modules", "site-packages", "vendor", "target"};
  const auto holds_dependencies = [](const fs::path& part) {
    return Has(dependencies, part.string());
  };
  if (std::ranges::any_of(name, holds_dependencies)) return {};
  const fs::path file = checkout / name;
  std::error_code no_file;
  if (fs::file_size(file, no_file) > kLargestSettingsFile || ::access(file.c_str(), R_OK) != 0)
    return {};
  return SecretsInFile(name, ReadBytes(file));
}

/// As it was last fetched. Empty if there is none.
Strings TipOfBase(const git::Repository& repository, const std::function<std::string()>& base) {
  const git::Git& git = repository.git();
  try {
    const std::string branch = git::KnownBase(repository, base());
    auto tip = git.FindCommit("refs/remotes/" + git::BaseRemote(git) + "/" + branch);
    if (!tip) tip = git.FindCommit("refs/heads/" + branch);
    return tip ? Strings{*tip} : Strings{};
  } catch (const Error& error) {
    LogDebug("with no base branch, every value stays secret: {}", error.what());
    return {};
  }
}

}  // namespace

Masker KnownSecrets(Context& context, const git::Repository& repository, const Strings& included,
                    std::function<std::string()> base) {
  const Paths& paths = context.paths;
  Masker masker;
  const auto add = [&](const std::vector<Secret>& secrets) {
    for (const auto& [variable, value] : secrets)
      masker.Add(value, variable, {markdown::InertPlainText(value)});
  };
  add(Secrets(paths.secrets_file(), CurrentEnvironment()).ReferredToBy(WrittenConfig(paths)));
  add(AgentKeys(context));
  add(ForgeTokens(paths, repository.git()));
  for (const std::string& file : included) add(SecretsInIncludedFile(repository.checkout(), file));
  masker.Exempt([&repository, base = std::move(base)](const std::string& value) {
    return proof::IsTrackedIn(repository.git(), TipOfBase(repository, base), value);
  });
  return masker;
}

}  // namespace bottega
