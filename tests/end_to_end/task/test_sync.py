"""`sync`: a moved base lapses the proofs, and its conflicts never reach a commit."""
import subprocess

from support.sandbox import IMPLEMENT, Sandbox

RESOLVE = "printf 'milk\\ntea\\n' > list.txt; echo Resolved."
IDLE = "echo Nothing to do."


class Sync(Sandbox):
    def holds_base(self):
        return self.git("rev-list", "--count", f"{self.branch}..main", cwd=self.origin) == "0"

    def conflict(self, *later_turns):
        """A done task whose base has gained another list."""
        self.turns(implementer=[IMPLEMENT, *later_turns])
        self.done()
        self.commit({"list.txt": "tea\n"})

    def reviews(self):
        return [run["outcome"] for run in self.show()["runs"] if run["role"] == "reviewer"]

    def test_pr_says_that_the_branch_is_behind_until_sync_has_proved_the_merge(self):
        self.commit({"bottega.json": {"test_cmd": 'echo * >> "$STAGE/suite"'}})
        self.done()
        self.assertIn("already holds", self.bottega("sync", self.task).stdout)
        self.commit({"other.txt": "Other work.\n"})
        self.assertRegex(self.bottega("pr", self.task).stderr, "1 commit.* behind main.*bottega sync")
        self.bottega("sync", self.task)
        self.assertEqual(self.roles()[4:], ["reviewer", "judge"])
        on_work = [run for run in (self.stage / "suite").read_text().splitlines() if "list.txt" in run]
        self.assertEqual(["other.txt" in run for run in on_work], [False, True])
        self.assertEqual(self.json("diff", self.task)["files"], ["list.txt"])
        self.assertNotIn("behind", self.bottega("pr", self.task).stderr)
        self.assertTrue(self.holds_base())
        self.rejects("rewind", self.task, 2, cause="commits were merged in", hint="restore")

    def test_a_clean_merge_that_breaks_the_tests_is_no_longer_done(self):
        self.commit({"bottega.json": {"test_cmd": "[ ! -e other.txt ] || [ ! -e list.txt ]"}})
        self.turns(implementer=[IMPLEMENT, "exit 1"])
        self.done()
        self.commit({"other.txt": "Other work.\n"})
        self.stops("dispatch-failed", "sync")
        self.assertEqual(self.reviews(), ["ready", "tests-failed"])

    def test_conflicts_go_to_the_implementer_until_no_marker_is_left(self):
        self.conflict("git add -A; echo Staged.", RESOLVE)
        self.assertIn("conflicts for the implementer: list.txt", self.bottega("sync", self.task).stdout)
        self.assertRegex(self.prompt("implementer", 2), r"(?s)with conflicts.*list\.txt")
        self.assertEqual(self.reviews(), ["ready", "conflict-markers", "ready"])
        self.bottega("pr", self.task)
        self.assertTrue(self.holds_base())
        self.assertEqual(self.git("show", f"{self.branch}:list.txt", cwd=self.origin), "milk\ntea")
        self.assertNotIn("<<<<<<<", self.git("log", "-p", "-m", self.branch, cwd=self.origin))

        self.bottega("rewind", self.task, 5)
        self.rejects("pr", self.task, cause="conflict markers", hint="resume")

    def test_neither_pr_nor_another_sync_commits_markers_of_any_length(self):
        self.commit({".gitattributes": "list.txt conflict-marker-size=12\n"})
        self.conflict(IDLE, "exit 1")
        self.stops("dispatch-failed", "sync")
        self.commit({"other.txt": "Other work.\n"})
        for verb in ("pr", "sync"):
            self.rejects(verb, self.task, cause="conflict markers are left in list.txt", hint="resume")

    def test_a_conflict_without_markers_is_not_committed_unseen(self):
        self.commit({".gitattributes": "list.txt binary\n"})
        self.conflict("exit 1", IDLE)
        self.stops("dispatch-failed", "sync")
        self.rejects("pr", self.task, cause="nobody has resolved the conflicts in list.txt", hint="resume")
        self.bottega("resume", self.task)
        self.bottega("pr", self.task)
        self.assertTrue(self.holds_base())

    def test_a_merge_that_the_user_began_is_neither_the_base_nor_committed_with_markers(self):
        self.turns(implementer=[IMPLEMENT, IDLE])
        self.done()
        self.bottega("pr", self.task)
        self.git("switch", "-qc", "other")
        (self.repo / "list.txt").write_text("tea\n")
        self.git("add", "list.txt")
        self.git("commit", "-qm", "Add tea")
        self.git("switch", "-q", "main")
        self.commit({"other.txt": "Other work.\n"})
        subprocess.run(["git", "merge", "other"], cwd=self.worktree, env=self.env, capture_output=True)
        for verb in ("sync", "pr"):
            self.rejects(verb, self.task, cause="conflict markers are left in list.txt", hint="resume")
        self.stops("cap-reached", "resume", "--rounds", 1)
        self.assertEqual(self.reviews()[-1], "conflict-markers")

    def test_a_merge_that_was_aborted_is_made_again(self):
        self.conflict("git merge --abort; echo Gave up.", RESOLVE)
        self.bottega("sync", self.task)
        self.assertIn("behind", self.bottega("pr", self.task).stderr)
        self.bottega("sync", self.task)
        self.bottega("pr", self.task)
        self.assertTrue(self.holds_base())
