#include "core/setup/demo.hpp"

#include "core/config/config.hpp"
#include "core/git/git.hpp"
#include "core/system/json_file.hpp"

namespace bottega {
namespace {

void MakeProject(const fs::path& source, const DemoWorld& world) {
  const fs::path origin = world.root / "origin.git";
  fs::create_directories(world.checkout);
  for (const fs::path& file : ListDirectory(source)) {
    WriteFile(world.checkout / file.filename(), ReadBytes(file));
  }
  const git::Git git(world.checkout);
  git.Run({"init", "--quiet", "--bare", "--initial-branch=main", origin});
  git.Run({"init", "--quiet", "--initial-branch=main"});
  // The demo must run whatever the user's own identity, signing and hooks are.
  const Environment settings{{"user.name", "bottega demo"}, {"user.email", "demo@example.invalid"},
                             {"commit.gpgsign", "false"},   {"core.hooksPath", "/dev/null"},
                             {"core.autocrlf", "false"},    {"push.gpgsign", "false"}};
  for (const auto& [key, value] : settings) git.Run({"config", key, value});
  git.Run({"add", "--all", "--force"});
  git.Run({"commit", "--quiet", "--message=Export the paid orders"});
  git.Run({"remote", "add", "origin", origin});
  git.Run({"push", "--quiet", "--set-upstream", "origin", "main"});
}

void WriteScriptedConfig(const fs::path& agent, const Paths& paths) {
  const std::map<std::string, Strings> options{{"argv", {"sh", agent}}};
  Config config;
  config.profiles["scripted"] = {.harness = "command",
                                 .model = "no-model",
                                 .effort = "none",
                                 .options = {sdk::Encode(options)}};
  for (const std::string& name : Roles()) config.roles[name] = "scripted";
  fs::create_directories(paths.config);
  WriteStored(paths.config_file(), config);
}

}  // namespace

DemoWorld MakeDemoWorld(const Paths& paths, const std::string& process, bool live) {
  if (live) LoadConfig(paths);  // With no agent installed, refuse before making anything.
  const fs::path source = paths.profiles / "demo";
  TemporaryDirectory root("bottega-demo");
  DemoWorld world{.root = root.path(),
                  .checkout = root.path() / "orders",
                  .paths = paths,
                  .request = ReadText(source / process / "request.txt"),
                  .script = source / process};
  world.paths.data = world.root / "data";
  MakeProject(source / "project", world);
  if (!live) {
    world.paths.config = world.root / "config/bottega";
    WriteScriptedConfig(world.script / "agent.sh", world.paths);
  }
  root.Release();
  return world;
}

}  // namespace bottega
