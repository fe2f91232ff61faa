"""Reports in files and in the output, and what asking a runner for its results leaves as it was."""
import json
from pathlib import Path

from support.proving import Proving


def junit(*cases):
    return f'<testsuite name="Shop">{"".join(cases)}</testsuite>'


PASSES = '<testcase classname="shop.ShopTest" name="old"/>'
FAILS = '<testcase classname="shop.ShopTest" name="old"><failure/></testcase>'


class Reports(Proving):
    """The command only copies a file to where the runner would write it, and exits 0."""

    def writes(self, place, text, others=None, **settings):
        command = f"mkdir -p {Path(place).parent}; [ ! -e made ] || cp made {place}"
        self.commit({"bottega.json": {"test_cmd": command, **settings}, "made": text, **(others or {})})

    def test_maven_and_gradle(self):
        for marker, place in (("pom.xml", "app/target/surefire-reports/TEST-shop.ShopTest.xml"),
                              ("build.gradle.kts", "build/test-results/test/TEST-shop.ShopTest.xml")):
            self.git("switch", "-qf", self.trunk)
            self.writes(place, junit(PASSES), {marker: ""}, caches=["app/target", "build"])
            self.edit(made=junit(FAILS))
            self.assertIn("exited with 0, and 1 test failed: shop.ShopTest::old", self.refusal())
            self.edit("rm made")  # The last report is still in the cache.
            self.assertIn("gave no results by test, as it does on the base", self.refusal())

    def test_tap(self):
        self.writes("out/all.tap", "\ufeffTAP version 13\r\n1..2\r\nok 1 - old\r\nok 2 - other\r\n",
                    test_report="out/*.tap")
        self.edit(made="1..2\nok 1 - old # SKIP\nok 2 - other\n")
        self.assertEqual(self.findings(), {"kept-tests": "kept-tests"})
        self.edit(made="1..2\nok 1 - old\n")
        self.assertIn("plans 2 tests, but has 1", self.refusal())

    def test_printed_tap_counts_unless_a_test_printed_it(self):
        self.commit({"bottega.json": {"test_cmd": "cat made"}, "made": "1..1\nok 1 - old\n"})
        self.edit(made="1..1\nnot ok 1 - old\n")
        self.assertIn("1 test failed: old", self.refusal())
        self.commit({"bottega.json": {"test_cmd": "pytest -s"},
                     "test_a.py": "def test_a(): print('\\n' + open('made').read())\n"})
        tests = self.prove("--base", "mine", code=0)["tests"]
        self.assertEqual((tests["passed"], tests["failed"]), (1, 0))

    def test_one_that_is_damaged_missing_or_too_large_is_no_pass(self):
        self.writes("out.xml", junit(PASSES), test_report="out.xml")
        self.edit(made=junit(PASSES)[:-3])
        self.assertIn("its test report is not XML", self.refusal())
        self.edit("rm made")
        self.assertIn("is missing", self.refusal())
        self.edit("rm made; git mv README.md out.xml")
        self.assertIn("is missing", self.refusal())
        self.git("switch", "-qf", self.trunk)
        self.commit({"bottega.json": {"test_cmd": "truncate -s 65M out.xml", "test_report": "out.xml"}})
        self.edit(made="")
        self.assertIn("is over 64 MiB", self.refusal())


class Asking(Proving):
    def suite(self, command, test="def test_a(): pass\n", **files):
        self.commit({"bottega.json": {"test_cmd": command}, "test_a.py": test, **files})
        self.edit(**{"README.md": "More.\n"})
        return self.prove(code=0)["tests"]

    def test_a_command_that_cannot_stand_it_is_not_asked(self):
        self.assertEqual(self.suite("PYTHONPATH=. /usr/bin/pytest -p no:junitxml")["passed"], 0)
        self.git("commit", "-qam", "More")
        (self.repo / "README.md").write_text("Still more.\n")
        self.prove("--base", "mine", code=0)

    def test_a_runner_that_is_started_twice_gives_both_results(self):
        tests = self.suite("pytest test_a.py && pytest test_b.py", **{"test_b.py": "def test_b(): pass\n"})
        self.assertEqual(tests["passed"], 2)

    def test_a_runner_that_a_test_starts_gives_none(self):
        tests = self.suite("pytest test_a.py", """import subprocess
def test_a():
    for start in ("", "PYTHONPATH=. "):
        assert subprocess.run(start + "pytest inner.py", shell=True).returncode == 1
""", **{"inner.py": "def test_inner(): assert False\n"})
        self.assertEqual((tests["passed"], tests["failed"]), (1, 0))

    def test_the_users_own_sitecustomize_and_options_hold(self):
        (self.stage / "sitecustomize.py").write_text("import builtins\nbuiltins.greeted = True\n")
        self.env.update(PYTHONPATH=str(self.stage), PYTEST_ADDOPTS="-k test_one")
        tests = self.suite("pytest", "def test_one(): assert greeted\ndef test_two(): assert False\n")
        self.assertEqual((tests["passed"], tests["failed"]), (1, 0))

    def test_a_name_with_the_checkouts_path_or_a_secret_is_stored_without_them(self):
        self.env["MY_KEY"] = "not-a-real-key-93417"
        self.configure(env={"TOKEN": "${MY_KEY}"})
        tests = self.suite("pytest", """import os, pytest
def test_a(): pass
@pytest.mark.parametrize("word", [__file__ + os.environ["MY_KEY"]])
def test_b(word): assert False
""")
        self.assertEqual(json.dumps(tests["known_failures"]), '["test_a.py::test_b[test_a.py[masked]]"]')
