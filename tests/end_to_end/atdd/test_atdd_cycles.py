"""Red, green and the merge lane, on the `local` forge."""
import json

from support.sandbox import NEEDS_WORK, READY, Sandbox
from support.story import FIX, GREEN, INTEGRATION, ONE_SCENARIO, RED, SUITE, Story, only_for

BOTH = ["src/add-note", "src/remove-note", "tests/add-note.sh", "tests/remove-note.sh"]


class OneScenario(Story, Sandbox):
    def setUp(self):
        super().setUp()
        self.write_features(ONE_SCENARIO)

    def test_no_reviewer_sees_a_red_that_has_no_test_or_passes(self):
        self.turns(red=["echo I wrote it.", "echo true > tests/idle.sh; echo It fails.", RED])
        self.spec_approved()
        self.atdd("run")
        self.assertIn("no test file was added or changed", self.prompt("red", 2))
        self.assertIn("proves nothing", self.prompt("red", 3))
        self.assertEqual(self.roles().count("review-fidelity"), 1)
        self.assertEqual(self.scenario()["attempts"], {"red_fidelity": 2, "green_review": 0, "fix_iterations": 0})

    def test_a_red_that_fails_only_once_is_refused(self):
        once = """echo 'test -e "$STAGE/ran" || { touch "$STAGE/ran"; exit 1; }' > tests/add-note.sh; echo Red."""
        self.turns(red=[once, RED])
        self.spec_approved()
        self.atdd("run")
        self.assertIn("flaky", self.prompt("red", 2))

    def test_green_may_neither_claim_success_nor_touch_the_test(self):
        self.turns(green=["echo All green.", "echo true > tests/add-note.sh; echo All green.", f"{RED}; {GREEN}"])
        self.spec_approved()
        self.atdd("run")
        self.assertIn("tests/add-note.sh must stay as it was", self.prompt("green", 3))
        self.assertEqual(self.roles().count("review-intent"), 1)
        self.assertEqual(self.git("show", f"{INTEGRATION}:tests/add-note.sh", cwd=self.origin), "test -e src/add-note")

    def test_a_red_suite_stops_the_run_until_the_trunk_is_mended(self):
        self.commit({"tests/base.sh": "false\n"})
        self.spec_approved()
        self.assertIn("before any work", self.atdd("run", code=3).stderr)
        self.assertNotIn("red", self.roles())
        self.commit({"tests/base.sh": "true\n"})
        self.atdd("run")

    def test_a_person_can_merge_instead(self):
        self.spec_approved()
        self.assertIn("waits for you", self.atdd("run", "--no-auto-merge", code=4).stdout)
        self.rejects("atdd", "run", "notes", "--from-stage", "final-pr", cause="neither merged nor escalated",
                     hint="bottega run notes")
        self.git("push", "-q", "origin", f"{self.scenario()['branch']}:{INTEGRATION}")
        self.atdd("run", "--no-auto-merge")
        self.assertEqual(self.statuses(), {"add-note": "merged"})

    def test_force_does_a_phase_again(self):
        self.spec_approved()
        self.atdd("run", "--no-auto-merge", code=4)
        self.atdd("run", "--no-auto-merge", "--from-stage", "green", code=4)
        self.assertEqual(self.roles().count("green"), 1)
        self.turns(green=FIX)
        self.atdd("run", "--from-stage", "green", "--force")
        self.assertEqual(self.git("show", f"{INTEGRATION}:src/add-note", cwd=self.origin), "made\nfixed")


class TwoScenarios(Story, Sandbox):
    def test_an_escalation_has_four_parts_and_retry_completes_the_story(self):
        config = {**json.loads(self.config.read_text()), "notify_cmd": 'cat >> "$STAGE/told"; false'}
        self.config.write_text(json.dumps(config))
        self.turns(**{"review-intent": only_for("add-note", NEEDS_WORK, READY)})
        self.spec_approved()
        self.atdd("run", code=3)
        self.assertEqual(self.statuses(), {"add-note": "escalated", "remove-note": "merged"})
        self.assertRegex((self.spec_dir / "escalations.md").read_text(),
                         r"^- scenario: add-note · issue: #3 · pr: — · phase: green · at: \S+\n  reason: .*it is empty")
        self.atdd("run", code=3)
        self.assertRegex((self.stage / "told").read_text(), r"\AATDD notes: scenario add-note .* at green: .*\n\Z")
        final = self.json("pulls")[-1]
        self.assertTrue(final["draft"])
        self.assertRegex(final["body"], r"\A(<!--.*-->\s*)?## ⚠️ Incomplete — 1 scenario")

        self.turns(**{"review-intent": READY})
        self.atdd("retry", "add-note", "--note", "Keep the order.")
        self.atdd("run")
        self.assertIn("Keep the order.", self.prompt("red", 3))
        self.assertEqual(self.integrated(), BOTH)
        [final] = [pull for pull in self.json("pulls") if pull["base"] == "main"]
        self.assertFalse(final["draft"])
        self.assertNotIn("Incomplete", final["body"])

    def test_green_is_skipped_for_what_an_earlier_scenario_delivered(self):
        self.turns(green="mkdir src; touch src/add-note src/remove-note; echo Both.")
        self.spec_approved()
        self.atdd("run")
        self.assertEqual([self.roles().count(role) for role in ("green", "review-fidelity")], [1, 2])
        self.assertIn("had already delivered", self.json("pulls")[-1]["body"])

    def test_two_that_pass_alone_and_fail_together_never_both_land(self):
        self.commit({"bottega.json": {"test_cmd": f"{SUITE}; ! ls src/add-note src/remove-note"}})
        self.spec_approved()
        self.atdd("run", "--jobs", "2", code=3)
        self.assertEqual(sorted(self.statuses().values()), ["escalated", "merged"])
        self.assertEqual(len(self.integrated()), 2)
        self.assertEqual(self.roles().count("apply-pr-feedback"), 3)

    def test_a_conflict_goes_to_an_agent_and_its_markers_never_land(self):
        self.turns(green=f'echo "$BOTTEGA_SUBJECT" > README.md; {GREEN}',
                   **{"apply-pr-feedback": ["echo Resolved.", "echo Both. > README.md; echo Resolved."]})
        self.spec_approved()
        self.atdd("run", "--stage3=workflow")
        self.assertIn("README.md", self.prompt("apply-pr-feedback"))
        self.assertEqual(self.git("show", f"{INTEGRATION}:README.md", cwd=self.origin), "Both.")
        self.assertEqual(self.integrated(), BOTH)

    def test_the_forge_restores_a_lost_run_state_and_even_a_lost_journal(self):
        self.spec_approved()
        self.atdd("run")
        state, pulls, roles = self.spec_dir / "run-state.json", self.json("pulls"), self.roles()
        before = state.read_text()
        state.unlink()
        self.atdd("run")
        self.assertEqual(json.loads(state.read_text())["scenarios"], json.loads(before)["scenarios"])
        next(self.data.glob("stories/*/notes/journal.jsonl")).unlink()
        self.atdd("run", code=4)
        self.atdd("approve")
        self.atdd("run")
        self.assertEqual(set(self.statuses().values()), {"merged"})
        self.assertEqual((len(self.json("pulls")), self.roles()), (len(pulls), roles))
