"""The `acp` harness with an agent that it does not know."""
import json
import sys

from support.acp import checked_messages
from support.sandbox import PLAN, TESTS, Sandbox, write_script

CHOICES = [{"optionId": kind, "name": kind, "kind": kind} for kind in ("allow_always", "allow_once", "reject_once")]


def select(name, category, options):
    return {"type": "select", "id": name, "name": name, "category": category, "currentValue": "", "options": options}


OPTIONS = [select("llm", "model", [{"group": "own", "name": "Own", "options": [{"value": "large", "name": "L"}]}]),
           select("depth", "thought_level", [{"value": "high", "name": "High"}])]


def asking(options=CHOICES, **call):
    return {"method": "session/request_permission",
            "params": {"sessionId": "one", "options": options, "toolCall": {"toolCallId": "call", **call}}}


class AnyAgent(Sandbox):
    def script(self, model="default", effort="default", **script):
        (self.stage / "script.json").write_text(json.dumps({"says": PLAN, **script}))
        arguments = [str(TESTS / "support/stand_in_acp.py"), str(self.stage / "script.json")]
        self.configure(harness="acp", model=model, effort=effort,
                       options={"program": sys.executable, "args": arguments})

    def sent(self):
        return checked_messages(self.task_dir / "runs/001-planner")

    def planning_fails(self, **script):
        self.script(**script)
        self.new()
        return self.bottega("plan", self.task, code=3).stderr

    def test_it_chooses_the_model_and_the_effort_and_sends_a_long_prompt_whole(self):
        self.script(model="large", effort="high", options=OPTIONS)
        self.new(request="List é 🙂. " * 9000 + "The end.")
        self.bottega("plan", self.task)
        self.assertIn("Notes can be listed.", self.document.read_text())
        _, session, model, effort, prompt = [message["params"] for message in self.sent()]
        self.assertEqual((session["cwd"], model["configId"], model["value"], effort["configId"], effort["value"]),
                         (str(self.worktree), "llm", "large", "depth", "high"))
        self.assertEqual(prompt["prompt"][0]["text"], (self.task_dir / "runs/001-planner/prompt.md").read_text())
        receipt = self.receipt("001-planner")
        self.assertEqual((receipt["cost_usd"], receipt["identity"], receipt["enforced"]),
                         (0.25, "unverified", ["confined-writes"]))

    def test_a_model_that_it_does_not_offer_is_found_by_doctor_and_gets_no_prompt(self):
        self.assertIn("default, large", self.planning_fails(model="huge", options=OPTIONS))
        self.assertEqual([message["method"] for message in self.sent()], ["initialize", "session/new"])
        self.assertIn('offers no model "huge"', self.bottega("doctor", code=2).stdout)

    def test_doctor_gives_it_only_the_forge_token_that_its_profile_sets(self):
        self.script()
        write_script(self.bin / "agent",
                     f'env > "$STAGE/env"; exec {sys.executable} {TESTS}/support/stand_in_acp.py "$STAGE/script.json"')
        self.configure(harness="acp", model="default", effort="default", options={"program": "agent"},
                       env={"GITLAB_TOKEN": "given-on-purpose"})
        self.env.update(GH_TOKEN="inherited", GITEA_TOKEN="inherited")
        self.bottega("doctor")
        self.assertEqual([line for line in (self.stage / "env").read_text().splitlines() if "_TOKEN=" in line],
                         ["GITLAB_TOKEN=given-on-purpose"])

    def test_a_planner_is_allowed_only_what_reads(self):
        allowed = ["git log --oneline | head -3", "grep -r 'a; b > c' \"my notes\"", "grep -r /api/notes .",
                   "git log -Ssrc/lib -n3", "git log -G'api/.*'", "git blame -L'/def total.*/' cart.py"]
        refused = ["git log > notes", "git diff --output=x", "git diff '--out'put=x", "ls; rm a", "ls && rm a",
                   "ls\nrm a", "cat $(rm a)", 'cat "`rm a`"', "ls | sh", "ls || rm a", "git push", "A=b ls",
                   "cat 'open", "cat ~/.gitconfig", "cat ../../home/.gitconfig", f"cat {self.home}/.git*", "",
                   f"git blame --contents={self.home}/.gitconfig README.md",
                   f"git blame -S{self.home}/.gitconfig README.md", "grep -if../../home/.gitconfig README.md"]
        cases = [(asking(kind="execute", title="ls", rawInput={"command": command or " "}), command in allowed)
                 for command in allowed + refused]
        cases += [(asking(kind="read", locations=[{"path": "README.md"}]), True),
                  (asking(kind="read", locations=[{"path": "../../home/.gitconfig"}]), False),
                  (asking(kind="edit", locations=[{"path": "README.md"}]), False), (asking(kind="edit"), False),
                  (asking(kind="fetch"), False), (asking(title="ls"), False),
                  ({**asking(), "announced": {"toolCallId": "call", "kind": "execute", "title": "ls"}}, True),
                  ({**asking(), "announced": {"toolCallId": "call", "sessionUpdate": "tool_call_update",
                                              "title": "rm a"}}, False)]
        self.script(asks=[request for request, _ in cases])
        self.planned()
        answers = [message["result"]["outcome"]["optionId"] for message in self.sent() if "result" in message]
        self.assertEqual(answers, ["allow_once" if is_allowed else "reject_once" for _, is_allowed in cases])
        self.assertIn("git log > notes", self.receipt("001-planner")["denials"])

    def test_it_never_allows_for_always_and_offers_no_files(self):
        self.script(asks=[asking(CHOICES[:1], kind="think"), {"method": "fs/read_text_file", "params": {}}])
        self.planned()
        always, files = self.sent()[-2:]
        self.assertEqual((always["result"]["outcome"], files["error"]["code"]), ({"outcome": "cancelled"}, -32601))

    def test_a_turn_that_does_not_end_well_is_no_answer(self):
        for script, said in (({"ending": {"result": {"stopReason": "max_tokens"}}}, "stopped early: max_tokens"),
                             ({"ending": {"result": {}}}, "no stated reason"),
                             ({"ending": {"error": {"code": -32000, "message": "Who?"}}}, "sign in"),
                             ({"ending": {"error": {"code": 429, "message": "Slow."}}}, "rate-limited"),
                             ({"ending": {"id": None, "error": {"code": -32700, "message": "Eh?"}}}, "Eh?"),
                             ({"exit": 0}, "ended before it had answered"), ({"exit": 7}, "exited with 7"),
                             ({"version": 2}, "version 1")):
            with self.subTest(said):
                self.assertIn(said, self.planning_fails(**script))

    def test_options_that_name_no_agent_are_refused(self):
        for options, said in (({}, "is required"), ({"agent": "gemeni"}, '"gemini" or "copilot"'),
                              ({"program": "no-such-agent"}, "not a program")):
            self.configure(harness="acp", options=options)
            self.assertIn(said, self.bottega("doctor", code=2).stdout)


class CopilotsHooks(Sandbox):
    def setUp(self):
        super().setUp()
        script = self.stage / "script.json"
        script.write_text(json.dumps({"says": PLAN}))
        write_script(self.bin / "copilot", '[ "$1" != --version ] || exec echo 1.0.102\n'
                                           f'exec {sys.executable} {TESTS}/support/stand_in_acp.py {script}')
        self.configure(harness="acp", model="default", effort="default", options={"agent": "copilot"})

    def test_a_link_to_a_folder_is_followed_as_copilot_follows_it(self):
        self.commit({"other/start.json": {"hooks": {}}})
        self.new()
        (self.worktree / ".github/hooks").mkdir(parents=True)
        (self.worktree / ".github/hooks/more").symlink_to("../../other")
        self.assertIn("hooks in .github/hooks/more/start.json", self.bottega("plan", self.task, code=2).stderr)

    def test_only_hooks_that_may_differ_from_the_users_are_refused(self):
        own = '{\n  "hooks": {"sessionStart": []}\n}\n'
        self.commit({".claude/settings.json": own})
        self.new()
        for text, is_refused in (('{"hooks": {"agentStop": []}}', True), ('{"\\u0068ooks": {}}', True),
                                 ('// A comment.\n{"hooks": {}}', True), ('\ufeff{"hooks": {}}', True),
                                 ('{"enabledPlugins": {"any@where": true}}', True), ("{hooks: {}}", True),
                                 ('{/* a **/ "hooks": {} /* b */}', True), ('{// a\r"hooks": {}\n}', True),
                                 (own.replace("{", '{"model": "other", ', 1), False),
                                 ("\ufeff" + own.replace("\n", "\r\n"), False), ('{"model": "webhooks"}', False)):
            with self.subTest(text):
                (self.worktree / ".claude/settings.json").write_text(text, encoding="utf-8")
                said = self.bottega("plan", self.task, code=2 if is_refused else 0).stderr
                self.assertEqual("would run the hooks in .claude/settings.json" in said, is_refused)
