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
  EXPECT_FALSE(Has(ShippedToolFolders(environment).caches_to_make, "/h/.julia/"));
  fs::create_symlink("/bin/sh", programs.path() / "julia");
  EXPECT_TRUE(Has(ShippedToolFolders(environment).caches_to_make, "/h/.julia/"));
}

}  // namespace
}  // namespace bottega
