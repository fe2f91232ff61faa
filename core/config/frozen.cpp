#include "core/config/frozen.hpp"

#include <fmt/core.h>

#include "core/system/json_file.hpp"

namespace bottega {

Frozen ProvingSettings(const Settings& settings) {
  Frozen frozen{{"test_cmd", sdk::Encode(settings.test_cmd)},
                {"quick_test_cmd", sdk::Encode(settings.quick_test_cmd)},
                {"test_timeout", fmt::format("{}", settings.test_timeout)},
                {"test_launcher", sdk::Encode(settings.test_launcher)}};
  for (const auto& [name, command] : settings.checks)
    frozen["checks." + name] = sdk::Encode(command);
  if (!settings.folder.empty()) frozen["folder"] = sdk::Encode(settings.folder);
  if (!settings.test_report.empty()) frozen["test_report"] = sdk::Encode(settings.test_report);
  if (settings.test_files) frozen["test_files"] = sdk::Encode(*settings.test_files);
  if (!settings.untested.empty()) frozen["untested"] = sdk::Encode(settings.untested);
  if (settings.accept != Settings().accept) frozen["accept"] = sdk::Encode(settings.accept);
  return frozen;
}

std::string DifferenceOf(const Frozen& frozen, const Frozen& now) {
  const auto value_in = [](const Frozen& settings, const std::string& name) {
    const bool is_set = settings.contains(name) && settings.at(name) != R"("")";
    return is_set ? settings.at(name) : "not set";
  };
  Frozen all = frozen;
  all.insert(now.begin(), now.end());
  Strings lines;
  for (const auto& [name, value] : all) {
    const std::string before = value_in(frozen, name);
    const std::string after = value_in(now, name);
    if (before != after)
      lines.push_back(fmt::format("  {}: was {}, is now {}", name, before, after));
  }
  return Join(lines, "\n");
}

void AgreeOnSettings(const SettingsConsent& consent, const std::string& subject,
                     const Frozen& frozen, const Frozen& now, bool is_free) {
  if (frozen == now) return;
  const std::string difference =
      fmt::format("the settings that prove the work have changed since {} began:\n{}", subject,
                  DifferenceOf(frozen, now));
  if (is_free || (consent && consent(difference))) return;
  throw Refused(difference,
                "if you changed them, add --new-settings, and the work is proved again; if not, "
                "put them back");
}

}  // namespace bottega
