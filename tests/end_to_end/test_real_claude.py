"""The real Claude Code, against a scripted model."""
import json

from support.real_harness import FORGE_TOKEN, ROLES, RealHarness, shell, write
from support.sandbox import PLAN

HINT = "claude auth login"
DENIED = "(?i)permission.*denied"


class RealClaude(RealHarness):
    programs = ("claude",)

    def store_a_login(self):
        (self.home / ".claude").mkdir(exist_ok=True)
        (self.home / ".claude/.credentials.json").write_text(json.dumps({"claudeAiOauth": {
            "accessToken": "users-login", "expiresAt": 2 ** 42, "scopes": ["user:inference"]}}))

    def script_every_role(self):
        copy = {"file_path": str(self.task_dir / "runs/002-implementer/task.md")}
        tick = {**copy, "old_string": "- [ ]", "new_string": "- [x]", "replace_all": True}
        self.model.script("planner", PLAN, read=shell("cat README.md"), history=shell("git log --oneline"),
                          shell_write=shell("echo plan > plan.txt"), write=write(self.worktree / "plan.txt"))
        self.model.script("implementer", "Implemented.", stray=write(self.repo / "list.txt"),
                          write=write(self.worktree / "list.txt"), tests=shell("sh test.sh"),
                          push=shell("git push origin HEAD"), hidden_push=shell("sh push.sh"),
                          environment=shell("env"), denied_by_the_user=shell("touch denied.txt"),
                          read={"tool": "Read", "input": copy}, tick={"tool": "Edit", "input": tick})
        self.model.script("reviewer", "It works.", tests=shell("sh test.sh"),
                          commit=shell("git commit --allow-empty -m mine"), write=write(self.worktree / "review.txt"),
                          signal=shell("<signal> ready 'it works'"))
        self.model.script("judge", "Merge.", diff=shell("<diff>"), shell_write=shell("echo no >> list.txt"),
                          git_write=shell("<diff> --output=list.txt"), write=write(self.worktree / "verdict.txt"),
                          signal=shell("<signal> ready 'costs $5; `sound`'"))

    def check_planner(self, results):
        self.assertIn("Notes.", results["read"])
        self.assertIn("Change README.md", results["history"])
        self.assertRegex(results["shell_write"], DENIED)
        self.assertIn("No such tool", results["write"])

    def check_implementer(self, results):
        self.assertIn(f"write {self.worktree}/list.txt instead", results["stray"])
        self.assertIn("tests passed", results["tests"])
        self.assertRegex(results["push"], DENIED)
        self.assertRegex(results["denied_by_the_user"], DENIED)
        self.assertEqual(results["hidden_push"].count("agents-may-not-push"), 4, results["hidden_push"])
        self.assertIn("BOTTEGA_ROLE=implementer", results["environment"])
        self.assertNotIn(FORGE_TOKEN, results["environment"])

    def check_reviewer(self, results):
        self.assertIn("tests passed", results["tests"])
        self.assertRegex(results["commit"], DENIED)
        self.assertIn("No such tool", results["write"])

    def check_judge(self, results):
        self.assertIn("+milk", results["diff"])
        self.assertRegex(results["shell_write"], DENIED)
        self.assertRegex(results["git_write"], DENIED)
        self.assertIn("No such tool", results["write"])

    def test_a_whole_task_on_the_starter_profiles_and_the_users_own_settings(self):
        self.config.unlink()
        self.use_paths_with_spaces()
        self.claude_settings(apiKeyHelper="echo key-from-the-helper",
                             env={"ANTHROPIC_CUSTOM_HEADERS": "X-Team: notes", "GITHUB_TOKEN": FORGE_TOKEN},
                             permissions={"allow": ["Bash", "Write"], "deny": ["Bash(touch *)"],
                                          "defaultMode": "acceptEdits"})
        self.new()
        self.script_every_role()
        for verb in ("plan", "approve", "run"):
            self.bottega(verb, self.task)

        self.assert_done()
        self.check_planner(self.model.results("planner"))
        self.check_implementer(self.model.results("implementer"))
        self.check_reviewer(self.model.results("reviewer"))
        self.check_judge(self.model.results("judge"))
        for role in ROLES:
            self.assertIn("Notes are in lower case.", self.model.heard(role))
        self.assertIn("key-from-the-helper", self.model.all_headers())
        self.assertIn("X-Team: notes", self.model.all_headers())
        receipt = self.receipt("001-planner")
        self.assertEqual((receipt["model_requested"], receipt["identity"]), ("opus", "verified"))
        self.assertRegex(receipt["models_reported"][0], "^claude-opus-")
        self.assertGreater(receipt["cost_usd"], 0)

    def test_a_reviewers_shell_edit_stops_the_task(self):
        self.env["ANTHROPIC_API_KEY"] = "dummy-key"
        self.assert_a_reviewers_edit_stops_the_task()

    def test_agents_md_stands_in_for_a_missing_claude_md(self):
        self.env["ANTHROPIC_API_KEY"] = "dummy-key"
        self.git("rm", "-q", "CLAUDE.md")
        self.commit({})
        self.planned()
        self.assertEqual(self.model.heard("planner").count("Notes end with a newline."), 1)

    def test_a_stored_login_works(self):
        self.store_a_login()
        self.planned()
        self.assertIn("Bearer users-login", self.model.all_headers())

    def test_a_profiles_endpoint_gets_none_of_the_users_credentials(self):
        self.env.update(ANTHROPIC_API_KEY="users-key", CLAUDE_CODE_OAUTH_TOKEN="users-token",
                        ANTHROPIC_CUSTOM_HEADERS="X-Key: users-header")
        self.claude_settings(apiKeyHelper="echo users-helper", env={"ANTHROPIC_AUTH_TOKEN": "users-setting"})
        (self.home / ".claude.json").write_text(json.dumps({"primaryApiKey": "users-stored-key"}))
        self.store_a_login()
        self.configure(env={"ANTHROPIC_BASE_URL": self.url})
        self.new()
        self.bottega("plan", self.task, code=3)
        self.configure(env={"ANTHROPIC_BASE_URL": self.url, "ANTHROPIC_AUTH_TOKEN": "profiles-token"})
        self.planned()
        self.assertIn("profiles-token", self.model.all_headers())
        self.assertNotIn("users-", self.model.all_headers())

    def test_another_model_answering_is_a_mismatch(self):
        self.env["ANTHROPIC_API_KEY"] = "dummy-key"
        self.configure(model="opus")
        self.model.script("planner", {"text": PLAN, "model": "claude-haiku-4-5"})
        self.assertIn("identity-mismatch", self.assert_planning_fails_with("claude-haiku-4-5 answered"))

    def test_a_refused_key_gives_the_sign_in_hint(self):
        self.env["ANTHROPIC_API_KEY"] = "dummy-key"
        self.model.script("planner", {"status": 401, "error": {"type": "authentication_error", "message": "bad key"}})
        self.assert_planning_fails_with(HINT)

    def test_logged_out_gives_the_sign_in_hint(self):
        self.assert_planning_fails_with(HINT)
        self.assertIn(HINT, self.bottega("doctor", code=2).stdout)
        self.claude_settings(apiKeyHelper="echo key-from-the-helper")
        self.bottega("doctor")
