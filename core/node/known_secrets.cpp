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
bool IsDependency(const fs::path& name) {
  static const Strings folders{"node_modules", "site-packages", "vendor", "target"};
  return std::ranges::any_of(name,
                             [](const fs::path& part) { return Has(folders, part.string()); });
}

std::vector<Secret> SecretsInIncludedFile(const fs::path& file) {
  constexpr std::size_t kLargestSettingsFile = kMebibyte / 4;
  std::error_code no_file;
  if (fs::file_size(file, no_file) > kLargestSettingsFile || ::access(file.c_str(), R_OK) != 0)
    return {};
  return SecretsInFile(file, ReadBytes(file));
}

std::vector<fs::path> LinkedWorktrees(const git::Repository& repository) {
  std::vector<fs::path> worktrees;
  for (const fs::path& git_dir : ListDirectory(repository.common_dir() / "worktrees")) {
    const fs::path link = FirstLineOf(git_dir / "gitdir");
    if (!link.empty()) worktrees.push_back((git_dir / link).parent_path());
  }
  return worktrees;
}

/// In the checkout, and in each worktree's copy from before the user last edited the file there.
std::vector<Secret> SecretsInIncludedFiles(const git::Repository& repository,
                                           const Strings& names) {
  if (names.empty()) return {};
  const std::vector<fs::path> worktrees = LinkedWorktrees(repository);
  std::vector<Secret> secrets;
  for (const std::string& name : names) {
    if (IsDependency(name)) continue;
    const fs::path original = repository.checkout() / name;
    std::ranges::move(SecretsInIncludedFile(original), std::back_inserter(secrets));
    std::error_code no_file;
    const fs::file_time_type edited = fs::last_write_time(original, no_file);
    for (const fs::path& worktree : worktrees) {
      if (fs::last_write_time(worktree / name, no_file) < edited)
        std::ranges::move(SecretsInIncludedFile(worktree / name), std::back_inserter(secrets));
    }
  }
  return secrets;
}

/// The branch whose files make a value public.
class PublicBase {
 public:
  PublicBase(const git::Repository& repository, std::function<std::string()> wanted)
      : repository_(repository), wanted_(std::move(wanted)) {}

  bool Holds(const std::string& value) {
    const std::string tip = Tip();
    return !tip.empty() && proof::IsTrackedIn(repository_.git(), {tip}, value);
  }

  /// As it was last fetched. Empty if there is none.
  std::string Tip() {
    const git::Git& git = repository_.git();
    try {
      if (branch_.empty()) branch_ = git::KnownBase(repository_, wanted_());
      const auto fetched = git::LastFetched(git, branch_);
      return fetched ? *fetched : git.FindCommit("refs/heads/" + branch_).value_or("");
    } catch (const Error& error) {
      LogDebug("with no base branch, every value stays secret: {}", error.what());
      return {};
    }
  }

 private:
  const git::Repository& repository_;
  std::function<std::string()> wanted_;
  std::string branch_;
};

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
  add(SecretsInIncludedFiles(repository, included));
  const auto public_base = std::make_shared<PublicBase>(repository, std::move(base));
  masker.Exempt([public_base](const std::string& value) { return public_base->Holds(value); },
                [public_base] { return public_base->Tip(); });
  return masker;
}

}  // namespace bottega
