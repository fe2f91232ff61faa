"""Every stop has a way on, at every step of every process."""
import json
import os
import re
import shlex

from support.crash_sweep import CrashSandbox
from support.promises import WORK, InCampaign, InStory, InTask, in_every_process
from support.sandbox import NO_CREDIT, TESTS

TABLE = "".join((TESTS.parent / "core/engine" / name).read_text() for name in ("stops.hpp", "stops.cpp"))
REASONS = re.findall(r'(?:const char\* k\w+ = |StopKind\{)"([a-z-]+)"', TABLE)


class Swept(CrashSandbox):
    init_flags = ("--template=",)  # Fewer files to restore at each point.

    def stopped_work(self):
        return "notes/add-note" if isinstance(self, InStory) else self.name()

    def follow_hints(self):
        """Does what `status` says, until the work has its pull request to the trunk."""
        self.assert_no_process_is_left()
        hints = []
        while not [pull for pull in self.json("pulls") if pull["base"] == self.trunk] or self.is_stopped():
            hints.append([item["next"] for item in self.json("status") if item["next"]][0])
            self.assertLessEqual(len(hints), 3, hints)
            done = self.bottega(*shlex.split(hints[-1])[1:], code=None)
            self.assertIn(done.returncode, (0, 3, 4), f"{hints}\n{done.stderr}")
        return self.delivered()

    def is_stopped(self):
        return any(item["state"] in ("stopped", "parked", "escalated") for item in self.json("status"))

    def journal(self):
        [journal] = self.data.rglob("journal.jsonl")
        return journal

    def step_of_the_stop(self):
        """None unless the work rests at a person's stop."""
        events = [json.loads(line) for line in self.journal().read_text().splitlines()]
        if (events[-1].get("stop") or {}).get("reason") != "stopped":
            return None
        return [event["step"] for event in events if event.get("step")][-1]

    def change_the_reason(self, reason):
        old, new = '"reason":"stopped"', f'"reason":"{reason}"'
        self.journal().write_text(self.journal().read_text().replace(old, new))
        if isinstance(self, InCampaign):
            old, new = (json.dumps(text)[1:-1] for text in (old, new))  # A field's value is JSON in a string.
            changed = self.sql(f"UPDATE issues SET fields = replace(fields, '{old}', '{new}') RETURNING fields")
            self.assertIn(new, changed[0][0])

    def test_a_stop_at_any_point_loses_nothing_and_any_reason_has_a_way_on(self):
        self.begin()
        if isinstance(self, InStory):
            self.bottega(*self.command(), "--budget", "0", code=3)  # Files the scenario, so that it has a name.
        stopped_at = {}

        def finish():
            self.assert_no_process_is_left()
            step = self.step_of_the_stop()
            if step and step not in stopped_at:
                stopped_at[step] = self.save_world()
            return self.follow_hints()

        files, _ = self.sweep(self.command(), finish, "stop", every=11, code=self.finished)
        self.assertIn("src/add-note", files)
        self.assertGreaterEqual(len(stopped_at), 3)
        self.assertGreater(len(REASONS), 40)
        # Each reason is tried at one of the steps, or with $BOTTEGA_TEST_EVERY_POINT at each.
        for place, (step, restore) in enumerate(stopped_at.items()):
            for reason in REASONS if os.environ.get("BOTTEGA_TEST_EVERY_POINT") else REASONS[place::len(stopped_at)]:
                with self.subTest(step=step, reason=reason):
                    restore()
                    self.change_the_reason(reason)
                    self.assertEqual(self.follow_hints(), files)
        print("stopped at", *stopped_at, flush=True)


class SweptInTask(Swept, InTask):
    pass


class SweptInStory(Swept, InStory):
    pass


class SweptInCampaign(Swept, InCampaign):
    pass


del Swept  # It is no case by itself.


@in_every_process
class NobodysFault:
    def test_an_empty_account_costs_no_attempt_and_the_next_run_goes_on(self):
        self.turns(**{self.author: [NO_CREDIT, f"{WORK}; echo Done."]})
        self.begin()
        done = self.go_on(code=3)
        self.assertIn("account-unusable", done.stdout + done.stderr)
        self.assertEqual(self.roles().count(self.author), 1)
        self.deliver()
        self.assertIn("src/add-note", self.delivered())
