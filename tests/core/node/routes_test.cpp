// Each route as it runs, once the code has put it together, stands in routes/ beside this file.
#include "core/campaign/routes.hpp"

#include "core/atdd/scenario_node.hpp"
#include "support/errors.hpp"
#include "support/route_test.hpp"
#include "support/schema_writer.hpp"

namespace bottega {
namespace {

template <class T>
json::object WithoutDefaults(const T& value) {
  json::object members = sdk::ToJson(value).as_object();
  const json::object blank = sdk::ToJson(T{}).as_object();
  for (const auto& [key, usual] : blank) {
    if (members.at(key) == usual) members.stable_erase(key);
  }
  return members;
}

std::string Dump(const engine::Route& route) {
  std::string text;
  for (engine::Step step : route.steps) {
    const std::vector<engine::Edge> edges = std::exchange(step.edges, {});
    text += json::serialize(WithoutDefaults(step)) + "\n";
    for (const engine::Edge& edge : edges)
      text += "    " + json::serialize(WithoutDefaults(edge)) + "\n";
  }
  return text;
}

std::map<std::string, engine::Route> FinalRoutes() {
  using enum campaign::RouteKind;
  const Paths paths{.profiles = BOTTEGA_SOURCE_DIR "/profiles"};
  const auto manifest = campaign::LoadManifest(paths.profiles / "pipeline.json");
  return {{"task", ShippedRoute("task")},
          {"story", ShippedRoute("story")},
          {"scenario", atdd::ScenarioRoute(paths, {})},
          {"root", Compile(manifest, {.route = kRoot, .tail = ShippedRoute("integration")})},
          {"compound", Compile(manifest, {.route = kCompound})},
          {"leaf-by-pull", Compile(manifest, {.tail = ShippedRoute("landing")})},
          {"leaf-by-push", Compile(manifest, {.tail = ShippedRoute("direct")})}};
}

TEST(Routes, EachIsAsItsDumpShowsIt) {
  std::map<std::string, std::string> dumps;
  for (const auto& [name, route] : FinalRoutes()) dumps[name + ".jsonl"] = Dump(route);
  ExpectSchemasIn("tests/core/node/routes", dumps);
}

TEST(Routes, AReaderWithNoRouteKnowsTheFinalStepsByName) {
  for (const auto& [name, route] : FinalRoutes()) {
    for (const engine::Step& step : route.steps)
      EXPECT_EQ(landing::IsAfterMerge(step.name), step.is_final) << name << ": " << step.name;
  }
}

TEST(Routes, AStopThatTheTableLacksIsRefused) {
  const engine::Route route{{{.name = "one", .edges = {{.on = "needs-work", .stop = "odd"}}}}};
  EXPECT_PRED2(Contains, RefusalOf([&] { RequireKnown(route, {}); }), "unknown stop \"odd\"");
}

}  // namespace
}  // namespace bottega
