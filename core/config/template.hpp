#pragma once

#include <map>
#include <string>

#include "core/config/paths.hpp"

namespace bottega {

/// Text with {{name}} variables.
class Template {
 public:
  using Values = std::map<std::string, std::string>;

  /// `origin` says in messages where the text came from.
  Template(std::string text, std::string origin);
  static Template Read(const fs::path& file);

  /// Values are put in as they are, and never read for variables themselves. Refuses a variable
  /// that has no value.
  std::string Fill(const Values& values) const;

  bool Uses(const std::string& name) const;
  void Append(const std::string& text) { text_ += text; }

 private:
  std::string text_;
  std::string origin_;
};

/// The user's own prompts/<role>.md, or else the one that ships. A whole path is read as it is.
Template LoadPrompt(const Paths& paths, const std::string& role);

}  // namespace bottega
