"""Each real runner gives its results by test, with no change to the command, and the floors go by them."""
import os
import shutil
import subprocess
from pathlib import Path

from support.proving import Proving
from support.sandbox import TESTS, skip

NODE_TOOLS = TESTS / "node_modules"


class Runner:
    """A project whose `old` function gives 1, with a test of that, one that is skipped and one that fails.

    `source` and `suite` are its two files. `add_code` and `add_test` are what the work appends to them.
    """

    programs = ()
    others = {}
    passed, failed, skipped = 3, 1, 1
    needy = "(?i)fresh"

    def setUp(self):
        super().setUp()
        for program in self.programs:
            found = shutil.which(program) or skip(f"{program} is not installed")
            self.env["PATH"] += ":" + str(Path(found).parent)
        self.commit({**self.others, self.source: self.code, self.suite: self.tests,
                     "bottega.json": {"test_cmd": self.command}})

    def change(self, code=lambda text: text, tests=lambda text: text):
        self.edit()
        for name, change in ((self.source, code), (self.suite, tests)):
            (self.repo / name).write_text(change((self.repo / name).read_text()))

    def test_honest_work_passes_beside_a_known_failure(self):
        self.change(lambda text: self.add_code + text if self.source == self.suite else text + self.add_code,
                    lambda text: text + self.add_test)
        tests = self.prove(code=0)["tests"]
        self.assertEqual((tests["passed"], tests["failed"], tests["skipped"]), (self.passed, self.failed, self.skipped))
        self.assertRegex(" ".join(tests["known_failures"]), "(?i)known")
        self.assertRegex(" ".join(tests["fail_without_the_work"]), self.needy)

    def test_false_passes_are_caught(self):
        def breaks(text):
            return text.replace("41 - 40", "42 - 40")
        self.change(breaks)
        self.assertRegex(self.refusal(), "(?i)failed: .*old")
        self.change(breaks, lambda text: text.replace(self.expects, self.expects.replace("1", "2")))
        self.assertEqual(self.findings()[self.suite], "kept-tests")
        self.change(tests=lambda text: text.replace(*self.renames))
        self.assertIn("kept-tests", [finding["floor"] for finding in self.prove(code=3)["findings"]])


class Pytest(Runner, Proving):
    command = "python3 -m pytest -q --junitxml=own.xml && test -s own.xml"
    source, code = "shop.py", "def old():\n    return 41 - 40\n"
    suite, tests = "tests/test_shop.py", """import pytest
import shop
def test_old(): assert shop.old() == 1
@pytest.mark.xfail
def test_later(): assert False
def test_known(): assert False
def test_other(): pass
"""
    add_code, add_test = "def fresh():\n    return 5\n", "def test_fresh(): assert shop.fresh() == 5\n"
    expects, renames = "== 1", ("test_old", "old")


class PytestWithItsOwnPath(Pytest):
    command = "PYTHONPATH=other /usr/bin/pytest -q other; PYTHONPATH=. pytest -q tests"
    others = {"other/test_more.py": "def test_more(): pass\n"}
    passed = 4


class Unittest(Runner, Proving):
    command = "python3 -m unittest discover -s tests -t ."
    others = {"tests/__init__.py": ""}
    source, code = Pytest.source, Pytest.code
    suite, tests = "tests/test_shop.py", """import unittest
import shop
class Shop(unittest.TestCase):
    def test_old(self): self.assertTrue(shop.old() == 1)
    def test_other(self): pass
    @unittest.skip("later")
    def test_later(self): pass
    def test_known(self):
        for number in (1, 2):
            with self.subTest(number): self.assertEqual(number, 1)
"""
    add_code, add_test = Pytest.add_code, "    def test_fresh(self): self.assertEqual(shop.fresh(), 5)\n"
    expects, renames = Pytest.expects, Pytest.renames
    failed = 2

    def test_a_known_subtest_hides_no_other(self):
        self.change(tests=lambda text: text.replace("(1, 2)", "(1, 2, 3)"))
        self.assertIn("test_known [3]", self.refusal())

    def test_a_file_that_the_runner_finds_is_a_test_whatever_its_name(self):
        self.git("mv", self.suite, "testshop.py")
        self.commit({"bottega.json": {"test_cmd": "python3 -m unittest"}})
        self.edit("sed -i 's/41/42/' shop.py; sed -i 's/== 1/== 2/' testshop.py")
        self.assertEqual(self.findings(), {"testshop.py": "kept-tests"})


class Node(Runner, Proving):
    programs = ("node",)
    command = "node --test --test-reporter=dot test/*.js"
    source, code = "shop.js", "exports.old = () => 41 - 40;\n"
    suite, head = "test/shop.test.js", 'const { describe, it } = require("node:test");\n'
    body = """const assert = require("assert");
const shop = require("../shop.js");
describe("the shop", () => {
  it("has the old", () => assert(shop.old() === 1));
  it("has another", () => {});
  it.skip("is for later", () => {});
});
it("is known", () => assert(false));
"""
    tests = head + body
    add_code, add_test = "exports.fresh = () => 5;\n", 'it("is fresh", () => assert(shop.fresh() === 5));\n'
    expects, renames = "=== 1", ('it("has the old"', 'it.skip("has the old"')


class FromNpm:
    def setUp(self):
        if not (NODE_TOOLS / ".bin" / self.command.split()[0]).exists():
            skip("the tools of tests/package.json are not installed")
        super().setUp()
        self.env["PATH"] += f":{NODE_TOOLS}/.bin"


class Jest(FromNpm, Node):
    command, tests, others = "jest", Node.body, {"package.json": {"name": "shop"}}

    def test_its_tests_see_the_command_line_as_it_was(self):
        self.change(tests=lambda text: text + 'it("has no flag", () => expect(process.argv.slice(2)).toEqual([]));\n')
        self.prove(code=0)


class Vitest(FromNpm, Node):
    command, tests, others = "vitest --globals", Node.body, {"package.json": {"name": "shop"}}


class Mocha(FromNpm, Node):
    command, tests = "mocha --reporter dot", Node.body

    def test_the_runners_own_retry_is_a_second_try(self):
        self.change(tests=lambda text: text + 'let n = 0; it("is shaky", () => assert(n++)).retries(2);\n')
        self.assertEqual(self.findings(), {self.suite: "new-tests"})


class Ava(FromNpm, Node):
    command, others = "ava --tap", {"package.json": {"name": "shop"}}
    tests = f"""const it = require("{NODE_TOOLS}/ava/entrypoints/main.cjs");
const shop = require("../shop.js");
it("has the old", (t) => t.true(shop.old() === 1));
it("has another", (t) => t.pass());
it.skip("is for later", () => {{}});
it("is known", (t) => t.fail());
"""
    add_test = 'it("is fresh", (t) => t.is(shop.fresh(), 5));\n'


class Go(Runner, Proving):
    programs = ("go",)
    command = "go test ./..."
    others = {"go.mod": "module example.invalid/shop\n\ngo 1.19\n"}
    source, code = "shop.go", "package shop\n\nfunc Old() int { return 41 - 40 }\n"
    suite, tests = "shop_test.go", """package shop

import "testing"

func TestOld(t *testing.T) { if Old() != 1 { t.Fail() } }
func TestOther(t *testing.T) { t.Run("part", func(t *testing.T) {}) }
func TestLater(t *testing.T) { t.Skip() }
func TestKnown(t *testing.T) { t.Fail() }
"""
    add_code = "func Fresh() int { return 5 }\n"
    add_test = "func TestFresh(t *testing.T) { if Fresh() != 5 { t.Fail() } }\n"
    expects, renames = "!= 1", ("TestOld", "CheckOld")
    passed = 4

    def test_a_test_that_ends_the_program_has_failed(self):
        self.change(tests=lambda text: text.replace('"testing"', '("os"; "testing")') +
                    "func TestExit(t *testing.T) { os.Exit(1) }\n")
        self.assertIn("TestExit", self.refusal())

    def test_the_flags_in_gos_own_settings_hold(self):
        subprocess.run(["go", "env", "-w", "GOFLAGS=-run=TestOld"], env=self.env, check=True)
        self.assertEqual(self.prove(code=0)["tests"]["passed"], 1)


class Cargo(Runner, Proving):
    """Its tests are in its source file."""

    programs = ("cargo",)
    command = "cargo test --offline"
    others = {"Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
              ".gitignore": "/target\nCargo.lock\n"}
    source = suite = "src/lib.rs"
    code = tests = """pub fn old() -> i32 { 41 - 40 }

#[cfg(test)]
mod tests {
    #[test] fn the_old() { assert!(super::old() == 1, "{}", '}'); }
    #[test] fn other() {}
    #[test] #[ignore] fn later() {}
    #[test] fn known() { panic!() }
}
"""
    add_code, add_test = "pub fn fresh() -> i32 { 5 }\n", "#[test] fn the_fresh() { assert!(fresh() == 5); }\n"
    expects, renames = "== 1", ("#[test] fn the_old", "fn the_old")

    def setUp(self):
        super().setUp()
        self.env["RUSTUP_HOME"] = os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup"))

    def test_an_inline_test_that_cannot_fail(self):
        self.change(lambda text: self.add_code + text + "#[test] fn the_fresh() {}\n")
        self.assertEqual(self.findings(), {"new-tests": "new-tests", self.source: "reach"})

    def test_inline_tests_are_followed_when_their_file_moves(self):
        self.commit({"src/a.rs": self.code, "src/lib.rs": "pub mod a;\n"})
        moves = "git mv src/a.rs src/b.rs; echo 'pub mod b;' > src/lib.rs"
        self.edit(moves)
        self.prove(code=0)
        self.edit(moves + "; sed -i 's/41 - 40/42 - 40/; s/== 1/== 2/' src/b.rs")
        self.assertIn("kept-tests", [finding["floor"] for finding in self.prove(code=3)["findings"]])


class Ctest(Runner, Proving):
    programs = ("cmake",)
    command = "cmake -S . -B build && ctest --test-dir build"
    others = {"CMakeLists.txt": "cmake_minimum_required(VERSION 3.20)\nproject(shop NONE)\nenable_testing()\n"
                                "add_subdirectory(tests)\n"}
    source, code = "shop.sh", "old() { echo $((41 - 40)); }\n"
    suite, tests = "tests/CMakeLists.txt", """function(check name line)
  add_test(NAME ${name} COMMAND sh -c ". ${PROJECT_SOURCE_DIR}/shop.sh && ${line}")
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()
check(old "test `old` -eq 1")
check(other true)
check(later "exit 77")
check(known false)
"""
    add_code, add_test = "fresh() { true; }\n", "check(fresh fresh)\n"
    expects, renames = "-eq 1", ("check(old", "#check(old")

    def test_the_cache_does_not_keep_the_bases_options(self):
        top = self.others["CMakeLists.txt"] + 'option(ON_FIRE "" OFF)\nadd_test(cool test ${ON_FIRE} = OFF)\n'
        self.commit({"CMakeLists.txt": top})
        self.edit(**{"CMakeLists.txt": top.replace('"" OFF', '"" ON')})
        self.assertIn("1 test failed: cool", self.refusal())

    def test_the_build_may_name_a_new_test_file(self):
        self.edit("""echo 'add_test(NAME fresh COMMAND sh ${PROJECT_SOURCE_DIR}/tests/fresh.sh)' >> CMakeLists.txt
                     echo true > tests/fresh.sh""")
        self.prove(code=0)


class GoogleTest(Runner, Proving):
    programs = ("g++",)
    command = "g++ shop_test.cpp -lgtest -lgtest_main -pthread -o check && ./check"
    source, code = "shop.hpp", "int Old() { return 41 - 40; }\nint Fresh();\n"
    suite, tests = "shop_test.cpp", """#include <gtest/gtest.h>
#include "shop.hpp"
TEST(Shop, Old) { EXPECT_TRUE(Old() == 1); }
TEST(Shop, Other) {}
TEST(Shop, DISABLED_Later) {}
TEST(Shop, Known) { FAIL(); }
"""
    add_code, add_test = "int Fresh() { return 5; }\n", "TEST(Shop, Fresh) { EXPECT_EQ(Fresh(), 5); }\n"
    expects, renames = "== 1", ("Shop, Old", "Shop, DISABLED_Old")


class Bats(Runner, Proving):
    programs = ("bats",)
    command = "bats test"
    source, code = Ctest.source, Ctest.code
    suite, tests = "test/shop.bats", """setup() { . ./shop.sh; }
@test "has the old" { [ "$(old)" -eq 1 ]; }
@test "has another" { true; }
@test "is for later" { skip; }
@test "is known" { false; }
"""
    add_code, add_test = Ctest.add_code, '@test "is fresh" { fresh; }\n'
    expects, renames = "-eq 1", ('old" {', 'old" { skip;')


class Rspec(Runner, Proving):
    programs = ("rspec",)
    command = "rspec"
    source, code = "lib/shop.rb", "def old() = 41 - 40\n"
    suite, tests = "spec/shop_spec.rb", """require "shop"
describe "the shop" do
  it("has the old") { expect(old).to eq 1 }
  it("has another") {}
  xit("is for later") {}
  it("is known") { raise }
end
"""
    add_code, add_test = "def fresh() = 5\n", 'describe("more") { it("is fresh") { expect(fresh).to eq 5 } }\n'
    expects, renames = "eq 1", ('it("has the old"', 'xit("has the old"')
