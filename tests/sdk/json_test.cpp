#include <bottega/harness.hpp>
#include <bottega/json.hpp>
#include <gtest/gtest.h>

namespace bottega::sdk {
namespace {

template <class T>
std::string ErrorOf(const char* text) {
  try {
    Decode<T>(text);
  } catch (const JsonError& error) {
    return error.what();
  }
  return "(no error)";
}

TEST(JsonTest, EnumsAreKebabCaseAndNothingIsNull) {
  const std::string text = R"({"kind":"usage-limit","message":"a\nb","hint":"","resets_at":null})";
  EXPECT_EQ(Encode(Failure{.kind = FailureKind::kUsageLimit, .message = "a\nb"}), text);
  EXPECT_EQ(Encode(Decode<Failure>(text)), text);
}

TEST(JsonTest, AbsentKeysKeepTheirDefaultsAndNewOnesAreIgnored) {
  const auto request = Decode<RunRequest>(R"({"argv":["git"],"env":{"A":"1"},"added":[1]})");
  EXPECT_EQ(request.argv, Strings{"git"});
  EXPECT_EQ(request.env.at("A"), "1");
  EXPECT_EQ(request.timeout_seconds, 60);
}

TEST(JsonTest, UnknownKeysCanBeRefused) {
  EXPECT_THROW(FromJson<RunRequest>(json::parse(R"({"added":1})"), UnknownKeys::kRefuse),
               UnknownKey);
}

TEST(JsonTest, RawValuesAndBytesThatAreNotUtf8PassThrough) {
  const Profile profile{.model = "caf\xE9", .options = {R"({"args":[1,null]})"}};
  const auto read = Decode<Profile>(Encode(profile));
  EXPECT_EQ(read.model, profile.model);
  EXPECT_EQ(read.options, profile.options);
}

TEST(JsonTest, AWrongShapeIsNamedByItsPath) {
  EXPECT_EQ(ErrorOf<Result>(R"({"usage":{"input_tokens":1.5}})"),
            R"("usage.input_tokens" must be a whole number)");
  EXPECT_EQ(ErrorOf<Result>(R"({"failure":{"kind":"odd"}})"), R"("failure.kind" cannot be "odd")");
  EXPECT_EQ(ErrorOf<Result>(R"({"models":"one"})"), R"("models" must be a list)");
  EXPECT_EQ(ErrorOf<Result>("[]"), "the top level must be an object");
  EXPECT_TRUE(ErrorOf<Result>("{").starts_with("the top level is not JSON"));
}

}  // namespace
}  // namespace bottega::sdk
