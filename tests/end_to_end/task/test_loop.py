"""`run` and `resume`: rounds, stops, rails and the lock."""
import re
import signal

from support.sandbox import IMPLEMENT, MERGE, NEEDS_WORK, READY, Sandbox, is_running


def outcomes(done):
    return re.findall(r"^\d{3} (\S+) main claude-opus-5-5 → (\S+) \(.+\)$", done.stdout, re.M)


class Rounds(Sandbox):
    def progress(self):
        task = self.show()
        return task["phase"], task["round"], task["rounds"]

    def test_findings_and_unticked_items_go_to_the_next_round(self):
        self.turns(reviewer=["signal needs-work 'untried' --uncheck T2; echo 'Nobody tried it.'", READY])
        done = self.done()
        self.assertEqual(outcomes(done), [("implementer", "done"), ("reviewer", "needs-work"),
                                          ("implementer", "done"), ("reviewer", "ready"), ("judge", "ready")])
        self.assertIn("bottega run: done: the reviewer and the judge found it ready in round 2 of 3", done.stdout)
        self.assertIn("- [x] [T1] Add the list\n- [ ] [T2] Try it", self.prompt("implementer", 2))
        self.assertIn("Nobody tried it.", self.prompt("implementer", 2))
        self.assertTrue(self.document.read_text().endswith(
            "## Review Findings\n\nI ran it and it works.\n\n## Verdict\n\nMerge.\n"))
        self.assertEqual([(run["seq"], run["status"], run["signal"]) for run in self.show()["runs"][1:3]],
                         [(2, "ok", None), (3, "ok", "needs-work")])

    def test_without_a_judge_the_reviewer_has_the_last_word(self):
        self.configure(roles=("planner", "implementer", "reviewer"))
        self.assertEqual(outcomes(self.done()), [("implementer", "done"), ("reviewer", "ready")])

    def test_the_cap_ends_on_a_review_and_resume_adds_to_it(self):
        self.turns(reviewer=NEEDS_WORK)
        self.approved("--rounds", "2")
        self.stops("cap-reached")
        self.assertEqual(self.roles()[1:], ["implementer", "reviewer"] * 2)
        self.assertEqual(outcomes(self.stops("cap-reached", "resume", "--rounds", "1")),
                         [("implementer", "done"), ("reviewer", "needs-work")])
        self.assertEqual(self.progress(), ("stopped", 3, 3))
        self.turns(reviewer=READY)
        self.bottega("resume", self.task)
        self.assertEqual(self.progress(), ("done", 4, 6))

    def test_prose_is_no_signal(self):
        self.turns(reviewer="echo 'ready'")
        self.approved("--rounds", "1")
        self.assertEqual(outcomes(self.stops("cap-reached"))[-1], ("reviewer", "no-signal"))
        self.turns(reviewer=READY, judge="echo 'ready'")
        self.assertEqual(outcomes(self.stops("judge-needs-work", "resume"))[-1], ("judge", "no-signal"))
        self.turns(judge=MERGE)
        self.assertEqual([role for role, _ in outcomes(self.bottega("resume", self.task))],
                         ["implementer", "reviewer", "judge"])

    def test_blocked_resumes_at_the_reviewer_in_the_same_round(self):
        self.turns(reviewer=["signal blocked 'no server'; echo Stuck.", READY])
        self.approved()
        self.assertEqual(self.stops("blocked").stderr.replace("~", str(self.home)).splitlines()[-5:], [
            "bottega run: stopped: blocked: no server",
            f"receipt: {self.task_dir}/runs/003-reviewer",
            f"findings: {self.document}",
            "it restarts at the reviewer",
            "resume with: bottega resume list-notes --note '...'"])
        self.assertIn("phase     stopped\nround     1 of 3\nnext      reviewer\n"
                      "signal    blocked by reviewer (run 003-reviewer): no server\nstopped   blocked: no server\n",
                      self.bottega("show", self.task).stdout)
        self.rejects("run", self.task, cause="stopped", hint="bottega resume")
        self.assertEqual(outcomes(self.bottega("resume", self.task, "--rounds", "1"))[0], ("reviewer", "ready"))
        self.assertEqual(self.progress(), ("done", 1, 2))

    def test_approving_a_stopped_task_starts_over(self):
        self.turns(reviewer=[NEEDS_WORK, NEEDS_WORK, READY])
        self.approved("--rounds", "2")
        self.stops("cap-reached")
        self.edit_document("Notes can be listed.", "Notes can be listed, one on a line.")
        self.assertIn("0 new ids", self.bottega("approve", self.task).stdout)
        self.bottega("resume", self.task)
        self.assertEqual(self.progress(), ("done", 1, 3))

    def test_a_note_reopens_a_done_task(self):
        self.done()
        plan = self.show()["plan_sha256"]
        self.bottega("resume", self.task, "--note", "Add eggs too")
        self.assertEqual((self.show()["round"], self.show()["plan_sha256"]), (2, plan))
        for role in ("implementer", "reviewer", "judge"):
            self.assertIn("Add eggs too", self.prompt(role, 2))


class Stops(Sandbox):
    def test_a_failed_dispatch_changes_nothing_and_is_repeated_by_resume(self):
        self.approved()
        before = self.document.read_text()
        failures = (("dispatch-failed", "tick; exit 7"), ("dispatch-failed", "tick"),
                    ("identity-mismatch", "MODEL=claude-haiku-4-5; " + IMPLEMENT))
        for number, (reason, turn) in enumerate(failures, 2):
            with self.subTest(turn):
                self.turns(implementer=turn)
                self.stops(reason, "resume")
                self.assertEqual(self.document.read_text(), before)
                self.assertIn(reason, (self.task_dir / f"runs/{number:03}-implementer/error.json").read_text())
        self.configure(aliases=["claude-haiku-4-5"])
        task = self.json("resume", self.task)
        self.assertEqual((task["phase"], task["round"]), ("done", 1))

    def test_a_timeout_stops_the_task(self):
        self.approved()
        self.turns(implementer="sleep 600")
        self.configure(timeout=0.2)
        self.stops("timeout")

    def test_a_reviewer_or_judge_that_edits_is_not_heard(self):
        self.approved()
        for turn in ("echo x >> README.md", "echo x >> list.txt", "git commit -q --allow-empty -m Mine"):
            with self.subTest(turn):
                self.turns(reviewer=f"{turn}; {READY}")
                self.stops("role-modified-worktree", "resume")
                self.assertNotIn("it works", self.document.read_text())
        self.turns(reviewer=READY, judge=f"rm list.txt; {MERGE}")
        self.assertIn("the judge changed list.txt", self.stops("role-modified-worktree", "resume").stderr)

    def test_an_implementers_commit_and_a_reviewers_litter_are_warnings(self):
        self.turns(implementer=f"{IMPLEMENT}; git add -A; git commit -qm Mine", reviewer=f"touch cache; {READY}")
        warnings = self.done().stderr
        self.assertRegex(warnings, "warning: the implementer made a commit")
        self.assertRegex(warnings, "warning: the reviewer left .*cache")

    def test_a_running_task_is_locked_and_ctrl_c_stops_it(self):
        self.turns(implementer=['echo $$ > "$STAGE/agent"; sleep 600', IMPLEMENT])
        self.approved()
        run = self.spawn("run", self.task)
        agent = self.wait_for_pid("agent")
        for verb in ("plan", "approve", "run", "resume", "pr", "rm"):
            self.rejects(verb, self.task, cause="locked", hint="bottega show")
        self.assertEqual(self.show()["phase"], "running")
        run.send_signal(signal.SIGINT)
        self.assertEqual(run.wait(60), 3)
        self.assertFalse(is_running(agent))
        self.assertEqual(self.show()["stopped"]["reason"], "interrupted")
        self.assertEqual(self.json("resume", self.task)["phase"], "done")
