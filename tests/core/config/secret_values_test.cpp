#include "core/config/secret_values.hpp"

#include <gtest/gtest.h>

#include "core/system/masker.hpp"

namespace bottega {
namespace {

Strings AssignmentsIn(const std::vector<Secret>& secrets) {
  Strings found;
  for (const auto& [variable, value] : secrets) found.push_back(Join({variable, value}, "="));
  return found;
}

Strings FoundIn(const char* name, std::string_view text) {
  return AssignmentsIn(SecretsInFile(name, text));
}

TEST(SecretValuesTest, ANameSaysWhetherItHoldsASecret) {
  for (const char* name : {"PAYMENTS_KEY", "apiKey", "APIKey", "_authToken", "_auth", "PGPASSWORD",
                           "db.pass", "SECRET_KEY_BASE", "TOKEN_2", "AWS_ACCESS_KEY_ID"})
    EXPECT_TRUE(IsSecretName(name)) << name;
  for (const char* name : {"AWS_REGION", "TOKEN_URL", "KEY_FILE", "MAX_TOKENS", "NEXT_PUBLIC_KEY",
                           "KEYCLOAK_REALM", "AUTHOR", "PASSWORD_MIN_LENGTH", "BYPASS", ""})
    EXPECT_FALSE(IsSecretName(name)) << name;
}

TEST(SecretValuesTest, AnEnvFileIsReadAsPeopleSaveIt) {
  const char* text =
      "\xEF\xBB\xBF"
      "A_KEY=value-1\r\n\r\nexport B_KEY = 'value #2' # live\r\nC_KEY=value#3 # test\r\n"
      "D_KEY=\"line-4\nline \\\"5\\\"\"\n# E_KEY=value-6 was revoked\nF_KEY=\nG_KEY= # "
      "none-yet\nHOST=db-1.local";
  EXPECT_EQ(FoundIn(".env", text), (Strings{"A_KEY=value-1", "B_KEY=value #2", "C_KEY=value#3",
                                            "D_KEY=line-4\nline \"5\"", "E_KEY=value-6"}));
}

TEST(SecretValuesTest, OtherFormatsAreReadToo) {
  EXPECT_EQ(FoundIn(".npmrc", "registry=https://npm.test/\n//npm.test/:_authToken=npm_abc1=\n"),
            Strings{"_authToken=npm_abc1="});
  EXPECT_EQ(FoundIn("a.json", R"({"user":"u-12345","password":"p\/12345","pin_key":123456,"n":1})"),
            (Strings{"password=p/12345", "pin_key=123456"}));
  EXPECT_EQ(FoundIn("a.yml",
                    "db:\n  password: p-12345\n  key: |\n    line-1\n    line-2\n  port: 543210\n"),
            (Strings{"password=p-12345", "key=line-1\nline-2"}));
  EXPECT_EQ(FoundIn("a.toml", "[a]\ntoken = \"\"\"\nt-12345\n\"\"\"\n"), Strings{"token=t-12345"});
  EXPECT_EQ(FoundIn("a.ini", "[a]\ndb.password = p-12345 ; old\n"), Strings{"db.password=p-12345"});
  EXPECT_EQ(FoundIn(".env", "DB=Server=db-1;Password=p-12345;Port=1\n"),
            Strings{"Password=p-12345"});
  EXPECT_EQ(FoundIn("a.php", "['secret' => 's-12345', 'key' => $this->key_1]"),
            Strings{"secret=s-12345"});
}

TEST(SecretValuesTest, OfAUrlOnlyThePasswordIsSecret) {
  EXPECT_EQ(
      FoundIn(
          ".env",
          "DB_URL=postgres://app:p%40ss-12@db/app\nHOOK_TOKEN=https://a.test/?token=t-12345&b=1"),
      (Strings{"DB_URL=p%40ss-12", "DB_URL=p@ss-12", "token=t-12345"}));
  EXPECT_EQ(
      FoundIn(".env", "A=postgres://postgres:postgres@db:5432/app\nB_KEY=https://me@a.test:8080/x"),
      Strings{});
}

TEST(SecretValuesTest, WhatOnlyStandsWhereASecretWouldIsNone) {
  for (const char* value : {"a1b2c", "postgres", "Password", "CHANGEME", "${OTHER_1}", "$OTHER_KEY",
                            "<your key>", "./keys/a.pem", "/run/secrets/db"})
    EXPECT_EQ(FoundIn(".env", std::string("A_KEY=") + value), Strings{}) << value;
  for (const char* value :
       {"hunter2", "aBcDeFgH", "qzvkxwplmnrtsdfg", "/K7MDENG/bPxRfiCY", "$2b$10$abc"})
    EXPECT_EQ(FoundIn(".env", std::string("A_KEY=") + value).size(), 1) << value;
}

TEST(SecretValuesTest, SettingsThatAreNamedAfterSecretsAreNone) {
  for (const char* line :
       {"REFRESH_TOKEN_EXPIRES_IN=604800", "TOKEN_TTL_MS=3600000", "PASSWORD_HASHER=argon2id",
        "DYNAMO_SORT_KEY=created_at", "# The signing key: base64-encoded",
        "# The token: base64-encoded", "DB_SECRET_ID=prod/db-1"})
    EXPECT_EQ(FoundIn(".env", line), Strings{}) << line;
  for (const char* line :
       {"DB_PASSWORD_PROD=s3cret", "API_KEY=two-words", "PIN_KEY=604800", "TOKEN_PROD=a1b2c3d4",
        "# The old password: hunter2", "VAULT_SECRET_ID=1111-2222"})
    EXPECT_EQ(FoundIn(".env", line).size(), 1) << line;
}

TEST(SecretValuesTest, ATokenMayStandForTheUserOfAUrl) {
  for (const std::string password : {"", ":", ":x-oauth-basic"}) {
    EXPECT_EQ(FoundIn(".env", "A=https://dummy_0123456789abcdef" + password + "@a.test/b.git"),
              Strings{"A=dummy_0123456789abcdef"});
  }
  EXPECT_EQ(FoundIn(".env", "A=https://deploy-1@a.test/b.git"), Strings{});
}

TEST(SecretValuesTest, AValueIsPublicOnlyWhileTheBaseHoldsIt) {
  Masker masker;
  masker.Add("value-1");
  std::string base = "leaky";
  masker.Exempt([&](const std::string&) { return base == "leaky"; }, [&] { return base; });
  EXPECT_EQ(masker.Mask("value-1"), "value-1");
  base = "purged";
  EXPECT_EQ(masker.Mask("value-1"), "[masked]");
}

TEST(SecretValuesTest, AProfilesReferenceIsSecretUnlessItIsASetting) {
  const auto found = [](const char* variable, const char* value, const char* passed_as = "X") {
    return AssignmentsIn(SecretsInReference({variable, value}, passed_as));
  };
  EXPECT_EQ(found("MINE", "abc-12345"), Strings{"MINE=abc-12345"});
  EXPECT_EQ(found("MY_ID", "12345678", "API_KEY"), Strings{"MY_ID=12345678"});
  EXPECT_EQ(found("PROXY", "http://me:p-12345@proxy:80"), Strings{"PROXY=p-12345"});
  EXPECT_EQ(found("MINE", "big-model-1", "SMALL_MODEL"), Strings{});
  for (const char* value :
       {"us-east-1", "europe-west4", "https://a.test/v1", "/etc/ca.pem", "128000"})
    EXPECT_EQ(found("MINE", value), Strings{}) << value;
}

TEST(SecretValuesTest, WhetherAValueIsPublicIsAskedOnceAndOnlyIfItTurnsUp) {
  Masker masker;
  for (const char* value : {"public-1", "private-1", "absent-1"}) masker.Add(value, value);
  Strings asked;
  masker.Exempt([&](const std::string& value) { return asked.emplace_back(value) == "public-1"; });
  EXPECT_EQ(masker.Mask("public-1 private-1 public-1"), "public-1 [masked] public-1");
  Strings variables;
  masker.Find("public-1 private-1", variables);
  EXPECT_EQ(variables, Strings{"private-1"});
  EXPECT_EQ(asked, (Strings{"private-1", "public-1"}));
}

}  // namespace
}  // namespace bottega
