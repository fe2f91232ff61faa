"""One task shared between the real Claude Code and the real Codex."""
import json

from support.real_harness import ROLES, RealHarness


class RealMixed(RealHarness):
    programs = ("claude", "codex")

    def test_each_vendor_checks_the_others_work(self):
        self.env["ANTHROPIC_API_KEY"] = "dummy-key"
        self.codex_settings(*self.codex_provider("dummy-key"))
        self.require_codex_sandbox()
        harnesses = ["codex", "claude", "codex", "claude"]
        self.config.write_text(json.dumps({
            "schema_version": 1,
            "profiles": {"claude": {"harness": "claude", "model": "opus", "effort": "high"},
                         "codex": {"harness": "codex", "model": "gpt-6.2-sol", "effort": "high"}},
            "roles": dict(zip(ROLES, harnesses))}))
        self.done()

        self.assert_done()
        receipts = [self.receipt(f"00{number}-{role}") for number, role in enumerate(ROLES, 1)]
        self.assertEqual([receipt["harness"] for receipt in receipts], harnesses)
        self.assertIn("Notes can be listed.", self.model.heard("implementer"))
        self.assertIn("tests passed", self.model.heard("reviewer"))
        self.assertIn("It works.", self.model.heard("judge"))
        self.bottega("pr", self.task)
        self.assertIn("list.txt", self.pushed_files())

    def test_codex_takes_over_when_claude_code_meets_a_usage_limit(self):
        self.env["ANTHROPIC_API_KEY"] = "dummy-key"
        self.codex_settings(*self.codex_provider("dummy-key"))
        self.require_codex_sandbox()
        self.config.write_text(json.dumps({
            "profiles": {"claude": {"harness": "claude", "model": "opus", "effort": "high", "fallback": ["codex"]},
                         "codex": {"harness": "codex", "model": "gpt-6.2-sol", "effort": "high"}},
            "roles": dict.fromkeys(ROLES, "claude")}))
        self.approved()
        scripted = self.model.next_turn
        limit = {"status": 429, "error": {"type": "rate_limit_error", "message": "You have hit your limit"}}
        self.model.next_turn = lambda request: limit if "messages" in request else scripted(request)
        self.bottega("run", self.task)

        self.assertEqual([(run["profile"], run["outcome"]) for run in self.show()["runs"][1:]],
                         [("claude", "rate-limited"), ("codex", "done"), ("codex", "ready"), ("codex", "ready")])
        self.assertEqual(self.receipt("003-implementer")["harness"], "codex")
        self.bottega("pr", self.task)
        self.assertIn("- implementer: `gpt-6.2-sol`, with the profile `codex`", self.json("pulls")[0]["body"])
