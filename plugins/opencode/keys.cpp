#include "keys.hpp"

#include <locale>
#include <regex>

#include <bottega/agent_shell.hpp>

#include "config.hpp"
#include "names.hpp"

namespace bottega::opencode {
namespace {

/// Most of opencode's many providers name their key in this way.
std::string UsualVariableOf(const std::string& provider) {
  std::string name = provider + "_API_KEY";
  for (char& letter : name) {
    letter = letter == '-' ? '_' : std::toupper(letter, std::locale::classic());
  }
  return name;
}

/// By opencode's copy of its catalog, whose lists also name regions and addresses.
sdk::Strings CatalogsVariables(const sdk::Profile& profile, const std::string& provider) {
  const std::string file =
      DirectoryOf(profile, "XDG_CACHE_HOME", ".cache") + "opencode/models.json";
  boost::system::error_code error;
  const boost::json::value catalog = boost::json::parse(sdk::FileText(file), error);
  sdk::Strings names = StringsAt(catalog, "/" + provider + "/env");
  const std::regex secret("KEY|TOKEN|SECRET|_PAT$");
  std::erase_if(names, [&](const std::string& name) { return !std::regex_search(name, secret); });
  return names;
}

/// Each provider's `env`, and each "{env:NAME}" in its key and its headers.
sdk::Strings ConfiguredVariables(const sdk::Profile& profile) {
  boost::json::value providers = UsersConfig(profile)["provider"];
  if (!providers.is_object()) return {};
  sdk::Strings names;
  std::string text;
  for (const auto& provider : providers.get_object()) {
    sdk::Append(names, StringsAt(provider.value(), "/env"));
    for (const char* pointer : {"/options/apiKey", "/options/headers"}) {
      boost::system::error_code error;
      if (const auto* part = provider.value().find_pointer(pointer, error))
        text += serialize(*part);
    }
  }
  const std::regex reference(R"(\{env:(\w+)\})");
  names.insert(names.end(), std::sregex_token_iterator(text.begin(), text.end(), reference, 1), {});
  return names;
}

}  // namespace

sdk::Strings CredentialVariables(const sdk::Profile& profile) {
  return {UsualVariableOf(ModelName(profile.model).provider),
          "ANTHROPIC_API_KEY",
          "ANTHROPIC_AUTH_TOKEN",
          "OPENAI_API_KEY",
          "GEMINI_API_KEY",
          "GOOGLE_GENERATIVE_AI_API_KEY",
          "AWS_BEARER_TOKEN_BEDROCK",
          "OPENCODE_API_KEY",
          "OPENCODE_AUTH_CONTENT"};
}

// A plugin's `shell.env` hook could do this too, but with any plugin opencode first waits for npm,
// for over a minute where there is no registry.
void HideKeysFromBash(const sdk::LaunchRequest& request, sdk::Launch& launch) {
  const sdk::Profile& profile = request.profile;
  sdk::Strings keys = CredentialVariables(profile);
  sdk::Append(keys, CatalogsVariables(profile, ModelName(profile.model).provider));
  sdk::Append(keys, ConfiguredVariables(profile));
  keys = sdk::WithTheirCopies(profile, keys);
  keys.emplace_back(kConfigVariable);  // The configuration may hold a key.
  sdk::UnsetInBash(keys, "OPENCODE_PID", request, launch);
}

}  // namespace bottega::opencode
