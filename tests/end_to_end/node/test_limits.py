"""Usage limits, budgets, and harnesses that fall silent or do not exit."""
import json
import signal

from support.sandbox import IMPLEMENT, READY, Sandbox, is_running, usage_limit


class UsageLimits(Sandbox):
    def test_a_limit_stops_with_its_reset_time_and_costs_no_round(self):
        self.turns(reviewer=[usage_limit(3600), READY])
        self.approved()
        self.assertIn("--wait", self.stops("rate-limited").stderr)
        self.assertEqual(self.show()["stopped"]["resets_at"], int((self.stage / "reset").read_text()))
        self.assertEqual(self.json("resume", self.task)["round"], 1)
        self.assertEqual(self.roles(), ["planner", "implementer", "reviewer", "reviewer", "judge"])

    def test_wait_goes_on_once_the_limit_has_reset(self):
        after_the_reset = '[ "$(date +%s)" -ge "$(cat "$STAGE/reset")" ]'
        self.turns(implementer=[f"touch begun; {usage_limit(2)}", f"{after_the_reset}; {IMPLEMENT}"])
        self.approved()
        self.assertIn("waiting until", self.bottega("run", self.task, "--wait").stderr)
        self.assertEqual(self.json("diff", self.task)["files"], ["begun", "list.txt"])

    def test_ctrl_c_ends_the_wait(self):
        self.turns(implementer=usage_limit(3600))
        self.approved()
        child = self.spawn("run", self.task, "--wait")
        self.wait_until(lambda: self.show()["stopped"], "the limit")
        child.send_signal(signal.SIGINT)
        self.assertEqual(child.wait(60), 3)
        self.assertEqual(self.show()["stopped"]["reason"], "rate-limited")

    def test_wait_does_not_pass_over_a_reviewers_edit(self):
        self.turns(reviewer=[f"echo tea > list.txt; {usage_limit(1)}", READY])
        self.approved()
        self.stops("role-modified-worktree", "run", "--wait")


class Budgets(Sandbox):
    def test_no_dispatch_starts_once_the_whole_tasks_cost_has_reached_the_budget(self):
        self.turns(implementer=f"COST=2; {IMPLEMENT}")
        self.approved()
        self.stops("budget-reached", "run", "--budget", "0.01")
        self.assertEqual(self.roles(), ["planner"])
        self.stops("budget-reached", "resume", "--budget", "1")
        self.assertEqual(self.roles(), ["planner", "implementer"])
        task = self.json("resume", self.task, "--budget", "3")
        self.assertEqual((task["phase"], task["round"]), ("done", 1))
        self.assertAlmostEqual(task["cost_usd"], 2.03)

    def test_a_profile_whose_cost_is_unknown_is_named(self):
        config = json.loads(self.config.read_text())
        config["profiles"]["script"] = {"harness": "command", "model": "none", "effort": "low",
                                        "options": {"argv": ["sh", "-c", "touch list.txt; echo Implemented."]}}
        config["roles"]["implementer"] = "script"
        self.config.write_text(json.dumps(config))
        self.approved()
        self.assertIn("reports no cost: script\n", self.bottega("run", self.task, "--budget", "1").stderr)


class Silence(Sandbox):
    def test_idle_timeout_counts_from_the_last_output(self):
        self.turns(implementer=f"for _ in $(seq 25); do echo '{{}}' >&3; sleep 0.1; done; {IMPLEMENT}",
                   reviewer='echo $$ > "$STAGE/pid"; sleep 600')
        self.approved()
        self.configure(idle_timeout=2)
        self.assertIn("printed nothing", self.stops("timeout").stderr)
        self.assertEqual([run["status"] for run in self.show()["runs"]], ["ok", "ok", "failed"])
        self.assertFalse(is_running(self.wait_for_pid("pid")))

    def test_a_harness_that_lingers_is_ended_and_its_result_stands(self):
        result = json.dumps({"type": "result", "subtype": "success", "is_error": False, "result": "It works."})
        self.turns(reviewer=f"""signal ready fine; echo $$ > "$STAGE/pid"; echo '{result}' >&3; sleep 600""")
        self.assertIn("did not exit after its result", self.done().stderr)
        self.assertIn("It works.", self.document.read_text())
        self.assertFalse(is_running(self.wait_for_pid("pid")))
