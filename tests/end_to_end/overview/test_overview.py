"""`status`, `log` and `cost`."""
import json
import shlex
import subprocess

from support.campaign import BUILD, DIRECT, Campaign, only_for
from support.sandbox import (BOTTEGA, IMPLEMENT, NEEDS_WORK, PLAN, QUESTIONS, READY, Sandbox, act, say, until,
                             usage_limit)
from support.story import GREEN, Story
from support.story import only_for as only_for_scenario


class Status(Sandbox):
    def summary(self):
        return [(item["title"], item["attention"], item["state"], (item["next"] or "").split()[1:2])
                for item in self.json("status")]

    def take(self, title, *verbs):
        self.new(title=title)
        for verb in verbs:
            self.bottega(verb, self.task, code=None)

    def test_what_needs_a_person_comes_first_with_its_command(self):
        self.assertIn("bottega go", self.bottega("status").stdout)
        self.take("Pushed", "plan", "approve", "run", "pr")
        self.take("Fresh")
        self.take("Reviewed", "plan", "approve", "run")
        self.take("Unread", "plan")
        self.turns(implementer="exit 1")
        self.take("Broken", "plan", "approve", "run")
        self.turns(planner=say(QUESTIONS))
        self.take("Asked", "plan")
        self.assertCountEqual(self.summary()[:4], [
            ("Reviewed", "needs-you", "done", ["pr"]), ("Unread", "needs-you", "planned", ["approve"]),
            ("Broken", "needs-you", "stopped", ["resume"]), ("Asked", "needs-you", "questions", ["plan"])])
        self.assertEqual(self.summary()[4:], [("Fresh", "idle", "new", ["plan"]), ("Pushed", "finished", "done", [])])
        self.assertRegex(self.bottega("status").stdout,
                         r"(?s)^Needs you \(4\).*dispatch-failed.*Not running \(1\).*Finished \(1\).*local:")
        for item in self.json("status"):
            if item["state"] == "done" and item["next"]:
                self.bottega(*shlex.split(item["next"])[1:])
        self.assertIn(("Reviewed", "finished", "done", []), self.summary())

    def test_a_running_task_and_then_one_whose_bottega_died(self):
        self.turns(implementer='echo $$ > "$STAGE/pid"; sleep 300')
        self.approved()
        run = self.spawn("run", self.task)
        self.wait_for_pid("pid")
        self.assertIn("implementer, round 1 of 3", self.bottega("status").stdout)
        run.kill()
        run.wait()
        self.assertEqual(self.summary(), [("List notes", "needs-you", "stopped", ["resume"])])
        self.assertIn("interrupted", self.bottega("log", self.task, "--follow").stdout)

    def test_a_damaged_task_or_tracker_hides_nothing_else(self):
        self.take("Damaged")
        (self.task_dir / "journal.jsonl").write_text("nonsense\n")
        self.take("Whole")
        self.bottega("campaign", "add", "--title", "Plain")
        (self.repo / ".git/bottega/local.db").write_text("nonsense" * 100)
        done = self.bottega("status", code=1)
        self.assertIn("Whole", done.stdout)
        self.assertRegex(done.stderr, "(?s)damaged.*cannot list campaigns")

    def test_work_that_was_pushed_unreviewed_is_not_finished_here_or_in_the_report(self):
        self.done()
        (self.worktree / "list.txt").write_text("tea\n")
        self.bottega("pr", self.task)
        self.edit_document("Notes can be listed.", "Anything goes.")
        self.assertEqual(self.summary(), [("List notes", "needs-you", "done", ["resume"])])
        self.assertRegex(self.bottega("report", self.task, "--output", "-").stdout,
                         "plan was edited after its approval.*is not the reviewed one")

    def test_a_repository_with_no_tracker_is_no_fault(self):
        self.git("remote", "remove", "origin")
        self.assertEqual(self.bottega("status").stderr, "")
        (self.repo / "bottega.json").write_text('{"tracker": ')
        self.assertRegex(self.bottega("status", code=1).stderr, "cannot list campaigns.*bottega.json")


class Log(Sandbox):
    def test_a_receipt_reads_as_a_transcript(self):
        self.turns(implementer=f"{act('make test', 'Let me build it.')}; {IMPLEMENT}", reviewer=[NEEDS_WORK, READY])
        self.done()
        self.assertRegex(self.bottega("log", self.task, "--run", "2").stdout,
                         r"^002 implementer .*\n\nLet me build it.\n  > Bash: make test\n"
                         r"Implemented.\n\ndone\n.*\$0.01")
        self.assertIn("needs-work: it is empty", self.bottega("log", self.task, "--run", "3").stdout)
        self.assertRegex(self.bottega("log", self.task).stdout, "^006 judge")
        self.assertEqual(self.json("log", self.task, "--run", "2")["events"],
                         [{"kind": "message", "text": "Let me build it."},
                          {"kind": "action", "text": "Bash: make test"}])
        self.rejects("log", self.task, "--run", "9", code=64, cause="no run 9", hint="its last is 6")

    def test_its_json_is_laid_out_like_any_other(self):
        self.turns(implementer=f"{act('make test', 'Two lines,' + chr(10) + 'é')}; {IMPLEMENT}")
        self.done()
        for run, events in ((1, 0), (2, 2)):
            text = self.bottega("log", self.task, "--run", run, "--json").stdout
            value = json.loads(text)
            self.assertEqual(list(value), ["run", "run_dir", "receipt", "events", "final_message"])
            self.assertEqual(len(value["events"]), events)
            self.assertEqual(text, json.dumps(value, indent=2, ensure_ascii=False) + "\n")

    def test_its_json_needs_less_memory_than_the_events_take(self):
        self.planned()
        event = {"type": "assistant", "message": {"content": [{"type": "text", "text": "word " * 2000}]}}
        (self.task_dir / "runs/001-planner/events.jsonl").write_text((json.dumps(event) + "\n") * 2000)
        # AddressSanitizer reserves more than any limit allows.
        limit = "unlimited" if b"__asan_init" in BOTTEGA.read_bytes() else "16000"
        done = subprocess.run(["sh", "-c", f'ulimit -d {limit}; exec "$@"', "sh", BOTTEGA, "log", self.task, "--json"],
                              cwd=self.repo, env=self.env, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(len(json.loads(done.stdout)["events"]), 2000)

    def test_a_failure_shows_its_cause_and_no_escape(self):
        self.turns(planner=r"printf 'no \033[2Jlogin' >&2; exit 3")
        self.new()
        self.rejects("log", self.task, cause="no agent has worked", hint="bottega status")
        self.bottega("plan", self.task, code=3)
        self.assertRegex(self.bottega("log", self.task).stdout, "stderr:\nno login\n\ndispatch-failed: claude exited")

    def test_following_goes_on_through_the_later_dispatches_and_ends_with_the_run(self):
        self.turns(implementer=f"{act('first')}; echo $$ > $STAGE/pid; {until('go')}; {act('second')}; {IMPLEMENT}")
        self.approved()
        self.spawn("run", self.task)
        self.wait_for_pid("pid")
        follow = self.spawn("log", self.task, "--follow", stdout=subprocess.PIPE, text=True)
        self.assertEqual([follow.stdout.readline() for _ in range(3)][2], "  > Bash: first\n")
        (self.stage / "go").touch()
        self.assertRegex(follow.stdout.read(), r"(?s)^  > Bash: second\n.*003 reviewer.*004 judge.*ready: sound")
        follow.stdout.close()
        self.assertEqual(follow.wait(), 0)


class Cost(Sandbox):
    def test_an_unknown_cost_is_never_zero(self):
        self.turns(planner=f"COST=null; {say(PLAN)}", implementer=f"COST=1.5; {IMPLEMENT}")
        self.done()
        self.planned()
        spending = self.json("cost")
        self.assertEqual([(each["name"], each["dispatches"], each["cost_usd"]) for each in spending["by_role"]],
                         [("planner", 2, None), ("implementer", 1, 1.5), ("reviewer", 1, 0.01), ("judge", 1, 0.01)])
        text = self.bottega("cost").stdout
        self.assertRegex(text, r"\nplanner +2 .* unknown\n")
        self.assertRegex(text, r"\nclaude-opus-5-5 +5 .* \$1\.52 \+ 2 unknown\n")
        self.assertNotIn("$0.00", text)
        self.assertEqual(self.json("cost", self.task)["total"]["cost_usd"], None)


class InsideAWorktree(Sandbox):
    def test_the_task_may_be_left_out(self):
        self.new(title="Other")
        self.new()
        inside = self.worktree / "deep/down"
        inside.mkdir(parents=True)
        for words in (["plan"], ["approve"], ["run"], ["log"], ["diff"], ["report"], ["rewind", "2"]):
            self.bottega(*words, cwd=inside)
        self.assertEqual(self.json("show", cwd=inside)["stopped"]["reason"], "rewound")
        self.rejects("show", code=64, cause="a task is required", hint="bottega status")
        # An unset variable in a script must not stand for the task.
        self.rejects("rm", "", cwd=inside, code=64, cause="no task", hint="bottega list")
        self.rejects("rewind", "other", cwd=inside, code=64, cause="run is required", hint="--help")


class Stories(Story, Sandbox):
    def test_status_log_and_cost_know_a_story_and_its_scenarios(self):
        self.specified()
        self.assertEqual([item["next"] for item in self.json("status")], ["bottega approve notes"])
        self.turns(green=only_for_scenario("remove-note", "echo Lazy.", GREEN))
        self.atdd("approve")
        self.atdd("run", code=3)
        self.assertEqual([(item["id"], item["attention"], item["next"]) for item in self.json("status")][0],
                         ("notes/remove-note", "needs-you", "bottega resume notes/remove-note"))
        self.assertIn("Lazy.", self.bottega("log", "notes/remove-note").stdout)
        self.assertIn("notes/add-note", self.bottega("log", "notes").stderr)
        self.assertEqual(self.json("cost", "notes")["total"]["dispatches"], len(self.roles()))

    def test_a_story_waits_for_a_usage_limit_only_when_none_of_its_agents_runs(self):
        self.spec_approved()
        limited = usage_limit(3000)
        self.turns(red=only_for_scenario("add-note", f'echo $$ > "$STAGE/pid"; {until("go")}; {limited}',
                                         f'{until("pid")}; {limited}'))
        self.spawn("atdd", "run", "notes", "--jobs", "2")
        self.wait_until(lambda: "rate-limited" in self.bottega("log", "notes/remove-note", code=None).stdout, "a limit")
        self.assertEqual([item["state"] for item in self.json("status")], ["execute"])
        (self.stage / "go").touch()
        self.wait_until(lambda: self.json("status")[0]["state"] == "waiting", "the wait")


class Campaigns(Campaign, Sandbox):
    def test_status_log_and_cost_know_a_tree_and_its_nodes(self):
        self.turns(implement=only_for("Help", "echo Lazy.", BUILD))
        self.splits("Shop", Cart="", Help="")
        root = self.designed("--autonomy", "unattended", *DIRECT)
        self.campaign("run", code=3)
        self.assertEqual([(item["title"], item["attention"], item["next"]) for item in self.json("status")],
                         [("Help", "needs-you", "bottega resume 3"),
                          ("Shop", "idle", "bottega campaign status 1")])
        self.assertIn("Lazy.", self.bottega("log", "3").stdout)
        self.assertEqual(self.json("cost", root)["total"]["dispatches"], len(self.roles()))

    def test_a_node_that_sits_out_a_usage_limit_says_so(self):
        self.turns(implement=usage_limit(3000))
        self.lone_task("Cart", *DIRECT)
        self.spawn("campaign", "run")
        self.wait_until(lambda: "for the usage limit to end, at" in self.bottega("status").stdout, "the wait")
