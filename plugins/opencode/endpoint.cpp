#include "endpoint.hpp"

#include <array>

#include "names.hpp"

namespace bottega::opencode {

std::optional<Endpoint> EndpointOf(const sdk::Profile& profile) {
  constexpr std::array kEndpoints{
      Endpoint{"anthropic", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY", "effort"},
      Endpoint{"openai", "OPENAI_BASE_URL", "OPENAI_API_KEY", "reasoningEffort"}};
  const ModelName model(profile.model);
  std::optional<Endpoint> found;
  for (const Endpoint& endpoint : kEndpoints) {
    if (!profile.env.contains(endpoint.url_variable)) continue;
    // Any provider of the user's that speaks this API would send its key to that address.
    if (model.provider != endpoint.provider) {
      const std::string variable = endpoint.url_variable;
      throw sdk::Error(BOTTEGA_INVALID,
                       "it sets " + variable + ", which is not for \"" + profile.model + '"',
                       "remove " + variable + " from the profile, or name the model \"" +
                           endpoint.provider + "/" + model.id + '"');
    }
    found = endpoint;
  }
  return found;
}

boost::json::object ProviderFor(const Endpoint& endpoint, const sdk::Profile& profile) {
  using boost::json::object;
  object model;
  if (profile.effort != kDefaultEffort) {
    model["variants"] = object{{profile.effort, object{{endpoint.effort_option, profile.effort}}}};
  }
  object options{{"baseURL", profile.env.at(endpoint.url_variable)}};
  if (!profile.env.contains(endpoint.key_variable)) options["apiKey"] = "none";  // It insists.
  return {{"npm", std::string("@ai-sdk/") + endpoint.provider},
          {"env", boost::json::array{endpoint.key_variable}},
          {"options", options},
          {"models", object{{ModelName(profile.model).id, model}}}};
}

}  // namespace bottega::opencode
