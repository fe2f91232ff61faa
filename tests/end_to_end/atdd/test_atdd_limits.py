"""A story through usage limits, overload, broken harnesses, budgets and interrupts."""
import signal

from support.sandbox import OVERLOADED, Sandbox, is_running, usage_limit
from support.story import GREEN, ONE_SCENARIO, RED, Story

NO_ATTEMPTS = {"red_fidelity": 0, "green_review": 0, "fix_iterations": 0}


class Limits(Story, Sandbox):
    def setUp(self):
        super().setUp()
        self.write_features(ONE_SCENARIO)
        self.spec_approved()

    def test_a_usage_limit_and_overload_are_waited_out_and_use_no_attempt(self):
        self.turns(red=[usage_limit(3600), RED], green=[OVERLOADED, OVERLOADED, GREEN])
        done = self.skipping("atdd", "run", "notes")
        self.assertIn("profile main is paused until", done.stderr)
        self.assertAlmostEqual(done.slept, 3625, delta=120)
        self.assertEqual(self.scenario()["attempts"], NO_ATTEMPTS)

    def test_lasting_overload_or_a_broken_harness_stops_the_run_and_escalates_nothing(self):
        self.turns(red=[OVERLOADED] * 4 + ["exit 1", RED])
        for dispatches in (4, 5):
            self.assertIn("dispatch-failed", self.skipping("atdd", "run", "notes", code=3).stderr)
            self.assertEqual((self.roles().count("red"), self.statuses()), (dispatches, {"add-note": "in_progress"}))
        self.atdd("run")
        self.assertEqual(self.scenario()["attempts"], NO_ATTEMPTS)

    def test_the_budget_counts_the_whole_story(self):
        self.turns(red=f"COST=2; {RED}")
        self.assertIn("budget-reached", self.atdd("run", "--budget", "2.02", code=3).stderr)
        self.assertEqual(self.roles()[-1], "red")
        self.atdd("run", "--budget", "3")

    def test_an_interrupted_dispatch_is_ended_and_repeated_with_its_work_kept(self):
        hang = 'touch "begun-$$"; echo $$ > "$STAGE/pid"; sleep 600'
        self.turns(green=[hang, hang, GREEN])
        for how, code in ((signal.SIGINT, 3), (signal.SIGKILL, -signal.SIGKILL)):
            run = self.spawn("atdd", "run", "notes")
            agent = self.wait_for_pid("pid")
            self.rejects("atdd", "run", "notes", cause="locked", hint="bottega show notes")
            run.send_signal(how)
            self.assertEqual(run.wait(60), code)
            self.wait_until(lambda: not is_running(agent), "the agent to end")
            (self.stage / "pid").unlink()
        self.atdd("run")
        self.assertEqual(self.scenario()["attempts"], NO_ATTEMPTS)
        self.assertEqual(sum(name.startswith("begun-") for name in self.pushed_files("atdd/notes/integration")), 2)
