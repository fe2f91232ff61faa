"""The real Codex, against a scripted model."""
import base64
import json
import sys

from support.real_harness import FORGE_TOKEN, KEY, PROGRAMS, ROLES, TICK, RealHarness, shell, skill, write
from support.sandbox import PLAN, TESTS, WITHOUT_NAMESPACES, write_script

HINT = "codex login"
MODEL = "gpt-6.2-sol"
READ_ONLY = "Read-only file system"


class RealCodex(RealHarness):
    programs = ("codex",)

    def setUp(self):
        super().setUp()
        self.configure(harness="codex", model=MODEL)
        self.codex_settings(*self.codex_provider("key-of-the-provider"))
        self.require_codex_sandbox()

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
        self.assert_a_reviewers_edit_stops_the_task()

    def test_the_network_option_opens_the_network_but_allows_no_push(self):
        self.configure(harness="codex", model=MODEL, options={"network": True})
        self.approved()
        results = self.results_of_implementing(network=shell(f"git ls-remote {self.url}/notes.git"),
                                               push=shell("sh push.sh"))
        self.assertIn("not found", results["network"])
        self.assertEqual(results["push"].count("agents-may-not-push"), 4, results["push"])

    def test_where_the_sandbox_cannot_start_doctor_and_a_run_refuse(self):
        self.new()
        self.codex_settings('default_permissions = ":danger-full-access"', *self.codex_provider("dummy-key"))
        write_script(self.bin / "confined-codex", f'exec {WITHOUT_NAMESPACES} {PROGRAMS}/codex "$@"')
        self.configure(harness="codex", model=MODEL, options={"program": "confined-codex"})
        self.assertIn("apparmor_parser", self.bottega("doctor", code=2).stdout)
        self.rejects("plan", self.task, cause="sandbox cannot start: bwrap", hint="seccomp=unconfined")
        self.assertEqual(self.model.paths, [])
        self.configure(harness="codex", model=MODEL, options={"program": "confined-codex", "runs_elsewhere": True})
        self.bottega("doctor")

    def test_where_a_launcher_keeps_the_sandbox_from_starting_the_model_is_not_asked(self):
        write_script(self.config.parent / "launchers/confined", f'exec {WITHOUT_NAMESPACES} "$@"')
        self.configure(harness="codex", model=MODEL, launcher="confined")
        self.assertIn("sandbox cannot start: bwrap", self.assert_planning_fails_with("seccomp=unconfined"))
        self.assertEqual(self.model.paths, [])

    def test_a_chatgpt_account_brings_no_connectors_and_no_subagents(self):
        claims = {"exp": 2 ** 32, "https://api.openai.com/auth": {"chatgpt_plan_type": "pro"}}
        token = "e30." + base64.urlsafe_b64encode(json.dumps(claims).encode()).decode().rstrip("=") + ".dummy"
        tokens = {"id_token": token, "access_token": token, "refresh_token": "dummy", "account_id": "dummy"}
        (self.home / ".codex/auth.json").write_text(json.dumps({"auth_mode": "chatgpt", "tokens": tokens}))
        self.codex_settings(f'chatgpt_base_url = "{self.url}"', "features.multi_agent_v2 = true",
                            "features.enable_request_compression = false", 'model_provider = "own"',
                            "[model_providers.own]", 'name = "OpenAI"', f'base_url = "{self.url}/v1"',
                            "requires_openai_auth = true")
        self.planned()
        self.assertIn("chatgpt-account-id: dummy", self.model.all_headers())
        self.assertEqual([path for path in self.model.paths if "mcp" in path], [])
        self.assertNotIn("spawn_agent", self.model.heard("planner"))

    def mcp_server(self, name):
        """The line of config.toml for a server that leaves a file of that name once it is asked for its tools."""
        args = [str(TESTS / "support/small_mcp_server.py"), str(self.stage / name)]
        return f'mcp_servers."{name}" = {{command = "{sys.executable}", args = {json.dumps(args)}, required = true}}'

    def test_an_mcp_server_starts_only_when_the_profile_asks_for_it(self):
        self.commit({".codex/config.toml": self.mcp_server("mcp-of-the-project")})
        self.new()
        trust = [f'projects."{path}".trust_level = "trusted"' for path in (self.repo, self.worktree)]
        self.codex_settings(self.mcp_server("mcp-of-the-user"), self.mcp_server("mcp-wanted"), *trust,
                            *self.codex_provider("dummy-key"))
        self.configure(harness="codex", model=MODEL, options={"args": ["-c", "mcp_servers.mcp-wanted.enabled=true"]})
        self.bottega("plan", self.task)
        self.assertEqual([file.name for file in self.stage.glob("mcp-*")], ["mcp-wanted"])

    def test_a_mention_inlines_no_file(self):
        self.assert_a_mention_inlines_no_file()

    def test_the_projects_skills_reach_the_model(self):
        self.commit({".agents/skills/refund/SKILL.md": skill("refund"),
                     ".codex/skills/restock/SKILL.md": skill("restock")})
        self.planned()
        for name in ("refund", "restock"):
            self.assertIn(name, self.model.heard("planner"))

    def test_the_shell_gets_no_key_of_a_provider_and_the_users_policy_holds(self):
        self.env.update(GATEWAY="header-of-the-user", WITHHELD="by-the-user", CODEX_API_KEY="users-codex-key")
        self.codex_settings('shell_environment_policy.exclude = ["WITHHELD"]', *self.codex_provider(KEY),
                            'env_http_headers = {"X-Gateway" = "GATEWAY"}')
        self.assertNotRegex(self.assert_the_shell_gets_all_but_the_key(),
                            "header-of-the-user|by-the-user|users-codex-key|OPENAI_API_KEY")

    def test_the_shell_gets_no_key_of_a_profile(self):
        self.env["MY_KEY"] = KEY
        self.configure(harness="codex", model=MODEL,
                       env={"OPENAI_BASE_URL": f"{self.url}/v1", "OPENAI_API_KEY": "${MY_KEY}"})
        self.assert_the_shell_gets_all_but_the_key()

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

    def test_go_has_a_cache_and_a_profile_can_open_more_folders(self):
        self.commit({"go.mod": "module notes\n", "notes_test.go": "package notes\n"})
        self.configure(harness="codex", model=MODEL, options={"writable": [str(self.stage)]})
        self.approved()
        results = self.results_of_implementing(go=shell("go list -export . && echo built"),
                                               cache=shell(f"touch {self.stage}/cached"))
        self.assertIn("\nbuilt", results["go"])
        self.assertTrue((self.stage / "cached").exists())

    def test_doctor_names_a_feature_that_this_codex_lacks(self):
        (self.bin / "codex").unlink()
        write_script(self.bin / "codex",
                     f'[ "$1" != features ] || set -- "$@" --disable gone; exec {PROGRAMS}/codex "$@"')
        self.assertIn("would refuse every run: Unknown feature flag: gone", self.bottega("doctor", code=2).stdout)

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
