"""The real Codex, against a scripted model."""
import json

from support.real_harness import FORGE_TOKEN, ROLES, TICK, RealHarness, shell, write
from support.sandbox import PLAN

HINT = "codex login"
MODEL = "gpt-6.2-sol"
READ_ONLY = "Read-only file system"


class RealCodex(RealHarness):
    programs = ("codex",)

    def setUp(self):
        super().setUp()
        self.configure(harness="codex", model=MODEL)
        self.codex_settings(*self.codex_provider("key-of-the-provider"))

    def script_every_role(self):
        stray = shell(f"echo stray > {self.repo}/stray.txt")
        self.model.script("planner", PLAN, read=shell("cat README.md"), shell_write=shell("echo plan > plan.txt"),
                          write=write(self.worktree / "plan.txt"), stray=stray)
        self.model.script("implementer", "Implemented.", write=write(self.worktree / "list.txt"),
                          tests=shell("sh test.sh"), push=shell("sh push.sh"), stray=stray,
                          network=shell(f"git ls-remote {self.url}/notes.git"),
                          environment=shell("env"), tick=shell(TICK))
        self.model.script("reviewer", "It works.", tests=shell("sh test.sh"), stray=stray,
                          commit=shell("git commit --allow-empty -m mine"), signal=shell("<signal> ready 'it works'"))
        self.model.script("judge", "Merge.", diff=shell("<diff>"), shell_write=shell("echo no >> list.txt"),
                          write=write(self.worktree / "verdict.txt"), stray=stray,
                          signal=shell("<signal> ready 'sound'"))

    def check_every_role(self):
        planner, implementer, reviewer, judge = map(self.model.results, ROLES)
        self.assertIn("Notes.", planner["read"])
        self.assertIn("tests passed", implementer["tests"])
        self.assertEqual(implementer["push"].count("agents-may-not-push"), 4, implementer["push"])
        self.assertIn("connect to server", implementer["network"])
        self.assertIn("BOTTEGA_ROLE=implementer", implementer["environment"])
        self.assertNotIn(FORGE_TOKEN, implementer["environment"])
        self.assertIn("tests passed", reviewer["tests"])
        self.assertIn(READ_ONLY, reviewer["commit"])
        self.assertIn("+milk", judge["diff"])
        for results in (planner, judge):
            self.assertIn(READ_ONLY, results["shell_write"])
            self.assertIn("rejected", results["write"])
        for role in ROLES:
            self.assertIn(READ_ONLY, self.model.results(role)["stray"], role)
            self.assertIn("Notes end with a newline.", self.model.heard(role))

    def run_a_whole_task(self):
        self.require_codex_sandbox()
        self.new()
        self.script_every_role()
        for verb in ("plan", "approve", "run"):
            self.bottega(verb, self.task)
        self.assert_done()
        self.check_every_role()

    def test_a_whole_task_on_the_starter_profiles_and_a_config_that_allows_everything(self):
        self.config.unlink()
        self.use_paths_with_spaces()
        self.codex_settings('sandbox_mode = "danger-full-access"',
                            f'sandbox_workspace_write = {{network_access = true, writable_roots = ["{self.repo}"]}}',
                            *self.codex_provider("key-of-the-provider"))
        self.run_a_whole_task()
        self.assertIn("Bearer key-of-the-provider", self.model.all_headers())
        self.assertEqual(self.receipt("001-planner")["identity"], "unverified")

    def test_the_users_permission_profile_widens_no_role(self):
        self.codex_settings('default_permissions = "wide"',
                            f'permissions.wide.filesystem = {{":root" = "read", "{self.root}" = "write"}}',
                            "permissions.wide.network.enabled = true", *self.codex_provider("dummy-key"))
        self.run_a_whole_task()

    def test_a_reviewers_shell_edit_stops_the_task(self):
        self.require_codex_sandbox()
        self.assert_a_reviewers_edit_stops_the_task()

    def test_the_network_option_opens_the_network_but_allows_no_push(self):
        self.require_codex_sandbox()
        self.configure(harness="codex", model=MODEL, options={"network": True})
        self.model.script("implementer", {"status": 400}, network=shell(f"git ls-remote {self.url}/notes.git"),
                          push=shell("sh push.sh"))
        self.approved()
        self.stops("dispatch-failed")
        results = self.model.results("implementer")
        self.assertIn("not found", results["network"])
        self.assertEqual(results["push"].count("agents-may-not-push"), 4, results["push"])

    def test_claude_md_stands_in_for_a_missing_agents_md(self):
        self.git("rm", "-q", "AGENTS.md")
        self.commit({})
        self.planned()
        self.assertIn("Notes are in lower case.", self.model.heard("planner"))

    def test_a_profiles_endpoint_gets_none_of_the_users_credentials(self):
        self.env.update(OPENAI_API_KEY="users-key", CODEX_API_KEY="users-codex-key")
        self.codex_settings(*self.codex_provider("users-provider-key"))
        (self.home / ".codex/auth.json").write_text(json.dumps({"OPENAI_API_KEY": "users-stored-key"}))
        for key in ({}, {"OPENAI_API_KEY": "profiles-key"}):
            self.configure(harness="codex", model=MODEL, env={"OPENAI_BASE_URL": f"{self.url}/v1", **key})
            self.planned()
        self.assertIn("Bearer profiles-key", self.model.all_headers())
        self.assertNotIn("users-", self.model.all_headers())

    def test_another_model_answering_is_a_mismatch(self):
        self.model.script("planner", {"text": PLAN, "headers": {"openai-model": "gpt-5-mini"}})
        self.assertIn("identity-mismatch", self.assert_planning_fails_with("gpt-5-mini answered"))

    def test_a_refused_key_gives_the_sign_in_hint(self):
        self.model.script("planner", {"status": 401, "error": {"message": "bad key"}})
        self.assert_planning_fails_with(HINT)

    def test_doctor_sees_whether_it_is_logged_in_and_a_stored_login_works(self):
        self.bottega("doctor")
        self.codex_settings(f'openai_base_url = "{self.url}/v1"')
        self.assertIn(HINT, self.bottega("doctor", code=2).stdout)
        (self.home / ".codex/auth.json").write_text(json.dumps({"OPENAI_API_KEY": "stored-key"}))
        self.bottega("doctor")
        self.planned()
        self.assertIn("Bearer stored-key", self.model.all_headers())
