#include "core/gherkin/keywords.hpp"

#include "core/system/json_file.hpp"

namespace bottega::gherkin {

Languages LoadLanguages(const fs::path& profiles) {
  return ReadSettings<Languages>(profiles / "gherkin" / "keywords.json");
}

}  // namespace bottega::gherkin
