#include "config.hpp"

#include <bottega/commented_json.hpp>
#include <bottega/profile.hpp>

namespace bottega::opencode {
namespace {

namespace json = boost::json;

void OverlayFile(json::object& config, const std::string& file) {
  const json::value top = sdk::ParseCommentedJson(sdk::FileText(file));
  if (top.is_object()) Overlay(config, top.get_object());
}

void OverlayDirectory(json::object& config, const std::string& directory) {
  for (const char* name : {"/opencode.json", "/opencode.jsonc"})
    OverlayFile(config, directory + name);
}

}  // namespace

json::object InheritedConfig(const sdk::Profile& profile) {
  const std::string variable = kConfigVariable;
  const std::string hint = "put those settings in a file, and name it in OPENCODE_CONFIG";
  if (profile.env.contains(variable)) {
    throw sdk::Error(BOTTEGA_INVALID,
                     "it sets " + variable + ", which would replace the rules of each role", hint);
  }
  const std::string text = sdk::VariableOf(profile, variable);
  if (text.empty()) return {};
  const json::value config = sdk::ParseCommentedJson(text);
  if (config.is_object()) return config.get_object();
  throw sdk::Error(BOTTEGA_INVALID, variable + " is not a JSON object", hint);
}

json::object UsersConfig(const sdk::Profile& profile) {
  json::object config;
  const std::string directory = DirectoryOf(profile, "XDG_CONFIG_HOME", ".config") + "opencode";
  OverlayFile(config, directory + "/config.json");
  OverlayDirectory(config, directory);
  OverlayFile(config, sdk::VariableOf(profile, "OPENCODE_CONFIG"));
  OverlayDirectory(config, sdk::VariableOf(profile, "HOME") + "/.opencode");
  const std::string named = sdk::VariableOf(profile, "OPENCODE_CONFIG_DIR");
  if (!named.empty()) OverlayDirectory(config, named);
  Overlay(config, InheritedConfig(profile));
  return config;
}

json::object ProjectsConfig(const std::string& checkout) {
  json::object config;
  if (checkout.empty()) return config;
  OverlayDirectory(config, checkout);
  OverlayDirectory(config, checkout + "/.opencode");
  return config;
}

void Overlay(json::object& config, const json::object& top) {
  for (const auto& entry : top) {
    json::value& below = config[entry.key()];
    if (below.is_object() && entry.value().is_object()) {
      Overlay(below.get_object(), entry.value().get_object());
    } else {
      below = entry.value();
    }
  }
}

sdk::Strings StringsAt(const json::value& config, const std::string& pointer) {
  boost::system::error_code error;
  const json::value* list = config.find_pointer(pointer, error);
  if (list == nullptr || !list->is_array()) return {};
  sdk::Strings strings;
  for (const json::value& item : list->get_array()) {
    if (item.is_string()) strings.emplace_back(item.get_string());
  }
  return strings;
}

}  // namespace bottega::opencode
