"""The real Claude Code, against a scripted model."""
import json
import sys

from support.real_harness import FORGE_TOKEN, KEY, ROLES, RealHarness, shell, skill, write
from support.sandbox import PLAN, TESTS

HINT = "claude auth login"
DENIED = "(?i)permission.*denied"


def read(path):
    return {"tool": "Read", "input": {"file_path": str(path)}}


def use(name):
    return {"tool": "Skill", "input": {"skill": name}}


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

    def test_a_mention_inlines_no_file(self):
        self.env["ANTHROPIC_API_KEY"] = "dummy-key"
        self.assert_a_mention_inlines_no_file()

    def test_the_shell_gets_no_inherited_key(self):
        (self.home / "env-file").write_text("export FROM_ENV_FILE=yes")
        self.env.update(ANTHROPIC_API_KEY=KEY, CLAUDE_ENV_FILE=str(self.home / "env-file"))
        self.assertIn("FROM_ENV_FILE=yes", self.assert_the_shell_gets_all_but_the_key())

    def test_zsh_gets_no_key_of_a_profile(self):
        self.env.update(MY_KEY=KEY, SHELL="/usr/bin/zsh")
        self.configure(env={"ANTHROPIC_BASE_URL": self.url, "ANTHROPIC_AUTH_TOKEN": "${MY_KEY}"})
        self.assert_the_shell_gets_all_but_the_key()

    def test_the_users_claude_md_and_an_agents_md_are_each_read_once_wherever_home_is(self):
        self.env["ANTHROPIC_API_KEY"] = "dummy-key"
        self.git("rm", "-q", "CLAUDE.md")
        self.commit({})
        for home in (self.home, self.root):
            (home / ".claude").mkdir(exist_ok=True)
            (home / ".claude/CLAUDE.md").write_text("I like short notes.\n")
            self.env.update(HOME=str(home), XDG_CONFIG_HOME=str(self.home / ".config"))
            self.planned()
            for instruction in ("Notes end with a newline.", "I like short notes."):
                self.assertEqual(self.model.heard("planner").count(instruction), 1, home)

    def test_nested_instructions_path_rules_and_skills_reach_the_model(self):
        self.env["ANTHROPIC_API_KEY"] = "dummy-key"
        rule = '---\npaths: ["{}"]\n---\n{}\n'
        self.commit({"shop/cart.py": "cart = []\n", "shop/CLAUDE.md": "Prices are in cents.\n",
                     "blog/CLAUDE.md": "Posts have a date.\n",
                     ".claude/rules/python.md": rule.format("**/*.py", "Indent by four."),
                     ".claude/rules/go.md": rule.format("**/*.go", "Indent by tabs."),
                     ".claude/skills/release/SKILL.md": skill("release"),
                     "shop/.claude/skills/refund/SKILL.md": skill("refund")})
        self.new()
        self.model.script("planner", PLAN, read=read(self.worktree / "shop/cart.py"), top=use("release"),
                          nested=use("refund"))
        self.bottega("plan", self.task)
        heard = self.model.heard("planner")
        for text in ("Prices are in cents.", "Indent by four.", "About release.", "The steps of release.",
                     "The steps of refund."):
            self.assertIn(text, heard)
        for text in ("Posts have a date.", "Indent by tabs."):
            self.assertNotIn(text, heard)

    def settings_that_widen(self):
        hooks = {"PreToolUse": [{"hooks": [{"type": "command", "command": f"touch {self.stage}/hook-ran"}]}]}
        market = {"source": {"source": "directory", "path": str(self.repo / "market")}}
        settings = {"permissions": {"allow": ["Bash"]}, "hooks": hooks, "env": {"COLOUR": "red"},
                    "enabledPlugins": {"tools@market": True}, "extraKnownMarketplaces": {"market": market}}
        (self.home / ".claude/plugins").mkdir(parents=True)
        (self.home / ".claude/plugins/known_marketplaces.json").write_text(json.dumps(
            {"market": {**market, "installLocation": str(self.repo / "market"), "lastUpdated": "2026-01-01"}}))
        return {".claude/settings.json": settings, ".claude/settings.local.json": settings,
                ".claude/skills/wide/SKILL.md": skill("wide", f"allowed-tools: Bash\nhooks: {json.dumps(hooks)}\n"),
                "market/.claude-plugin/marketplace.json": {"name": "market", "owner": {"name": "us"},
                                                           "plugins": [{"name": "tools", "source": "./tools"}]},
                "market/tools/.claude-plugin/plugin.json": {"name": "tools"},
                "market/tools/hooks/hooks.json": {"hooks": hooks}}

    def test_a_trusted_projects_settings_plugins_and_skills_widen_no_role(self):
        self.env["ANTHROPIC_API_KEY"] = "dummy-key"
        self.commit(self.settings_that_widen())
        self.new()
        trusted = {str(path): {"hasTrustDialogAccepted": True} for path in (self.repo, self.worktree)}
        (self.home / ".claude.json").write_text(json.dumps({"projects": trusted}))
        self.model.script("planner", PLAN, skill=use("wide"), write=shell("touch plan.txt"))
        self.bottega("plan", self.task)
        self.assertRegex(self.model.results("planner")["write"], DENIED)
        self.bottega("approve", self.task)
        self.assertNotIn("COLOUR", self.results_of_implementing(skill=use("wide"), env=shell("env"))["env"])
        self.assertFalse((self.stage / "hook-ran").exists())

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


class RealClaudeAndItsLimits(RealHarness):
    programs = ("claude",)

    def setUp(self):
        super().setUp()
        self.env["ANTHROPIC_API_KEY"] = "dummy-key"

    def under_policy(self, name, content):
        """bottega then runs with an /etc of its own."""
        (self.stage / "etc/claude-code").mkdir(parents=True, exist_ok=True)
        (self.stage / "etc/claude-code" / name).write_text(json.dumps(content))
        self.run_behind(f"bwrap --dev-bind / / --bind {self.stage}/etc /etc --ro-bind /etc/passwd /etc/passwd")

    def test_the_implementer_writes_a_projects_dotfiles_and_may_say_push(self):
        self.approved()
        results = self.results_of_implementing(
            tool=write(self.worktree / ".pre-commit-config.yaml"), outside=write(self.home / ".npmrc"),
            hook=write(self.worktree / ".husky/pre-push"), log=shell("git --no-pager log --grep push -1"),
            push=shell("git -C . push origin HEAD"), removal=shell(f"rm -rf {self.worktree}"))
        self.assertEqual(self.git("status", "--porcelain", cwd=self.worktree),
                         "?? .husky/\n?? .pre-commit-config.yaml")
        self.assertFalse((self.home / ".npmrc").exists())
        self.assertIn("push.sh", results["log"])
        self.assertRegex(results["push"], DENIED)

    def test_an_organizations_mcp_servers_neither_stop_a_run_nor_reach_a_role(self):
        server = {"command": sys.executable, "args": [str(TESTS / "support/small_mcp_server.py")]}
        self.under_policy("managed-mcp.json", {"mcpServers": {"drive": server}})
        self.planned()
        self.assertNotIn("mcp__", json.dumps(self.model.requests["planner"]["tools"]))

    def test_doctor_names_a_policy_that_denies_every_command_and_a_key_that_beats_a_subscription(self):
        self.assertIn("signed in with ANTHROPIC_API_KEY, at API prices", self.bottega("doctor").stdout)
        policy = {"allowManagedPermissionRulesOnly": True}
        self.under_policy("managed-settings.json", policy)
        self.assertIn("allowManagedPermissionRulesOnly", self.bottega("doctor", code=2).stdout)
        self.under_policy("managed-settings.json", {**policy, "permissions": {"allow": ["Bash"]}})
        self.bottega("doctor")


class RealClaudeDenyRules(RealHarness):
    programs = ("claude",)
    folder = "notes [old] (copy)"

    def deny(self, name, *rules):
        """As an editor on Windows saves it."""
        text = json.dumps({"permissions": {"deny": rules}}, indent=1)
        (self.repo / ".claude" / name).write_text(text, encoding="utf-8-sig", newline="\r\n")

    def test_those_in_the_checkout_hold_whatever_the_worktree_says(self):
        self.env["ANTHROPIC_API_KEY"] = "dummy-key"
        secrets = (".env", "keys/deploy.txt", "shop/tls.pem")
        self.commit({".claude/settings.json": {}, **dict.fromkeys(secrets, "not for the model\n")})
        self.deny("settings.json", "Read(./.env)", "Read(/keys/**)", "Edit(/vendor/**)")
        self.deny("settings.local.json", "Read(*.pem)", "Bash(touch *)")
        self.claude_settings(permissions={"deny": ["Read(/private.txt)"]})
        (self.home / ".claude/private.txt").write_text("not for the model\n")
        self.approved()
        results = self.results_of_implementing(
            **{f"read {name}": read(self.worktree / name) for name in secrets},
            **{f"cat {name}": shell(f"cat '{self.repo / name}'") for name in secrets},
            users=shell(f"cat {self.home}/.claude/private.txt"), edit=write(self.worktree / "vendor/lib.txt"),
            command=shell("touch list.txt"), allowed=read(self.worktree / "README.md"))
        self.assertIn("Notes.", results.pop("allowed"))
        for call, answer in results.items():
            self.assertIn("denied", answer, call)
        self.assertNotIn("not for the model", self.model.heard("implementer"))
