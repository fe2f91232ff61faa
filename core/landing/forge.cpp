#include "core/landing/forge.hpp"

#include <set>

#include <fmt/core.h>

#include "core/config/forge_defaults.hpp"
#include "core/git/remote.hpp"
#include "core/host/service.hpp"
#include "core/landing/own_part.hpp"
#include "core/system/hash.hpp"
#include "core/system/json_file.hpp"

namespace bottega {
namespace {

struct OwnPull {
  static constexpr int kVersion = 1;
  std::int64_t number = 0;
};
BOOST_DESCRIBE_STRUCT(OwnPull, (), (number))

/// insteadOf may turn a forge's address into a mirror's, or a shorthand into an address. Of the
/// two spellings, the first on a known host wins, else the last that fits the named forge.
sdk::Remote RemoteNamed(const git::Repository& repository, const std::string& name,
                        const ForgeDefaults& defaults, const std::string& forge) {
  const auto serves = [&](const std::string& host) {
    const std::vector<ForgeRule> rules = defaults.RulesFor(host);
    return forge.empty() ? !rules.empty() : std::ranges::count(rules, forge, &ForgeRule::forge) > 0;
  };
  std::optional<git::Url> chosen;
  for (git::Url url : git::UrlsOf(repository.git(), name)) {
    if (url.over_ssh && !serves(url.host)) url.host = git::ResolveSshAlias(url.host);
    if (!chosen || !url.host.empty() || serves(url.host)) chosen = url;
    if (serves(url.host)) break;
  }
  git::Url url = chosen.value_or(git::Url{});
  if (url.host.empty() && !Contains(url.text, "://")) {
    url.text = fs::weakly_canonical(repository.checkout() / url.text);
  }
  return {.url = url.text, .host = url.host, .path = url.path, .git_dir = repository.common_dir()};
}

std::string DefaultForge(const ForgeDefaults& defaults, const std::string& host) {
  const std::vector<ForgeRule> rules = defaults.RulesFor(host);
  if (rules.empty()) {
    throw Refused(fmt::format("cannot tell which forge {} is", host),
                  "name its plugin in bottega.json: {\"forge\": \"<name>\"}");
  }
  for (const ForgeRule& rule : rules) {
    const std::string& program = rule.needs_program;
    if (program.empty() || FindProgram(program, CurrentEnvironment())) return rule.forge;
  }
  return rules.front().forge;
}

}  // namespace

Forge::Forge(const Plugin& plugin, sdk::Remote base, sdk::Remote head, const fs::path& private_dir)
    : plugin_(&plugin), base_(std::move(base)), head_(std::move(head)) {
  // Numbers mean something only on one repository of one host.
  const std::string key = base_.host.empty() ? "" : Lowercase(base_.host + "/" + base_.path);
  own_pulls_dir_ = private_dir / "pulls" / Sha256(key).substr(0, 16);
}

Forge Forge::Choose(Context& context, const git::Repository& repository, const Settings& settings) {
  const ForgeDefaults defaults = LoadForgeDefaults(context.paths);
  const std::string base_name = git::BaseRemote(repository.git());
  const std::string head_name = git::PushRemote(repository.git());
  const sdk::Remote base = RemoteNamed(repository, base_name, defaults, settings.forge);
  const sdk::Remote head =
      head_name == base_name ? base : RemoteNamed(repository, head_name, defaults, settings.forge);
  const std::string name =
      settings.forge.empty() ? DefaultForge(defaults, base.host) : settings.forge;
  const Plugin& plugin = context.plugins.Get(name);
  plugin.Require(BOTTEGA_FORGE_1);
  return {plugin, base, head, repository.private_dir()};
}

template <class Request>
typename Request::Reply Forge::Call(const Request& request) const {
  return Service(*plugin_, BOTTEGA_FORGE_1).Call(request);
}

sdk::ForgeInfo Forge::Describe() const { return Call(sdk::DescribeForge{base_}); }

std::optional<sdk::Pull> Forge::FindPull(const std::string& head) const {
  const std::vector<sdk::Pull> pulls = Call(sdk::FindPulls{base_, head_, head}).pulls;
  for (const sdk::PullState state : {sdk::PullState::kOpen, sdk::PullState::kMerged}) {
    const auto found = std::ranges::find(pulls, state, &sdk::Pull::state);
    if (found == pulls.end()) continue;
    // A crash may have come between opening it and remembering it.
    if (HasOwnPart(found->body)) Remember(*found);
    return *found;
  }
  return std::nullopt;
}

sdk::Pull Forge::GetPull(std::int64_t number) const { return Call(sdk::GetPull{base_, number}); }

sdk::Pull Forge::Open(const Proposal& proposal) const {
  sdk::Pull pull = Call(sdk::OpenPull{.repository = base_,
                                      .head_repository = head_,
                                      .head = proposal.head,
                                      .base = proposal.base,
                                      .title = proposal.title,
                                      .body = AsOwnPart(proposal.body),
                                      .draft = proposal.draft});
  Remember(pull);
  return pull;
}

sdk::Pull Forge::RefreshBody(const sdk::Pull& pull, const std::string& body) const {
  const std::string refreshed = WithOwnPart(pull.body, body);
  if (refreshed == pull.body) return pull;
  return Call(sdk::EditPull{.repository = base_, .number = pull.number, .body = refreshed});
}

std::vector<sdk::Pull> Forge::OwnPulls() const {
  std::set<std::int64_t> numbers;
  for (const fs::path& file : ListDirectory(own_pulls_dir_)) {
    if (const auto own = ReadStored<OwnPull>(file)) numbers.insert(own->number);
  }
  std::vector<sdk::Pull> pulls;
  for (const std::int64_t number : numbers) {
    try {
      pulls.push_back(GetPull(number));
    } catch (const PluginError& error) {
      if (error.status() != BOTTEGA_NOT_FOUND) throw;
    }
  }
  return pulls;
}

void Forge::Remember(const sdk::Pull& pull) const {
  const fs::path file = own_pulls_dir_ / fmt::format("{}.json", pull.number);
  if (fs::exists(file)) return;
  fs::create_directories(own_pulls_dir_);
  WriteStored(file, OwnPull{pull.number}, Durability::kSynced);
}

}  // namespace bottega
