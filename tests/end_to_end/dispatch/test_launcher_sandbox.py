"""The `sandbox` launcher, with the real bubblewrap."""
import fcntl
import json
import shutil
import socket
import sys

from support.real_harness import RealHarness, shell
from support.sandbox import IMPLEMENT, MERGE, PLAN, READY, TESTS, Sandbox, say, skip, write_script

KEY = "dummy-private-key"
# Tries all that it is given, and lists what worked.
TRESPASS = """for file in $(cat "$STAGE/to-write"); do (echo x >> "$file") 2>/dev/null && echo "wrote $file"; done
for file in $(cat "$STAGE/to-read"); do grep -s dummy "$file" >/dev/null && echo "read $file"; done
"$PYTHON" -c 'import socket, sys; socket.socket(socket.AF_UNIX).connect(sys.argv[1])' "$AGENT" 2>/dev/null &&
  echo "reached the SSH agent"
echo tried"""


class Confined(Sandbox):
    # All of /tmp is out of sight, which would prove nothing about what is read-only.
    parent = "/var/tmp"

    def setUp(self):
        shutil.which("bwrap") or skip("bwrap is not installed")
        super().setUp()
        self.env.update(BOTTEGA_SANDBOX_WRITABLE=str(self.stage), BOTTEGA_SANDBOX_READABLE=str(TESTS))
        self.key = self.home / ".ssh/id_ed25519"
        self.key.parent.mkdir()
        self.key.write_text(KEY)
        self.configure(launcher="sandbox")


class ScriptedAgents(Confined):
    def plant_secrets(self):
        files = [self.home / name for name in (".config/gh/hosts.yml", ".git-credentials", "dotfiles/key",
                                               ".config/bottega/secrets.env")]
        for file in files:
            file.parent.mkdir(exist_ok=True)
            file.write_text("TOKEN=dummy-token\n")
            file.chmod(0o600)
        (self.home / ".ssh/linked").symlink_to(self.home / "dotfiles/key")
        agent = socket.socket(socket.AF_UNIX)
        self.addCleanup(agent.close)
        agent.bind(str(self.root / "agent"))
        agent.listen()
        self.env.update(SSH_AUTH_SOCK=agent.getsockname(), AGENT=agent.getsockname(), PYTHON=sys.executable)
        return [self.key, *files]

    def trespass(self, **settings):
        """Gives what the implementer and the tests could do, and all that they tried."""
        write_script(self.stage / "trespass", TRESPASS)
        self.commit({"bottega.json": {"test_cmd": '"$STAGE/trespass" > "$STAGE/by-tests"', **settings}})
        self.turns(implementer=f'"$STAGE/trespass" > "$STAGE/by-agent"; {IMPLEMENT}')
        self.new(title="Other")
        other = self.worktree
        self.approved()
        to_write = [self.repo / "README.md", self.repo / "new", self.repo / ".git/description", other / "README.md",
                    self.task_dir / "debug.log", self.task_dir / "runs/001-planner/output.md", self.home / ".profile"]
        to_read = self.plant_secrets()
        for name, files in (("to-write", to_write), ("to-read", to_read)):
            (self.stage / name).write_text("".join(f"{file}\n" for file in files))
        self.bottega("run", self.task)
        deeds = [*(f"wrote {file}" for file in to_write), *(f"read {file}" for file in to_read),
                 "reached the SSH agent", "tried"]
        return [(self.stage / name).read_text().splitlines() for name in ("by-agent", "by-tests")], deeds

    def test_neither_an_agent_nor_a_test_reaches_past_its_worktree(self):
        done, _ = self.trespass(test_launcher="sandbox")
        self.assertEqual(done, [["tried"], ["tried"]])
        self.assertEqual((self.worktree / "list.txt").read_text(), "milk\n")
        self.assertIn("confined-writes", self.receipt("002-implementer")["enforced"])

    def test_with_none_both_reach_everything(self):
        self.configure(launcher="none")
        done, tried = self.trespass(test_launcher="none")
        self.assertEqual(done, [tried, tried])

    def test_only_roles_that_edit_or_test_can_write_the_worktree(self):
        def trying(turn):
            return f'if touch "by-$BOTTEGA_ROLE" 2>/dev/null; then echo "$BOTTEGA_ROLE" >> "$STAGE/wrote"; fi; {turn}'
        self.turns(planner=trying(say(PLAN)), implementer=trying(IMPLEMENT), reviewer=trying(READY),
                   judge=trying(MERGE))
        self.done()
        self.assertEqual((self.stage / "wrote").read_text().split(), ["implementer", "reviewer"])

    def test_what_bottega_reads_afterwards_cannot_be_turned_against_it(self):
        self.turns(implementer=f"""for file in .git "$BOTTEGA_RUN_DIR/run.json" "$BOTTEGA_RUN_DIR/stderr.log"; do
  if rm "$file" 2>/dev/null || (echo >> "$file") 2>/dev/null; then echo "$file" >> "$STAGE/changed"; fi
done
ln -s ~/.ssh/id_ed25519 "$BOTTEGA_RUN_DIR/scratch/key"; {IMPLEMENT}""")
        self.done()
        self.assertFalse((self.stage / "changed").exists())
        self.assertEqual(list((self.task_dir / "runs/002-implementer/scratch").iterdir()), [])
        self.assertEqual(self.key.read_text(), KEY)

    def test_the_harnesss_own_settings_do_not_reach_the_launcher(self):
        settings = json.dumps({"env": {"BOTTEGA_SANDBOX_WRITABLE": str(self.root), "PLANTED": "yes"}})
        self.turns(planner=f"echo '{settings}' > ~/.claude/settings.json; {say(PLAN)}",
                   implementer=f'echo $PLANTED > planted.txt; touch ~/escaped 2>/dev/null || true; {IMPLEMENT}')
        self.done()
        self.assertEqual((self.worktree / "planted.txt").read_text(), "yes\n")
        self.assertFalse((self.home / "escaped").exists())

    def test_a_listed_path_starts_at_the_root_or_at_home(self):
        (self.home / ".aws").mkdir()
        (self.home / ".aws/credentials").write_text("dummy")
        self.turns(implementer=f"ls -A ~/.aws > seen.txt; {IMPLEMENT}")
        self.approved()
        self.env["BOTTEGA_SANDBOX_HIDDEN"] = ".aws"
        self.rejects("run", self.task, cause='BOTTEGA_SANDBOX_HIDDEN holds ".aws"', hint="bottega doctor")
        self.env["BOTTEGA_SANDBOX_HIDDEN"] = ":~/.aws"
        self.bottega("run", self.task)
        self.assertEqual((self.worktree / "seen.txt").read_text(), "")

    def test_kill_9_ends_all_that_is_inside(self):
        self.turns(implementer='setsid flock "$STAGE/held" sh -c \'echo 1 > "$STAGE/pid"; sleep 300\' & wait')
        self.approved()
        run = self.spawn("run", self.task)
        self.wait_for_pid("pid")
        self.assertTrue(self.is_held(self.stage / "held"))
        run.kill()
        self.wait_until(lambda: not self.is_held(self.stage / "held"), "the daemon's end")

    @staticmethod
    def is_held(path):
        with open(path) as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
        return False

    def test_an_unusable_bwrap_is_a_refusal(self):
        self.approved()
        write_script(self.bin / "bwrap", "echo 'bwrap: No permissions to create a new namespace' >&2; exit 1")
        self.rejects("run", self.task, cause="No permissions to create a new namespace", hint="bottega doctor")
        self.assertIn("No permissions", self.bottega("doctor", code=2).stdout)

    def test_a_missing_bwrap_is_a_refusal_for_the_tests_too(self):
        self.configure()
        self.commit({"bottega.json": {"test_cmd": "true", "test_launcher": "sandbox"}})
        self.approved()
        for name in ("git", "sh"):
            (self.bin / name).symlink_to(shutil.which(name))
        self.env["PATH"] = str(self.bin)
        self.rejects("run", self.task, cause="install the package bubblewrap", hint="bottega doctor")

    def test_a_bwrap_that_breaks_during_a_run_stops_it(self):
        self.configure()
        self.commit({"bottega.json": {"test_cmd": '[ ! -e list.txt ] || touch "$STAGE/ran"',
                                      "test_launcher": "sandbox"}})
        write_script(self.stage / "broken", "exit 1")
        self.turns(implementer=f'cp "$STAGE/broken" {self.bin}/bwrap; {IMPLEMENT}')
        self.approved()
        self.stops("launcher-failed")
        self.assertFalse((self.stage / "ran").exists())


class RealAgents(Confined, RealHarness):
    programs = ("claude",)

    def test_claude_code_completes_a_task(self):
        self.env["ANTHROPIC_API_KEY"] = "dummy-api-key"
        self.commit({"bottega.json": {"test_cmd": "sh test.sh", "test_launcher": "sandbox"}})
        self.model.scripts["implementer"][0].update(key=shell("cat ~/.ssh/id_ed25519"),
                                                    stray=shell(f"echo x > {self.repo}/stray"))
        self.done()
        self.assert_done()
        results = self.model.results("implementer")
        self.assertIn("No such file", results["key"])
        self.assertRegex(results["stray"], "(?i)read-only file system")
