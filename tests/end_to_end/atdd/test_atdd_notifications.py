"""`notify_cmd` hears of an escalation at least once."""
import json
import signal

from support.sandbox import Sandbox
from support.story import ONE_SCENARIO, Story


class CutShort(Story, Sandbox):
    def assert_told_by_the_next_run(self, signal_name, code):
        first_time = f'mkdir "$STAGE/tried" && kill -{signal_name} $PPID && exec sleep 5'
        config = {**json.loads(self.config.read_text()), "notify_cmd": f'{first_time}; cat >> "$STAGE/told"'}
        self.config.write_text(json.dumps(config))
        self.write_features(ONE_SCENARIO)
        self.turns(green="echo Lazy.")
        self.spec_approved()
        self.atdd("run", code=code)
        self.assertTrue((self.stage / "tried").exists())
        for _ in range(2):
            self.atdd("run", code=3)
            self.assertRegex((self.stage / "told").read_text(), r"\AATDD notes: scenario add-note .* at green: .*\n\Z")
        self.assertEqual(self.sql("SELECT count(*) FROM comments WHERE body LIKE 'ESCALATED%'"), [(1,)])
        self.assertEqual((self.spec_dir / "escalations.md").read_text().count("- scenario:"), 1)

    def test_a_notification_that_kill_9_cut_short_is_sent_again(self):
        self.assert_told_by_the_next_run("KILL", -signal.SIGKILL)

    def test_a_notification_that_ctrl_c_cut_short_is_sent_again(self):
        self.assert_told_by_the_next_run("INT", 3)
