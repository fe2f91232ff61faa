"""config.json, secrets, prompts, plugins and where things are installed."""
import json
import re
import shutil
import subprocess

from support.sandbox import BOTTEGA, IMPLEMENT, PLAN, Sandbox, say


class Profiles(Sandbox):
    def add_profile(self, name, roles=(), **profile):
        config = json.loads(self.config.read_text())
        config["profiles"][name] = {**config["profiles"]["main"], **profile}
        config["roles"].update(dict.fromkeys(roles, name))
        self.config.write_text(json.dumps(config))

    def test_the_starter_applies_until_init_writes_it_out(self):
        self.config.unlink()
        self.planned()
        self.assertFalse(self.config.exists())
        self.assertTrue(self.json("init")["written"])
        self.assertEqual(json.loads(self.config.read_text())["roles"]["planner"], self.show()["runs"][0]["profile"])
        self.configure()
        mine = self.config.read_text()
        self.assertFalse(self.json("init")["written"])
        self.assertEqual(self.config.read_text(), mine)

    def test_approval_freezes_the_bindings_but_not_the_settings(self):
        self.approved()
        self.configure(model="claude-newer")
        self.add_profile("other", roles=["implementer"])
        run = self.json("run", self.task)["runs"][1]
        self.assertEqual((run["profile"], run["model"]), ("main", "claude-newer"))

    def test_a_task_can_bind_roles_of_its_own(self):
        self.add_profile("other")
        self.rejects("new", "--title", "x", "--role", "jugde=other", cause="jugde", hint='"judge"')
        self.rejects("new", "--title", "x", "--role", "judge=none", cause='"none"', hint="main, other")
        task = self.json("go", "List notes", "--yes", "--role", "planner=other", "--role", "judge=other")
        self.assertEqual([run["profile"] for run in task["runs"]], ["other", "main", "main", "other"])

    def test_any_program_can_be_an_agent(self):
        self.add_profile("script", roles=["implementer"], harness="command",
                         options={"argv": ["sh", "-c", "cat > list.txt; echo Copied."]})
        self.done()
        self.assertIn("[T1] Add the list", (self.worktree / "list.txt").read_text())
        self.assertEqual((self.task_dir / "runs/002-implementer/output.md").read_text().strip(), "Copied.")

    def test_a_secret_reaches_the_agent_and_no_record(self):
        self.configure(env={"SERVICE_KEY": "${MY_KEY}"})
        self.new()
        self.rejects("plan", self.task, cause="${MY_KEY}", hint="secrets.env")
        secrets = self.config.parent / "secrets.env"
        secrets.write_text('export MY_KEY="dummy-from-the-file"\n')
        secrets.chmod(0o644)
        self.rejects("plan", self.task, cause="mode 600", hint="chmod 600")
        secrets.chmod(0o600)
        self.turns(reviewer='echo "$SERVICE_KEY" | tee -a "$STAGE/keys"; signal ready "$SERVICE_KEY"')
        for verb in ("plan", "approve", "run", "pr"):
            self.bottega(verb, self.task)
        self.env["MY_KEY"] = "dummy-from-the-environment"
        self.bottega("resume", self.task, "--note", "Once more")
        self.assertEqual((self.stage / "keys").read_text().split(), ["dummy-from-the-file", self.env["MY_KEY"]])
        self.assertEqual([file for file in self.task_dir.rglob("*")
                          if file.is_file() and b"dummy-from" in file.read_bytes()], [])

    def test_a_prompt_can_be_replaced(self):
        prompt = self.config.parent / "prompts/planner.md"
        prompt.parent.mkdir()
        prompt.write_text("Plan {{titel}}.\n")
        self.new()
        self.rejects("plan", self.task, cause="titel", hint="title")
        prompt.write_text("Plan {{title}}.\n")
        self.bottega("plan", self.task)
        self.assertTrue(self.prompt("planner").startswith("Plan List notes.\n"))

    def test_doctor_gives_each_fault_with_its_fix(self):
        self.bottega("doctor")
        self.configure(effort="utmost")
        self.git("remote", "remove", "origin")
        faults = {each["check"]: each["hint"] for each in self.json("doctor", code=2) if each["status"] == "fault"}
        self.assertIn("high", faults["planner"])
        self.assertIn("git remote add origin", faults["forge"])

    def test_doctor_reads_the_files_of_stories_and_campaigns(self):
        self.commit({".atdd-pipeline.json": "{", ".bottega/pipeline.json": "{"})
        faults = [each["check"] for each in self.json("doctor", code=2) if each["status"] == "fault"]
        self.assertEqual(faults, ["atdd", "manifest"])


class Places(Sandbox):
    def test_variables_move_the_configuration_and_the_data(self):
        self.env.update(XDG_CONFIG_HOME=str(self.root / "config"), XDG_DATA_HOME=str(self.root / "data"))
        self.assertEqual(self.json("init")["config"], str(self.root / "config/bottega/config.json"))
        self.new()
        self.assertEqual(self.task_dir.parent, self.root / "data/bottega/tasks/notes")
        self.env["BOTTEGA_DATA_HOME"] = str(self.root / "own")
        self.new()
        self.assertEqual(self.task_dir.parent, self.root / "own/tasks/notes")

    def test_a_command_loads_only_the_plugins_that_it_uses(self):
        def loads(*args):
            return re.findall(r"loaded plugin (\S+)", self.bottega("-v", *args).stderr)
        self.assertEqual(loads("new", "--title", "List notes"), [])
        for verb in ("plan", "approve", "run"):
            self.assertEqual(loads(verb, "list"), ["claude"])
        self.assertEqual(loads("pr", "list"), ["local"])
        self.assertEqual(loads("list") + loads("show", "list") + loads("diff", "list") + loads("rm", "list"), [])

    def test_a_copied_tree_uses_its_own_files_even_through_a_link(self):
        prefix = self.root / "my tools"
        for part in ("bin", "lib/bottega", "share/bottega"):
            shutil.copytree(BOTTEGA.parent.parent / part, prefix / part)
        (self.bin / "bottega").symlink_to(prefix / "bin/bottega")
        (prefix / "share/bottega/profiles/prompts/planner.md").write_text("From the copy.\n")
        self.turns(planner=say(PLAN), implementer=f'echo "$BOTTEGA_BIN" > "$STAGE/bin"; {IMPLEMENT}')
        done = subprocess.run(["bottega", "-v", "go", "List notes", "--yes", "--pr"], cwd=self.repo, env=self.env,
                              stdin=subprocess.DEVNULL, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(re.findall(r"loaded plugin .* from (.*)/", done.stderr), [f"{prefix}/lib/bottega/plugins"] * 2)
        self.assertIn("From the copy.", self.prompt("planner"))
        self.assertEqual((self.stage / "bin").read_text(), f"{prefix}/bin/bottega\n")
