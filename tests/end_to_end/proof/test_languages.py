"""`reach` and `mutants` in each language, with its real runner and with strict compilers."""
import os
import shutil
from pathlib import Path

from support.proving import Proving
from support.sandbox import TESTS, skip

NODE_TOOLS = TESTS / "node_modules"


class Language:
    """The work adds `refund`, whose tests miss the branch that gives 50, and `twice`, which a test calls unchecked.

    `source` and `suite` are each a path, what the base has there, and what the work puts in place of "NEW".
    """

    program = None
    others = {}
    names_tests = True
    slow_test = None

    def setUp(self):
        super().setUp()
        program = self.program or self.command.split()[0]
        found = shutil.which(program, path=f"{NODE_TOOLS}/.bin:{os.environ['PATH']}") or skip(f"{program} is missing")
        self.env["PATH"] += f":{Path(found).parent}"
        self.env["RUSTUP_HOME"] = os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup"))
        (self.root / "node_modules").symlink_to(NODE_TOOLS)

    def work(self, others={}):
        self.commit({**self.others, **others, "bottega.json": {"test_cmd": self.command},
                     **{path: old.replace("NEW", "") for path, old, _ in (self.source, self.suite)}})
        self.edit(**{path: old.replace("NEW", new) for path, old, new in (self.source, self.suite)})

    def test_an_untested_branch_and_an_unchecked_function(self):
        self.work()
        path = self.source[0]
        lines = (self.repo / path).read_text().splitlines()
        line = next(number for number, text in enumerate(lines, 1) if "50" in text)
        answer = self.prove("--thorough", code=3)  # A busy machine would use up the time for mutants.
        self.assertEqual((answer["reach"]["not_run"], answer["reach"]["not_measured"]),
                         ([{"path": path, "line": line}], []))
        findings = {finding["floor"]: finding["detail"] for finding in answer["findings"] if finding["name"] == path}
        self.assertRegex(findings["mutants"], "(?i)^[^;]*still passes if `[a-z.]*twice`[^;]*$")
        self.assertEqual(answer["mutants"]["killed"] > 0, self.names_tests, answer["mutants"])


class Selecting(Language):
    """A runner that can be asked for the changed tests alone. `slow_test` takes two seconds, and notes where it ran."""

    def test_a_slow_test_is_not_run_for_what_the_changed_tests_show(self):
        self.source = *self.source[:2], self.plain_refund
        self.suite = *self.suite[:2], self.suite[2].splitlines()[0] + "\n"
        self.work(dict([self.slow_test]))
        answer = self.prove(code=0)
        self.assertGreater(answer["mutants"]["killed"], 0)
        self.assertNotIn("-probes/", (self.stage / "slow").read_text())


class Pytest(Selecting, Proving):
    command = "python3 -W error -m pytest -q"
    source = ("shop.py", "def fee(kg):\n    return kg\nNEW",
              "def refund(kg):\n    if kg > 9:\n        return 50\n    return kg + 1\n"
              "def twice(kg):\n    return kg * 2\n")
    plain_refund = "def refund(kg):\n    return kg + 1\n"
    suite = ("test_shop.py", "import unittest, shop\nclass Shop(unittest.TestCase):\n"
             "    def test_fee(self): self.assertEqual(shop.fee(1), 1)\nNEW",
             "    def test_refund(self): self.assertEqual(shop.refund(3), 4)\n"
             "    def test_twice(self): shop.twice(2)\n")
    slow_test = ("test_a_slow.py", "import os, unittest\nclass Slow(unittest.TestCase):\n"
                 "    def test_slow(self): os.system('sleep 2; pwd >> $STAGE/slow')\n")


class Unittest(Pytest):
    command = "python3 -m unittest"


SLOW_IN_NODE = 'it("is slow", () => { require("child_process").execSync("sleep 2; pwd >> $STAGE/slow"); });\n'


class Mocha(Selecting, Proving):
    command = "mocha --check-leaks --timeout 9000"
    source = ("shop.js", '"use strict"\nexports.fee = (kg) => kg\nNEW',
              "exports.refund = function (kg) {\n  if (kg > 9) return 50\n  return kg + 1\n}\n"
              "exports.twice = (kg) => kg * 2\n")
    plain_refund = "exports.refund = (kg) => kg + 1\n"
    suite = ("test/shop.test.js", 'const assert = require("assert"), shop = require("../shop");\n'
             'it("fee", () => assert.equal(shop.fee(1), 1));\nNEW',
             'it("refund", () => assert.equal(shop.refund(3), 4));\nit("twice", () => { shop.twice(2); });\n')
    slow_test = "test/a.test.js", SLOW_IN_NODE


class NodeTest(Mocha):
    command, head = "node --test test/*.js", 'const { it } = require("node:test");\n'
    suite = Mocha.suite[0], head + Mocha.suite[1], Mocha.suite[2]
    slow_test = Mocha.slow_test[0], head + SLOW_IN_NODE


class JestWithACoverageGate(Mocha):
    command = "jest -i --coverage --coverageReporters=none"
    others = {"package.json": {"jest": {"coverageThreshold": {"global": {"functions": 100}}}}}


class MochaAfterALinter(Language, Proving):
    command, program, source, suite = "npm test", "mocha", Mocha.source, Mocha.suite
    others = {"package.json": {"scripts": {"pretest": "eslint shop.js", "test": "mocha"}},
              "eslint.config.js": 'module.exports = [{ rules: { "max-len": "error" } }];\n'}


class Vitest(Selecting, Proving):
    command = "vitest run --globals"
    others = {"package.json": {"type": "module"}}
    source = ("shop.ts", "export const fee = (kg: number): number => kg;\nNEW",
              "export function refund(kg: number): number {\n  if (kg > 9) return 50;\n  return kg + 1;\n}\n"
              "export const twice = (kg: number): number => kg * 2;\n")
    plain_refund = "export const refund = (kg: number) => kg + 1;\n"
    suite = ("shop.test.ts", 'import * as shop from "./shop";\ndeclare const it: any, expect: any;\n'
             'it("fee", () => expect(shop.fee(1)).toBe(1));\nNEW',
             'it("refund", () => expect(shop.refund(3)).toBe(4));\nit("twice", () => { shop.twice(2); });\n')
    slow_test = "a.test.js", SLOW_IN_NODE


class TsJest(Language, Proving):
    command, source, suite = "jest -i", Vitest.source, Vitest.suite
    others = {"package.json": {"jest": {"transform": {r"\.ts$": str(NODE_TOOLS / "ts-jest")}}},
              "tsconfig.json": {"compilerOptions": {
                  "strict": True, "noUnusedLocals": True, "noUnusedParameters": True, "noImplicitReturns": True,
                  "allowUnreachableCode": False, "esModuleInterop": True, "types": [], "lib": ["es5"]}}}


class Go(Selecting, Proving):
    command = "go vet ./... && go test ./..."
    others = {"go.mod": "module example.invalid/shop\n\ngo 1.19\n"}
    source = ("shop.go", "package shop\n\nfunc Fee(kg int) int { return kg }\nNEW",
              "func Refund(kg int) int {\n\tif kg > 9 {\n\t\treturn 50\n\t}\n\treturn kg + 1\n}\n"
              "func Twice(kg int) (int, error) { return kg * 2, nil }\n")
    plain_refund = "func Refund(kg int) int { return kg + 1 }\n"
    suite = ("shop_test.go", 'package shop\n\nimport "testing"\n\n'
             "func TestFee(t *testing.T) { if Fee(1) != 1 { t.Fail() } }\nNEW",
             "func TestRefund(t *testing.T) { if Refund(3) != 4 { t.Fail() } }\n"
             "func TestTwice(t *testing.T) { _, _ = Twice(2) }\n")
    slow_test = ("a_test.go", 'package shop\n\nimport ("os/exec"; "testing")\n\n'
                 'func TestSlow(t *testing.T) { _ = exec.Command("sh", "-c", "sleep 2; pwd >> $STAGE/slow").Run() }\n')


class Cargo(Language, Proving):
    command = "cargo test --offline --lib --tests"
    others = {"Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
              ".gitignore": "/target\nCargo.lock\n"}
    source = ("src/lib.rs", "#![no_std]\n#![deny(warnings, rust_2018_idioms)]\n#![forbid(unsafe_code)]\n"
              "pub fn fee(kg: u8) -> u8 { kg }\nNEW",
              "pub fn refund(kg: u8) -> u8 {\n    match kg {\n        9 => 50,\n        _ => kg + 1,\n    }\n}\n"
              "pub fn twice(kg: u8) -> u8 { kg * 2 }\n")
    suite = ("tests/shop.rs", "#[test] fn fee() { assert_eq!(shop::fee(1), 1); }\nNEW",
             "#[test] fn refund() { assert_eq!(shop::refund(3), 4); }\n#[test] fn twice() { shop::twice(2); }\n")


STRICT = "-Wall -Wextra -pedantic -Werror -Wshadow -Wconversion"


class C89(Language, Proving):
    command, names_tests = f"gcc -std=c89 {STRICT} test_shop.c -o check && ./check", False
    source = ("shop.h", "#ifndef SHOP_H\n#define SHOP_H\nint fee(int kg) { return kg; }\nNEW#endif\n",
              "int refund(int kg) {\n  int most = 9;\n  int more = kg + 1;\n  if (kg > most)\n    return 50;\n"
              "  return more;\n}\nint twice(int kg) { return kg * 2; }\n")
    suite = ("test_shop.c", '#include "shop.h"\n#include "shop.h"\nint main(void) {\nNEW  return fee(0);\n}\n',
             "  if (refund(3) != 4) return 1;\n  twice(2);\n")


class CppUnderCtest(Language, Proving):
    command, program = "cmake -S . -B build && cmake --build build && ctest --test-dir build", "clang++-19"
    others = {".gitignore": "/build\n", "CMakeLists.txt": f"""cmake_minimum_required(VERSION 3.20)
set(CMAKE_CXX_COMPILER clang++-19)
project(shop CXX)
add_compile_options({STRICT} -Wold-style-cast)
add_executable(check test_shop.cpp)
enable_testing()
add_test(NAME shop COMMAND check)
"""}
    source = ("shop.hpp", "#pragma once\nstruct Shop {\n  static int fee(int kg) { return kg; }\nNEW};\n",
              "  template <class Kg> static Kg refund(Kg kg) {\n    if (kg > 9)\n      return 50;\n"
              "    return kg + 1;\n  }\n  static int twice(int kg) { return kg * 2; }\n")
    suite = ("test_shop.cpp", '#include "shop.hpp"\nint main() {\nNEW  return Shop::fee(0);\n}\n',
             "  if (Shop::refund(3) != 4) return 1;\n  Shop::twice(2);\n")


class Java(Language, Proving):
    path, names_tests = "-cp /usr/share/java/junit4.jar:out", False
    command = f"javac -Xlint:all,-path -Werror {path} -d out *.java && java {path} org.junit.runner.JUnitCore ShopTest"
    source = ("Shop.java", "class Shop {\n  static int fee(int kg) { return kg; }\nNEW}\n",
              "  static int refund(int kg) {\n    if (kg > 9) return 50;\n    return kg + 1;\n  }\n"
              "  static int twice(int kg) { return kg * 2; }\n")
    suite = ("ShopTest.java", "import org.junit.*;\npublic class ShopTest {\n  public ShopTest() {}\n"
             "  @Test public void fee() { Assert.assertEquals(1, Shop.fee(1)); }\nNEW}\n",
             "  @Test public void refund() { Assert.assertEquals(4, Shop.refund(3)); }\n"
             "  @Test public void twice() { Shop.twice(2); }\n")


class Rspec(Selecting, Proving):
    command = "rspec --warnings"
    source = ("lib/shop.rb", "# frozen_string_literal: true\ndef fee(kg) = kg\nNEW",
              "def refund(kg)\n  return 50 if kg > 9\n  kg + 1\nend\ndef twice(kg)\n  kg * 2\nend\n")
    plain_refund = "def refund(kg)\n  kg + 1\nend\n"
    suite = ("spec/shop_spec.rb", 'require "shop"\ndescribe "shop" do\nit("fee") { expect(fee(1)).to eq(1) }\nNEWend\n',
             'it("refund") { expect(refund(3)).to eq(4) }\nit("twice") { twice(2) }\n')
    slow_test = "spec/a_spec.rb", 'describe("a") { it("is slow") { system("sleep 2; pwd >> $STAGE/slow") } }\n'


class Bats(Language, Proving):
    command = "bats test"
    source = ("shop.sh", 'set -eu\nfee() { echo "$1"; }\nNEW',
              'refund() {\n  if [ "$1" -gt 9 ]; then\n    echo 50\n  else\n    echo $(($1 + 1))\n  fi\n}\n'
              "twice() { echo $(($1 * 2)); }\n")
    suite = ("test/shop.bats", 'setup() { . ./shop.sh; }\n@test "fee" { [ "$(fee 1)" = 1 ]; }\nNEW',
             '@test "refund" { [ "$(refund 3)" = 4 ]; }\n@test "twice" { twice 2; }\n')
