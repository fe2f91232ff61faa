#include <bottega/commented_json.hpp>
#include <gtest/gtest.h>

namespace bottega::sdk {
namespace {

TEST(CommentedJsonTest, EveryCommentEndsWhereItSays) {
  for (const char* text :
       {R"({/* a **/ "a": 1 /* b */})", R"({/**/"a": 1,/***/})", "{// \"\r\"a\": 1\n}",
        R"({/*/ " // */ "a": 1} // end)", "\xEF\xBB\xBF// /*\r\n{\"a\": 1}"})
    EXPECT_EQ(json::serialize(ParseCommentedJson(text)), R"({"a":1})") << text;
}

TEST(CommentedJsonTest, AStringHoldsNoComment) {
  const std::string text = R"(["https://host","\"/*","\\","**/*.md"])";
  EXPECT_EQ(json::serialize(ParseCommentedJson(text + "// end")), text);
}

TEST(CommentedJsonTest, BrokenTextIsNull) {
  for (const char* text : {"", "{} /* open", "{} /", R"(["\)", "[1/**/2]"})
    EXPECT_TRUE(ParseCommentedJson(text).is_null()) << text;
}

}  // namespace
}  // namespace bottega::sdk
