"""A runner that expects the known failures passes, and still fails for any other cause."""
from support.proving import Proving

PYTHON = {"test_lost.py": "import absent\n", "shop.py": "",
          "test_a.py": "import unittest\nclass A(unittest.TestCase):\n    def test_a(self): pass\n"}
GO_TESTS = """package a

import "testing"

func TestParts(t *testing.T) {
    t.Run("is known", func(t *testing.T) { panic("known") })
    t.Run("is", func(t *testing.T) { if Broken { t.Fail() } })
}
func TestPartsToo(t *testing.T) {}
"""


class Expecting(Proving):
    def passes(self, command, files):
        self.commit({"bottega.json": {"test_cmd": command}, **files})
        self.edit(**{"README.md": "More.\n"})
        return self.prove(code=0)["tests"]

    def test_a_file_that_does_not_load_and_the_stage_after_it(self):
        tests = self.passes("pytest --continue-on-collection-errors && test ! -s shop.py", PYTHON)
        self.assertEqual(tests["known_failures"], ["test_lost.py::test_lost.py"])
        self.edit(**{"shop.py": "pass\n"})
        self.prove(code=3)

    def test_tox_passes_the_hooks_on(self):
        settings = "[tox]\nskipsdist = true\n[testenv]\nsetenv = PYTHONPATH = src\ncommands = python -m unittest\n"
        tests = self.passes("tox", {**PYTHON, "tox.ini": settings, ".gitignore": ".tox\n__pycache__\n"})
        self.assertEqual((tests["passed"], tests["failed"]), (1, 1))

    def test_go_reaches_the_subtest_after_a_known_panic(self):
        self.passes("go test ./...", {
            "go.mod": "module example.invalid/shop\n\ngo 1.19\n", "a/a.go": "package a\n\nconst Broken = false\n",
            "a/a_test.go": GO_TESTS, "b/b_test.go": "package b\n\nvar _ = absent\n",
            "c/c_test.go": 'package c\n\nimport "testing"\n\nfunc TestC(t *testing.T) {}\n'})
        self.edit("sed -i s/false/true/ a/a.go")
        self.assertRegex(self.refusal(), "for another reason")

    def test_node_does_not_hide_an_error_behind_a_known_failure(self):
        self.passes("node --test a.test.js", {"shop.js": "", "a.test.js": """const test = require("node:test");
test("is known", () => { throw Error(); });
test("starts the shop", () => { require("./shop.js"); });
"""})
        self.edit(**{"shop.js": "setTimeout(() => { throw Error(); }, 100);\n"})
        self.prove(code=3)
