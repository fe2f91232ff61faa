#include "core/dispatch/variable_use.hpp"

#include <gmock/gmock.h>

namespace bottega {
namespace {

TEST(ProjectScripts, ADefaultNeedsItsVariableUnset) {
  for (const char* script :
       {"X ?= -race", "all:\nexport X?=src\n", "run ${X:-a}", ": ${X=a}", "X=1\nifndef X",
        "if [ -z \"$X\" ]; then", "ifeq ($(origin X), undefined)", "X := -ldflags '-s -w'"})
    EXPECT_EQ(UseOfVariable("X", script), VariableUse::kNeedsItUnset) << script;
}

TEST(ProjectScripts, AnAssignmentMayDropWhatWasAdded) {
  for (const char* script : {"X=a run", "export X = a", R"("test": "X=a jest")", "X=a:${X:-} run"})
    EXPECT_EQ(UseOfVariable("X", script), VariableUse::kAssigns) << script;
}

TEST(ProjectScripts, OtherMentionsDoNotCount) {
  for (const char* script : {"", "run $(X)", "MY_X ?= a", "X_2=a", " # X ?= a", "${X:+a}"})
    EXPECT_EQ(UseOfVariable("X", script), VariableUse::kNone) << script;
}

}  // namespace
}  // namespace bottega
