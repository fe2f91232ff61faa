#include <list>

#include <gmock/gmock.h>

#include "core/proof/coverage/mutant_list.hpp"
#include "core/proof/coverage/probed_suite.hpp"
#include "core/proof/coverage/stages.hpp"

namespace bottega::proof {
namespace {

using results::Outcome;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Key;

ChangedCode CodeChangedIn(const std::map<std::string, Versions>& texts,
                          const Settings& settings = {}) {
  std::list<WorkFile> files;
  ChangedSources sources;
  for (const auto& [path, text] : texts) {
    files.push_back({{path, {}, {"100644", "id"}}});
    sources.read.push_back({&files.back(), source::LanguageOf(path), text});
  }
  return FindChangedCode(sources, settings);
}

/// As "a.py:3", or "a.py:3 moved".
Strings ChangedPlaces(const std::map<std::string, Versions>& texts) {
  Strings places;
  for (const CodeFile& file : CodeChangedIn(texts).files) {
    for (const ChangedStatement& one : file.changed) {
      places.push_back(file.path + ":" + std::to_string(file.StatementOf(one).line) +
                       (one.is_moved ? " moved" : ""));
    }
  }
  return places;
}

constexpr const char* kFee = "def fee(kg):\n    if kg > 9:\n        return 50\n    return kg + 1\n";

TEST(ChangedCode, IsEachStatementWhoseOwnCodeChanges) {
  EXPECT_THAT(ChangedPlaces({{"a.py", {kFee, ReplaceAll(kFee, "> 9", "> 8")}}}),
              ElementsAre("a.py:2"));
  EXPECT_THAT(ChangedPlaces({{"a.py", {kFee, ReplaceAll(kFee, "kg + 1", "kg+1  # Why.")}}}),
              IsEmpty());
  EXPECT_THAT(ChangedPlaces({{"a.py", {kFee, ReplaceAll(kFee, "fee", "tax") + kFee}}}),
              ElementsAre("a.py:2", "a.py:3", "a.py:4"));
}

TEST(ChangedCode, TellsEqualStatementsApartByWhatLeadsUpToThem) {
  const std::string old = "switch (k) {\ncase 1: f(k)\ncase 2: f(k)\n}\n";
  EXPECT_THAT(ChangedPlaces({{"a.js", {old, ReplaceAll(old, "case 2", "case 3: f(k)\ncase 2")}}}),
              ElementsAre("a.js:1", "a.js:3"));
  EXPECT_THAT(ChangedPlaces({{"a.js", {old, ReplaceAll(old, "}", "case 3: f(k)\n}")}}}),
              ElementsAre("a.js:1", "a.js:4"));
}

TEST(ChangedCode, IsNotExcusedByAnyComment) {
  EXPECT_THAT(ChangedPlaces({{"a.py", {"", "# Ids are auto-generated.\na()\n"}},
                             {"b.py", {"a = b\n", "# DO NOT EDIT\nb()\n"}}}),
              ElementsAre("a.py:2", "b.py:2"));
}

TEST(ChangedCode, KnowsWhatWasMovedFromAnyFile) {
  EXPECT_THAT(ChangedPlaces({{"a.py", {"", ReplaceAll(kFee, "50", "60")}}, {"z.py", {kFee, ""}}}),
              ElementsAre("a.py:2 moved", "a.py:3", "a.py:4 moved"));
}

TEST(ChangedCode, LeavesOutFilesThatNeedNoTestOrDoNotParse) {
  const Versions added{"", kFee};
  const ChangedCode code =
      CodeChangedIn({{"app/examples/a.py", added},
                     {"app/made.py", {"", "# Made by a tool. DO NOT EDIT.\n" + added.after}},
                     {"app/tools/a.py", added},
                     {"app/vendor/a.py", added},
                     {"app/wrong.py", {"", added.after + "def (:\n"}}},
                    {.untested = {"/tools"}, .folder = "app"});
  EXPECT_THAT(code.files, IsEmpty());
  EXPECT_THAT(code.not_measured, ElementsAre(Key("app/wrong.py")));
  EXPECT_EQ(code.exempt.size(), 4);
}

Strings MutantChanges(const std::string& path, const Versions& text, bool is_thorough = false) {
  const ChangedCode code = CodeChangedIn({{path, text}});
  Strings changes;
  for (const Mutant& mutant : MutantsOf(code, [](const auto&) { return true; }, is_thorough))
    changes.push_back(mutant.change);
  return changes;
}

TEST(Mutants, ReplaceNewBodiesFirstAndThenOneThingOnEachLine) {
  EXPECT_THAT(MutantChanges("a.py", {"", kFee}),
              ElementsAre("`fee` only returns None", "`fee` only returns 1",
                          "`if kg > 9:` becomes `if kg <= 9:`", "`return 50` becomes `return None`",
                          "`return kg + 1` becomes `return kg - 1`"));
  const Versions edited{kFee, ReplaceAll(kFee, "kg + 1", "kg + 2")};
  EXPECT_THAT(MutantChanges("a.py", edited),
              ElementsAre("`return kg + 2` becomes `return kg - 2`"));
  EXPECT_EQ(MutantChanges("a.py", edited, true).size(), 2);
}

TEST(Mutants, LeaveTrivialBodiesAndErrorsAlone) {
  EXPECT_THAT(MutantChanges(
                  "a.py", {"", "def a(): pass\ndef b(): return None\ndef c(n): raise E(n + 1)\n"}),
              IsEmpty());
  EXPECT_THAT(MutantChanges("a.go", {"", "package a\nfunc A() string { return \"a\" }\n"}),
              IsEmpty());
}

TEST(Mutants, ReplaceTheBodyOfAnyNamedFunction) {
  for (const char* code :
       {"a = { add: (n) => { f(n) } }", "a = { add: function (n) { f(n) } }",
        "class A { add = (n) => { f(n) } }", "export default function (n) { f(n) }"}) {
    for (const char* path : {"a.js", "a.ts"})
      EXPECT_THAT(MutantChanges(path, {"", code}),
                  testing::Contains(testing::EndsWith("only does nothing")))
          << code;
  }
}

TEST(Mutants, OfEqualMethodsHaveIdentitiesOfTheirOwn) {
  const std::string method = "  def area(self): return self.w * self.w\n";
  const ChangedCode code =
      CodeChangedIn({{"a.py", {"", "class A:\n" + method + "class B:\n" + method}}});
  std::set<std::string> identities;
  for (const Mutant& mutant : MutantsOf(code, [](const auto&) { return true; }, false))
    EXPECT_TRUE(identities.insert(mutant.identity).second) << mutant.change;
  EXPECT_EQ(identities.size(), 6);
}

TEST(Mutants, KeepTheirIdentityWhileTheirFunctionKeepsItsCode) {
  const auto identity = [](const std::string& text) {
    const ChangedCode code = CodeChangedIn({{"a.py", {"", text}}});
    return MutantsOf(code, [](const auto&) { return true; }, false).back().identity;
  };
  const std::string fee = kFee;
  EXPECT_EQ(identity(fee), identity("def other(): pass\n# Why.\n" + fee));
  EXPECT_NE(identity(fee), identity(ReplaceAll(fee, "> 9", "> 8")));
}

SuiteRun RunWithOutcomes(const std::vector<Outcome>& outcomes, int exit_code = 0) {
  SuiteRun run{{.exit_code = exit_code, .probes_run = {source::kMutantProbe}}};
  for (std::size_t index = 0; index < outcomes.size(); ++index)
    run.report.Add({"a.py"}, std::string(1, static_cast<char>('a' + index)), outcomes[index]);
  return run;
}

TEST(Mutants, AreKilledOnlyByATestThatFailsOrHangs) {
  const SuiteRun control = RunWithOutcomes({Outcome::kPassed, Outcome::kFailed});
  const auto fate = [&](const SuiteRun& run) { return FateIn(run, control, 0); };
  EXPECT_EQ(fate(control), Fate::kSurvived);
  SuiteRun failing = RunWithOutcomes({Outcome::kFailed, Outcome::kFailed}, 1);
  EXPECT_EQ(fate(failing), Fate::kKilled);
  SuiteRun hanging = RunWithOutcomes({});
  hanging.timed_out_after = 5;
  EXPECT_EQ(fate(hanging), Fate::kKilled);

  SuiteRun unloaded = RunWithOutcomes({}, 2);
  unloaded.report.AddUnloaded({"a.py"}, "a.py");
  hanging.probes_run = failing.probes_run = {};
  for (const SuiteRun& run : {unloaded, hanging, failing, RunWithOutcomes({}),
                              RunWithOutcomes({Outcome::kPassed, Outcome::kFailed}, 1)})
    EXPECT_EQ(fate(run), Fate::kNoAnswer);
}

TEST(ProbedRuns, CountOnlyIfTheTestsGoAsUsual) {
  const SuiteRun plain = RunWithOutcomes({Outcome::kPassed, Outcome::kPassed});
  const SuiteRun fewer = RunWithOutcomes({Outcome::kPassed});
  EXPECT_TRUE(HasSameResults(RunWithOutcomes({Outcome::kPassed, Outcome::kPassed}, 1), plain,
                             Extent::kWholeSuite));
  EXPECT_TRUE(HasSameResults(fewer, plain, Extent::kSomeFiles));
  EXPECT_FALSE(HasSameResults(fewer, plain, Extent::kWholeSuite));
  EXPECT_FALSE(HasSameResults(RunWithOutcomes({Outcome::kPassed, Outcome::kFailed}), plain,
                              Extent::kSomeFiles));
  EXPECT_FALSE(HasSameResults(RunWithOutcomes({}, 1), RunWithOutcomes({}), Extent::kWholeSuite));
}

TEST(Stages, OfAPlainChainAllRun) {
  EXPECT_EQ(WithEveryStageRun("ruff check . && pytest -k 'a && b'", ""),
            "ruff check .\npytest -k 'a && b'");
  EXPECT_EQ(WithEveryStageRun("make test", ""), "make -i test");
  EXPECT_THAT(
      *WithEveryStageRun("npm test", R"({"scripts": {"pretest": "xo", "test": "npm test"}})"),
      testing::EndsWith("\nxo\nnpm test\n)"));
  for (const char* line : {"pytest", "npm test", "test -e a && rm b || pytest", "a && b; c"})
    EXPECT_EQ(WithEveryStageRun(line, R"({"scripts": {"test": "jest"}})"), std::nullopt) << line;
}

}  // namespace
}  // namespace bottega::proof
