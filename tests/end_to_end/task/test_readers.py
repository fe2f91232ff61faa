"""Answers as agents really write them, and what is written for the person who reads the result."""
import re
import subprocess

from support.campaign import Campaign
from support.sandbox import IMPLEMENT, NEEDS_WORK, PLAN, QUESTIONS, READY, Sandbox, say, usage_limit, write_script
from support.terminal import Terminal

COMMIT = "\n## Commit Message\n\nList notes, one a line\n\nNobody could find a note.\n"


class Answers(Sandbox):
    def test_bold_and_differently_ranked_headings_after_other_words(self):
        for plan in (re.sub(r"(?m)^#+ (.*)", r"**\1**", PLAN), re.sub(r"(?m)^#+ (.*)\n\n(?=\w)", r"**\1:** ", PLAN),
                     PLAN.replace("## To-Do", "#### To-Do").replace("## Overview", "# Overview")):
            with self.subTest(plan):
                self.turns(planner=say("Sure! Here is my plan.\n" + plan))
                self.assertIn("2 items", self.approved().stdout)
                self.assertIn("## Overview\n\nNotes can be listed.\n", self.document.read_text())

    def test_a_bare_question_is_a_question(self):
        self.turns(planner=say("Before I plan: newest first, or by name?"))
        self.planned()
        self.assertEqual(self.show()["phase"], "questions")

    def test_with_nobody_there_an_answer_goes_back_once(self):
        self.turns(planner=say("I would add a list."))
        self.bottega("go", "List notes", "--yes", code=3)
        self.assertEqual(self.roles(), ["planner"] * 2)
        self.assertIn("its answer lacks ## Overview", self.prompt("planner", 2))

    def test_a_planner_may_find_that_nothing_needs_changing(self):
        self.turns(planner=say("## No change needed\n\n`ls` lists them already.\n"))
        said = self.bottega("go", "List notes", "--yes", code=3).stderr
        self.assertIn("no-change-needed: `ls` lists them already.\n", said)
        self.assertIn("bottega rm list-notes", said)
        self.assertEqual(self.roles(), ["planner"])

    def test_boxes_under_later_headings_are_items(self):
        self.planned()
        self.edit_document("## Project Docs Update", "## Later\n\n- [ ] Sort it\n\n## Project Docs Update")
        self.assertIn("3 items", self.bottega("approve", self.task).stdout)

    def test_an_implementer_sees_its_own_edits_and_a_planner_hears_of_no_tests(self):
        self.turns(implementer=IMPLEMENT + """; echo More. >> README.md
            sh -c "$(grep -o 'git diff [^`]*' "$STAGE/prompt.implementer.1")" > "$STAGE/diff" """)
        self.done()
        self.assertRegex((self.stage / "diff").read_text(), r"(?s)\+More\..*\+milk")
        self.assertIn("gives bottega no test command", self.prompt("planner"))


class Approval(Terminal, Sandbox):
    def test_words_go_to_the_planner_and_edit_opens_the_editor(self):
        write_script(self.bin / "my-editor", """sed -i 's/Try it/Try it twice/' "$2" """)
        self.env["EDITOR"] = "my-editor --wait"
        child = self.spawn_on_terminal("go", "List notes")
        for reply in ("No tables, please", "edit", "Yes."):
            self.reply("say what to change] ", reply + "\n")
        self.wait_until(lambda: self.has_ended(child), "the end")
        self.assertEqual(child.returncode, 0)
        self.assertIn("No tables, please", self.prompt("planner", 2))
        self.assertIn("Try it twice", self.prompt("implementer"))


class Results(Sandbox):
    colleague = Campaign.colleague

    def message(self):
        return self.git("log", "-1", "--format=%B", self.json("pulls")[-1]["head"], cwd=self.origin)

    def test_the_pull_request_and_the_commit(self):
        self.turns(planner=say(PLAN + COMMIT), reviewer=[NEEDS_WORK, READY],
                   implementer="""echo milk >> list.txt; sed -i 's/\\[ \\] \\[T1/[x] [T1/' "$BOTTEGA_RUN_DIR/task.md"
                   echo 'Breaking: the order changed.'""")
        self.bottega("go", "Let me list my notes.", "--yes", "--pr")
        [pull] = self.json("pulls")
        self.assertEqual(pull["title"], "List notes, one a line")
        self.assertRegex(self.message(), r"^List notes, one a line\n\nNobody could find a note.\n\nbottega task ")
        self.assertRegex(pull["body"], r"(?s)## Request\n\nLet me list my notes.*not ticked\n\n- \[ \] \[T2\] Try it.*"
                         r"the order changed.*fixed on the way\n\n- `reviewer: it is empty`.*- reviewer: `claude-opus")
        self.bottega("pr", "let-me", "--title", "List them")
        self.assertEqual(self.json("pulls")[0]["title"], "List them")

    def test_a_long_request_gives_a_whole_subject(self):
        request = "Let me list my notes by the day on which I wrote them, with the newest of them first"
        self.bottega("go", f"---\r\nstatus: draft\r\n---\r\n{request}. I lose them.", "--quick", "--pr")
        self.assertRegex(self.message(), f"(?s)^{request}\n\n.*I lose them")

    def test_a_failed_floor_is_not_under_proved(self):
        self.commit({"bottega.json": {"test_cmd": "test ! -e list.txt"}})
        self.approved("--rounds", "1")
        self.stops("cap-reached")
        self.bottega("pr", self.task)
        failed, proved = self.json("pulls")[0]["body"].split("## What bottega proved")
        self.assertRegex(failed, r"## What did not hold\n\n(- .*\n)*- tests: \*\*tests-failed")
        self.assertNotIn("tests-failed", proved)

    def test_status_follows_a_pull_request_and_the_printed_commands_merge_it(self):
        def standing():
            [item] = self.json("status")
            return item["pull_state"], item["attention"]

        self.bottega("go", "List notes", "--quick", "--pr")
        self.assertEqual(standing(), ("open", "finished"))
        self.commit({"list.txt": "bread\n"})
        self.assertEqual(standing(), ("conflicting", "needs-you"))
        [commands] = re.findall("to merge #1: (.*)", self.follow_hint(self.bottega("status").stdout, code=0).stderr)
        subprocess.run(["sh", "-ec", commands], cwd=self.repo, env=self.env, check=True, capture_output=True)
        self.assertEqual(standing(), ("merged", "finished"))

    def test_status_of_every_repository_and_cost_since(self):
        self.planned()
        other = self.root / "other"
        self.git("clone", "-q", self.origin, other)
        self.bottega("go", "Sort notes", "--later", cwd=other)
        self.assertEqual([item["next"] for item in self.json("status", "--all", cwd=self.root)],
                         [f"cd {self.repo} && bottega approve {self.task}", f"cd {other} && bottega run --all"])
        self.assertRegex(self.bottega("cost", "--since", "2h").stdout, r"time .* last \(UTC\) +title\n.* List notes\n")
        self.assertEqual(self.json("cost", "--since", "2999-01-01")["total"]["dispatches"], 0)
        self.rejects("cost", "--since", "lately", cause="lately", hint="12h", code=64)

    def test_help_begins_with_the_everyday_commands(self):
        self.assertRegex(self.bottega("--help").stdout, r"(?s)Get work done:\n +go .*Change your mind:.*For agents:")


class Hints(Sandbox):
    def test_a_name_is_as_short_as_the_other_tasks_allow(self):
        names = [self.bottega("new", "--request", title).stdout.split()[-1]
                 for title in ("Add a dry run flag", "Add a dry cleaner", "Add a dry cleaner")]
        self.assertEqual(names, ["add-a", "add-a-dry-cleaner", names[2]])
        self.assertIn(self.json("show", names[2])["id"], [task["id"] for task in self.json("list")[1:]])

    def test_the_way_on_is_accepted_after_each_stop(self):
        self.configure(launcher="none")
        edit_plan = 'sed -i "s/Try it/Try more/" "$BOTTEGA_TASK_DIR/task.md"'
        stops = {"cap-reached": {"reviewer": NEEDS_WORK}, "judge-needs-work": {"judge": NEEDS_WORK},
                 "blocked": {"implementer": "signal blocked why; echo No."}, "dispatch-failed": {"judge": "exit 1"},
                 "identity-mismatch": {"reviewer": f"MODEL=other; {READY}"},
                 "role-modified-worktree": {"reviewer": f"echo x >> list.txt; {READY}"},
                 "plan-modified": {"implementer": f"{edit_plan}; {IMPLEMENT}"},
                 "rate-limited": {"implementer": usage_limit(1)}, "plan-incomplete": {"planner": say("Hm.")},
                 "interrupted": {"implementer": 'kill -TERM "$(cat "$STAGE/bottega")"; sleep 60'},
                 "budget-reached": {}}
        usual = {"planner": say(PLAN), "implementer": IMPLEMENT, "reviewer": READY, "judge": READY}
        self.run_behind(f"sh -c 'echo $$ > {self.stage}/bottega; exec \"$@\"' sh")
        for reason, turns in stops.items():
            with self.subTest(reason):
                self.turns(**{**usual, **turns})
                flags = ("--budget", "0.02") if reason == "budget-reached" else ()
                said = self.bottega("go", f"Meet {reason}", "--yes", "--rounds", "1", *flags, code=3).stderr
                self.assertIn(f"stopped: {reason}", said)
                [hint] = [item["next"] for item in self.json("status") if item["title"] == f"Meet {reason}"]
                _, verb, whole_id, *_ = hint.split()
                short_name = re.search(rf"bottega {verb} (meet-\S+)", said)[1]
                self.assertEqual(self.json("show", short_name)["id"], whole_id)
                self.assertIn(hint.replace(whole_id, short_name), said)
                self.turns(**usual)
                self.follow_hint(said, code=0)

    def test_the_hints_of_status_take_a_task_through_every_phase(self):
        self.turns(planner=[say(QUESTIONS), say(PLAN)])
        self.new()
        phases = []
        while (item := self.json("status")[0])["next"]:
            phases.append(item["state"])
            self.follow_hint("next: " + item["next"], code=0)
        self.assertEqual(phases, ["new", "questions", "planned", "approved", "done"])
