#include "core/runner/routes.hpp"

#include "core/system/json_file.hpp"

namespace bottega {

engine::Route LoadRoute(const Paths& paths, const std::string& name) {
  return ReadSettings<engine::Route>(paths.profiles / "routes" / (name + ".json"));
}

}  // namespace bottega
