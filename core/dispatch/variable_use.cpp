#include "core/dispatch/variable_use.hpp"

#include <cctype>

#include "core/system/text.hpp"

namespace bottega {
namespace {

bool IsInName(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

/// "${NAME:-value}" and its kin, where `after` follows the name. An empty default is none.
bool GivesShellDefault(std::string_view after) {
  if (after.starts_with(':')) after.remove_prefix(1);
  return (after.starts_with('-') || after.starts_with('=')) && !after.substr(1).starts_with('}');
}

/// `before` and `after` are the rest of the line on which the variable is named.
VariableUse UseBetween(std::string_view before, std::string_view after) {
  if (Trim(before).starts_with('#')) return VariableUse::kNone;
  if (before.ends_with("${") && GivesShellDefault(after)) return VariableUse::kNeedsItUnset;
  const std::string_view next = Trim(after);
  const bool is_make_assignment =
      next.starts_with(":=") || next.starts_with("+=") || after.starts_with(" =");
  const std::string_view test = before.substr(0, before.find_last_not_of(" \"${(") + 1);
  const bool asks_if_set = test.ends_with("ifndef") || test.ends_with("ifdef") ||
                           test.ends_with(" -z") || test.ends_with("origin");
  // make exports its own value of a variable only if the environment had that variable.
  if (next.starts_with("?=") || asks_if_set || (before.empty() && is_make_assignment))
    return VariableUse::kNeedsItUnset;
  const bool assigns = is_make_assignment || after.starts_with('=');
  return assigns ? VariableUse::kAssigns : VariableUse::kNone;
}

}  // namespace

VariableUse UseOfVariable(std::string_view name, std::string_view scripts) {
  VariableUse use = VariableUse::kNone;
  for (std::size_t at = scripts.find(name); at != scripts.npos; at = scripts.find(name, at + 1)) {
    const std::size_t line = scripts.rfind('\n', at) + 1;
    const std::string_view before = scripts.substr(line, at - line);
    const std::string_view rest = scripts.substr(at + name.size());
    const std::string_view after = rest.substr(0, rest.find('\n'));
    if ((!before.empty() && IsInName(before.back())) || (!after.empty() && IsInName(after[0])))
      continue;
    use = std::max(use, UseBetween(before, after));
  }
  return use;
}

}  // namespace bottega
