"""Which test command runs: the guess, and whose settings apply. projects_test.cpp has the rules for guessing."""
import json
import shutil

from support.promises import in_every_process
from support.proving import Proving
from support.sandbox import Sandbox, skip
from support.story import SUITE

NOTED = {"test_cmd": f'touch "$STAGE/tested"; {SUITE}', "setup_cmd": 'pwd >> "$STAGE/set-up"'}


def push_unseen(case, files):
    """As a colleague does: the checkout neither has the commit nor has fetched it."""
    before = case.git("rev-parse", "HEAD")
    case.commit(files)
    case.git("reset", "-q", "--hard", before)
    case.git("update-ref", "refs/remotes/origin/main", before)


def switch_to_orphan(case, settings):
    case.git("switch", "-q", "--orphan", "pages")
    commit_here(case, settings)


def commit_here(case, settings):
    (case.repo / "bottega.json").write_text(json.dumps(settings))
    case.git("add", "-A")
    case.git("commit", "-qm", "Change the settings")


@in_every_process
class BasesSettings:
    def test_they_apply_unpulled_and_on_an_unrelated_branch(self):
        push_unseen(self, {"bottega.json": NOTED})
        switch_to_orphan(self, {"test_cmd": ""})
        self.agents(author='grep -xF "$PWD" "$STAGE/set-up" > "$STAGE/was-set-up"')
        self.complete()
        self.assertTrue((self.stage / "tested").exists())
        self.assertTrue((self.stage / "was-set-up").read_text())

    def test_a_guess_is_called_one_once_in_a_command(self):
        self.commit({"bottega.json": {}, "Makefile": "test:\n\t" + SUITE.replace("$", "$$") + "\n"})
        self.complete()
        self.assertEqual(max(said.count("is a guess") for said in self.stderrs), 1)


class Edits(Sandbox):
    def setUp(self):
        super().setUp()
        self.commit({"bottega.json": {"test_cmd": "echo base"}})

    def assert_tests_run_as(self, command):
        self.assertIn(f"tests run as: {command}", self.bottega("doctor", code=None).stdout)

    def test_an_edit_that_the_base_lacks_applies_committed_or_not(self):
        self.git("switch", "-qc", "mine")
        commit_here(self, {"test_cmd": "echo committed"})
        self.assert_tests_run_as("echo committed")
        (self.repo / "bottega.json").write_text('{"test_cmd": "echo uncommitted"}')
        self.assert_tests_run_as("echo uncommitted")
        (self.repo / "bottega.json").unlink()
        self.assert_tests_run_as("echo base")

    def test_an_unpushed_edit_on_the_trunk_outlasts_a_switch_of_branch(self):
        commit_here(self, {"test_cmd": "echo unpushed"})
        self.git("switch", "-qc", "older", "origin/main")
        self.assert_tests_run_as("echo unpushed")

    def test_an_edited_makefile_turns_no_test_off(self):
        self.commit({"bottega.json": {}, "Makefile": "test:\n"})
        (self.repo / "Makefile").write_text("all:\n")
        self.assert_tests_run_as("make test")

    def test_a_shallow_clone_is_read_too(self):
        self.commit({"app/bottega.json": {"test_cmd": "echo app"}, "app/main.c": ""})
        clone = self.root / "shallow"
        self.git("clone", "-q", "--depth=1", f"file://{self.origin}", clone)
        (clone / "app/bottega.json").unlink()
        self.assertIn("echo app, in app", self.bottega("doctor", code=None, cwd=clone / "app").stdout)

    def test_go_names_its_guess_once(self):
        self.commit({"bottega.json": {}, "Makefile": "test:\n\ttrue\n"})
        for flags in ([], ["--quick"]):
            done = self.bottega("go", "List notes", "--yes", *flags)
            self.assertEqual((done.stdout + done.stderr).count("is a guess"), 1, flags)


class Prove(Proving):
    def test_a_guess_is_named_beside_the_json(self):
        self.commit({"Makefile": "test:\n\ttrue\n"})
        self.edit("touch more")
        self.prove(code=0)
        self.assertEqual(self.stderrs[-1].count('is a guess; to choose, set "test_cmd" in bottega.json'), 1)

    def test_unpushed_settings_on_the_trunk_are_the_bases_and_a_branchs_are_not(self):
        self.commit({"Makefile": "test:\n\ttrue\n"})
        commit_here(self, {"test_cmd": "test ! -e broken"})
        self.edit("touch more")
        self.assertEqual(self.prove(code=0)["findings"], [])
        self.assertEqual(self.findings("--base", "origin/main"), {"bottega.json": "kept-tests"})
        self.edit("touch broken")
        commit_here(self, {"test_cmd": "true"})
        self.assertIn("test ! -e broken", self.refusal())

    def test_a_python_project_that_nothing_installs_is_imported(self):
        self.commit({"setup.py": "", "src/post/__init__.py": "FEE = 2\n",
                     "test/test_post.py": "import post\ndef test_fee(): assert post.FEE == 2\n"})
        self.edit("touch more")
        self.assertEqual(self.prove(code=0)["tests"]["passed"], 1)

    def test_a_failure_in_one_go_module_hides_no_other(self):
        if not shutil.which("go", path=self.env["PATH"]):
            skip("go is not installed")
        test = 'package m\n\nimport "testing"\n\nfunc Test{}(t *testing.T) {{}}\n'
        self.commit({"go.mod": "module top\n", "top_test.go": test.format("Top"),
                     "an api/go.mod": "module api\n", "an api/api_test.go": test.format("Api")})
        self.edit("sed -i 's/{}/{ t.Fail() }/' top_test.go */api_test.go")
        self.assertEqual(self.prove(code=3)["tests"]["failed"], 2)
