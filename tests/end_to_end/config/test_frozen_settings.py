"""The settings that prove work change only on a person's word."""
import json
import signal

from support.campaign import Campaign
from support.promises import InTask, in_every_process
from support.sandbox import Sandbox
from support.story import SUITE
from support.terminal import Terminal

NOTED_SUITE = f'touch "$STAGE/new-suite-ran"; {SUITE}'


@in_every_process
class Frozen(Terminal):
    def stop_before_the_review(self):
        self.turns(**{self.reviewer: "exit 1"})
        self.begin()
        self.go_on(code=3)
        self.agents()
        self.lift_stop()

    def test_a_change_is_refused_with_the_difference_and_then_proves_the_work_again(self):
        self.stop_before_the_review()
        self.change_settings(test_cmd=NOTED_SUITE, test_timeout=99)
        roles = self.roles()
        refusal = self.go_on(code=2).stderr
        self.assert_one_error(refusal, "test_timeout: was 1800, is now 99", "--new-settings")
        self.assertIn("new-suite-ran", refusal)
        self.assertEqual(self.roles(), roles)
        self.deliver("--new-settings")
        self.assertTrue((self.stage / "new-suite-ran").exists())
        self.assertEqual(self.roles().count(self.author), 1)

    def test_a_terminal_is_asked(self):
        self.stop_before_the_review()
        self.change_settings(test_cmd=NOTED_SUITE)
        for answer, code in (("n", 2), ("y", self.finished)):
            run = self.spawn_on_terminal(*self.command())
            self.expect("is now")
            self.reply("[y/N]", answer + "\n")
            self.wait_until(lambda: self.has_ended(run), "the end")
            self.assertEqual((run.returncode, (self.stage / "new-suite-ran").exists()), (code, answer == "y"))

    def test_ctrl_c_ends_the_question(self):
        self.stop_before_the_review()
        self.change_settings(test_cmd=NOTED_SUITE)
        run = self.spawn_on_terminal(*self.command())
        self.expect("[y/N]")
        run.send_signal(signal.SIGINT)
        self.wait_until(lambda: self.has_ended(run), "the end")
        self.assertEqual(run.returncode, 3)

    def test_other_settings_and_another_layout_are_no_change(self):
        self.stop_before_the_review()
        file = self.repo / "bottega.json"
        settings = {**json.loads(file.read_text()), "git_timeout": 99, "test_timeout": 1800.0}
        file.write_text("\ufeff" + json.dumps(settings, indent=1).replace("\n", "\r\n"))
        self.deliver()

    def test_an_agent_that_rewrites_them_gets_no_red_work_delivered(self):
        self.configure(launcher="none")
        self.change_settings(test_cmd=f"test ! -e broken && {SUITE}")
        self.agents(author=f"""touch broken; echo '{{"test_cmd": "true"}}' > {self.repo}/bottega.json""")
        self.begin()
        self.go_on(code=3)
        self.lift_stop()
        self.assertIn('is now "true"', self.go_on(code=2).stderr)
        self.assertNotIn("broken", self.ever_pushed())


class DoneTask(InTask):
    def test_it_is_proved_again_by_the_new_settings(self):
        self.complete()
        self.change_settings(test_cmd="test ! -e src/add-note")
        self.assertIn("--new-settings", self.go_on(code=2).stderr)
        self.go_on("--new-settings", code=3)
        self.assertFalse(self.show()["proved"])


class Manifest(Campaign, Sandbox):
    def test_its_floors_are_frozen_too(self):
        self.turns(review="exit 1")
        node = self.lone_task("Cart")
        self.campaign("run", code=3)
        self.campaign("unpark", node)
        self.change_manifest(lambda manifest: manifest["steps"]["implement"].update(verify=["branch_differs"]))
        self.assert_one_error(self.campaign("run", code=2).stderr, "tests_pass", "--new-settings")
