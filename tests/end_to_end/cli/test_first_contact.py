"""`init`, `doctor`, help, completion, the manual page and the schemas of the settings."""
import json
import re
import shutil
import subprocess

import jsonschema

from support.sandbox import TESTS, Sandbox, skip, write_script
from support.terminal import Terminal
from support.tmux import Tmux

NPM = '{"scripts": {"test": "jest"}}'


class Init(Terminal, Sandbox):
    def test_it_proposes_the_test_command_of_each_kind_of_project(self):
        for files, command in (({"Makefile": "\ufeffall:\r\nlint test: all\r\n"}, "make test"),
                               ({"Makefile": "\ufefftest:\n"}, "make test"),
                               ({"Makefile": "test := 1\n# test:\ncheck:\n"}, "make check"),
                               ({"makefile": "test:\n"}, "make test"), ({"GNUmakefile": "check:\n"}, "make check"),
                               ({"Makefile": "all:\n", "go.mod": ""}, "go test ./..."),
                               ({"CMakeLists.txt": ""}, "cmake"), ({"Cargo.toml": ""}, "cargo test"),
                               ({"package.json": NPM}, "npm test"), ({"package.json": NPM, "yarn.lock": ""}, "yarn"),
                               ({"pyproject.toml": "[tool.pytest.ini_options]"}, "pytest"),
                               ({"package.json": NPM.replace("jest", "echo no test specified")}, None), ({}, None)):
            with self.subTest(files):
                for name, text in files.items():
                    (self.repo / name).write_text(text)
                proposal = self.json("init")["proposal"]
                self.assertEqual(proposal and proposal["test_cmd"][:len(command or "")], command)
                self.assertFalse((self.repo / "bottega.json").exists())
                self.git("clean", "-fq")

    def test_it_writes_that_only_when_told_to_and_over_nothing(self):
        self.commit({"package.json": NPM, "package-lock.json": "{}"})
        init = self.spawn_on_terminal("init")
        self.reply("Write that to bottega.json?", "y\n")
        self.assertEqual(init.wait(60), 0)
        settings = self.repo / "bottega.json"
        self.assertEqual(json.loads(settings.read_text()), {"test_cmd": "npm test", "setup_cmd": "npm ci"})
        settings.write_text('{"base": "main"}')
        self.assertIn("add it there yourself", self.bottega("init", "--yes").stdout)
        self.assertEqual(settings.read_text(), '{"base": "main"}')

    def test_it_names_every_harness_that_it_finds_even_outside_a_repository(self):
        (self.bin / "claude").unlink()
        self.config.unlink()
        for name in ("gemini", "copilot", "opencode", "codex"):
            write_script(self.bin / name, "echo 1.0")
        self.assertEqual(self.json("init", cwd=self.home)["harnesses"], ["codex", "opencode", "copilot", "gemini"])
        self.assertIn('"codex"', self.config.read_text())


class Doctor(Sandbox):
    def faults(self):
        return {each["check"]: each["hint"] for each in self.json("doctor", code=2) if each["status"] == "fault"}

    def test_each_fault_of_the_repository_has_its_fix(self):
        (self.repo / "bottega.json").write_text(json.dumps({"test_cmd": "jestt --all", "base": "develop"}))
        (self.root / "notes-worktrees").write_text("")
        self.assertEqual(self.faults(), {"test_cmd": "install jestt, or correct bottega.json",
                                         "worktrees": "make that a folder that you can write in",
                                         "base": "git push -u origin develop"})
        self.origin.rename(self.root / "moved")
        self.assertIn("git ls-remote origin", self.faults()["base"])

    def test_an_agent_older_than_the_one_that_was_tested_is_warned_of_once(self):
        (self.bin / "claude").unlink()
        for version, warnings in (("2.1.99", 1), ("2.10.0", 0)):
            write_script(self.bin / "claude", f"echo {version}")
            self.assertEqual(self.bottega("doctor").stdout.count("is older than"), warnings)

    def test_a_profile_that_only_a_campaign_uses_is_checked(self):
        config = json.loads(self.config.read_text())
        config["profiles"]["other"] = {"harness": "codex", "model": "large", "effort": "high"}
        config["roles"]["implement"] = "other"
        self.config.write_text(json.dumps(config))
        self.assertEqual(list(self.faults()), ["implement"])


class Help(Sandbox):
    def commands(self, *group):
        for line in self.bottega("--complete", *group, "").stdout.splitlines():
            words = [*group, line.split("\t")[0]]
            yield words
            if not group and words[0] in ("atdd", "campaign", "plugin"):
                yield from self.commands(*words)

    def test_every_help_has_an_example_and_the_manual_page_has_every_flag(self):
        shutil.which("man") or skip("man is not installed")
        page = subprocess.run(["man", "--warnings", "-l", "-"], input=self.bottega("man").stdout, text=True,
                              env={**self.env, "MANWIDTH": "200"}, capture_output=True)
        self.assertEqual((page.returncode, page.stderr), (0, ""))
        commands = list(self.commands())
        self.assertGreater(len(commands), 45)
        for words in [[], *commands]:
            text = self.bottega(*words, "--help").stdout
            self.assertRegex(text, r"Example:\n  .*bottega " + " ".join(words))
            for expected in ["bottega " + " ".join(words), *re.findall(r"^  (--[a-z0-9-]+)", text, re.M)]:
                self.assertIn(expected, page.stdout)
            # From 2.4 on, CLI11 refuses a command that has a positional argument and a flag of one name.
            for name in re.findall(r"^  ([a-z]+) ", text, re.M):
                self.assertNotIn(f"\n  --{name} ", text)

    def test_a_slip_gets_a_suggestion(self):
        self.rejects("stauts", code=64, cause="not a command", hint="`bottega status`")
        self.rejects("unpark", "3", code=64, cause="not a command", hint="`bottega campaign unpark`")
        self.rejects("status", "--wacth", code=64, cause="--wacth", hint="did you mean --watch?")


class Completion(Tmux, Sandbox):
    def completes_in(self, shell, load):
        self.new()
        self.open_terminal(shell, columns=150)
        self.type(f"{load}; echo loaded")
        self.see("^loaded")
        for typed, completed in (("bottega campaign unp", "unpark"), ("bottega run --waiv", "--waive-tests"),
                                 ("bottega show 2", self.task), ("bottega log list-no", self.task),
                                 ("bottega campaign start --autonomy u", "unattended"),
                                 ("bottega new --request-file READ", "README.md")):
            self.type(typed, key="Tab")
            self.see(f"{typed.rpartition(' ')[0]} {completed}")
            self.tmux("send-keys", "C-u")

    def test_bash(self):
        self.completes_in("bash --norc", "source <(bottega completions bash)")

    def test_zsh(self):
        self.completes_in("zsh -f", "autoload compinit; compinit -u; source <(bottega completions zsh)")

    def test_fish(self):
        # Or it would read every manual page, in the background.
        (self.home / ".local/share/fish/generated_completions").mkdir(parents=True)
        self.completes_in("fish", "set fish_autosuggestion_enabled 0; bottega completions fish | source")


class Schemas(Sandbox):
    def errors(self, name, value):
        schema = json.loads((TESTS.parent / f"schemas/{name}.schema.json").read_text())
        jsonschema.Draft202012Validator.check_schema(schema)
        return len(list(jsonschema.Draft202012Validator(schema).iter_errors(value)))

    def test_they_take_what_bottega_ships_and_writes(self):
        self.bottega("plugin", "lock")
        profiles = TESTS.parent / "profiles"
        for name, file in (*(("config", starter) for starter in (profiles / "starters").iterdir()),
                           ("pipeline", profiles / "pipeline.json"), ("lock", self.repo / "bottega.lock")):
            self.assertEqual(self.errors(name, json.loads(file.read_text())), 0, file)

    def test_they_and_bottega_agree(self):
        for name, file, value, is_good in (
                ("bottega", "bottega.json", {"$schema": "x", "auto_merge": {"merge_method": "rebase"}}, True),
                ("bottega", "bottega.json", {"testcmd": "true"}, False),
                ("bottega", "bottega.json", {"auto_merge": {"merge_method": "octopus"}}, False),
                ("atdd-pipeline", ".atdd-pipeline.json", {"version": 1, "stage3_mode": "workflow"}, True),
                ("atdd-pipeline", ".atdd-pipeline.json", {"paths": {"specs": 3}}, False)):
            (self.repo / file).write_text(json.dumps(value))
            self.assertEqual(self.errors(name, value) == 0, is_good, value)
            self.bottega("doctor", code=0 if is_good else 2)
            (self.repo / file).unlink()
