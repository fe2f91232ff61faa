"""Stories: conflicts among siblings, names, drafts and clearing up."""
from support.campaign import Campaign
from support.sandbox import Sandbox, say
from support.story import CONTEXT, FEATURE, INTEGRATION, ONE_SCENARIO, TELL, Story


class Daily(Story, Sandbox):
    colleague, merge_with_git = Campaign.colleague, Campaign.merge_with_git

    def test_six_scenarios_that_append_to_one_file_all_land_with_no_attempt_used(self):
        self.write_features("Feature: Notes\n" + "".join(f"  Scenario: {name}\n    When I ask\n" for name in "abcdef"))
        self.commit({"src/all": "start\n"})
        self.turns(**{"red": 'echo "grep -qx $BOTTEGA_SUBJECT src/all" > tests/$BOTTEGA_SUBJECT.sh; echo Red.',
                      "green": "echo $BOTTEGA_SUBJECT >> src/all; echo Green.",
                      "apply-pr-feedback": r"sed -i '/^[<=>|]\{7\}/d' src/all; echo Resolved."})
        self.spec_approved()
        self.atdd("run", "--jobs", "6")
        self.assertEqual(self.roles().count("apply-pr-feedback"), 5)
        self.assertEqual({one["attempts"]["fix_iterations"] for one in self.status()["scenarios"].values()}, {0})
        self.assertCountEqual(self.git("show", f"{INTEGRATION}:src/all", cwd=self.origin).split(), ["start", *"abcdef"])

    def test_a_story_with_no_name_gets_one_and_keeps_it(self):
        for wish, name in (("to keep my notes", "keep-notes"), ("to keep my notes", "keep-notes"),
                           ("to keep notes", "keep-notes-2")):
            story = self.json("atdd", "run", "--story", f"As a writer, I want {wish}, so that none is lost.", code=4)
            self.assertEqual(story["us_slug"], name)
        self.rejects("atdd", "run", cause="name a story", hint="--story", code=64)

    def test_a_context_in_bold_after_a_greeting_and_a_narrative_with_and(self):
        context = CONTEXT.replace("## Goal", "**Goal**")
        self.turns(**{"impact-map": say("Here you are:\n\n" + context)})
        self.write_features(FEATURE.replace("Notes\n", "Notes\n  I want notes\n  And a list\n  But no account\n", 1))
        self.specified()
        self.assertEqual((self.spec_dir / "context.md").read_text(), context)
        for good, bad in (("When I add", "When\u00a0I add"), ("Then it is listed", "Then\u00a0it is listed")):
            (self.spec_dir / "notes.feature").write_text(FEATURE.replace(good, bad))
            self.assertIn("no-break space", self.atdd("approve", code=2).stderr)

    def test_a_draft_has_its_escalations_and_prune_clears_the_merged_story(self):
        self.write_features(ONE_SCENARIO)
        self.turns(green="signal blocked 'the test is wrong'; echo half > half.txt; echo Stuck.")
        self.spec_approved()
        said = self.atdd("run", *TELL, code=3).stdout
        self.assertNotIn("tests/use-case", self.prompt("red"))
        self.assertIn((self.spec_dir / "escalations.md").read_text(), self.json("pulls")[-1]["body"])
        self.assertIn("next: bottega resume notes/add-note --note", said)
        self.assertEqual(self.json("prune"), [])
        self.merge_with_git(INTEGRATION)
        self.assertEqual([one["id"] for one in self.json("prune")], ["notes"])
        self.assertEqual((len(self.git("worktree", "list").splitlines()), self.status()["stage"]), (1, "done"))
        self.assertIn("half.txt", self.git("log", "--glob=refs/bottega", "--format=", "--name-only"))
