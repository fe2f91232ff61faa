#include "core/dispatch/tool_folders.hpp"

#include <gmock/gmock.h>

#include "core/config/paths.hpp"
#include "core/system/json_file.hpp"

namespace bottega {
namespace {

using testing::Each;
using testing::IsSupersetOf;
using testing::Not;

ToolFolders ShippedToolFolders(const Environment& environment) {
  return ToolFoldersIn(ReadSettings<ToolFolderTable>(BOTTEGA_SOURCE_DIR "/profiles/writable.json"),
                       environment);
}

TEST(ToolFolders, ACacheIsWhereItsVariableSays) {
  const ToolFolders folders = ShippedToolFolders({{"HOME", "/h"},
                                                  {"GOPATH", "/go:/other"},
                                                  {"CARGO_HOME", "relative"},
                                                  {"ANY_TOOL_CACHE_DIR", "/data/any"},
                                                  {"npm_config_cache", "/data/npm"},
                                                  {"PIP_NO_CACHE_DIR", "1"}});
  EXPECT_THAT(folders.caches_to_make,
              IsSupersetOf({"/go/pkg/", "/h/.cargo/registry/", "/data/any/", "/data/npm/"}));
  EXPECT_THAT(folders.caches_to_make, Each(testing::StartsWith("/")));
}

TEST(ToolFolders, ACacheIsWhereAToolsSettingsSay) {
  const TemporaryDirectory home;
  fs::create_directories(home.path() / ".config/go");
  WriteFile(home.path() / ".config/go/env", "GOPATH=/data/go\nGOCACHE=/data/unused\n");
  WriteFile(home.path() / ".npmrc", "; cache=/data/old\r\ncache = /data/npm\r\n");
  const Strings made =
      ShippedToolFolders({{"HOME", home.path()}, {"GOCACHE", "/data/build"}}).caches_to_make;
  EXPECT_THAT(made, IsSupersetOf({"/data/go/pkg/", "/data/npm/", "/data/build/"}));
  EXPECT_THAT(made, Each(testing::AllOf(Not("/data/old/"), Not("/data/unused/"))));
}

TEST(ToolFolders, WhatIsNamedLikeAFileIsNotMadeAFolder) {
  EXPECT_FALSE(
      Has(ShippedToolFolders({{"TOKEN_CACHE", "/h/t.json"}}).caches_to_make, "/h/t.json/"));
  EXPECT_TRUE(IsNamedLikeFile("/h/.npmrc"));
  for (const char* folder : {"/h/.tool", "/h/tool.v2/", "/h/src"})
    EXPECT_FALSE(IsNamedLikeFile(folder)) << folder;
}

TEST(ToolFolders, NoFolderOfProgramsOrSourcesIsOpened) {
  const ToolFolders folders = ShippedToolFolders({{"HOME", "/h"}});
  for (const char* path : {"/h/.cargo/bin/x", "/h/go/src/x", "/h/.local/bin/x", "/h/.config/x"}) {
    for (const Strings& caches : {folders.caches_to_make, folders.caches_if_present})
      EXPECT_THAT(caches,
                  Each(Not(testing::Truly([&](auto& cache) { return IsWithin(path, cache); }))));
  }
}

TEST(ToolFolders, TheCacheOfARareToolIsMadeOnlyWhereThatIsInstalled) {
  const TemporaryDirectory programs;
  const Environment environment{{"HOME", "/h"}, {"PATH", programs.path()}};
  EXPECT_FALSE(Has(ShippedToolFolders(environment).caches_to_make, "/h/.julia/packages/"));
  fs::create_symlink("/bin/sh", programs.path() / "julia");
  EXPECT_TRUE(Has(ShippedToolFolders(environment).caches_to_make, "/h/.julia/packages/"));
}

}  // namespace
}  // namespace bottega
