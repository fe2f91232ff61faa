"""`git gc --prune=now` in the user's repository breaks no job and no proof."""
import subprocess

from support.promises import InTask, in_every_process
from support.story import SUITE

COLLECT = 'ask=$(mktemp "$STAGE/gc/XXXXXX" 2>&1); while [ -e "$ask" ]; do sleep 0.02; done'
NEW_TEST = "mkdir -p src; echo made > src/add-note; echo 'test -e src/add-note' > tests/new.sh"


class Collecting:
    def collect(self):
        self.git("reflog", "expire", "--expire=now", "--all")
        self.git("gc", "-q", "--prune=now")

    def collecting(self, *words):
        """Runs bottega, and collects garbage whenever one of its jobs runs COLLECT. Gives its exit code and output."""
        (self.stage / "gc").mkdir()
        with open(self.stage / "said", "w") as said:
            run = self.spawn(*words, stdout=said, stderr=subprocess.STDOUT)

        def has_ended():
            for ask in self.stage.glob("gc/*"):
                self.collect()
                ask.unlink()
            return run.poll() is not None
        self.wait_until(has_ended, "bottega", 120)
        (self.stage / "gc").rmdir()
        self.assertEqual(self.git("for-each-ref", "refs/bottega/held"), "")
        self.git("fsck", "--no-dangling")
        return run.returncode, (self.stage / "said").read_text()


@in_every_process
class DuringJobs(Collecting):
    def test_in_each_agent_and_each_run_of_the_suite(self):
        self.change_settings(test_cmd=f"{COLLECT}; {SUITE}", test_jobs=1)
        self.agents(author=f"{NEW_TEST}; git add -A; git commit -m Draft; {COLLECT}; echo more > src/more",
                    reviewer=COLLECT)
        self.begin()
        code, said = self.collecting(*self.command())
        self.assertEqual(code, self.finished, said)
        self.deliver()
        self.assertIn("src/more", self.delivered())


class InOneRepository(Collecting, InTask):
    def test_prove_of_uncommitted_work(self):
        self.change_settings(test_cmd=f"{COLLECT}; {SUITE}", test_jobs=1)
        subprocess.run(["sh", "-ec", NEW_TEST], cwd=self.repo, check=True)
        code, said = self.collecting("prove", "--hunks")
        self.assertEqual(code, 0, said)

    def test_a_test_checkout_that_was_put_away_meanwhile(self):
        self.change_settings(setup_cmd="mkdir lib; touch lib/x")
        (self.repo / "draft").write_text("Never committed.\n")
        self.bottega("prove")
        (self.repo / "draft").unlink()
        self.collect()
        self.new()  # From here on, the test checkouts stay among the worktrees.
        self.bottega("doctor", "--tests", code=None)
        self.git("fsck", "--no-dangling")

    def test_an_agents_file_whose_content_the_repository_had_as_garbage(self):
        self.configure(launcher="none")
        for script in ("git add -A", "git add -A; git commit -m Draft"):
            with self.subTest(script):
                (self.stage / "old").write_text("made\n" + script + "\n")
                self.git("hash-object", "-w", self.stage / "old")
                self.agents(author=f'cp "$STAGE/old" src/old; {script}; {COLLECT}')
                self.begin()
                code, said = self.collecting(*self.command())
                self.assertEqual(code, 0, said)
                self.bottega("pr", self.task)
                self.assertIn("src/old", self.pushed_files())
