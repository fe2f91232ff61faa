#include "core/config/template.hpp"

#include <functional>

#include <fmt/core.h>

#include "core/system/error.hpp"
#include "core/system/text.hpp"

namespace bottega {
namespace {

bool IsName(std::string_view text) {
  const auto fits = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
  };
  return !text.empty() && std::ranges::all_of(text, fits);
}

std::string Expand(std::string_view text,
                   const std::function<std::string(const std::string&)>& value_of) {
  std::string expanded;
  for (auto close = text.find("}}"); close != std::string_view::npos; close = text.find("}}")) {
    const std::size_t open = text.substr(0, close).rfind("{{");
    const std::string name(open == std::string_view::npos
                               ? std::string_view()
                               : Trim(text.substr(open + 2, close - open - 2)));
    if (IsName(name)) {
      expanded.append(text.substr(0, open)).append(value_of(name));
    } else {
      expanded.append(text.substr(0, close + 2));
    }
    text.remove_prefix(close + 2);
  }
  expanded.append(text);
  return expanded;
}

}  // namespace

Template::Template(std::string text, std::string origin)
    : text_(std::move(text)), origin_(std::move(origin)) {}

Template Template::Read(const fs::path& file) { return {ReadText(file), file}; }

std::string Template::Fill(const Values& values) const {
  return Expand(text_, [&](const std::string& name) {
    if (const auto found = values.find(name); found != values.end()) return found->second;
    Strings known;
    for (const auto& [other, value] : values) known.push_back(other);
    throw Refused(fmt::format("{} uses {{{{{}}}}}, which is not a variable", origin_, name),
                  "the variables are: " + Join(known, ", "));
  });
}

bool Template::Uses(const std::string& name) const {
  bool used = false;
  Expand(text_, [&](const std::string& other) {
    used = used || other == name;
    return std::string();
  });
  return used;
}

Template LoadPrompt(const Paths& paths, const std::string& role) {
  if (fs::path(role).is_absolute()) return Template::Read(role);
  const fs::path relative = fs::path("prompts") / (role + ".md");
  const fs::path own = paths.config / relative;
  return Template::Read(fs::exists(own) ? own : paths.profiles / relative);
}

}  // namespace bottega
