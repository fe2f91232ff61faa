"""Each mistake gets one message with the next step, and costs nothing."""
import json
import resource
import subprocess

from support.sandbox import BOTTEGA, IMPLEMENT, Sandbox

MIB = 1 << 20


class Invocation(Sandbox):
    def test_a_bad_command_line(self):
        for words, cause, hint in (
                ((), "no command", "bottega --help"),
                (("aprove", "x"), "aprove", "bottega approve"),
                (("plan",), "task", "bottega plan <task>"),
                (("list", "--all"), "--all", "bottega list --help"),
                (("new",), "request is empty", "bottega go"),
                (("go", "add", "a", "flag"), "flag", "quotes"),
                (("go", "x", "--rounds", "0"), "--rounds", "from 1"),
                (("go", "x", "--budget", "lots"), "--budget", "a number"),
                (("go", "x", "--request-file", "-"), "twice", "as text or as a file"),
                (("new", "--request-file", "absent.md"), "absent.md", "--request-file"),
                (("new", "--title", "x", "--role", "judge"), "judge", "ROLE=PROFILE")):
            with self.subTest(words):
                self.rejects(*words, cause=cause, hint=hint, code=64)

    def test_help_and_version_need_nothing(self):
        self.env = {}
        self.assertRegex(self.bottega("--version", cwd=self.root).stdout, r"^bottega \d+\.\d+\.\d+\n$")
        self.assertIn("--request-file", self.bottega("new", "--help", cwd=self.root).stdout)


class Surroundings(Sandbox):
    def test_no_repository_and_then_no_commits(self):
        empty = self.root / "empty"
        empty.mkdir()
        self.env["GIT_CEILING_DIRECTORIES"] = str(self.root)
        for words in (("go", "x"), ("list",), ("pulls",)):
            self.rejects(*words, cwd=empty, cause="not in a git repository", hint="git init")
        self.git("init", "-q", cwd=empty)
        self.rejects("go", "x", cwd=empty, cause="no commits", hint="git commit")

    def test_no_origin_holds_up_only_the_pull_request(self):
        self.git("remote", "remove", "origin")
        self.rejects("go", "x", "--pr", cause="no remote named origin", hint="git remote add origin")
        self.done()
        self.rejects("pr", self.task, cause="no remote named origin", hint="git remote add origin")
        self.git("remote", "add", "origin", self.origin)
        self.bottega("pr", self.task)

    def test_no_identity_holds_up_only_the_pull_request(self):
        (self.home / ".gitconfig").write_text("[user]\nuseConfigOnly = true\n")
        self.rejects("go", "x", "--pr", cause="no identity", hint="git config --global user.name")
        self.done()
        self.rejects("pr", self.task, cause="no identity", hint="git config --global user.name")
        self.assertEqual((self.worktree / "list.txt").read_text(), "milk\n")

    def test_a_missing_harness(self):
        self.approved()
        only_git = self.root / "only-git"
        only_git.mkdir()
        (only_git / "git").symlink_to("/usr/bin/git")
        self.env["PATH"] = str(only_git)
        for words in (("go", "x"), ("approve", self.task), ("run", self.task)):
            self.rejects(*words, cause="claude", hint="nstall")
        self.config.unlink()
        self.rejects("go", "x", cause="no coding agent", hint="install one")

    def test_a_missing_temporary_directory(self):
        self.new()
        (self.root / "tmp").rmdir()
        # Only a newer C++ library says which folder that is.
        said = self.bottega("plan", self.task, code=1).stderr.replace(self.env["TMPDIR"], "$TMPDIR")
        self.assert_one_error(said, "$TMPDIR", "run the command again")
        (self.root / "tmp").mkdir()
        self.bottega("plan", self.task)

    def test_mistakes_in_config_json(self):
        for profile, cause, hint in (({"efort": "low"}, "profiles.main.efort", '"effort"'),
                                     ({"harness": "cluade"}, "cluade", '"claude"'),
                                     ({"effort": "utmost"}, "utmost", "high"),
                                     ({"timeout": "1h"}, "profiles.main.timeout", "bottega doctor"),
                                     ({"roles": ["planner"]}, "roles.implementer", "bottega doctor")):
            with self.subTest(profile):
                self.configure(**profile)
                self.rejects("go", "x", cause=cause, hint=hint)
        self.config.write_text('{\n"rounds": 3\n"roles": {}}')
        self.rejects("go", "x", cause="line 3", hint="correct that line")
        self.config.write_text('{"schema_version": 2, "teams": []}')
        self.rejects("go", "x", cause="newer format", hint="upgrade bottega")

    def test_a_misspelled_key_in_bottega_json(self):
        (self.repo / "bottega.json").write_text('{"test_command": "true"}')
        self.rejects("go", "x", cause="test_command", hint='"test_cmd"')


class Damage(Sandbox):
    def test_state_json_is_made_again(self):
        self.approved()
        (self.task_dir / "state.json").write_text('{"pha')
        self.assertEqual(self.json("list")[0]["phase"], "approved")
        self.assertEqual(self.bottega("run", self.task).stderr.count("state.json is damaged"), 1)
        self.assertEqual(json.loads((self.task_dir / "state.json").read_text())["phase"], "done")

    def test_a_damaged_journal_holds_up_only_its_own_task(self):
        self.new(title="Bystander")
        self.approved()
        journal = self.task_dir / "journal.jsonl"
        lines = journal.read_text().splitlines(keepends=True)
        for text, cause in (("".join([lines[0], "garbage\n", *lines[2:]]), "damaged at line 2"), ("", "damaged")):
            journal.write_text(text)
            for verb in ("show", "run", "rm"):
                self.rejects(verb, self.task, cause=cause, hint="restore")
            self.assertEqual([task["title"] for task in self.json("list")], ["Bystander"])
        journal.write_text("".join(lines))
        self.bottega("run", self.task)

    def test_a_journal_that_lost_its_end_costs_no_receipt_and_revives_no_signal(self):
        self.approved("--rounds", "1")
        journal = self.task_dir / "journal.jsonl"
        older = journal.read_text()
        self.bottega("run", self.task)
        review = self.receipt("003-reviewer")
        journal.write_text(older)
        self.turns(reviewer="echo 'I cannot tell.'")
        self.assertIn("no-signal", self.stops("cap-reached").stdout)
        self.assertEqual(self.receipt("003-reviewer"), review)

    def test_files_of_a_newer_version_are_left_alone(self):
        self.new()
        for file in (self.task_dir / "state.json", self.task_dir / "journal.jsonl"):
            own = file.read_text()
            newer = json.dumps({**json.loads(own), "schema_version": 99}) + "\n"
            file.write_text(newer)
            self.rejects("plan", self.task, cause=f"{file.name} is in a newer format", hint="upgrade bottega")
            self.assertEqual(file.read_text(), newer)
            file.write_text(own)

    def test_a_missing_document(self):
        self.approved()
        self.document.unlink()
        self.rejects("run", self.task, cause="task.md is missing", hint="runs/")


class Size(Sandbox):
    def with_full_disk(self, free_bytes, *args):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (free_bytes, free_bytes))
        done = subprocess.run([BOTTEGA, *args], cwd=self.repo, env=self.env, stdin=subprocess.DEVNULL,
                              capture_output=True, text=True, preexec_fn=limit)
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assert_one_error(done.stderr, "", "free some disk space")

    def test_a_full_disk_leaves_no_half_made_task(self):
        self.with_full_disk(500, "new", "--title", "List notes")
        self.assertEqual(self.json("list"), [])
        self.assertEqual(self.git("branch", "--list", "bottega/*"), "")

    def test_a_disk_that_fills_during_a_dispatch(self):
        plugin_bytes = (BOTTEGA.parent.parent / "lib/bottega/plugins/claude.so").stat().st_size
        free_bytes = plugin_bytes + MIB  # Loading a plugin copies it.
        flood = f"echo tea > kept.txt; head -c {2 * free_bytes} /dev/zero >&3"
        self.turns(implementer=[flood, IMPLEMENT])
        self.approved()
        self.with_full_disk(free_bytes, "run", self.task)
        self.assertEqual(self.json("run", self.task)["phase"], "done")
        self.assertEqual((self.worktree / "kept.txt").read_text(), "tea\n")

    def test_a_request_of_4_mb_reaches_the_agents_whole(self):
        request = "List notes\n" + "A line of forty bytes with its line end\n" * 100_000
        self.bottega("go", "--request-file", "-", "--yes", "--pr", stdin=request)
        self.assertTrue(request in self.prompt("judge"))

    def test_a_request_or_document_past_its_limit(self):
        self.rejects("new", "--request-file", "-", stdin="x" * (8 * MIB + 1), cause="8 MiB", hint="shorten it")
        self.new()
        with self.document.open("a") as document:
            document.write("x" * 32 * MIB)
        self.rejects("plan", self.task, cause="32 MiB", hint="shorten it")
