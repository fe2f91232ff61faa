"""What a new worktree gets: the files of .worktreeinclude, and setup_cmd; and what a finished task gives up."""
import json
import shutil
import signal

from support.promises import InTask, in_every_process
from support.sandbox import IMPLEMENT, PLAN, Sandbox, is_running, say, until, write_script
from support.story import SUITE

IN_TEST_CHECKOUT = 'pwd | grep -q "/tests[.][0-9]*/"'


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
        self.assertEqual((self.worktree / "installed").read_text(), "KEY=1\n")
        shutil.rmtree(self.worktree)
        self.bottega("pr", self.task)
        self.assertEqual((self.stage / "setups").read_text(), f"{self.worktree}\n" * 2)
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


@in_every_process
class BesideTheBase:
    def begin_without_setup(self, setup):
        """Gives the words that make the code's worktree, and take the work on."""
        self.change_settings(setup_cmd=f'[ ! -e "$STAGE/begun" ] || {{ {setup}; }}', test_timeout=30)
        if not isinstance(self, InTask):
            self.begin()
        (self.stage / "begun").touch()
        return ("go", "Add a note", "--quick") if isinstance(self, InTask) else self.command()

    def test_each_setup_waits_for_the_other(self):
        words = self.begin_without_setup(f"""if {IN_TEST_CHECKOUT}; then touch "$STAGE/base"; {until("own")}
                                             else touch "$STAGE/own"; {until("base")}; touch installed; fi""")
        self.agents(author='cp installed "$STAGE"')
        self.assertNotIn("ran past", self.bottega(*words, code=self.finished).stderr)
        self.assertTrue((self.stage / "installed").exists())


class BesideThePlanner(InTask):
    def go(self, setup, planner="true", code=0):
        """The planner and the worktree's first setup each wait until the other has begun."""
        self.change_settings(setup_cmd=f'{IN_TEST_CHECKOUT} || {{ touch "$STAGE/own"; {until("planner")}; {setup}; }}',
                             test_timeout=30)
        self.turns(planner=f'touch "$STAGE/planner"; {until("own")}; {planner}; {say(PLAN)}')
        if code is None:
            return self.spawn("go", "Add a note", "--yes")
        done = self.bottega("go", "Add a note", "--yes", "--json", code=code)
        self.adopt(self.json("show", "add-a-note"))
        return done.stderr

    def test_what_setup_edits_is_undone_and_not_blamed_on_the_planner(self):
        self.commit({"yarn.lock": "1\n"})
        said = self.go("[ -e lib ] || { mkdir lib; touch lib/x; echo 2 | tee yarn.lock README.md; }")
        self.assertIn("README.md, yarn.lock changed while", said)
        self.assertEqual(self.json("diff", self.task)["files"], ["src/add-note"])
        self.assertTrue((self.worktree / "lib/x").exists())

    def test_what_appears_after_the_end_of_setup_is_not_taken_for_its_product(self):
        self.commit({".gitignore": "vendor/\n"})
        self.go("true", planner="sleep 1; mkdir vendor; echo mine > vendor/patch")
        self.bottega("pr", self.task)
        self.assertEqual((self.worktree / "vendor/patch").read_text(), "mine\n")

    def test_a_lock_file_costs_no_second_setup(self):
        self.commit({"yarn.lock": "1\n"})
        self.go('echo 2 > yarn.lock; echo >> "$STAGE/count"')
        self.assertEqual((self.stage / "count").read_text(), "\n")

    def test_a_planner_that_edits_is_stopped_all_the_same(self):
        self.go("true", planner="echo 2 > README.md", code=3)
        self.assertEqual(self.show()["stopped"]["reason"], "role-modified-worktree")

    def test_a_failure_keeps_the_plan_and_holds_up_the_implementer(self):
        self.assert_one_error(self.go("exit 7", code=3), "setup_cmd exited with 7", "bottega run")
        self.assertEqual(self.roles(), ["planner"])
        self.change_settings(setup_cmd="true")
        self.go_on()

    def test_an_interrupt_or_a_kill_while_setup_outlasts_the_planner(self):
        restore = self.save_world()
        for number in (signal.SIGINT, signal.SIGKILL):
            restore()
            run = self.go(f'echo 2 > README.md; echo $$ > "$STAGE/pid"; {until("go")}; touch installed', code=None)
            setup = self.wait_for_pid("pid")
            self.wait_until(lambda: [one for one in self.receipts() if one["status"] == "exited"], "the plan")
            run.send_signal(number)
            run.wait(30)
            self.wait_until(lambda: not is_running(setup), "the end of setup")
            (self.stage / "go").touch()
            self.adopt(self.json("show", "add-a-note"))
            if self.show()["next"]["verb"] == "plan":
                self.bottega("plan", self.task)
            self.bottega("approve", self.task)
            self.bottega("run", self.task)
            self.assertEqual(self.roles().count("planner"), 1)
            self.assertEqual(self.json("diff", self.task)["files"], ["src/add-note"])
            self.assertTrue((self.worktree / "installed").exists())


class FinishedTask(InTask):
    INSTALLS = "[ -e stamp ] || { mkdir deps; head -c 3000000 /dev/zero > deps/lib; touch stamp; }"

    def setUp(self):
        super().setUp()
        self.commit({".gitignore": "deps/\nout/\nnode_modules/\n*.csv\n"})
        self.change_settings(setup_cmd=self.INSTALLS, test_cmd=f"mkdir -p out; touch out/app; {SUITE}")
        write_script(self.repo / ".git/hooks/pre-push", "[ ! -e src/add-note ] || [ -e deps/lib ]")
        self.agents(author="ls deps/lib >> $STAGE/seen; mkdir -p out; touch out/app stamp; echo by hand > rates.csv")

    def untracked(self):
        return self.git("ls-files", "--others", "--directory", cwd=self.worktree).split()

    def test_it_gives_up_its_dependencies_until_they_are_needed(self):
        self.assertIn("freed 3 MB", self.complete())
        self.assertEqual(self.untracked(), ["rates.csv"])
        self.assertNotIn("setting up", self.bottega("resume", self.task, "--from-pr").stderr)
        self.bottega("pr", self.task)
        self.bottega("resume", self.task, "--note", "Look again.")
        self.assertEqual((self.stage / "seen").read_text(), "deps/lib\n" * 2)
        self.assertEqual(self.untracked(), ["rates.csv"])

    def test_setup_runs_again_as_in_a_new_worktree_and_undoes_no_edit(self):
        self.commit({".gitignore": "deps/\nlogs/\ndata/\n.env\n"})
        self.change_settings(setup_cmd=f"""set -e; mkdir logs data deps; echo A=1 | tee .env data/seed deps/lib
            {IN_TEST_CHECKOUT} || [ ! -e "$STAGE/hold" ] || {{ rm "$STAGE/hold"; {until("never")}; }}""")
        self.agents(author="echo B=2 | tee -a .env data/seed")
        self.complete()
        self.assertEqual(self.untracked(), [".env", "data/"])
        self.agents(author='cat .env data/seed deps/lib > "$STAGE/seen"')
        (self.stage / "hold").touch()
        killed = self.spawn("resume", self.task, "--note", "Look again.")
        self.wait_until(lambda: not (self.stage / "hold").exists(), "setup")
        killed.kill()
        killed.wait(30)
        self.change_settings(setup_cmd="rm -r logs deps; mkdir logs data deps && echo A=1 | tee .env deps/lib")
        self.bottega("resume", self.task, "--note", "Look again.")
        self.assertEqual((self.stage / "seen").read_text().split(), ["A=1", "B=2", "A=1", "B=2", "A=1"])

    def test_dependencies_that_no_setup_would_install_again_stay(self):
        self.change_settings(setup_cmd="", test_cmd=f"mkdir -p out node_modules; touch out/a node_modules/a; {SUITE}")
        self.agents(author="mkdir deps out node_modules; touch deps/lib node_modules/a; head -c 3MB /dev/zero > out/a")
        self.assertIn("freed 3 MB of build folders in the worktree; the test command builds", self.complete())
        self.assertEqual(self.untracked(), ["deps/", "node_modules/"])

    def test_a_repository_with_work_among_the_dependencies_stays(self):
        self.agents(author="git init -q deps/fork; git -C deps/fork commit --allow-empty -m Mine")
        self.complete()
        self.assertEqual(self.git("log", "--format=%s", cwd=self.worktree / "deps/fork"), "Mine")

    def test_work_that_is_not_pushed_keeps_them_and_prune_says_what_it_freed(self):
        self.complete()
        self.agents(author="echo more > src/more")
        self.bottega("resume", self.task, "--note", "Add more.")
        self.assertIn("deps/", self.untracked())
        self.git("push", "-q", "origin", f"{self.branch}:main")
        (self.worktree / "src/more").unlink()
        restore = self.save_world()
        freed = {one["id"]: one["freed_bytes"] // 3_000_000 for one in self.json("prune")}
        self.assertEqual((freed[self.task], freed["test-checkouts"] > 0), (1, True))
        restore()
        self.assertRegex(self.bottega("prune").stdout, r"\nfreed [69] MB\n")
