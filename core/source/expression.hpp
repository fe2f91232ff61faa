// A POSIX extended regular expression, from a language's files.
#pragma once

#include <regex.h>

#include <memory>
#include <string>

namespace bottega::source {

class Expression {
 public:
  /// `origin` says in the message where an expression that is not valid came from.
  Expression(const std::string& text, const std::string& origin);

  bool IsIn(const std::string& text) const;
  /// Overwrites with spaces what the first group in parentheses matches, wherever it does.
  void BlankGroupIn(std::string& line) const;

 private:
  std::shared_ptr<regex_t> compiled_;
};

}  // namespace bottega::source
