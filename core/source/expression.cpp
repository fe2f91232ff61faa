#include "core/source/expression.hpp"

#include <array>

#include <fmt/core.h>

#include "core/system/error.hpp"

namespace bottega::source {

Expression::Expression(const std::string& text, const std::string& origin) {
  auto compiled = std::make_unique<regex_t>();
  if (::regcomp(compiled.get(), text.c_str(), REG_EXTENDED) != 0)
    throw Failed(fmt::format("{} has a regular expression that is not valid: {}", origin, text));
  compiled_.reset(compiled.release(), [](regex_t* expression) {
    ::regfree(expression);
    delete expression;
  });
}

bool Expression::IsIn(const std::string& text) const {
  return ::regexec(compiled_.get(), text.c_str(), 0, nullptr, 0) == 0;
}

void Expression::BlankGroupIn(std::string& line) const {
  std::array<regmatch_t, 2> groups{};
  for (std::string last; line != last;) {
    last = line;
    if (::regexec(compiled_.get(), line.c_str(), groups.size(), groups.data(), 0) != 0) return;
    if (groups[1].rm_so >= 0)
      std::fill(line.begin() + groups[1].rm_so, line.begin() + groups[1].rm_eo, ' ');
  }
}

}  // namespace bottega::source
