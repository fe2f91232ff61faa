#include "path_rule.hpp"

#include <string_view>

namespace bottega::claude {
namespace {

/// The pattern is gitignore's, but for "//" at the start of an absolute path.
struct PathRule {
  std::string tool;
  std::string pattern;
};

std::optional<PathRule> ParsePathRule(const std::string& rule) {
  for (const std::string tool : {"Read", "Edit"}) {
    if (!rule.starts_with(tool + "(") || !rule.ends_with(')')) continue;
    return PathRule{tool, rule.substr(tool.size() + 1, rule.size() - tool.size() - 2)};
  }
  return std::nullopt;
}

bool StartsAtRoot(std::string_view pattern) {
  return pattern.starts_with('/') && !pattern.starts_with("//");
}

std::string PatternOf(std::string_view directory) {
  if (directory.ends_with('/')) directory.remove_suffix(1);
  std::string pattern = "/";
  for (const char letter : directory) {
    if (std::string_view("[]*?()").find(letter) != std::string_view::npos) pattern += '\\';
    pattern += letter;
  }
  return pattern;
}

std::string RuleBelow(const std::string& directory, const PathRule& rule) {
  return rule.tool + "(" + PatternOf(directory) + rule.pattern + ")";
}

}  // namespace

std::string Anchored(const std::string& rule, const std::string& root) {
  const std::optional<PathRule> parsed = ParsePathRule(rule);
  return parsed && StartsAtRoot(parsed->pattern) ? RuleBelow(root, *parsed) : rule;
}

std::optional<std::string> MovedTo(const std::string& rule, const std::string& copy) {
  std::optional<PathRule> parsed = ParsePathRule(rule);
  if (!parsed) return std::nullopt;
  std::string& pattern = parsed->pattern;
  for (const char* elsewhere : {"//", "~", "../", "!"}) {
    if (pattern.starts_with(elsewhere)) return std::nullopt;
  }
  if (pattern.starts_with("./")) pattern.erase(0, 1);
  if (!StartsAtRoot(pattern)) pattern.insert(0, "/**/");
  return RuleBelow(copy, *parsed);
}

}  // namespace bottega::claude
