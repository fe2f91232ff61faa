"""`pr` and `pulls`, on the local forge."""
import shlex

from support.sandbox import IMPLEMENT, READY, Sandbox


class Opening(Sandbox):
    def test_it_commits_pushes_and_opens_once(self):
        self.turns(reviewer=f"touch cache; {READY}")
        self.done()
        self.assertEqual(self.json("pulls"), [])
        url = self.bottega("pr", self.task).stdout.strip()
        self.assertEqual(self.pushed_files(), ["README.md", "list.txt"])
        self.assertEqual(self.git("log", "--format=%an%n%B", f"main..{self.branch}", cwd=self.origin),
                         f"Test\nList notes\n\nNotes can be listed.\n\nbottega task {self.task}")
        self.assertEqual(self.git("rev-parse", "--abbrev-ref", "@{u}", cwd=self.worktree), f"origin/{self.branch}")
        self.assertEqual(self.bottega("pr", self.task).stdout, f"pr exists: {url}\n")

        [pull] = self.json("pulls")
        self.assertEqual([pull[key] for key in ("number", "url", "title", "head", "base", "draft", "state")],
                         [1, url, "List notes", self.branch, "main", False, "open"])
        for part in ("Notes can be listed.", "## What was verified\n\nI ran it and it works.", "Rounds: 1 of 3",
                     "No tests were run by machine", "## Verdict\n\nMerge.", self.task):
            self.assertIn(part, pull["body"])
            self.assertIn(part, (self.task_dir / "pr-body.md").read_text())
        self.assertEqual(self.show()["pull_request"]["commit"], self.git("rev-parse", self.branch))

    def test_a_stopped_task_says_so_first_until_it_is_done(self):
        self.turns(reviewer=["signal blocked 'no server'; echo Stuck.", READY])
        self.approved()
        self.stops("blocked")
        self.bottega("pr", self.task, "--draft")
        [pull] = self.json("pulls")
        self.assertTrue(pull["draft"])
        self.assertRegex(pull["body"].splitlines()[0], "blocked.*no server")
        self.assertIn("## What the reviewer found\n\nStuck.", pull["body"])
        self.assertIn("draft", self.bottega("pulls").stdout)
        self.bottega("resume", self.task)
        self.bottega("pr", self.task)
        self.assertNotIn("no server", self.json("pulls")[0]["body"])

    def test_an_edit_by_hand_is_pushed_and_called_unreviewed(self):
        self.done()
        (self.worktree / "mine.txt").write_text("By hand.\n")
        self.bottega("pr", self.task)
        self.assertIn("mine.txt", self.pushed_files())
        self.assertIn("is not the reviewed one", self.json("pulls")[0]["body"])

    def test_nothing_to_propose_is_refused(self):
        self.turns(implementer="exit 1")
        self.approved()
        self.stops("dispatch-failed")
        self.rejects("pr", self.task, cause="no commit ahead of main", hint="bottega resume")

    def test_a_hook_can_refuse_the_commit_until_the_subject_suits_it(self):
        hook = self.repo / ".git/hooks/commit-msg"
        hook.parent.mkdir(exist_ok=True)
        hook.write_text("#!/bin/sh\ngrep -q '^feat: ' \"$1\" || { echo 'name the kind'; exit 1; }\n")
        hook.chmod(0o755)
        self.done()
        self.rejects("pr", self.task, cause="name the kind", hint="commit_subject", code=1)
        (self.repo / "bottega.json").write_text('{"commit_subject": "feat: {{title}}"}')
        self.bottega("pr", self.task)
        self.assertEqual(self.git("log", "-1", "--format=%s", self.branch, cwd=self.origin), "feat: List notes")

    def test_commits_that_others_pushed_are_never_overwritten(self):
        self.done()
        self.commit({"theirs.txt": "Theirs.\n"})
        self.git("push", "-q", "origin", f"main:{self.branch}")
        done = self.bottega("pr", self.task, code=1)
        self.assert_one_error(done.stderr, "has commits that the worktree lacks", "git -C")
        self.git(*shlex.split(done.stderr.rpartition(": git ")[2]))
        self.bottega("pr", self.task)
        self.assertEqual(self.pushed_files(), ["README.md", "list.txt", "theirs.txt"])

    def test_upstream_is_used_only_when_it_is_configured(self):
        upstream = self.root / "upstream.git"
        self.git("clone", "-q", "--bare", self.origin, upstream)
        self.git("remote", "add", "upstream", upstream)
        self.git("commit", "-q", "--allow-empty", "-m", "Only upstream")
        self.git("push", "-q", "upstream", "main")
        self.new()
        self.assertEqual(self.git("rev-parse", self.branch), self.git("rev-parse", "origin/main"))
        self.git("config", "bottega.baseRemote", "upstream")
        self.done()
        self.assertIn("upstream.git", self.bottega("pr", self.task).stdout)
        self.assertEqual(self.git("rev-parse", f"{self.branch}~", cwd=self.origin), self.git("rev-parse", "main"))
        self.assertEqual(self.git("branch", "--list", self.branch, cwd=upstream), "")


class Merging(Sandbox):
    """A pull request of two commits, whose base has moved."""

    def setUp(self):
        super().setUp()
        self.turns(implementer=f"echo tea > first.txt; git add -A; git commit -qm First; {IMPLEMENT}")
        self.done()
        self.bottega("pr", self.task)
        self.commit({"other.txt": "Other work.\n"})

    def state(self):
        return self.json("pulls")[0]["state"]

    def assert_seen_as_merged(self):
        self.commit({"list.txt": "Changed since.\n"})
        self.git("push", "-q", "origin", "--delete", self.branch)
        self.assertEqual(self.state(), "merged")
        self.assertIn("pr exists: ", self.bottega("pr", self.task).stdout)
        self.assertEqual(self.git("branch", "--list", self.branch, cwd=self.origin), "")

    def test_a_merge_commit(self):
        self.git("merge", "-q", "--no-edit", self.branch)
        self.assert_seen_as_merged()

    def test_a_squash(self):
        self.git("merge", "-q", "--squash", self.branch)
        self.git("commit", "-qm", "Squashed")
        self.assert_seen_as_merged()

    def test_a_rebase_counts_once_all_of_it_is_in(self):
        self.git("cherry-pick", f"{self.branch}~")
        self.git("push", "-q")
        self.assertEqual(self.state(), "open")
        self.git("cherry-pick", self.branch)
        self.assert_seen_as_merged()

    def test_a_deleted_branch_closes_it_and_pr_opens_another(self):
        self.git("push", "-q", "origin", "--delete", self.branch)
        self.assertEqual(self.state(), "closed")
        self.assertIn("1 commit behind main", self.bottega("pr", self.task).stderr)
        self.assertEqual([pull["state"] for pull in self.json("pulls")], ["closed", "open"])
