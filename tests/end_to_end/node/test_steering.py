"""`stop` and `note` from another terminal, and profiles that fall back, in each process."""
import json
import subprocess

from support import campaign, story
from support.promises import WORK, in_every_process
from support.sandbox import (IMPLEMENT, NO_CREDIT, OVERLOADED, PLAN, READY, Sandbox, is_running, say, until,
                             usage_limit, write_script)

HOLDS = f'echo $$ > "$STAGE/pid"; {until("go")}'
NOTE = "Say it in French."


@in_every_process
class Steered:
    def running(self):
        self.begin()
        run = self.spawn(*self.command())
        return run, self.wait_for_pid("pid")

    def test_stop_ends_the_agent_and_keeps_its_work(self):
        self.turns(**{self.author: [f"echo half > half.txt; {HOLDS}", f"{WORK}; echo Done."]})
        run, agent = self.running()
        said = self.bottega("stop", self.name()).stdout
        self.assertFalse(is_running(agent))
        self.assertEqual(run.wait(30), 3)
        self.follow_hint(said)
        self.deliver()
        self.assertIn("half.txt", self.delivered())

    def test_stop_all_ends_a_test_run_and_the_next_run_goes_on(self):
        self.change_settings(test_cmd=f'[ ! -e src/add-note ] || {{ {HOLDS}; }}; {story.SUITE}')
        run, suite = self.running()
        self.bottega("stop", "--all")
        self.assertFalse(is_running(suite))
        self.assertEqual(run.wait(30), 3)
        (self.stage / "go").touch()
        self.deliver()
        self.assertEqual(self.roles().count(self.author), 1)

    def test_a_note_during_the_review_has_the_work_reviewed_again(self):
        self.agents(reviewer=HOLDS)
        run, _ = self.running()
        self.bottega("note", self.name(), NOTE)
        (self.stage / "go").touch()
        self.assertEqual(run.wait(60), self.finished)
        self.assertEqual((self.roles().count(self.author), self.roles().count(self.reviewer)), (1, 2))
        self.assertIn(NOTE, self.prompt(self.reviewer, 2))

    def test_a_note_for_now_repeats_the_running_dispatch(self):
        self.turns(**{self.author: [HOLDS, f"{WORK}; echo Done."]})
        run, agent = self.running()
        self.assertEqual(len(self.json("note", self.name(), NOTE, "--now")["repeated"]), 1)
        self.assertEqual(run.wait(60), self.finished)
        self.assertFalse(is_running(agent))
        self.assertIn(NOTE, self.prompt(self.author, 2))
        self.assertEqual(self.roles().count(self.reviewer), 1)

    def test_a_fallback_takes_over_at_a_limit_and_the_pull_request_says_so(self):
        add_spare(self)
        self.turns(**{self.author: [usage_limit(3600), f"{WORK}; echo 'Breaking: all of it.'"]})
        self.complete()
        self.assertEqual([receipt["profile"] for receipt in self.receipts(self.author)], ["main", "spare"])
        body = self.json("pulls")[0]["body"]
        self.assertIn(f"- {self.author}: `claude-sonnet-5`, with the profile `spare`", body)
        self.assertIn("Breaking: all of it.", body)

    def test_a_fallback_takes_over_from_an_empty_account(self):
        add_spare(self)
        self.turns(**{self.author: [NO_CREDIT, f"{WORK}; echo Done."]})
        self.complete()
        self.assertEqual([receipt["profile"] for receipt in self.receipts(self.author)], ["main", "spare"])

    def test_the_template_is_filled_in_and_every_commit_is_signed_off(self):
        self.commit({".github/PULL_REQUEST_TEMPLATE.md": "\ufeff## Risk\r\n"})
        self.change_settings(sign_off=True)
        self.agents(author="""printf '## Risk\\n\\nNone.\\n' > "$BOTTEGA_RUN_DIR/scratch/pull-request.md" """)
        self.complete()
        self.assertIn("## Risk", self.prompt(self.author))
        self.assertTrue(self.json("pulls")[0]["body"].startswith("## Risk\n\nNone.\n\n"))
        trailers = self.git("log", "--format=>%(trailers:key=Signed-off-by,separator=;)",
                            f"{self.trunk}..{self.pull()['head']}", cwd=self.origin)
        self.assertEqual(set(trailers.splitlines()), {">Signed-off-by: Test <test@example.invalid>"})


def add_spare(case, fallback=("spare",)):
    config = json.loads(case.config.read_text())
    config["profiles"]["spare"] = {**config["profiles"]["main"], "model": "claude-sonnet-5"}
    config["profiles"]["main"]["fallback"] = list(fallback)
    case.config.write_text(json.dumps(config))


class Tasks(Sandbox):
    def test_unknown_and_finished_work_get_one_message(self):
        self.done()
        for command in (("stop",), ("note", NOTE)):
            self.rejects(command[0], "nothing", *command[1:], cause="no task", hint="bottega list", code=64)
            self.rejects(command[0], "list", *command[1:], cause="is done", hint="bottega resume list-notes --note")

    def test_a_note_is_text_within_a_limit(self):
        self.new()
        self.rejects("note", "list", " \r\n", cause="empty", hint="say what", code=64)
        self.rejects("note", "list", "x" * 12001, cause="12000 bytes", hint="shorten")
        self.bottega("note", "## {{task}}\r\nÜber", cwd=self.worktree)
        self.assertEqual(self.show()["notes"], ["## {{task}}\nÜber"])
        self.bottega("plan", self.task)
        self.assertIn("```text\n## {{task}}\nÜber\n```", self.prompt("planner"))

    def test_stop_ends_a_planner_and_the_suite_beside_it(self):
        self.commit({"bottega.json": {"test_cmd": f'echo $$ > "$STAGE/suite"; {until("go")}'}})
        self.turns(planner=[HOLDS, say(PLAN)])
        run = self.spawn("go", "List notes", "--yes")
        processes = [self.wait_for_pid("pid"), self.wait_for_pid("suite")]
        said = self.bottega("stop", "list").stdout
        self.assertEqual([pid for pid in processes if is_running(pid)], [])
        self.assertEqual(run.wait(30), 3)
        (self.stage / "go").touch()
        self.assertIn("planned", self.follow_hint(said).stdout)

    def test_stop_ends_setup_which_status_shows_as_running(self):
        self.commit({"bottega.json": {"setup_cmd": HOLDS}})
        run = self.spawn("go", "List notes", "--yes")
        setup = self.wait_for_pid("pid")
        self.assertEqual([(item["attention"], item["detail"]) for item in self.json("status")],
                         [("running", "setup_cmd")])
        self.bottega("stop", "list")
        self.assertEqual((is_running(setup), run.wait(30)), (False, 3))

    def test_stop_ends_a_wait_for_a_limit_and_resume_remembers_the_draft(self):
        self.turns(implementer=[usage_limit(3600), IMPLEMENT])
        run = self.spawn("go", "List notes", "--yes", "--draft", "--wait")
        self.wait_until(lambda: [task for task in self.json("list") if task["stopped"]], "the limit")
        self.follow_hint(self.bottega("stop", "list").stdout)
        self.assertEqual(run.wait(30), 3)
        self.assertEqual([pull["draft"] for pull in self.json("pulls")], [True])

    def test_a_note_during_the_verdict_goes_back_to_the_reviewer(self):
        self.turns(judge=f"{HOLDS}; {READY}")
        self.approved()
        run = self.spawn("run", self.task)
        self.wait_for_pid("pid")
        self.bottega("note", "list", NOTE)
        (self.stage / "go").touch()
        self.assertEqual(run.wait(30), 0)
        self.assertEqual(self.roles()[2:], ["reviewer", "judge", "reviewer", "judge"])

    def test_a_stopped_task_is_planned_again_with_a_note_and_keeps_its_work(self):
        self.turns(reviewer=["signal blocked 'wrong plan'; echo No.", READY])
        self.approved()
        self.stops("blocked")
        self.rejects("plan", self.task, cause="does not apply", hint="resume")
        self.assertEqual(self.json("plan", self.task, "--note", NOTE)["phase"], "planned")
        self.assertRegex(self.prompt("planner", 2), f"(?s){NOTE}.*Work on an earlier plan has begun")
        self.assertTrue((self.worktree / "list.txt").exists())
        self.bottega("approve", self.task)
        self.bottega("run", self.task)

    def test_overload_falls_back_and_stops_when_no_profile_is_left(self):
        add_spare(self)
        self.turns(implementer=OVERLOADED)
        self.approved()
        self.stops("dispatch-failed")
        self.assertEqual([run["profile"] for run in self.show()["runs"][1:]], ["main", "spare"])

    def test_a_fallback_is_checked_before_anything_is_paid_for(self):
        for fallback, cause in (("main", "that profile itself"), ("gone", "not a profile")):
            add_spare(self, [fallback])
            self.rejects("go", "List notes", "--yes", cause=cause, hint="correct it")
            self.configure()
        add_spare(self)
        self.config.write_text(self.config.read_text().replace('-5", "effort": "high"}', '-5", "effort": "odd"}'))
        self.rejects("go", "List notes", "--yes", cause='profile "spare"', hint="use one of")


class Stories(story.Story, Sandbox):
    def test_a_stopped_scenario_holds_up_no_other(self):
        self.turns(green=story.only_for("add-note", f"{HOLDS}; {story.GREEN}", story.GREEN))
        self.spec_approved()
        run = self.spawn("atdd", "run", "notes")
        self.wait_for_pid("pid")
        self.bottega("note", "notes/remove-note", NOTE)
        self.bottega("stop", "notes/add-note")
        self.assertEqual(run.wait(60), 3)
        self.assertEqual(self.statuses(), {"add-note": "in_progress", "remove-note": "merged"})
        self.assertEqual([NOTE in self.prompt("red", number) for number in (1, 2)], [False, True])
        self.rejects("stop", "notes/remove-note", cause="is merged", hint="show notes")

    def test_a_stop_during_the_first_test_run_is_not_taken_for_a_red_suite(self):
        self.commit({"bottega.json": {"test_cmd": f"{HOLDS}; {story.SUITE}"}})
        self.spec_approved()
        run = self.spawn("atdd", "run", "notes")
        self.wait_for_pid("pid")
        self.bottega("stop", "notes")
        self.assertEqual(run.wait(30), 3)
        (self.stage / "go").touch()
        self.commit({"news.txt": "Only on the trunk.\n"})
        self.atdd("run")
        self.assertNotIn("news.txt", self.pushed_files(story.INTEGRATION))

    def test_a_note_reaches_both_reviewers_when_they_work_in_turn(self):
        self.write_features(story.ONE_SCENARIO)
        self.turns(**{"review-intent": f"{HOLDS}; {READY}"})
        self.spec_approved()
        run = self.spawn("atdd", "run", "notes", "--sequential")
        self.wait_for_pid("pid")
        self.bottega("note", "notes", NOTE)
        (self.stage / "go").touch()
        self.assertEqual(run.wait(60), 0)
        for reviewer in ("review-architecture", "review-intent"):
            self.assertIn(NOTE, self.prompt(reviewer, 2))


class Campaigns(campaign.Campaign, Sandbox):
    def test_stopping_a_container_ends_its_leaves_and_starts_no_more(self):
        self.splits("Shop", Cart="", Help="")
        self.turns(implement=f"{HOLDS}; {campaign.BUILD}")
        root = self.designed(*campaign.UNATTENDED)
        run = self.spawn("campaign", "run", "--watch")
        self.wait_for_pid("pid")
        self.bottega("note", root, NOTE)
        self.bottega("stop", "--all")
        self.assertEqual((run.wait(30), self.roles().count("implement")), (3, 1))
        (self.stage / "go").touch()
        self.campaign("run", code=4)
        self.assertEqual(self.landed(), ["Cart", "Help"])
        self.assertEqual([NOTE in self.prompt("implement", number) for number in (1, 2, 3)], [False, True, True])

    def test_a_stop_during_the_push_lets_the_landing_finish(self):
        write_script(self.origin / "hooks/update", f"STAGE={self.stage}; {HOLDS}")
        cart = self.lone_task("Cart", *campaign.DIRECT)
        run = self.spawn("campaign", "run")
        self.wait_for_pid("pid")
        stop = self.spawn("stop", cart)
        self.wait_until(lambda: list(self.repo.glob(".git/bottega/listeners/*/*.plea")), "the plea")
        with self.assertRaises(subprocess.TimeoutExpired):
            stop.wait(1)
        (self.stage / "go").touch()
        self.assertEqual((stop.wait(30), run.wait(30)), (0, 3))
        self.assertEqual((self.landed(), self.states(), self.node("Cart")["worktree"]),
                         (["Cart"], {"Cart": "closed"}, None))
