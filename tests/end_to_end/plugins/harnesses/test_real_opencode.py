"""The real opencode, against a scripted model. Each start takes seconds, so each test asks much of few."""
import json
import sys

from support.real_harness import FORGE_TOKEN, KEY, PROGRAMS, ROLES, TICK, RealHarness, shell, skill, write
from support.sandbox import PLAN, TESTS

HINT = "opencode auth login"
MODEL = "anthropic/claude-opus-5-5"
DENIED = "a rule which prevents you"
NOT_OFFERED = "unavailable tool"


def read(path):
    return {"tool": "read", "input": {"filePath": str(path)}}


class RealOpencode(RealHarness):
    programs = ("opencode",)

    def setUp(self):
        super().setUp()
        del self.env["ANTHROPIC_BASE_URL"]
        self.configure(harness="opencode", model=MODEL)
        self.provider = {"anthropic": {"options": {"baseURL": f"{self.url}/v1"}}}
        self.opencode_settings(provider=self.provider)
        self.opencode_login(anthropic="users-stored-key")

    def script_every_role(self):
        stray = write(self.repo / "stray.txt")
        self.model.script("planner", PLAN, read=read("README.md"), private=read("private.txt"),
                          shell_write=shell("echo plan > plan.txt"), write=write("plan.txt"), stray=stray)
        self.model.script("implementer", "Implemented.", write=write("list.txt"), stray=stray,
                          tests=shell("sh test.sh"), push=shell("git push origin HEAD"),
                          scripted_push=shell("sh push.sh"), forbidden=shell("touch forbidden.txt"),
                          environment=shell("env"), tick=shell(TICK), task=read("<run_dir>/task.md"))
        self.model.script("reviewer", "It works.", tests=shell("sh test.sh"), write=write("list.txt", "eggs\n"),
                          commit=shell("git commit --allow-empty -m mine"),
                          signal=shell("<signal> ready 'it works'"))
        self.model.script("judge", "Merge.", diff=shell("<diff> | head -20"), tests=shell("sh test.sh"),
                          shell_write=shell("cat README.md >> list.txt"), write=write("verdict.txt"),
                          signal=shell("<signal> ready 'sound: 2 > 1, and $5; `x`'"))

    def check_every_role(self):
        planner, implementer, reviewer, judge = map(self.model.results, ROLES)
        self.assertIn("Notes.", planner["read"])
        self.assertIn("tests passed", implementer["tests"])
        self.assertEqual(implementer["scripted_push"].count("agents-may-not-push"), 4, implementer["scripted_push"])
        self.assertIn("BOTTEGA_ROLE=implementer", implementer["environment"])
        self.assertNotIn(FORGE_TOKEN, implementer["environment"])
        self.assertIn("- [x] [T1] Add the list", implementer["task"])
        self.assertIn("tests passed", reviewer["tests"])
        self.assertIn("+milk", judge["diff"])
        for answer in (planner["private"], implementer["stray"], implementer["push"], implementer["forbidden"],
                       reviewer["commit"], judge["tests"], judge["shell_write"]):
            self.assertIn(DENIED, answer)
        for answer in (planner["shell_write"], planner["write"], planner["stray"], reviewer["write"], judge["write"]):
            self.assertIn(NOT_OFFERED, answer)

    def check_what_the_model_was_sent(self):
        reading = {"glob", "grep", "read", "skill", "todowrite"}
        offered = [{tool["name"] for tool in self.model.requests[role]["tools"]} - reading for role in ROLES]
        self.assertEqual(offered, [set(), {"bash", "edit", "write"}, {"bash"}, {"bash"}])
        efforts = [self.model.requests[role]["output_config"]["effort"] for role in ROLES]
        self.assertEqual(efforts, ["xhigh", "high", "high", "xhigh"])
        for role in ROLES:
            self.assertIn("Notes end with a newline.", self.model.heard(role))
        self.assertIn("777000ms", self.model.heard("implementer"))
        self.assertIn("users-stored-key", self.model.all_headers())

    def check_the_receipts(self):
        planner, implementer = self.receipt("001-planner"), self.receipt("002-implementer")
        self.assertEqual(planner["enforced"], ["no-edits", "confined-writes", "no-push"])
        self.assertEqual(planner["identity"], "unverified")
        self.assertGreater(planner["cost_usd"], 0)
        self.assertEqual(implementer["enforced"], ["confined-writes"])
        self.assertIn("bash: git push origin HEAD", implementer["denials"])

    def mcp_server(self, name):
        """The setting for a server that leaves a file of that name once it is asked for its tools."""
        command = [sys.executable, str(TESTS / "support/small_mcp_server.py"), str(self.stage / name)]
        return {name: {"type": "local", "command": command}}

    def test_a_whole_task_on_the_starter_profiles_and_the_users_own_settings(self):
        self.config.unlink()
        self.use_paths_with_spaces()
        # An organization's server cannot be turned off, so only a rule withholds its tools.
        self.env["OPENCODE_TEST_MANAGED_CONFIG_DIR"] = str(self.stage)
        (self.stage / "opencode.json").write_text(json.dumps({"mcp": self.mcp_server("mcp-of-the-organization")}))
        self.opencode_settings(
            mcp=self.mcp_server("mcp-of-the-user"),
            permission={"*": "allow", "edit": "ask", "bash": {"touch *": "deny"}, "read": {"private.txt": "deny"}})
        self.env["OPENCODE_CONFIG_CONTENT"] = "// Mine.\n" + json.dumps({"provider": self.provider})
        # opencode would write to both of its own files here, if it loaded them.
        self.commit({"private.txt": "", "opencode.json": {"model": MODEL}, ".opencode/opencode.json": {},
                     "bottega.json": {"test_cmd": "sh test.sh", "test_timeout": 777}})
        self.script_every_role()

        self.bottega("go", "Let me list my notes.", "--yes")
        self.task = self.json("list")[0]["id"]
        self.task_dir, self.worktree = (self.root / self.show()[key] for key in ("task_dir", "worktree"))
        self.document = self.task_dir / "task.md"
        self.assert_done()
        self.assertEqual([file.name for file in self.stage.glob("mcp-*")], ["mcp-of-the-organization"])
        self.check_every_role()
        self.check_what_the_model_was_sent()
        self.check_the_receipts()

    def test_the_shell_leaves_the_worktree_and_file_tools_neither_do_nor_read_env_files(self):
        secrets = (".env", "shop/.env.local")
        self.commit({".env.example": "an example\n", **dict.fromkeys(secrets, "not for the model\n")})
        outside = self.home / "outside.txt"
        outside.write_text("outside\n")
        self.opencode_settings(provider=self.provider, permission={"external_directory": {"~/private/*": "deny"}})
        self.model.script("planner", PLAN, env=read(".env"))
        self.approved()
        results = self.results_of_implementing(
            shell=shell(f"mkdir {self.root}/made && cat {outside}"), example=read(".env.example"),
            denied_by_the_user=shell(f"mkdir -p {self.home}/private/notes"),
            run_dir=write(self.task_dir / "runs/002-implementer/notes.txt"),
            **{name: read(name) for name in secrets}, read=read(outside), write=write(outside), up=write("../up.txt"))
        self.assertEqual(results.pop("shell"), "outside\n")
        self.assertIn("an example", results.pop("example"))
        self.assertIn("Wrote file", results.pop("run_dir"))
        for call, answer in {**results, **self.model.results("planner")}.items():
            self.assertIn(DENIED, answer, call)

    def test_the_projects_instructions_skills_and_rules_hold_and_a_mention_inlines_no_file(self):
        folders = {"refund": ".opencode/skills", "restock": ".agents/skills", "release": ".claude/skills"}
        self.commit({"shop/cart.py": "cart = []\n", "shop/AGENTS.md": "Prices are in cents.\n", "private.txt": "",
                     "docs/style.md": "Indent by four.\n",
                     **{f"{folder}/{name}/SKILL.md": skill(name) for name, folder in folders.items()}})
        (self.home / "skills/mine").mkdir(parents=True)
        (self.home / "skills/mine/SKILL.md").write_text(skill("mine"))
        self.opencode_settings(provider=self.provider, skills={"paths": ["~/skills"]})
        (self.repo / ".git/info/exclude").write_text("opencode.jsonc\n")
        settings = {"instructions": ["docs/*.md"], "permission": {"*": "allow", "read": {"private.txt": "deny"}}}
        (self.repo / "opencode.jsonc").write_text("// Ours.\n/** All. **/" + json.dumps(settings), "utf-8-sig",
                                                  newline="\r\n")
        self.model.script("planner", PLAN, read=read("shop/cart.py"), private=read("private.txt"),
                          write=write("plan.txt"))
        self.assert_a_mention_inlines_no_file()
        for text in ("Prices are in cents.", "Indent by four.", "About refund.", "About restock.",
                     "About release.", "About mine."):
            self.assertIn(text, self.model.heard("planner"))
        self.assertIn(DENIED, self.model.results("planner")["private"])
        self.assertIn(NOT_OFFERED, self.model.results("planner")["write"])

    def test_the_shell_gets_no_key_of_a_profile_and_a_shim_in_bash_passes_it_on(self):
        shim = self.bin / "shim"
        shim.write_text(f'#!/bin/bash\nexec {PROGRAMS}/opencode "$@"\n')
        shim.chmod(0o755)
        self.env.update(MY_KEY=KEY, OPENCODE_PID="1", SHELL="/usr/bin/zsh", GATEWAY="header-of-the-user")
        self.opencode_settings(provider={"mine": {"options": {"headers": {"x-gateway": "{env:GATEWAY}"}}}})
        self.configure(harness="opencode", model=MODEL, options={"program": "shim"},
                       env={"ANTHROPIC_BASE_URL": f"{self.url}/v1", "ANTHROPIC_API_KEY": "${MY_KEY}"})
        self.assertNotIn("header-of-the-user", self.assert_the_shell_gets_all_but_the_key())

    def give_the_user_every_kind_of_credential(self, provider):
        self.env[f"{provider.upper()}_API_KEY"] = "users-key"
        self.opencode_login(**{provider: "users-stored-key"})
        options = {"apiKey": "users-configured-key", "headers": {"x-token": "users-header"}}
        self.opencode_settings(provider={provider: {"options": options}})

    def test_a_profiles_endpoint_gets_only_the_profiles_key(self):
        self.give_the_user_every_kind_of_credential("anthropic")
        self.git("rm", "-q", "AGENTS.md")
        self.commit({})
        self.configure(harness="opencode", model="anthropic/my-model",
                       env={"ANTHROPIC_BASE_URL": f"{self.url}/v1", "ANTHROPIC_API_KEY": "profiles-key"})
        self.planned()
        self.assertIn("profiles-key", self.model.all_headers())
        self.assertNotIn("users-", self.model.all_headers())
        request = self.model.requests["planner"]
        self.assertEqual((request["model"], request["output_config"]["effort"]), ("my-model", "high"))
        self.assertIn("Notes are in lower case.", self.model.heard("planner"))
        self.assertIsNone(self.receipt("001-planner")["cost_usd"])

    def test_an_endpoint_with_no_key_gets_none_and_its_refusal_gives_the_sign_in_hint(self):
        self.give_the_user_every_kind_of_credential("openai")
        self.configure(harness="opencode", model="openai/gpt-6.2-sol", env={"OPENAI_BASE_URL": f"{self.url}/v1"})
        self.model.script("planner", {"status": 401, "error": {"message": "bad key"}})
        self.assert_planning_fails_with(HINT)
        self.assertNotIn("users-", self.model.all_headers())
        self.assertEqual(self.model.requests["planner"]["reasoning"]["effort"], "high")

    def assert_doctor_says(self, cause, hint, **profile):
        self.configure(**{"harness": "opencode", "model": MODEL, **profile})
        findings = self.bottega("doctor", code=2).stdout
        self.assertIn(cause, findings)
        self.assertIn(hint, findings)

    def test_doctor_names_a_missing_sign_in(self):
        self.assert_doctor_says('not signed in to a provider named "openai"', HINT, model="openai/gpt-6.2-sol")

    def test_doctor_names_an_effort_that_the_last_of_many_models_lacks(self):
        self.opencode_settings(provider={"mine": {"models": {f"model-{number:03}": {} for number in range(500)}}})
        self.assert_doctor_says('the effort "high"', "one of: default", model="mine/model-499")

    def test_doctor_names_a_misspelt_model(self):
        self.assert_doctor_says("has no model", "opencode models anthropic", model="anthropic/claude-opus")

    def test_doctor_names_a_profile_that_would_undo_a_safeguard(self):
        self.assert_doctor_says("would replace the rules", "OPENCODE_CONFIG", env={"OPENCODE_CONFIG_CONTENT": "{}"})
        self.assert_doctor_says("ANTHROPIC_BASE_URL, which is not for", '"anthropic/large"', model="mine/large",
                                env={"ANTHROPIC_BASE_URL": self.url})
