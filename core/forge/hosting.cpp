#include "core/forge/hosting.hpp"

#include <fmt/core.h>

#include "core/config/forge_defaults.hpp"
#include "core/config/secrets.hpp"
#include "core/git/remote.hpp"

namespace bottega {
namespace {

/// insteadOf may turn a forge's address into a mirror's, or a shorthand into an address. Of the
/// two spellings, the first on a known host wins, else the last that fits the named forge.
git::Url UrlOfRemote(const git::Git& git, const std::string& name, const ForgeDefaults& defaults,
                     const std::string& forge) {
  const auto serves = [&](const std::string& host) {
    const std::vector<ForgeRule> rules = defaults.RulesFor(host);
    return forge.empty() ? !rules.empty() : std::ranges::count(rules, forge, &ForgeRule::forge) > 0;
  };
  std::vector<git::Url> urls = git::UrlsOf(git, name);
  git::Url* chosen = &urls.front();
  for (git::Url& url : urls) {
    if (url.over_ssh && !serves(url.host)) url.host = git::ResolveSshAlias(url.host);
    if (!url.host.empty() || serves(url.host)) chosen = &url;
    if (serves(url.host)) break;
  }
  return *chosen;
}

sdk::Remote RemoteAt(const git::Url& url, const git::Repository& repository, const Paths& paths,
                     const Hosts& hosts) {
  sdk::Remote remote{
      .url = url.text,
      .host = url.host,
      .path = url.path,
      .git_dir = repository.common_dir(),
      .git_timeout_seconds = static_cast<int>(std::ceil(repository.git().rules().timeout_seconds)),
      .checkout = repository.checkout()};
  if (url.host.empty() && !Contains(url.text, "://")) {
    remote.url = fs::weakly_canonical(repository.checkout() / url.text);
  }
  if (const auto own = hosts.find(url.host); own != hosts.end()) {
    remote.api_url = own->second.api_url;
    remote.token = Secrets(paths.secrets_file(), CurrentEnvironment())
                       .Expand(fmt::format("host \"{}\"", url.host), own->second.token);
  }
  return remote;
}

std::string DefaultForge(Plugins& plugins, const ForgeDefaults& defaults, const std::string& host) {
  const std::vector<ForgeRule> rules = defaults.RulesFor(host);
  if (rules.empty()) {
    throw Refused(fmt::format("cannot tell which forge {} is", host),
                  fmt::format(R"(name its plugin in bottega.json: {{"forge": "<name>"}}, or in )"
                              R"(config.json: "hosts": {{"{}": {{"forge": "<name>"}}}})",
                              host));
  }
  for (const ForgeRule& rule : rules) {
    const std::string& program = rule.needs_program;
    const bool can_run = program.empty() || FindProgram(program, CurrentEnvironment());
    if (can_run && plugins.IsAllowed(rule.forge)) return rule.forge;
  }
  return rules.front().forge;
}

}  // namespace

Hosting FindHosting(Context& context, const git::Repository& repository, const std::string& named) {
  const git::Git& git = repository.git();
  const Hosts hosts = LoadHosts(context.paths);
  const ForgeDefaults defaults = LoadForgeDefaults(context.paths);
  const auto remote_named = [&](const std::string& name) {
    sdk::Remote remote =
        RemoteAt(UrlOfRemote(git, name, defaults, named), repository, context.paths, hosts);
    remote.name = name;
    return remote;
  };
  const std::string base_name = git::BaseRemote(git);
  const std::string head_name = git::PushRemote(git);
  Hosting hosting{.base = remote_named(base_name)};
  hosting.head = head_name == base_name ? hosting.base : remote_named(head_name);
  hosting.plugin = &context.plugins.Get(
      named.empty() ? DefaultForge(context.plugins, defaults, hosting.base.host) : named);
  return hosting;
}

Hosting HostingOf(Context& context, const git::Repository& repository, Hosting own,
                  const std::string& kind, const std::string& path) {
  const ForgeDefaults defaults = LoadForgeDefaults(context.paths);
  std::string host = own.base.host;
  const bool is_own = kind.empty() || kind == own.plugin->name() ||
                      std::ranges::count(defaults.RulesFor(host), kind, &ForgeRule::forge) > 0;
  if (!is_own) {
    own.plugin = &context.plugins.Get(kind);
    const auto usual = std::ranges::find(defaults.rules, kind, &ForgeRule::forge);
    if (usual != defaults.rules.end() && !path.empty()) host = usual->hosts.at(0);
  }
  const bool is_same = host == own.base.host && Lowercase(path) == Lowercase(own.base.path);
  if (path.empty() || host.empty() || is_same) return own;
  const bool is_plain = host == own.base.host && own.base.url.starts_with("http://");
  const git::Url url =
      git::ParseUrl(fmt::format("{}://{}/{}", is_plain ? "http" : "https", host, path));
  own.base = own.head = RemoteAt(url, repository, context.paths, LoadHosts(context.paths));
  return own;
}

}  // namespace bottega
