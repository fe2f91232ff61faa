"""What the host sends, and what the bundled plugins answer, fits the published schemas."""
import json
import re
import shlex
import unittest

import jsonschema

from support.plugin_files import BUNDLED, copy_with_setting
from support.sandbox import PLAN, TESTS, Sandbox, say
from support.schemas import SCHEMAS, validate

HARNESS = "bottega.harness/1"


class Published(unittest.TestCase):
    def test_they_are_schemas_and_hold_each_payload_that_the_header_names(self):
        defined = set()
        for file in SCHEMAS.iterdir():
            schema = json.loads(file.read_text())
            jsonschema.Draft202012Validator.check_schema(schema)
            defined |= set(schema["$defs"])
        named = set(re.findall(r"<([a-z-]+)>", (TESTS.parent / "sdk/include/bottega/plugin.h").read_text()))
        self.assertIn("launch-request", named)
        self.assertEqual(named - defined, set())

    def test_a_wrong_payload_does_not_fit(self):
        validate(HARNESS, "finish.reply", {"usage": None, "failure": {"kind": "auth"}})
        for name, payload in (("finish.reply", {"failure": {"kind": "tired"}}), ("finish.reply", {"cost_usd": "1"}),
                              ("finish.reply", {"usage": {"tokens": 1}}), ("begin.reply", {}), ("error", [])):
            with self.subTest(payload), self.assertRaises(AssertionError):
                validate(HARNESS, name, payload)


class Tapped(Sandbox):
    """Each bundled plugin is behind plugins/tap.c. The forges' other calls are held in plugin_client.py."""

    def setUp(self):
        super().setUp()
        self.log = self.root / "payloads"
        self.env["TAP_LOG"] = str(self.log)
        (self.data / "plugins").mkdir(parents=True)
        for library in BUNDLED.iterdir():
            copy_with_setting("tap", library, self.data / "plugins" / library.name)

    def validated(self):
        """Holds every payload so far to its schema, and gives their names."""
        names = set()
        for line in self.log.read_bytes().splitlines():
            interface, name, payload = line.decode().split(" ", 2)
            validate(interface, name, json.loads(payload))
            names.add(name)
        return names

    def assert_calls_fit(self, *calls):
        expected = {f"{call}.{part}" for call in ("run", "probe", "begin", "finish", *calls)
                    for part in ("request", "reply")}
        self.assertEqual(expected - self.validated(), set())

    def test_a_whole_task_with_claude_and_the_local_forge(self):
        self.configure(max_budget_usd=2.5, env={"COLOUR": "red"})
        self.bottega("doctor")
        self.done()
        self.bottega("pr", self.task)
        self.bottega("pulls")
        self.assert_calls_fit("describe_forge", "find_pulls", "open_pull", "get_pull")

    def test_any_program_and_its_error(self):
        self.new()
        self.configure(harness="command", options={"argv": ["sh", "-c", say(PLAN)]})
        self.bottega("plan", self.task)
        self.assert_calls_fit()
        self.configure(harness="command", options={"argv": ["no-such-agent"]})
        self.bottega("plan", self.task, code=2)
        self.assertIn("error", self.validated())

    def test_recorded_runs_that_stop_a_task(self):
        agent = self.bin / "replay"
        for harness, model in (("claude", "claude-opus-5-5"), ("codex", "gpt-6.2-sol")):
            self.configure(harness=harness, model=model, options={"program": "replay"})
            self.new()
            recordings = TESTS / "recordings" / harness
            streams = json.loads((recordings / "expected.json").read_text())["streams"]
            for case, reason in (("auth-error", "account-unusable"), ("empty-final", "dispatch-failed"),
                                 ("model-mismatch", "identity-mismatch"), ("sigint", "interrupted"),
                                 ("rate-limit", "rate-limited"), ("usage-limit", "rate-limited")):
                file = recordings / f"{case}.jsonl"
                agent.write_text(f'#!/bin/sh\n[ "$1" != --version ] || exec echo 1.0\ncat {shlex.quote(str(file))}\n'
                                 f'exit {streams[file.name].get("exit_code", 0)}\n')
                agent.chmod(0o755)
                with self.subTest(harness=harness, case=case):
                    self.stops(reason, "plan")
                    self.assertEqual(self.show()["stopped"]["resets_at"] is not None, case == "usage-limit")
        self.assert_calls_fit()
