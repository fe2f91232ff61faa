"""kill -9 before each durable write and outside effect of a move onto a rewritten base."""
from support.crash_sweep import CrashSandbox
from support.rewriting import PASSWORDS, Rewriting


class Killed(Rewriting, CrashSandbox):
    init_flags = ("--template=",)  # Fewer files to restore at each point.

    def finish(self):
        task = self.show()
        # `pr` would push a task whose review was cut short, as it does any stopped one.
        if task["phase"] != "done" and (task["stopped"] or {}).get("reason") != "synced":
            self.bottega("resume", self.task)
        self.bottega("pr", self.task)
        self.assert_stays_removed()
        return (self.git("log", "--format=%T %s", self.branch, cwd=self.origin), self.json("diff", self.task)["files"],
                self.git("status", "--short", cwd=self.worktree), self.json("pulls")[0]["body"].startswith("**"))

    def test_pr_ends_the_same(self):
        self.commit(PASSWORDS)
        self.done()
        self.bottega("pr", self.task)
        (self.worktree / "uncommitted.txt").write_text("Added by hand.\n")
        self.purge()
        (_, files, *_), effects = self.sweep(("pr", self.task), self.finish, every=13)
        self.assertEqual(files, ["list.txt", "uncommitted.txt"])
        for seen in ("rename .*/bottega-replacement.json", "git reset", "git push"):
            self.assertRegex("\n".join(effects), seen)
