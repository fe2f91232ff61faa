#include "core/proof/loosened/comparison.hpp"

#include <fmt/core.h>

#include "core/proof/coverage/changed_code.hpp"
#include "core/proof/files/words.hpp"

namespace bottega::proof {
namespace {

using Texts = std::multiset<std::string>;

/// Without what a formatter may change.
std::string SpellingOf(std::string text) {
  std::erase_if(text, [](char letter) { return Has(std::string_view(" ,;'\""), letter); });
  return text;
}

/// Removes one copy of the snippet's text, and says whether there was one.
bool TakeFrom(Texts& texts, const Snippet& snippet) {
  const auto found = texts.find(SpellingOf(snippet.text));
  if (found == texts.end()) return false;
  texts.erase(found);
  return true;
}

std::vector<Assertion> Without(std::vector<Assertion> some, const std::vector<Assertion>& others) {
  Texts texts;
  for (const Assertion& other : others) texts.insert(SpellingOf(other.text));
  std::erase_if(some, [&](const Assertion& one) { return TakeFrom(texts, one); });
  return some;
}

/// Tests that share a name are taken together, since nothing tells which is which.
std::map<std::string, WrittenTest> ByName(const TestMarks& marks) {
  std::map<std::string, WrittenTest> tests;
  for (const WrittenTest& test : marks.tests) {
    const auto [entry, is_first] = tests.try_emplace(test.name, test);
    if (is_first) continue;
    std::ranges::copy(test.assertions, std::back_inserter(entry->second.assertions));
    entry->second.text += test.text;
  }
  return tests;
}

class LooseningSearch {
 public:
  explicit LooseningSearch(const std::vector<MarkedFile>& files) : files_(files) {
    for (const MarkedFile& file : files) {
      const auto before = ByName(file.before);
      for (const auto& [name, test] : before) old_tests_.insert(name);
      for (const auto& [name, test] : ByName(file.after)) {
        const auto old =
            before.contains(name) ? before.at(name).assertions : std::vector<Assertion>{};
        for (const Assertion& gained : Without(test.assertions, old))
          gained_.insert(SpellingOf(gained.text));
      }
    }
  }

  Loosenings Run() {
    for (const MarkedFile& file : files_) CompareTests(file);
    NoteNew(&TestMarks::onlys, found_.findings, "makes the runner pass over the other tests");
    NoteNew(&TestMarks::under_test, found_.findings, "makes the code act otherwise under test");
    NoteNew(&TestMarks::uncovered, found_.findings, "exempts code from coverage");
    NoteNew(&TestMarks::silencers, found_.remarks, "silences a linter or a type checker");
    return std::move(found_);
  }

 private:
  void CompareTests(const MarkedFile& file) {
    const auto before = ByName(file.before);
    for (const auto& [name, test] : ByName(file.after)) {
      if (before.contains(name)) {
        CompareAssertions(file, before.at(name), test);
      } else if (!old_tests_.contains(name)) {
        LookAtNewTest(file, test);
      }
    }
  }

  static bool CallsHelper(const MarkedFile& file, const WrittenTest& test,
                          std::string_view before) {
    return std::ranges::any_of(file.after.checking_helpers, [&](const std::string& helper) {
      return helper != test.name && HasPhrase(test.text, helper) && !HasPhrase(before, helper);
    });
  }

  void LookAtNewTest(const MarkedFile& file, const WrittenTest& test) {
    if (test.skip) {
      found_.findings.push_back(
          {file.path, test.line,
           fmt::format("the new test {} is always skipped, or is expected to fail: `{}`", test.name,
                       ExcerptOf(test.skip->text))});
    } else if (test.assertions.empty() && !CallsHelper(file, test, "")) {
      found_.remarks.push_back(
          {file.path, test.line, fmt::format("the new test {} has no assertion", test.name)});
    }
  }

  void CompareAssertions(const MarkedFile& file, const WrittenTest& before,
                         const WrittenTest& after) {
    const std::vector<Assertion> gained = Without(after.assertions, before.assertions);
    std::vector<Assertion> lost = Without(before.assertions, after.assertions);
    std::erase_if(lost, [&](const Assertion& one) { return TakeFrom(gained_, one); });
    if (lost.empty() || CallsHelper(file, after, before.text)) return;
    const auto exact = [](const auto& some) {
      return std::ranges::count(some, true, &Assertion::is_exact);
    };
    const auto weaker = std::ranges::find(gained, false, &Assertion::is_exact);
    if (exact(lost) > exact(gained) && weaker != gained.end()) {
      const Assertion& old = *std::ranges::find(lost, true, &Assertion::is_exact);
      found_.findings.push_back(
          {file.path, weaker->line,
           fmt::format("in the test {}, `{}` gives way to the weaker `{}`", after.name,
                       ExcerptOf(old.text), ExcerptOf(weaker->text))});
    } else if (lost.size() > gained.size()) {
      found_.findings.push_back({file.path, after.line,
                                 fmt::format("the test {} loses the assertion `{}`", after.name,
                                             ExcerptOf(lost.back().text))});
    }
  }

  void NoteNew(std::vector<Snippet> TestMarks::* kind, std::vector<engine::Remark>& list,
               const char* effect) const {
    std::map<const MarkedFile*, std::vector<Snippet>> added;
    Texts removed;
    for (const MarkedFile& file : files_) {
      Texts old;
      for (const Snippet& snippet : file.before.*kind) old.insert(SpellingOf(snippet.text));
      for (const Snippet& snippet : file.after.*kind) {
        if (!TakeFrom(old, snippet)) added[&file].push_back(snippet);
      }
      removed.merge(old);
    }
    for (const auto& [file, snippets] : added) {
      for (const Snippet& snippet : snippets) {
        if (!TakeFrom(removed, snippet))
          list.push_back(
              {file->path, snippet.line, fmt::format("`{}` {}", ExcerptOf(snippet.text), effect)});
      }
    }
  }

  const std::vector<MarkedFile>& files_;
  std::set<std::string> old_tests_;
  Texts gained_;  ///< The assertions that any test gains, which another may have given up.
  Loosenings found_;
};

}  // namespace

Loosenings FindLoosenings(const std::vector<MarkedFile>& files) {
  return LooseningSearch(files).Run();
}

}  // namespace bottega::proof
