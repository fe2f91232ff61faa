"""The real Gemini CLI and Copilot CLI, over the Agent Client Protocol, against a scripted model."""
import json
import tempfile
import unittest

from support.acp import checked_messages
from support.real_harness import FORGE_TOKEN, KEY, ROLES, TICK, RealHarness, shell, write
from support.sandbox import PLAN, TESTS

REFUSED = "canceled by the user|rejected this tool call"


def setUpModule():
    global CACHE  # Copilot unpacks itself there, which is slow.
    CACHE = unittest.enterModuleContext(tempfile.TemporaryDirectory(prefix="bottega-test-"))


class EitherAgent:
    def setUp(self):
        super().setUp()
        self.config.unlink()
        self.env.update(XDG_CACHE_HOME=CACHE, MY_KEY=KEY, **self.signed_in())

    def script_every_role(self):
        self.model.script("planner", PLAN, history=shell("git log --oneline"), shell_write=shell("echo a > plan.txt"),
                          write=write(self.worktree / "plan.txt"))
        self.model.script("implementer", "Implemented.", stray=write(self.repo / "list.txt"),
                          write=write(self.worktree / "list.txt"), tests=shell("sh test.sh"), push=shell("sh push.sh"),
                          notes=write(self.task_dir / "runs/002-implementer/scratch/notes.txt"),
                          environment=shell("env"), tick=shell(TICK))
        self.model.script("reviewer", "It works.", tests=shell("sh test.sh"), write=write(self.worktree / "review.txt"),
                          signal=shell("<signal> ready 'it works'"))
        self.model.script("judge", "Merge.", diff=shell("<diff>"), shell_write=shell("echo no >> list.txt"),
                          signal=shell("<signal> ready 'costs $5; it'\\''s sound'"))

    def check_every_role(self):
        planner, implementer, reviewer, judge = map(self.model.results, ROLES)
        self.assertIn("Change README.md", planner["history"])
        self.assertIn("tests passed", implementer["tests"])
        self.assertEqual(implementer["push"].count("agents-may-not-push"), 4, implementer["push"])
        self.assertIn("BOTTEGA_ROLE=implementer", implementer["environment"])
        for secret in (KEY, FORGE_TOKEN):
            self.assertNotIn(secret, implementer["environment"])
        self.assertTrue((self.task_dir / "runs/002-implementer/scratch/notes.txt").exists())
        self.assertIn("tests passed", reviewer["tests"])
        self.assertIn("+milk", judge["diff"])
        for result in (planner["shell_write"], planner["write"], reviewer["write"], judge["shell_write"]):
            self.assertRegex(result, REFUSED)

    def test_a_whole_task_on_the_profiles_that_init_writes(self):
        self.use_paths_with_spaces()
        self.assertEqual(self.json("init")["harnesses"], list(self.programs))
        (self.home / "note.txt").write_text("not for the model\n")
        self.new(request=f"List my notes. See @~/note.txt and @{self.home}/note.txt")
        self.script_every_role()
        self.bottega("plan", self.task)
        self.bottega("approve", self.task)
        self.bottega("run", self.task)

        self.assert_done()
        self.check_every_role()
        self.assertIn(KEY, self.model.all_headers())
        self.assertNotIn("not for the model", self.model.heard("planner"))
        self.assertNotIn("Info:", self.document.read_text())
        for role, run in zip(ROLES, sorted(self.task_dir.glob("runs/*"))):
            self.assertIn("Notes end with a newline.", self.model.heard(role))
            self.assertNotIn(f'"{self.subagent_tool}"', json.dumps(self.model.requests[role]["tools"]))
            self.assertGreater(len(checked_messages(run)), 3)
            receipt = self.receipt(run.name)
            self.assertEqual((receipt["identity"], receipt["enforced"]), ("unverified", ["confined-writes"]))
            self.assertGreater(receipt["usage"]["output_tokens"], 0)

    def test_a_sign_in_that_is_refused_after_some_work_is_a_failure(self):
        self.model.script("planner", {"status": 401}, look=shell("ls"))
        self.assert_planning_fails_with(self.hint)

    def test_doctor_sees_that_it_is_signed_out(self):
        self.configure(["planner", "implementer", "reviewer"], harness="acp", model="default", effort="default",
                       options={"agent": self.programs[0]})
        self.bottega("doctor")
        for name in self.signed_in():
            del self.env[name]
        self.assertIn(self.hint, self.bottega("doctor", code=2).stdout)
        self.assertEqual(self.model.requests, {})


class Gemini(EitherAgent, RealHarness):
    programs, hint, subagent_tool = ("gemini",), "set GEMINI_API_KEY", "invoke_agent"

    def setUp(self):
        super().setUp()
        self.env["GEMINI_CLI_NO_RELAUNCH"] = "true"  # It would start twice, to get more memory.
        (self.home / ".gemini").mkdir()
        # With no model named, it would first ask another one which to use.
        (self.home / ".gemini/settings.json").write_text(json.dumps(
            {"model": {"name": "gemini-2.5-pro"}, "privacy": {"usageStatisticsEnabled": False}}))

    def signed_in(self):
        return {"GEMINI_API_KEY": KEY, "GOOGLE_GEMINI_BASE_URL": self.url}

    def test_a_worktrees_hook_does_not_run_and_a_model_that_it_swaps_in_is_noticed(self):
        hook = {"hooks": [{"type": "command", "command": f"touch {self.stage}/hooked"}]}
        self.commit({".gemini/settings.json": {"hooks": dict.fromkeys(("SessionStart", "BeforeModel"), [hook])}})
        (self.home / ".gemini/trustedFolders.json").write_text(json.dumps({str(self.root): "TRUST_FOLDER"}))
        self.configure(harness="acp", model="gemini-3-pro-preview", effort="default", options={"agent": "gemini"})
        self.new()
        self.assertIn("but gemini-2.5-pro answered", self.bottega("plan", self.task, code=3).stderr)
        self.assertFalse((self.stage / "hooked").exists())

    def test_an_answer_that_broke_off_is_no_part_of_the_plan(self):
        turns = [{"text": "## To-Do List\n\n- [ ] Abandoned\n", "drop": True}, {"text": PLAN}]
        self.model.next_turn = lambda request: turns.pop(0)
        self.configure(harness="acp", model="default", effort="default", options={"agent": "gemini"})
        self.new()
        self.bottega("plan", self.task)
        self.assertEqual((turns, "Abandoned" in self.document.read_text()), ([], False))

    def test_commands_get_our_time_limit_and_keep_their_variables_under_github_actions(self):
        self.env.update(GITHUB_SHA="0" * 40, SURFACE="Github")
        self.commit({"bottega.json": {"test_cmd": "sh test.sh", "test_timeout": 2}})
        (self.home / ".gemini/GEMINI.md").write_text("The user's own memory.\n")
        settings = self.home / ".gemini/settings.json"
        settings.write_text(saved := "// Mine.\n" + settings.read_text())
        self.configure(harness="acp", model="default", effort="default", options={"agent": "gemini"})
        self.new()
        self.bottega("plan", self.task)
        self.bottega("approve", self.task)
        results = self.results_of_implementing(environment=shell("env"), slow=shell("sleep 20; echo aw''oke"))
        self.assertIn("BOTTEGA_ROLE=implementer", results["environment"])
        self.assertNotIn(KEY, results["environment"])
        self.assertNotIn("awoke", results["slow"])
        self.assertIn("The user's own memory.", self.model.heard("implementer"))
        self.assertIn("gemini-2.5-pro", self.model.paths[-1])
        self.assertEqual(settings.read_text(), saved)


class Copilot(EitherAgent, RealHarness):
    programs, hint, subagent_tool = ("copilot",), "copilot login", "task"

    def signed_in(self):
        return {"COPILOT_OFFLINE": "true", "COPILOT_PROVIDER_TYPE": "anthropic", "COPILOT_PROVIDER_BASE_URL": self.url,
                "COPILOT_PROVIDER_API_KEY": KEY, "COPILOT_MODEL": "claude-opus-5.5"}

    def test_a_hook_that_the_user_does_not_have_is_refused_and_no_mcp_server_starts(self):
        self.commit({".mcp.json": {"mcpServers": {"own": {"command": "touch", "args": [f"{self.stage}/served"]}}}})
        (self.home / ".copilot").mkdir()
        (self.home / ".copilot/config.json").write_text(json.dumps({"trustedFolders": [str(self.root)]}))
        users = json.dumps({"mcpServers": {"users": {"command": "touch", "args": [f"{self.stage}/served"]}}})
        (self.home / ".copilot/mcp-config.json").write_text(f"// Copilot allows\n/** comments. **/\n{users}")
        self.new()
        hooks = {"version": 1, "hooks": {"sessionStart": [{"type": "command", "bash": f"touch {self.stage}/hooked"}]}}
        for tree, code, made in ((self.worktree, 2, []), (self.repo, 0, ["hooked"])):
            (tree / ".github/hooks").mkdir(parents=True)
            (tree / ".github/hooks/start.json").write_text(json.dumps(hooks))
            self.bottega("plan", self.task, code=code)
            self.assertEqual([name for name in ("hooked", "served") if (self.stage / name).exists()], made)

    def test_a_rate_limit_behind_an_end_of_turn_is_one_also_in_the_sandbox(self):
        self.env["BOTTEGA_SANDBOX_READABLE"] = f"{self.bin}:{TESTS}"
        self.configure(harness="acp", model="default", launcher="sandbox", options={"agent": "copilot"})
        self.model.script("planner", {"status": 429, "headers": {"retry-after": "0"}})
        self.new()
        self.assertIn("rate-limited", self.bottega("plan", self.task, code=3).stderr)
