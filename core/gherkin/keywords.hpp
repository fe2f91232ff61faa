#pragma once

#include <map>

#include <boost/describe/class.hpp>

#include "core/system/files.hpp"
#include "core/system/text.hpp"

namespace bottega::gherkin {

/// One language's words. A heading's is without its colon, and a step's includes its space, in the
/// languages that write one.
struct Keywords {
  Strings feature;
  Strings rule;
  Strings background;
  Strings scenario;  ///< An Outline's too: only its Examples set it apart.
  Strings examples;
  Strings step;
  Strings conjunction;  ///< Those of the steps that only go on from another, such as "And ".
};
BOOST_DESCRIBE_STRUCT(Keywords, (),
                      (feature, rule, background, scenario, examples, step, conjunction))

/// By the code that follows "# language:".
using Languages = std::map<std::string, Keywords>;

Languages LoadLanguages(const fs::path& profiles);

}  // namespace bottega::gherkin
