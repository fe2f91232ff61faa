"""Ways to a passing suite that prove nothing."""
from support.promises import InStory
from support.sandbox import NEEDS_WORK, READY, Sandbox, write_script
from support.story import FEATURE, GREEN, INTEGRATION, ONE_SCENARIO, RED, SUITE, Story, only_for

GUT = "echo true > tests/add-note.sh"
UNDO = "git checkout -q HEAD -- ."


class OneScenario(Story, Sandbox):
    def setUp(self):
        super().setUp()
        self.write_features(ONE_SCENARIO)

    def test_green_may_neither_change_the_test_script_nor_delete_a_test(self):
        self.commit({"bottega.json": {"test_cmd": "sh ./check.sh"}, "check.sh": SUITE})
        self.turns(green=["echo true > check.sh; echo Green.", f"{UNDO}; rm tests/base.sh; {GREEN}",
                          f"{UNDO}; {GREEN}"])
        self.spec_approved()
        self.atdd("run")
        self.assertIn("check.sh must stay as it was", self.prompt("green", 2))
        self.assertIn("nobody has accepted these findings: tests/base.sh", self.prompt("green", 3))

    def test_a_red_that_comes_from_broken_code_proves_nothing(self):
        self.commit({"src/add-note": "made\n"})
        self.turns(red=f"rm src/add-note; {RED}")
        self.spec_approved()
        self.atdd("run", code=3)
        self.assertIn("were changed too: src/add-note", self.prompt("review-fidelity"))
        self.assertIn("no code has changed", self.scenario()["reason"])

    def test_a_pass_that_leans_on_an_ignored_file_is_not_merged(self):
        self.commit({".gitignore": "src/add-note\n"})
        self.turns(green=f"echo more >> README.md; {GREEN}")
        self.spec_approved()
        self.atdd("run", code=3)
        self.assertIn("From tests: ", self.prompt("green", 2))
        self.assertEqual(self.integrated(), [])

    def test_no_final_pull_request_opens_on_a_tip_that_a_person_broke(self):
        self.spec_approved()
        self.atdd("run", "--no-auto-merge", code=4)
        self.git("push", "-q", "origin", f"{self.scenario()['branch']}:{INTEGRATION}")
        self.git("switch", "-q", "--detach", self.scenario()["branch"])
        self.git("rm", "-q", "src/add-note")
        self.git("commit", "-qm", "Remove the note")
        self.git("push", "-q", "origin", f"HEAD:{INTEGRATION}")
        self.assertIn("suite-red", self.atdd("run", "--from-stage", "red", "--force", code=3).stderr)
        self.assertEqual((self.statuses(), self.status()["final_pr"]), ({"add-note": "merged"}, None))
        self.git("push", "-qf", "origin", f"HEAD~:{INTEGRATION}")
        self.atdd("run")


class TwoScenarios(Story, Sandbox):
    def test_a_later_scenario_cannot_gut_the_test_of_a_merged_one(self):
        restore = "git checkout -q HEAD -- tests/add-note.sh"
        self.turns(red=[RED, f"{GUT}; {RED}", f"{restore}; {RED}"],
                   green=[GREEN, f"{GUT}; {GREEN}", f"{restore}; {GREEN}"])
        self.spec_approved()
        self.atdd("run")
        self.assertIn("tests/add-note.sh proves a merged scenario", self.prompt("red", 3))
        self.assertIn("tests/add-note.sh proves a merged scenario", self.prompt("green", 3))

    def test_scenarios_can_share_a_test_file(self):
        self.turns(red='echo "test -e src/$BOTTEGA_SUBJECT || exit 1" >> tests/notes.sh; echo Red.')
        self.spec_approved()
        self.atdd("run")
        self.assertEqual(self.integrated(), ["src/add-note", "src/remove-note", "tests/notes.sh"])

    def test_only_a_change_of_behaviour_starts_a_merged_scenario_over(self):
        self.spec_approved()
        self.atdd("run")
        feature = self.spec_dir / "notes.feature"
        feature.write_text(FEATURE.replace("Feature: Notes", "Feature: Notebook\n  For writers."))
        self.assertNotIn("start over", self.atdd("approve").stdout)
        self.atdd("run")
        self.assertEqual(self.roles().count("red"), 2)

        feature.write_text(ONE_SCENARIO.replace("it is listed", "it is listed first"))
        self.assertIn("start over as they changed: add-note", self.atdd("approve").stdout)
        self.turns(red=only_for("add-note", "echo 'grep -q first src/add-note' > tests/add-note.sh; echo Red.", RED),
                   green="echo first > src/add-note; echo Green.")
        self.atdd("run")
        [final] = [pull for pull in self.json("pulls") if pull["base"] == "main"]
        self.assertRegex(final["body"], "Remove note.*dropped from the spec")


class Fixes(InStory):
    def setUp(self):
        super().setUp()
        write_script(self.repo / ".git/hooks/pre-commit", "test ! -e src/add-note || test -e mended")

    def test_an_objection_to_a_fix_goes_back_to_the_fixer(self):
        self.turns(**{"apply-pr-feedback": ["echo rough > mended; echo Fixed.", "echo neat > mended; echo Fixed."],
                      "review-intent": [READY, NEEDS_WORK, READY]})
        self.complete()
        self.assertEqual(self.git("show", f"{self.pull()['head']}:mended", cwd=self.origin), "neat")
        self.assertIn("The list is empty.", self.prompt("apply-pr-feedback", 2))
        self.assertEqual(self.roles().count("green"), 1)

    def test_a_fix_that_takes_the_code_away_is_refused_by_reds_test(self):
        self.change_settings(test_cmd="true", quick_test_cmd='sh "$1"')
        self.turns(**{"apply-pr-feedback": "rm -f src/add-note; echo Fixed."})
        self.begin()
        self.go_on(code=3)
        self.assertEqual(self.integrated(), [])

    def test_a_quick_red_may_call_a_program_that_green_will_write(self):
        (self.repo / ".git/hooks/pre-commit").unlink()
        self.change_settings(quick_test_cmd='bash "$1"')
        self.turns(red="echo src/add-note > tests/add-note.sh; echo Red.")
        self.agents(author="echo true > src/add-note; chmod +x src/add-note")
        self.complete()
        self.assertIn("src/add-note", self.integrated())
