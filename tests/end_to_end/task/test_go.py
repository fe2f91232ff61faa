"""`go`, from a script and on a terminal."""
import os
import signal

from support.sandbox import NEEDS_WORK, PLAN, QUESTIONS, Sandbox, say
from support.terminal import Terminal

REQUEST = "List notes\n\nOne on each line."
APPROVAL = "Approve this plan and run it?"


class Unattended(Sandbox):
    def test_it_ends_after_the_plan_whatever_stdin_holds(self):
        out = self.bottega("go", REQUEST, code=4, stdin="y\n").stdout
        [task] = self.json("list")
        self.assertEqual((task["title"], task["phase"]), ("List notes", "planned"))
        self.assertIn("Notes can be listed.", out)
        self.assertIn("bottega approve list-notes", out)

    def test_yes_and_pr_take_it_all_the_way(self):
        task = self.json("go", REQUEST, "--yes", "--pr")
        self.assertEqual(task["phase"], "done")
        self.assertEqual([(pull["head"], pull["draft"]) for pull in self.json("pulls")], [(task["branch"], False)])

    def test_yes_does_not_answer_questions(self):
        self.turns(planner=say(QUESTIONS))
        self.assertEqual(self.json("go", REQUEST, "--yes", code=4)["phase"], "questions")

    def test_a_stopped_task_gets_no_pull_request(self):
        self.turns(reviewer=NEEDS_WORK)
        task = self.json("go", REQUEST, "--yes", "--pr", "--rounds", "1", code=3)
        self.assertEqual((task["stopped"]["reason"], task["round"]), ("cap-reached", 1))
        self.assertEqual(self.json("pulls"), [])

    def test_a_failure_on_the_way_names_the_command_that_goes_on_with_the_same_task(self):
        self.configure(launcher="none")
        spoil_settings = f"echo '{{' > {self.repo}/bottega.json; "
        self.turns(planner=spoil_settings + say(PLAN))
        done = self.bottega("go", REQUEST, "--yes", code=2)
        self.assert_one_error(done.stderr, "bottega.json", "bottega approve list-notes")


class OnATerminal(Terminal, Sandbox):
    def start(self, *flags):
        self.go = self.spawn_on_terminal("go", REQUEST, *flags)

    def assert_ends(self, last_words, code, phase):
        self.expect(last_words)
        self.assertEqual(self.go.wait(60), code)
        self.assertEqual([task["phase"] for task in self.json("list")], [phase])

    def test_it_asks_the_questions_and_then_for_approval(self):
        self.turns(planner=[say(QUESTIONS), say(PLAN)])
        self.start("--draft")
        self.expect("Newest first, or by name?")
        self.reply("> ", "By name,\nfrom A.\n\n")
        self.expect("Notes can be listed.")
        self.reply(APPROVAL, "y\n")
        self.assert_ends("origin.git#1", 0, "done")
        self.assertIn("By name,\nfrom A.", self.prompt("planner", 2))
        self.assertTrue(self.json("pulls")[0]["draft"])

    def test_an_edit_made_before_the_yes_is_what_gets_approved(self):
        self.start()
        self.expect(APPROVAL)
        [self.document] = self.data.glob("tasks/*/*/task.md")
        self.edit_document("Try it", "Try it twice")
        os.write(self.terminal, b"yes\n")
        self.assert_ends("bottega pr", 0, "done")
        self.assertIn("[T2] Try it twice", self.prompt("implementer"))

    def test_enter_alone_approves_nothing(self):
        self.start()
        self.reply(APPROVAL, "\n")
        self.assert_ends("bottega approve", 4, "planned")

    def test_no_answer_leaves_the_questions_open(self):
        self.turns(planner=say(QUESTIONS))
        self.start()
        self.reply("> ", "\x04")
        self.assert_ends("bottega plan", 4, "questions")

    def test_an_answer_can_end_with_ctrl_d(self):
        self.turns(planner=[say(QUESTIONS), say(PLAN)])
        self.start()
        self.reply("> ", "By name.\n\x04")
        self.reply(APPROVAL, "y\n")
        self.assert_ends("bottega pr", 0, "done")

    def test_ctrl_c_at_a_prompt_says_how_to_go_on(self):
        self.start()
        self.expect(APPROVAL)
        self.wait_until(lambda: self.go.send_signal(signal.SIGINT) or self.go.poll() is not None, "the exit")
        self.expect("bottega approve")
        self.assertEqual(self.roles(), ["planner"])
