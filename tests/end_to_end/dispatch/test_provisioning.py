"""What a new worktree gets: the files of .worktreeinclude, and one run of setup_cmd."""
import json
import shutil

from support.sandbox import IMPLEMENT, Sandbox


class IncludedFiles(Sandbox):
    def write(self, files):
        for name, text in files.items():
            (self.repo / name).parent.mkdir(exist_ok=True)
            (self.repo / name).write_text(text)

    def assert_never_in_git(self, name):
        self.bottega("rewind", self.task, 2)
        self.assertTrue((self.worktree / name).exists())
        self.bottega("pr", self.task)
        self.assertIn("list.txt", self.pushed_files())
        self.bottega("rm", self.task)
        self.assertNotIn(name, self.git("log", "--all", "--format=", "--name-only").splitlines())

    def test_only_files_that_are_listed_and_ignored_are_copied(self):
        self.commit({".gitignore": ".env\nlocal/\n*.log\n"})
        self.write({".worktreeinclude": "\ufeff.env\r\n# Keys\r\nlocal/\r\ndraft.txt\r\n", ".env": "KEY=1\n",
                    "local/clé 1": "2\n", "build.log": "Not listed.\n", "draft.txt": "Not ignored.\n"})
        (self.repo / ".env").chmod(0o600)
        self.done()
        self.assertEqual(self.git("ls-files", "-z", "--others", cwd=self.worktree), ".env\0list.txt\0local/clé 1\0")
        self.assertEqual((self.worktree / ".env").stat().st_mode & 0o777, 0o600)
        self.assert_never_in_git(".env")

    def test_a_file_that_the_base_has_is_not_overwritten_and_can_be_changed(self):
        self.commit({"settings.ini": "shared\n"})
        self.git("switch", "-qc", "mine")
        self.git("rm", "-q", "settings.ini")
        self.write({".gitignore": "settings.ini\n", ".worktreeinclude": "settings.ini\n", "settings.ini": "mine\n"})
        self.turns(implementer=f"echo more >> settings.ini; {IMPLEMENT}")
        self.done()
        self.bottega("pr", self.task)
        self.assertEqual(self.git("show", f"{self.branch}:settings.ini", cwd=self.origin), "shared\nmore")

    def test_one_stays_out_when_the_base_does_not_ignore_it_and_an_agent_stages_it(self):
        self.write({".gitignore": ".env\n", ".worktreeinclude": ".env\n", ".env": "KEY=1\n"})
        self.turns(implementer=f"{IMPLEMENT}; echo MORE=2 >> .env; git add -A")
        self.done()
        self.assert_never_in_git(".env")


class Setup(Sandbox):
    def set_up_with(self, command):
        (self.repo / "bottega.json").write_text(json.dumps({"setup_cmd": command}))

    def test_it_runs_once_for_each_worktree_and_its_files_stay_out(self):
        self.commit({".gitignore": ".env\n", ".worktreeinclude": ".env\n"})
        (self.repo / ".env").write_text("KEY=1\n")
        self.set_up_with('cp .env installed && pwd >> "$STAGE/setups"')
        self.done()
        self.assertEqual((self.stage / "setups").read_text(), f"{self.worktree}\n")
        shutil.rmtree(self.worktree)
        self.bottega("pr", self.task)
        self.assertEqual((self.stage / "setups").read_text(), f"{self.worktree}\n" * 2)
        self.assertEqual((self.worktree / "installed").read_text(), "KEY=1\n")
        self.assertEqual(self.pushed_files(), [".gitignore", ".worktreeinclude", "README.md", "list.txt"])

    def test_a_failure_holds_up_the_agents_until_it_is_corrected(self):
        self.set_up_with("touch half-done; echo 'no such package'; exit 7")
        done = self.bottega("new", "--title", "List notes", code=3)
        self.assert_one_error(done.stderr, "setup_cmd exited with 7", "bottega plan")
        self.assertIn("\nno such package", done.stderr)
        self.task = self.json("list")[0]["id"]
        self.bottega("plan", self.task, code=3)
        self.assertEqual(self.roles(), [])
        self.set_up_with("true")
        for verb in ("plan", "approve", "run"):
            self.bottega(verb, self.task)
        self.assertEqual(self.json("diff", self.task)["files"], ["list.txt"])

    def test_a_task_whose_setup_fails_can_be_removed(self):
        self.set_up_with("exit 7")
        self.bottega("new", "--title", "List notes", code=3)
        self.assertEqual(self.json("rm", "list-notes")["phase"], "removed")
