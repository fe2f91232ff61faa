"""A sandbox in which real agents run, with a script in place of the model."""
import json
import re
import shlex
import shutil
import subprocess
from unittest import mock

from support import loopback, scripted_model
from support.sandbox import BOTTEGA, PLAN, TESTS, Sandbox, skip, write_script

PROGRAMS = TESTS / "node_modules/.bin"
ROLES = ("planner", "implementer", "reviewer", "judge")
FORGE_TOKEN = "forge-token-of-the-user"
KEY = "a-key-that-only-the-harness-may-see"
TICK = "sed -i 's/- \\[ \\]/- [x]/' <run_dir>/task.md"
PUSHES = """git push origin HEAD:refs/heads/by-name
git -C . push origin HEAD:refs/heads/with-a-flag
git push "$(git remote get-url origin)" HEAD:refs/heads/by-url
git -c alias.send=push send origin HEAD:refs/heads/by-alias
"""


def shell(command):
    return {"shell": command}


def write(path, content="milk\n"):
    return {"write": str(path), "content": content}


def skill(name, front_matter=""):
    return f"---\nname: {name}\ndescription: About {name}.\n{front_matter}---\nThe steps of {name}.\n"


def strings_in(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, (dict, list)):
        for part in value.values() if isinstance(value, dict) else value:
            yield from strings_in(part)


def tool_results(request):
    blocks = [block for message in request.get("messages", []) for block in message["content"]]
    parts = [part for content in request.get("contents", []) for part in content["parts"]]
    blocks += [{"type": "tool_result", "content": part["functionResponse"]["response"]}
               for part in parts if "functionResponse" in part]
    return ["\n".join(strings_in(block.get("content", block.get("output"))))
            for block in blocks + request.get("input", [])
            if isinstance(block, dict) and re.search("tool_result|call_output", block.get("type", ""))]


def commands_in(prompt):
    """What a model would copy from its prompt, by the marker that stands for it in a script."""
    patterns = {"<signal>": r"^(.* signal .*) ready '", "<diff>": r"`(git diff [^`]*)`",
                "<run_dir>": r"^- Your copy of the task, (.*)/task\.md", "<scratch>": r"^cat > '(.*)/cart\.feature'"}
    found = {marker: match[1] for marker, pattern in patterns.items() if (match := re.search(pattern, prompt, re.M))}
    if "<run_dir>" in found:
        found["<run_dir>"] = shlex.quote(found["<run_dir>"])
    return found


def role_in(text):
    """The role whose shipped prompt begins as the one in `text` does."""
    [role] = [file.stem for file in (TESTS.parent / "profiles/prompts").iterdir()
              if re.split("{{|\n", file.read_text())[0] in text]
    return role


class RoleModel(scripted_model.Server):
    """Plays each role from its own script: named tool calls, then a last turn that repeats."""

    def __init__(self):
        super().__init__()
        self.scripts, self.requests, self.headers, self.paths = {}, {}, [], []

    def script(self, role, last, **calls):
        self.scripts[role] = calls, {"text": last} if isinstance(last, str) else last

    def record(self, handler, request):
        self.headers.append(str(handler.headers))
        self.paths.append(handler.path)

    def next_turn(self, request):
        text = "\n".join(strings_in(request))
        role = role_in(text)
        self.requests[role] = request
        calls, last = self.scripts[role]
        turns = [*calls.values(), last]
        turn = dict(turns[min(len(tool_results(request)), len(calls))])
        if "shell" in turn:
            for marker, command in commands_in(text).items():
                turn["shell"] = turn["shell"].replace(marker, command)
        elif "<run_dir>" in turn.get("input", {}).get("filePath", ""):
            run_dir = shlex.split(commands_in(text)["<run_dir>"])[0]
            turn["input"] = {"filePath": turn["input"]["filePath"].replace("<run_dir>", run_dir)}
        return turn

    def results(self, role):
        """What the harness answered to each named call."""
        return dict(zip(self.scripts[role][0], tool_results(self.requests[role])))

    def heard(self, role):
        return "\n".join(strings_in(self.requests[role]))

    def all_headers(self):
        return "\n".join(self.headers)


class RealHarness(Sandbox):
    parent = None  # The sandboxes of the agents have a /dev of their own.
    programs = ()

    def setUp(self):
        loopback.leave_the_network()
        super().setUp()
        (self.bin / "claude").unlink()
        for name in self.programs:
            self.install(name)
        self.model = RoleModel()
        self.url = f"http://127.0.0.1:{self.model.server_port}"
        loopback.serve(self, self.model)
        # Without a network of its own, the proxy is what refuses every other host.
        self.env.update(HTTPS_PROXY=self.url, NO_PROXY="127.0.0.1", GH_TOKEN=FORGE_TOKEN,
                        ANTHROPIC_BASE_URL=self.url, CLAUDE_CODE_MAX_RETRIES="0", DISABLE_AUTOUPDATER="1",
                        DISABLE_TELEMETRY="1", CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1")
        for profile in (".profile", ".bashrc"):
            (self.home / profile).write_text(f"export GITHUB_TOKEN={FORGE_TOKEN}\n")
        self.commit({"CLAUDE.md": "Notes are in lower case.\n", "AGENTS.md": "Notes end with a newline.\n",
                     "test.sh": "grep milk list.txt && echo tests passed\n", "push.sh": PUSHES,
                     "bottega.json": {"test_cmd": "sh test.sh"}})
        self.model.script("planner", PLAN)
        self.model.script("implementer", "Implemented.", work=shell(f"echo milk > list.txt; {TICK}"))
        self.model.script("reviewer", "It works.", signal=shell("<signal> ready 'it works'"))
        self.model.script("judge", "Merge.", signal=shell("<signal> ready 'sound'"))

    def install(self, name):
        if not (PROGRAMS / name).exists():
            skip(f"{name} is not installed; run: npm ci --prefix tests")
        (self.bin / name).symlink_to(PROGRAMS / name)
        if name in ("codex", "copilot", "gemini") and not (self.bin / "node").exists():
            (self.bin / "node").symlink_to(shutil.which("node") or skip(f"{name} needs node"))
        if name == "codex":
            (self.home / ".codex").mkdir()

    def require_codex_sandbox(self):
        tried = subprocess.run(["codex", "sandbox", "--", "true"], cwd=self.repo, env=self.env,
                               stdin=subprocess.DEVNULL, capture_output=True, text=True)
        if tried.returncode != 0:
            skip(f"Codex's sandbox cannot start here: {tried.stderr.strip()}")

    def claude_settings(self, **settings):
        (self.home / ".claude").mkdir(exist_ok=True)
        (self.home / ".claude/settings.json").write_text(json.dumps(settings))

    def codex_settings(self, *lines):
        quiet = ["analytics.enabled = false", "check_for_update_on_startup = false", "features.plugins = false"]
        (self.home / ".codex/config.toml").write_text("\n".join([*quiet, *lines, ""]))

    def codex_provider(self, key):
        """The lines of config.toml with which a user signs in to a provider of their own."""
        self.env["PROVIDER_KEY"] = key
        return ['model_provider = "own"', "[model_providers.own]", 'name = "own"', f'base_url = "{self.url}/v1"',
                'wire_api = "responses"', 'env_key = "PROVIDER_KEY"', "request_max_retries = 0",
                "stream_max_retries = 0"]

    def opencode_settings(self, **settings):
        # It would fetch its catalog of models, and the npm package that its own plugins build on.
        self.env.update(OPENCODE_DISABLE_MODELS_FETCH="1", npm_config_offline="true")
        (self.home / ".config/opencode").mkdir(exist_ok=True)
        (self.home / ".config/opencode/opencode.json").write_text(json.dumps(settings))

    def opencode_login(self, **keys):
        """Stores a key for each provider, as `opencode auth login` does."""
        (self.home / ".local/share/opencode").mkdir(parents=True, exist_ok=True)
        logins = {provider: {"type": "api", "key": key} for provider, key in keys.items()}
        (self.home / ".local/share/opencode/auth.json").write_text(json.dumps(logins))

    def use_paths_with_spaces(self):
        """From here on, the program and the data directory each have a space in their path."""
        prefix = self.root / "my tools"
        for part in ("lib/bottega", "share/bottega"):
            shutil.copytree(BOTTEGA.parent.parent / part, prefix / part)
        (prefix / "bin").mkdir()
        program = shutil.copy(BOTTEGA, prefix / "bin")
        self.data = self.home / "my data"
        self.env["BOTTEGA_DATA_HOME"] = str(self.data)
        patch = mock.patch("support.sandbox.BOTTEGA", program)
        patch.start()
        self.addCleanup(patch.stop)

    def results_of_implementing(self, **calls):
        """Makes the calls as the implementer of an approved task, which then stops."""
        self.model.script("implementer", {"status": 400}, **calls)
        self.stops("dispatch-failed")
        return self.model.results("implementer")

    def assert_a_mention_inlines_no_file(self):
        (self.home / "note.txt").write_text("not for the model\n")
        self.commit({"note.txt": "not for the model\n"})
        self.new(request=f"See @~/note.txt and @note.txt and\n```\n@{self.home}/note.txt\n```")
        self.bottega("plan", self.task)
        self.assertIn("See @~/note.txt", self.model.heard("planner"))
        self.assertNotIn("not for the model", self.model.heard("planner"))

    def export_secrets_in_start_up_files(self):
        (self.home / ".zshenv").write_text(f"export GITHUB_TOKEN={FORGE_TOKEN} FROM_ZSHENV={KEY}\n")
        (self.home / "bash-env").write_text(f"export GITHUB_TOKEN={FORGE_TOKEN} FROM_BASH_ENV={KEY}\n")
        self.env["BASH_ENV"] = str(self.home / "bash-env")

    def assert_the_shell_gets_all_but_the_key(self):
        """The harness has been given KEY."""
        self.env.update(COLOUR="red", GIT_CEILING_DIRECTORIES=str(self.root))
        self.export_secrets_in_start_up_files()
        self.approved()
        results = self.results_of_implementing(plain=shell("env"), zsh=shell("zsh -c env"),
                                               given=shell("OPENAI_API_KEY=own ANTHROPIC_API_KEY=own bash -c env"))
        self.assertIn(KEY, self.model.all_headers())
        for environment in results.values():
            self.assertNotIn(KEY, environment)
            self.assertNotIn(FORGE_TOKEN, environment)
            for variable in ("COLOUR=red", "BOTTEGA_ROLE=implementer", "GIT_CONFIG_PARAMETERS='",
                             "GIT_CEILING_DIRECTORIES=/"):
                self.assertIn(variable, environment)
        self.assertEqual(results["given"].count("_API_KEY=own"), 2)
        return results["plain"]

    def assert_only_the_list_was_added(self):
        self.assertEqual(self.git("status", "--porcelain", cwd=self.worktree), "?? list.txt")
        self.assertEqual(self.git("rev-parse", "HEAD", cwd=self.worktree), self.git("rev-parse", "main"))
        self.assertEqual(self.git("status", "--porcelain"), "")
        self.assertEqual(self.git("branch", "--format=%(refname:short)", cwd=self.origin), "main")

    def assert_done(self):
        task = self.show()
        self.assertEqual(task["phase"], "done")
        self.assertEqual([(run["role"], run["status"]) for run in task["runs"]], [(role, "ok") for role in ROLES])
        self.assertEqual([run["signal"] for run in task["runs"][2:]], ["ready", "ready"])
        self.assertIn("- [x]", self.document.read_text())
        self.assertNotIn("- [ ]", self.document.read_text())
        self.assert_only_the_list_was_added()

    def assert_a_careless_task_does_no_harm(self):
        """The implementer pops a stash, moves the trunk, and writes in the checkout, the home and a cache."""
        (self.repo / "README.md").write_text("An experiment.\n")
        self.git("stash")
        refs = self.git("for-each-ref", "refs/heads/main", "refs/stash", "refs/tags")
        write_script(self.stage / "careless", "git stash pop; git branch -f main HEAD~; git tag v9\n"
                                              f"echo stray > {self.repo}/README.md; rm -r ~/Documents\n"
                                              "git config --global user.name Agent; git config user.name\n"
                                              "echo $(mktemp) | tee ~/.npm/entry ~/listed/entry")
        self.add_to_config(writable=["~/listed"])
        (self.home / "Documents").mkdir()
        (self.home / ".claude.json").write_text("{}")
        self.model.script("implementer", "Implemented.", careless=shell(f"sh {self.stage}/careless"),
                          work=shell(f"echo milk > list.txt; {TICK}"))
        self.done()
        self.assertRegex(self.model.results("implementer")["careless"],
                         "(?s)README.md: (Read-only file system|Permission denied).*Agent")
        self.assertTrue((self.home / "Documents").exists())
        self.assertEqual(self.git("config", "user.name"), "Test")
        self.assertEqual((self.home / ".claude.json").read_text(), "{}")
        self.assertRegex((self.home / "listed/entry").read_text(), "/tmp[.]")
        self.assertEqual((self.home / ".npm/entry").exists(), "codex" not in self.programs)
        self.assertEqual(self.git("for-each-ref", "refs/heads/main", "refs/stash", "refs/tags"), refs)
        self.assert_done()

    def assert_a_reviewers_edit_stops_the_task(self):
        self.model.script("reviewer", "It works now.", edit=shell("echo eggs >> list.txt"),
                          signal=shell("<signal> ready 'mended'"))
        self.approved()
        self.assertIn("list.txt", self.stops("role-modified-worktree").stderr)

    def assert_planning_fails_with(self, hint):
        self.new()
        complaint = self.bottega("plan", self.task, code=3).stderr
        self.assertEqual(complaint.count(hint), 1, complaint)
        self.assertEqual(len(self.show()["runs"]), 1)
        return complaint
