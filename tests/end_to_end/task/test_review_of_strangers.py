"""`review --pr` runs the code of someone who is no collaborator only in the sandbox, or after --trust."""
import shutil

from support.github_stand_in import STRANGER, GitHubSandbox
from support.sandbox import NEEDS_WORK, READY, TESTS, skip

# Notes who ran it, and whether it could read a file that the sandbox hides.
PROBE = '#!/bin/sh\necho "${0##*/} $1 $(cat ~/.ssh/key 2>/dev/null || echo confined)" >> "$STAGE/ran"\n'
PLANT = "touch ~/.cache/planted"


class Strangers(GitHubSandbox):
    parent = "/var/tmp"  # The sandbox hides /tmp.

    def setUp(self):
        shutil.which("bwrap") or skip("bwrap is not installed")
        super().setUp()
        (self.home / ".ssh").mkdir()
        (self.home / ".ssh/key").write_text("free")
        self.env.update(BOTTEGA_SANDBOX_WRITABLE=str(self.stage), BOTTEGA_SANDBOX_READABLE=str(TESTS))
        for name in ("probe", "hooks/post-checkout", "hooks/post-index-change", "hooks/pre-commit"):
            (self.repo / name).parent.mkdir(exist_ok=True)
            (self.repo / name).write_text(PROBE)
            (self.repo / name).chmod(0o755)
        self.commit({"bottega.json": {"setup_cmd": "./probe setup", "test_cmd": "./probe tests",
                                      "checks": {"lint": f"{PLANT} && ./probe check"}}})
        self.git("config", "core.hooksPath", "hooks")
        self.turns(reviewer=f"./probe reviewer; {READY}", judge=NEEDS_WORK,
                   implementer="./probe implementer; date +%N > more.txt")
        self.number = self.hosted.open_pull("theirs", STRANGER)

    def ran(self):
        return set((self.stage / "ran").read_text().splitlines()) if (self.stage / "ran").exists() else set()

    def test_it_is_refused_until_it_is_trusted(self):
        self.rejects("review", "--pr", self.number, cause="not a collaborator", hint="--trust")
        self.assertEqual(self.ran(), set())
        self.bottega("review", "--pr", self.number, "--trust", code=3)
        self.assertLessEqual({"probe tests free", "probe reviewer free"}, self.ran())

    def test_a_collaborator_needs_no_flag(self):
        self.bottega("review", "--pr", self.hosted.open_pull("ours"), code=3)

    def test_in_the_sandbox_nothing_runs_outside_it_then_or_later(self):
        self.configure(launcher="sandbox")
        self.adopt(self.json("review", "--pr", self.number, code=3))
        self.bottega("resume", self.task, "--rounds", "1", code=3)
        (self.worktree / "edited.txt").write_text("By hand.\n")
        self.bottega("diff", self.task)
        self.rejects("pr", self.task, cause="hooks would have to run", hint="yourself")
        self.configure()
        self.assertIn("outside the sandbox", self.bottega("resume", self.task, "--rounds", "1", code=2).stderr)
        jobs = ("setup", "tests", "check", "reviewer", "implementer")
        self.assertEqual(self.ran(), {f"probe {job} confined" for job in jobs})
        self.assertFalse((self.home / ".cache/planted").exists())
