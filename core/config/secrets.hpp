// The values behind ${NAME} in a profile.
#pragma once

#include <optional>
#include <string>

#include "core/config/config.hpp"
#include "core/config/secret_values.hpp"

namespace bottega {

bool IsVariableName(std::string_view name);

/// Reads NAME=value lines, with `export`, quotes and comments as a shell has them. Nothing is
/// expanded. An error names the line of `origin`, and never shows its text.
Environment ParseSecrets(std::string_view text, const std::string& origin);

/// Refuses a file that others may read. A missing one is empty.
Environment ReadSecrets(const fs::path& file);

class Secrets {
 public:
  Secrets(fs::path file, Environment environment);

  /// The profile's `env` with each reference replaced. Refuses one that is not set.
  Environment Resolve(const std::string& profile_name, const Profile& profile);

  /// The same for one value. `owner` says in a message whose it is.
  std::string Expand(const std::string& owner, const std::string& value);

  /// The variables that `text` refers to, as far as they are set.
  std::vector<Secret> ReferencesIn(const std::string& text);

  /// The secrets among what any profile or host refers to, since one role may print another's key.
  std::vector<Secret> ReferredToBy(const Config& config);

 private:
  /// From the environment, then from the file.
  std::optional<std::string> Find(const std::string& name);

  fs::path file_;
  Environment environment_;
  std::optional<Environment> from_file_;
};

}  // namespace bottega
