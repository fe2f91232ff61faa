#include "core/config/secrets.hpp"

#include <functional>

#include <fmt/core.h>

#include "core/system/error.hpp"

namespace bottega {
namespace {

constexpr auto kNone = std::string_view::npos;

/// Nothing when the quote is not closed, or more than a comment follows it.
std::optional<std::string> Unquoted(std::string_view text) {
  const char quote = text.front();
  std::string value;
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (text[at] == quote) {
      const std::string_view rest = Trim(text.substr(at + 1));
      return rest.empty() || rest.starts_with('#') ? std::optional(value) : std::nullopt;
    }
    const bool escapes = quote == '"' && text[at] == '\\' && at + 1 < text.size() &&
                         Has(std::string_view("\"\\$`"), text[at + 1]);
    if (escapes) ++at;
    value += text[at];
  }
  return std::nullopt;
}

std::optional<std::string> ValueOf(std::string_view text) {
  const std::string_view trimmed = Trim(text);
  if (trimmed.starts_with('"') || trimmed.starts_with('\'')) return Unquoted(trimmed);
  return std::string(Trim(text.substr(0, std::min(text.find(" #"), text.find("\t#")))));
}

std::string ExpandReferences(std::string_view text,
                             const std::function<std::string(const std::string&)>& value_of) {
  std::string expanded;
  for (auto open = text.find("${"); open != kNone; open = text.find("${")) {
    const std::size_t close = text.find('}', open);
    if (close == kNone) break;
    expanded.append(text.substr(0, open));
    expanded.append(value_of(std::string(text.substr(open + 2, close - open - 2))));
    text.remove_prefix(close + 1);
  }
  return expanded.append(text);
}

}  // namespace

bool IsVariableName(std::string_view name) {
  const auto fits = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  return !name.empty() && std::ranges::all_of(name, fits);
}

Environment ParseSecrets(std::string_view text, const std::string& origin) {
  Environment secrets;
  int number = 0;
  for (const std::string& whole : Split(Normalized(text), '\n')) {
    ++number;
    std::string_view line = Trim(whole);
    if (line.empty() || line.starts_with('#')) continue;
    if (line.starts_with("export ") || line.starts_with("export\t")) line = Trim(line.substr(6));
    const std::size_t equals = line.find('=');
    const std::string_view name = Trim(line.substr(0, equals));
    const auto value = equals == kNone ? std::nullopt : ValueOf(line.substr(equals + 1));
    if (!IsVariableName(name) || !value) {
      throw Refused(fmt::format("{}: line {} is not NAME=value", origin, number),
                    "put each secret on one line, and close its quotes");
    }
    secrets[std::string(name)] = *value;
  }
  return secrets;
}

Environment ReadSecrets(const fs::path& file) {
  if (!fs::exists(file)) return {};
  const fs::perms shared = fs::perms::group_all | fs::perms::others_all;
  if ((fs::status(file).permissions() & shared) != fs::perms::none) {
    throw Refused(file.string() + " is open to other users; it must have mode 600",
                  "chmod 600 " + ShellQuoted(file.string()));
  }
  return ParseSecrets(ReadSavedText(file), file);
}

Secrets::Secrets(fs::path file, Environment environment)
    : file_(std::move(file)), environment_(std::move(environment)) {}

std::optional<std::string> Secrets::Find(const std::string& name) {
  const auto value_in = [&](const Environment& source) -> std::optional<std::string> {
    const auto found = source.find(name);
    if (found == source.end() || found->second.empty()) return std::nullopt;
    return found->second;
  };
  if (auto value = value_in(environment_)) return value;
  if (!from_file_) from_file_ = ReadSecrets(file_);
  return value_in(*from_file_);
}

std::string Secrets::Expand(const std::string& owner, const std::string& value) {
  return ExpandReferences(value, [&](const std::string& name) {
    if (auto found = Find(name)) return *found;
    throw Refused(fmt::format("{} needs ${{{}}}, which is not set", owner, name),
                  fmt::format("export {0}, or add {0}=... to {1}", name, file_.string()));
  });
}

Environment Secrets::Resolve(const std::string& profile_name, const Profile& profile) {
  const std::string owner = fmt::format("profile \"{}\"", profile_name);
  Environment resolved;
  for (const auto& [name, value] : profile.env) resolved[name] = Expand(owner, value);
  return resolved;
}

std::vector<Secret> Secrets::ReferencesIn(const std::string& text) {
  std::vector<Secret> references;
  ExpandReferences(text, [&](const std::string& name) {
    if (const auto value = Find(name)) references.push_back({name, *value});
    return std::string();
  });
  return references;
}

std::vector<Secret> Secrets::ReferredToBy(const Config& config) {
  std::vector<Secret> secrets;
  Strings models;
  for (const auto& [profile_name, profile] : config.profiles) {
    models.push_back(profile.model);
    for (const auto& [name, text] : profile.env) {
      for (const Secret& reference : ReferencesIn(text))
        std::ranges::copy(SecretsInReference(reference, name), std::back_inserter(secrets));
    }
  }
  std::erase_if(secrets, [&](const Secret& secret) { return Has(models, secret.value); });
  for (const auto& [name, host] : config.hosts)
    std::ranges::copy(ReferencesIn(host.token), std::back_inserter(secrets));
  return secrets;
}

}  // namespace bottega
