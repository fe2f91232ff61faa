"""`go --quick`, `go --later` and `run --all`."""
import signal
from pathlib import Path

from support.campaign import Campaign
from support.crash_sweep import CrashSandbox
from support.github_stand_in import GitHubSandbox
from support.sandbox import (NEEDS_WORK, NO_CREDIT, OVERLOADED, PLAN, QUESTIONS, READY, Sandbox, is_running, say,
                             until, usage_limit, write_script)

BUILD = 'echo made >> "$BOTTEGA_TITLE.txt"; tick; echo Built.'
ALL = ("run", "--all")


class Backlog:
    colleague, merge_with_git = Campaign.colleague, Campaign.merge_with_git

    def setUp(self):
        super().setUp()
        self.turns(implementer=BUILD)

    def queue(self, title, *flags):
        return self.json("go", title, "--later", *(flags or ("--quick", "--pr")))

    def phases(self):
        return {task["title"]: task["stopped"]["reason"] if task["stopped"] else task["phase"]
                for task in self.json("list")}

    def titles(self):
        return [pull["title"] for pull in self.json("pulls")]


class Queue(Backlog, Sandbox):
    def test_quick_has_no_planner_and_no_judge_but_its_floors(self):
        self.turns(implementer=["echo Nothing.", BUILD])
        self.bottega("go", "Alpha", "--quick", "--pr")
        self.assertEqual(self.roles(), ["implementer", "reviewer"] * 2)

    def test_a_file_in_the_way_of_one_task_holds_up_no_other(self):
        (Path(self.queue("Alpha")["task_dir"]) / "runs").write_text("In the way.\n")
        self.queue("Beta")
        self.bottega(*ALL, code=3)
        self.assertEqual((self.phases(), self.titles()), ({"Alpha": "cannot-go-on", "Beta": "done"}, ["Beta"]))

    def test_an_empty_account_ends_the_run_and_fails_no_task(self):
        self.turns(implementer=[NO_CREDIT, BUILD])
        self.queue("Alpha"), self.queue("Beta")
        self.bottega(*ALL, code=3)
        self.assertEqual((self.roles(), self.phases()), (["implementer"], {"Alpha": "account-unusable", "Beta": "new"}))
        self.bottega(*ALL, code=4)
        self.assertEqual(self.titles(), ["Alpha", "Beta"])

    def test_a_full_disk_ends_the_run_and_fails_no_task(self):
        hook = self.repo / ".git/hooks/pre-commit"
        write_script(hook, "env echo cache > /dev/full")
        self.queue("Alpha"), self.queue("Beta")
        self.bottega(*ALL, code=3)
        self.assertEqual(self.phases()["Beta"], "new")
        hook.unlink()
        self.bottega(*ALL, code=4)
        self.assertEqual((self.titles(), self.roles().count("implementer")), (["Alpha", "Beta"], 2))

    def test_later_starts_nothing_and_each_task_keeps_its_flags(self):
        self.queue("Alpha", "--yes", "--draft")
        self.queue("Beta", "--pr")
        self.queue("Gamma", "--quick", "--rounds", "1")
        self.assertEqual((self.roles(), len(self.git("worktree", "list").splitlines())), ([], 1))
        said = self.bottega(*ALL, "--jobs", "2", code=4).stdout
        self.assertEqual(self.phases(), {"Alpha": "done", "Beta": "planned", "Gamma": "done"})
        self.assertEqual([(pull["title"], pull["draft"]) for pull in self.json("pulls")], [("Alpha", True)])
        self.assertEqual(self.json("show", "gamma")["rounds"], 1)
        self.assertIn("next: bottega approve beta", said)

    def test_after_holds_a_task_until_the_merge_and_cuts_it_from_there(self):
        first = self.queue("Alpha")
        self.queue("Beta", "--pr", "--after", "alpha")
        for verb in ("plan", "approve"):
            self.bottega(verb, "beta")
        self.assertIn("which is not merged", self.bottega(*ALL, code=4).stdout)
        self.assertEqual(self.titles(), ["Alpha"])
        self.merge_with_git(first["branch"], method="squash")
        self.bottega(*ALL, code=4)
        second = self.json("pulls")[1]["head"]
        self.assertLessEqual({"Alpha.txt", "Beta.txt"}, set(self.pushed_files(second)))
        self.merge_with_git(second)
        self.bottega(*ALL)

    def test_a_task_after_one_that_was_removed_says_how_to_go_on(self):
        self.queue("Alpha")
        self.queue("Beta", "--yes", "--after", "alpha")
        self.bottega("rm", "alpha")
        self.assertRegex(self.bottega(*ALL, code=4).stdout, "was given up.*bottega plan .*beta")

    def test_a_pause_adds_no_round_and_a_new_plan_needs_its_person(self):
        self.turns(implementer=[f'echo $$ > "$STAGE/pid"; {until("go")}', BUILD], reviewer=NEEDS_WORK)
        self.queue("Alpha", "--quick", "--rounds", "1")
        run = self.spawn(*ALL)
        self.wait_for_pid("pid")
        self.bottega("stop", "--all")
        self.assertEqual((run.wait(30), self.phases()), (3, {"Alpha": "paused"}))
        self.bottega(*ALL, code=3)
        self.assertEqual((self.phases(), self.roles().count("reviewer")), ({"Alpha": "cap-reached"}, 1))
        self.bottega("plan", "alpha", "--note", "Think again.")
        self.bottega(*ALL, code=4)
        self.assertEqual(self.phases(), {"Alpha": "planned"})

    def test_a_stop_during_setup_is_on_the_record(self):
        self.commit({"bottega.json": {"setup_cmd": f'echo $$ > "$STAGE/pid"; {until("go")}'}})
        self.queue("Alpha", "--quick", "--budget", "0.01")
        run = self.spawn(*ALL)
        self.wait_for_pid("pid")
        said = self.bottega("stop", "alpha").stdout
        self.assertEqual(run.wait(30), 3)
        (self.stage / "go").touch()
        self.bottega(*ALL, code=3)
        self.assertEqual((self.phases(), self.roles()), ({"Alpha": "stopped"}, []))
        self.follow_hint(said)
        self.assertEqual(self.phases(), {"Alpha": "budget-reached"})

    def test_max_open_and_the_budget_hold_work_back(self):
        for title in ("Alpha", "Beta", "Gamma"):
            self.queue(title)
        self.assertIn("--max-open holds it", self.bottega(*ALL, "--jobs", "3", "--max-open", "1", code=4).stdout)
        self.assertEqual(self.titles(), ["Alpha"])
        self.bottega(*ALL, "--budget", "0.01", code=3)
        self.assertEqual(self.phases(), {"Alpha": "done", "Beta": "budget-reached", "Gamma": "new"})
        self.bottega(*ALL, code=4)
        self.assertEqual(self.titles(), ["Alpha", "Beta", "Gamma"])

    def test_limits_and_overload_are_waited_out_and_a_slip_goes_back_once(self):
        self.turns(planner=[usage_limit(3600), say(QUESTIONS), say(PLAN)], implementer=[OVERLOADED, BUILD])
        self.queue("Alpha", "--yes")
        self.assertGreater(self.skipping(*ALL).slept, 3500)
        self.assertIn("could not be used: it asks questions", self.prompt("planner", 3))
        self.assertEqual(self.json("show", "alpha")["round"], 1)

    def test_a_task_that_fails_or_is_stopped_holds_up_no_other_and_waits_for_its_person(self):
        self.turns(implementer=[f'echo $$ > "$STAGE/pid"; {until("go")}', BUILD])
        self.queue("Alpha")
        self.adopt(self.queue("Beta"))
        self.document.unlink()
        self.queue("Gamma")
        run = self.spawn(*ALL)
        agent = self.wait_for_pid("pid")
        self.bottega("stop", "alpha")
        self.assertEqual((is_running(agent), run.wait(60)), (False, 3))
        self.bottega(*ALL, code=3)
        self.assertEqual((self.phases()["Alpha"], self.titles()), ("stopped", ["Gamma"]))

    def test_watch_takes_in_new_tasks_and_mends_a_conflict(self):
        run = self.spawn(*ALL, "--watch")
        self.wait_until(lambda: list(self.repo.glob(".git/bottega/listeners/*.lock")), "the run")
        self.turns(implementer=[BUILD, "echo both > Alpha.txt; echo Resolved."],
                   reviewer=[f'echo $$ > "$STAGE/pid"; {until("go")}; {READY}', READY])
        branch = self.queue("Alpha")["branch"]
        self.wait_for_pid("pid")
        self.commit({"Alpha.txt": "theirs\n"})
        (self.stage / "go").touch()
        self.wait_until(lambda: self.titles() and self.git("show", f"{branch}:Alpha.txt", cwd=self.origin) == "both",
                        "the resolution")
        run.send_signal(signal.SIGINT)
        self.assertEqual(run.wait(30), 3)

    def test_flags_that_do_not_go_together(self):
        for words, cause in ((("go", "Alpha", "--after", "x"), "only with --later"),
                             (("go", "Alpha", "--later", "--after", "alpha"), "no task"),
                             (("run", "--jobs", "2"), "only with --all"), (("run", "x", "--all"), "with --all")):
            self.rejects(*words, cause=cause, hint="", code=64)


class OnGitHub(Backlog, GitHubSandbox):
    def test_watch_answers_a_failed_check_which_status_shows(self):
        branch = self.queue("Alpha")["branch"]
        self.bottega(*ALL, code=4)
        failed = self.hosted.tip(branch)
        self.hosted.status(failed, "build", "failure")
        [item] = self.json("status")
        self.assertEqual((item["pull_state"], item["next"]), ("failing", f"bottega resume {item['id']} --from-pr"))
        run = self.spawn(*ALL, "--watch")
        self.wait_until(lambda: self.hosted.tip(branch) != failed, "the fix")
        self.bottega("stop", "--all")
        self.assertEqual(run.wait(30), 3)
        self.assertIn("The check `build` failed", self.prompt("implementer", 2))


class Killed(Backlog, CrashSandbox):
    init_flags = ("--template=",)

    def finish(self):
        return {"exit": self.bottega(*ALL, code=None).returncode, "phases": self.phases(), "dispatches": self.roles(),
                "pulls": [(pull["title"], self.git("show", f"{pull['head']}:{pull['title']}.txt", cwd=self.origin))
                          for pull in self.json("pulls")]}

    def test_a_backlog_ends_the_same_and_starts_no_agent_twice(self):
        self.queue("Alpha", "--yes", "--pr")
        self.queue("Beta")
        result, _ = self.sweep(ALL, self.finish, every=11, code=4)
        self.assertEqual(result["pulls"], [("Alpha", "made"), ("Beta", "made")])
