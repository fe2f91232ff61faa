"""For random projects and changes, bottega's verdict is the one that a fresh clone gives.

BOTTEGA_TEST_SEEDS takes other seeds than the default ones: one, as in `17`, or a range, as in `40-999`.
"""
import json
import os
import pprint
import re
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from itertools import product
from pathlib import Path

from support.random_projects import COMMANDS, EARLIER, KINDS, scenario_of
from support.sandbox import Sandbox

DEFAULT_SEEDS = range(2 * len(KINDS))
PASSES, FAILS, EXCUSED = "passes", "fails", "fails only as the base does"


def chosen_seeds():
    first, _, last = os.environ.get("BOTTEGA_TEST_SEEDS", "").partition("-")
    return range(int(first), int(last or first) + 1) if first else DEFAULT_SEEDS


@dataclass
class CloneRun:
    exit_code: int
    passed: set
    failed: set
    output: str


def tests_marked(mark, report):
    """A skipped test has more on its line, so it is neither `ok` nor `not ok`."""
    return set(re.findall(rf"^{mark} [\d ]*- (\S+)$", report, re.M))


class FreshClone(Sandbox):
    def setUp(self):
        super().setUp()
        self.git("config", "--global", "protocol.file.allow", "always")

    def sh(self, *commands):
        done = subprocess.run(["sh", "-ec", "\n".join(commands)], cwd=self.repo, env=self.env,
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, f"{commands}: {done.stderr}")

    # The oracle, in which bottega has no part

    def run_in_clone(self, scenario, branch):
        clone = Path(tempfile.mkdtemp(dir=self.root)) / self.folder
        steps = ['git clone -q --recurse-submodules -b "$1" "$2" "$3"', 'cd "$3"',
                 scenario.setup_cmd or "true", scenario.test_cmd]
        done = subprocess.run(["sh", "-c", " && ".join(steps), "sh", branch, self.repo, clone], cwd=self.root,
                              env=self.env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        results = clone / "results.tap"
        report = results.read_text() if results.exists() else ""
        return CloneRun(done.returncode, tests_marked("ok", report), tests_marked("not ok", report), done.stdout)

    def ask_a_clone(self, scenario, checkout):
        """Commits what is in the checkout. Gives a fresh clone's verdict on that, and its run."""
        self.git("add", "-A", cwd=checkout)
        self.git("commit", "-q", "--allow-empty", "-m", "Work", cwd=checkout)
        work = self.run_in_clone(scenario, self.git("branch", "--show-current", cwd=checkout))
        if not work.passed:
            return FAILS, work
        if work.exit_code == 0:
            return PASSES, work
        # With no results by test, nobody can tell an old failure from a new one.
        can_be_excused = scenario.runner != "exit code" and work.failed
        if can_be_excused and work.failed <= self.run_in_clone(scenario, self.trunk).failed:
            return EXCUSED, work
        return FAILS, work

    # What bottega says

    def prove(self, change, is_committed):
        self.sh(f"git switch -qc mine {self.trunk}", *change)
        if is_committed:
            self.sh("git add -A", "git commit -qm Work")
        done = self.bottega("prove", "--json", code=None)
        self.assertIn(done.returncode, (0, 3), done.stderr)
        return json.loads(done.stdout)

    def run_task(self, change, title):
        """The implementer makes the change once, and leaves it as it is after a refusal."""
        (self.stage / "roles").write_text("")
        self.turns(implementer=["\n".join([*change, "echo Implemented."]), "echo 'It stays.'"])
        done = self.bottega("go", title, "--quick", "--yes", "--rounds", "1", code=None)
        self.assertIn(done.returncode, (0, 3), done.stderr)
        [task] = [task for task in self.json("list") if task["title"] == title]
        self.assertNotIn("dispatch-failed", done.stderr, "the change could not be made")
        return self.json("show", task["id"])

    def make_earlier_run(self, scenario):
        change = scenario.change if "same tree" in scenario.earlier else [scenario.other_change]
        if scenario.earlier.startswith("task"):
            self.run_task(change, "Earlier work")
        elif scenario.earlier.startswith("prove"):
            self.prove(change, is_committed=True)
            self.sh(f"git switch -q {self.trunk}", "git branch -qm mine earlier", "git submodule -q update")

    # Holding the one to the other

    def check_proof(self, answer, verdict):
        [holds] = [floor["holds"] for floor in answer["floors"] if floor["floor"] == "tests"]
        if verdict == FAILS:
            self.assertFalse(holds, "false pass: the floor `tests` holds")
            self.assertFalse(answer["proved"], "false pass: the work is proved")
        elif verdict == PASSES or "known-failures" not in [finding["name"] for finding in answer["findings"]]:
            self.assertTrue(holds, "false alarm: the floor `tests` does not hold")

    def check_task(self, task, verdict):
        if verdict == FAILS:
            self.assertNotEqual(task["phase"], "done", "false pass: the task is done")
        elif task["phase"] != "done":
            raised = [finding["name"] for floor in task["floors"] for finding in floor["findings"]]
            self.assertTrue(raised, "false alarm: the task is not done, and no finding says why")
            if verdict == PASSES or "known-failures" not in raised:
                answers = [floor["answer"] for floor in task["floors"] if floor["floor"] == "tests"]
                self.assertEqual(set(answers), {"pass"}, "false alarm: the floor `tests` does not hold")

    def try_scenario(self, scenario, verdicts):
        self.sh(*scenario.prepare)
        self.commit({**scenario.files, "bottega.json": scenario.settings})
        self.make_earlier_run(scenario)
        self.sh(scenario.meanwhile)
        if scenario.by_task:
            said = self.run_task(scenario.change, "Judged work")
            checkout, check = said["worktree"], self.check_task
        else:
            said = self.prove(scenario.change, scenario.is_committed)
            checkout, check = self.repo, self.check_proof
        verdict, run = self.ask_a_clone(scenario, checkout)
        verdicts.add((scenario.by_task, verdict))
        with self.explained(f"A fresh clone {verdict}", asdict(run)), self.explained("bottega said", said):
            check(said, verdict)

    @contextmanager
    def explained(self, heading, facts):
        """Adds the facts to the message of an assertion that fails."""
        try:
            yield
        except AssertionError as failure:
            raise AssertionError(f"{failure}\n\n{heading}:\n{pprint.pformat(facts, width=120)}") from None

    def test_the_verdict_is_a_fresh_clones(self):
        start_again, seeds, verdicts = self.save_world(), chosen_seeds(), set()
        for scenario in map(scenario_of, seeds):
            start_again()
            with self.subTest(seed=scenario.seed, kind=scenario.kind, by_task=scenario.by_task):
                with self.explained(f"BOTTEGA_TEST_SEEDS={scenario.seed} repeats this scenario", asdict(scenario)):
                    self.try_scenario(scenario, verdicts)
        if seeds == DEFAULT_SEEDS:
            self.assertEqual(verdicts, set(product((False, True), (PASSES, FAILS, EXCUSED))))

    def test_the_default_seeds_have_every_kind_of_change_runner_and_earlier_run(self):
        scenarios = [scenario_of(seed) for seed in DEFAULT_SEEDS]
        self.assertEqual({(each.kind, each.by_task) for each in scenarios}, set(product(KINDS, (False, True))))
        self.assertEqual({(each.earlier, each.by_task) for each in scenarios}, set(product(EARLIER, (False, True))))
        self.assertEqual({each.runner for each in scenarios}, set(COMMANDS))
