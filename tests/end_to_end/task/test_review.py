"""`review`, of a branch that bottega did not write."""
from support.sandbox import NEEDS_WORK, READY, Sandbox


class Review(Sandbox):
    def branch_with(self, files, message="List the notes\n\nOne a line."):
        self.git("switch", "-qc", "mine")
        for name, text in files.items():
            (self.repo / name).write_text(text)
        self.git("add", "-A")
        self.git("commit", "-qm", message)
        self.git("switch", "-q", self.trunk)
        return self.git("rev-parse", "mine")

    def test_a_sound_branch_is_reviewed_and_judged_by_its_commit_messages(self):
        self.branch_with({"mine.txt": "by hand\n"})
        self.assertRegex(self.bottega("review", "mine").stdout, r"(?s)I ran it and it works.*Merge\..*mine is ready")
        self.assertEqual(self.roles(), ["reviewer", "judge"])
        self.assertIn("One a line.", self.prompt("reviewer"))
        self.assertEqual([(item["state"], item["next"]) for item in self.json("status")], [("reviewed", None)])
        self.assertEqual(len(self.git("worktree", "list").splitlines()), 1)
        self.bottega("run", "--all")

    def test_a_floor_outranks_the_reviewer_and_its_hint_has_the_branch_fixed_elsewhere(self):
        self.commit({"bottega.json": {"test_cmd": "test ! -e mine.txt -o -e list.txt"}})
        tip = self.branch_with({"mine.txt": "by hand\n"})
        done = self.bottega("review", "mine", "--request", "Keep the tests green.", code=3)
        self.assertRegex(done.stdout, r"(?s)What did not hold.*- tests: .*mine needs work")
        self.assertIn("Keep the tests green.", self.prompt("reviewer"))
        self.assertIn("bottega resume review-mine", done.stderr)
        self.adopt(self.json("resume", "review-mine"))
        self.bottega("pr", self.task)
        self.assertLessEqual({"mine.txt", "list.txt"}, set(self.pushed_files()))
        self.assertEqual(self.git("rev-parse", "mine"), tip)

    def test_fix_goes_on_into_rounds(self):
        tip = self.branch_with({"mine.txt": "by hand\n"})
        self.turns(reviewer=[NEEDS_WORK, READY])
        self.assertIn("mine is fixed, on bottega/", self.bottega("review", "mine", "--fix", "--rounds", "1").stdout)
        self.assertEqual((self.roles(), self.git("rev-parse", "mine")),
                         (["reviewer", "implementer", "reviewer", "judge"], tip))

    def test_setup_gets_no_token_on_someone_elses_code(self):
        self.env["GH_TOKEN"] = "a-secret"
        self.commit({"bottega.json": {"setup_cmd": 'echo "[$GH_TOKEN]" > "$STAGE/token"'}})
        self.branch_with({"mine.txt": "by hand\n"})
        self.bottega("review", "mine")
        self.assertEqual((self.stage / "token").read_text(), "[]\n")

    def test_nothing_to_review(self):
        self.git("branch", "same")
        self.rejects("review", "same", cause="nothing to review", hint="--base")
        self.rejects("review", "gone", cause="no branch gone", hint="git branch")
        self.rejects("review", "--pr", "7", cause="no pull request 7", hint="number")
        self.rejects("review", cause="name a branch", hint="--pr N", code=64)
