// Tells secrets from ordinary settings, by their names and values. Pure.
#pragma once

#include "core/system/files.hpp"
#include "core/system/text.hpp"

namespace bottega {

struct Secret {
  std::string variable;
  std::string value;
  bool operator==(const Secret&) const = default;
};

/// Whether it is named like a key, a token or a password, as DB_PASSWORD and apiKey are, and
/// TOKEN_URL and PUBLIC_KEY are not.
bool IsSecretName(std::string_view name);

/// What is secret in a variable that a profile refers to, and passes on as `passed_as`: the whole
/// value, the password in a URL, or nothing if it is a region, a model's name or the like.
std::vector<Secret> SecretsInReference(const Secret& reference, std::string_view passed_as);

/// The values of the variables that are named like secrets, and the passwords in URLs. It reads
/// NAME=value and NAME: value wherever they stand, which covers .env, .npmrc, INI, properties,
/// YAML, TOML, JSON and connection strings. In source code, only a quoted value counts.
std::vector<Secret> SecretsInFile(const fs::path& name, std::string_view bytes);

}  // namespace bottega
