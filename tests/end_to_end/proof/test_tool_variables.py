"""What bottega adds to the variables of build and test tools changes nothing else, and keeps builds apart."""
import sys

from support.proving import Proving
from support.sandbox import Sandbox

GO_MODULE = {"go.mod": "module example.invalid/shop\n\ngo 1.19\n"}
GO_TEST = 'package shop\n\nimport "testing"\n\nfunc TestA(t *testing.T) {}\n'
PYTHON_TEST = "import shop\ndef test_one(): assert shop.FEE == 1\n"
FINDER = """import importlib.util, sys
class Finder:
    def find_spec(self, name, path=None, target=None):
        return importlib.util.spec_from_file_location(name, {!r}) if name == "shop" else None
sys.meta_path.append(Finder())
"""


class ToolVariables(Proving):
    def passed(self, command, files):
        self.commit({"bottega.json": {"test_cmd": command}, **files})
        self.edit(**{"README.md": "More.\n"})
        return self.prove(code=0)["tests"]["passed"]

    def test_a_makefiles_default_applies(self):
        makefile = "GOFLAGS ?= -tags=slow\ntest:\n\tgo test $(GOFLAGS) ./...\n"
        self.assertEqual(self.passed("make test", {**GO_MODULE, "Makefile": makefile,
                                                   "a_test.go": "//go:build slow\n\n" + GO_TEST}), 1)

    def test_a_scripts_default_applies(self):
        script = 'PYTHONPATH=${PYTHONPATH:-src} PYTEST_ADDOPTS="${PYTEST_ADDOPTS:--k one}" pytest\n'
        self.assertEqual(self.passed("sh ci/run.sh", {"ci/run.sh": script, "src/shop.py": "FEE = 1\n",
                                                      "test_a.py": PYTHON_TEST + "def test_two(): assert 0\n"}), 1)

    def test_gos_cache_is_off_even_if_the_command_replaces_its_flags(self):
        twice = "export GOFLAGS=-mod=mod; go test ./... && go test ./..."
        self.assertEqual(self.passed(twice, {**GO_MODULE, "a_test.go": GO_TEST}), 2)

    def test_a_command_that_replaces_nodes_options_gives_results(self):
        test = 'require("node:test")("a", () => {});\n'
        command = "NODE_OPTIONS=--no-warnings node --test --test-reporter=dot a.test.js"
        self.assertEqual(self.passed(command, {"a.test.js": test}), 1)

    def test_no_job_shares_a_daemon_or_a_target_folder(self):
        apart = 'test "$CARGO_TARGET_DIR" = "$PWD/target" && echo "$GRADLE_OPTS" | grep -q daemon=false'
        apart += ' && echo "$MVND_DAEMON_STORAGE" | grep -q "^$HOME/.m2/mvnd/bottega/."'
        (self.home / ".cargo").mkdir()
        (self.home / ".cargo/config.toml").write_text(f'[build]\ntarget-dir = "{self.stage}"\n')
        self.commit({"bottega.json": {"setup_cmd": apart, "test_cmd": apart}})
        self.edit(**{"README.md": "More.\n"})
        self.prove(code=0)
        (self.home / ".cargo/config.toml").unlink()
        self.env["CARGO_TARGET_DIR"] = str(self.stage)
        self.prove(code=0)

    def test_an_editable_install_with_a_finder_of_its_own(self):
        site = self.home / "site-packages"
        site.mkdir()
        (site / "finder.py").write_text(FINDER.format(str(self.repo / "src/shop.py")))
        self.env["PYTHONPATH"] = str(site)
        self.commit({"bottega.json": {"test_cmd": "pytest -p finder"}, "src/shop.py": "FEE = 1\n",
                     "test_a.py": PYTHON_TEST})
        self.edit(**{"README.md": "More.\n"})
        self.assertIn("Python loaded shop from your own checkout", self.refusal())
        # As an install does it, before Python's start is over.
        user_site = self.home / ".local/lib/python{}.{}/site-packages".format(*sys.version_info)
        user_site.mkdir(parents=True)
        (user_site / "shop.pth").write_text("import finder\n")
        self.prove(code=0)


class ForAgents(Sandbox):
    def test_a_makefiles_default_applies(self):
        makefile = "export PYTHONPATH ?= src\nshow:\n\tpython3 -Bc 'import shop, bottega_places'\n"
        self.commit({"Makefile": makefile, "src/shop.py": ""})
        self.turns(implementer=['make show && touch "$STAGE/shown"; echo 1 > work; echo Done.'])
        self.done()
        self.assertTrue((self.stage / "shown").exists())
