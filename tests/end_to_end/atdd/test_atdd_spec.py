"""A story up to checkpoint 1: capture, questions, features, review and approval."""
import shutil

from support.sandbox import NEEDS_WORK, QUESTIONS, Sandbox, say
from support.story import CONTEXT, FEATURE, GENERATE, ONE_SCENARIO, TELL, Story
from support.terminal import Terminal

SPEC_ROLES = ["impact-map", "spec-generate", "spec-review"]


class Specifying(Story, Sandbox):
    def assert_nothing_was_pushed(self):
        self.assertEqual(self.git("branch", "--format=%(refname:short)", cwd=self.origin), "main")

    def test_it_stops_at_the_checkpoint_whatever_the_review_says_and_repeats_nothing(self):
        self.turns(**{"spec-review": NEEDS_WORK})
        shown = self.specified().stdout
        for words in ("Scenario: Remove note", "The list is empty.", "needs-work: it is empty", "bottega approve"):
            self.assertIn(words, shown)
        self.atdd("run", *TELL, code=4, stdin="OK\n")
        self.assertEqual((self.roles(), self.status()["stage"]), (SPEC_ROLES, "approval"))
        self.assertEqual(self.git("status", "--porcelain"), "")
        self.assert_nothing_was_pushed()

    def test_questions_wait_in_a_file_whose_answers_reach_the_agent(self):
        self.turns(**{"impact-map": [say(QUESTIONS), say(CONTEXT)]})
        self.assertIn("Newest first, or by name?", self.specified().stdout)
        with open(self.spec_dir / "questions.md", "a") as file:
            file.write("\nBy name, from Å.\n")
        self.atdd("run", code=4)
        self.assertIn("By name, from Å.", self.prompt("impact-map", 2))
        self.assertEqual(self.status()["stage"], "approval")

    def test_a_feature_that_does_not_parse_goes_back_with_its_line(self):
        broken = ('printf "Feature: A\\n  Scenario: B\\n    When c\\n  nonsense\\n"'
                  ' > "$BOTTEGA_RUN_DIR/scratch/a.feature"')
        self.turns(**{"spec-generate": [f"{broken}; echo Written.", GENERATE]})
        self.specified()
        self.assertIn("a.feature:4", self.prompt("spec-generate", 2))
        self.assertEqual([file.name for file in self.spec_dir.glob("*.feature")], ["notes.feature"])

    def test_an_edit_needs_a_new_approval_but_other_line_ends_do_not(self):
        self.spec_approved()
        feature = self.spec_dir / "notes.feature"
        feature.write_bytes(b"\xef\xbb\xbf" + FEATURE.replace("\n", "\r\n").encode())
        self.assertEqual(self.status()["stage"], "sync")
        feature.write_text(ONE_SCENARIO)
        self.assertIn("changed after they were approved", self.atdd("run", code=4).stdout)
        self.assert_nothing_was_pushed()

    def test_regenerate_passes_on_its_reason_and_keeps_what_it_replaces(self):
        self.spec_approved()
        (self.spec_dir / "mine.feature").write_text("Feature: Mine\n")
        self.atdd("regenerate", "Leave out removal.")
        self.atdd("run", code=4)
        self.assertIn("Leave out removal.", self.prompt("spec-generate", 2))
        self.assertEqual(self.roles(), SPEC_ROLES + SPEC_ROLES[1:])
        self.assertEqual([file.read_text() for file in self.data.rglob("replaced/mine.feature")], ["Feature: Mine\n"])

    def test_a_dry_run_of_a_spec_from_the_checkout_only_reviews_it(self):
        folder = self.repo / "specs/notes"
        folder.mkdir(parents=True)
        (folder / "context.md").write_text(CONTEXT)
        (folder / "notes.feature").write_text(FEATURE)
        plan = self.atdd("run", "--dry-run").stdout
        self.assertRegex(plan, r"\[Scenario\] Remove note +atdd us/notes level/e2e rule/R-01")
        self.assertEqual(self.roles(), ["spec-review"])
        self.assertEqual(sorted(file.name for file in folder.iterdir()), ["context.md", "notes.feature"])
        self.assert_nothing_was_pushed()

    def test_what_would_be_silently_left_out_is_named(self):
        folder = self.repo / "specs/notes"
        (folder / "more").mkdir(parents=True)
        (folder / "context.md").write_text(CONTEXT + "\n## Milestone\n- 夏のリリース\n")
        (folder / "more/notes.feature").write_text(FEATURE)
        self.rejects("atdd", "run", "notes", cause="more/notes.feature is in a subfolder", hint="move it")
        (folder / "more/notes.feature").rename(folder / "notes.feature")
        done = self.atdd("run", *TELL, "--dry-run")
        self.assertIn("context.md exists already", done.stderr)
        self.assertIn("in the milestone 夏のリリース:", done.stdout)
        (folder / "notes.feature").write_text(ONE_SCENARIO)
        self.assertIn("has changed, but the story's spec", self.atdd("run", code=4).stderr)
        shutil.rmtree(folder)
        with open(f"{self.status()['spec_dir']}/more.feature", "w") as file:
            file.write("Feature: More\n  scenario: Sort notes\n    Then they are sorted\n")
        self.rejects("atdd", "approve", "notes", cause="more.feature:2: this looks like a heading", hint="letter case")

    def test_a_deleted_worktree_comes_back_with_the_approved_spec(self):
        self.specified()
        (self.spec_dir / "notes.feature").write_text(ONE_SCENARIO)
        self.atdd("approve")
        shutil.rmtree(self.spec_dir.parent.parent)
        self.atdd("run")
        self.assertEqual(self.statuses(), {"add-note": "merged"})

    def test_refusals_name_the_way_on(self):
        self.rejects("atdd", "run", "notes", cause="has not been told", hint="--story")
        self.rejects("atdd", "run", "My Notes", *TELL, code=64, cause="cannot name a story", hint="my-notes")
        self.rejects("atdd", "run", "notes", *TELL, "--from-stage", "red", cause="impact-map has yet to run",
                     hint="bottega run")
        self.specified()
        self.rejects("atdd", "run", "notes", "--story", "Another.", cause="told differently", hint="--force")
        self.rejects("atdd", "run", "notes", "--story", "Another.", "--force", "--from-stage", "spec",
                     cause="told differently", hint="without --from-stage")
        self.rejects("atdd", "run", "notes", "--dry-run", "--force", code=64, cause="dry run", hint="leave out")
        self.pipeline(integration_branch_pattern="atdd/{us_slug}")
        self.rejects("atdd", "run", "notes", "--dry-run", cause="git cannot hold", hint="lengthen")
        self.atdd("approve")
        self.rejects("atdd", "run", "notes", "--from-stage", "red", cause="yet to be synced", hint="bottega run")
        self.rejects("atdd", "status", "note", cause="no story named note", hint='"notes"')
        self.rejects("atdd", "retry", "notes", "add-note", cause="no escalated scenario", hint="bottega show")
        self.commit({"bottega.json": {}})
        self.rejects("atdd", "run", "notes", cause="test_cmd", hint="make test")


class OnATerminal(Terminal, Story, Sandbox):
    def test_the_checkpoint_shows_the_scenarios_and_the_review_and_asks(self):
        self.write_features(ONE_SCENARIO)
        run = self.spawn_on_terminal("atdd", "run", "notes", *TELL, "--no-auto-merge")
        for answer in ("regenerate Say it shorter.\n", "ok\n"):
            self.expect("Scenario: Add note")
            self.expect("I ran it and it works.")
            self.reply("REGENERATE <reason>", answer)
        self.reply("[y/N]", "y\n")
        self.expect("merge it yourself")
        self.assertEqual(run.wait(60), 0)
        self.assertIn("Say it shorter.", self.prompt("spec-generate", 2))
