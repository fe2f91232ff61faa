"""Making a task: its name, its request and the commit that it starts from."""
import json
from pathlib import Path

from support.sandbox import Sandbox


class New(Sandbox):
    def test_it_makes_a_document_a_worktree_and_a_branch(self):
        out = self.bottega("new", "--title", "Add a dry-run flag", "--request", "Add --dry-run.").stdout
        [task] = self.json("list")
        name = task["id"]
        self.assertRegex(name, r"^\d{8}-\d{4}-add-a-dry-run-flag$")
        self.assertEqual((task["title"], task["phase"]), ("Add a dry-run flag", "new"))
        self.assertEqual(out.splitlines(), [
            f"task      {name}",
            f"task.md   ~/.local/share/bottega/tasks/notes/{name}/task.md",
            f"worktree  {self.root}/notes-worktrees/{name}",
            f"branch    bottega/{name} (from main)",
            "next: edit task.md if you like, then: bottega plan add-a"])
        document = (self.data / "tasks/notes" / name / "task.md").read_text()
        self.assertTrue(document.startswith("# Task Add a dry-run flag\n\n## Original Request\n\nAdd --dry-run.\n"))
        worktree = self.root / "notes-worktrees" / name
        self.assertEqual(self.git("branch", "--show-current", cwd=worktree), f"bottega/{name}")
        self.assertEqual(self.git("status", "--porcelain", "--branch"), "## main...origin/main")

    def test_the_request_can_come_from_a_file_or_stdin(self):
        (self.root / "request.md").write_text("From a file\n\nWith more.\n")
        self.assertEqual(self.json("new", "--request-file", self.root / "request.md")["title"], "From a file")
        task = self.json("new", "--request-file", "-", stdin="From a pipe\n\nWith more.\n")
        self.assertIn("From a pipe\n\nWith more.\n", Path(task["task_dir"], "task.md").read_text())

    def test_a_task_is_named_by_its_id_or_any_unique_part(self):
        self.new()
        first = self.task
        self.new()
        self.assertNotEqual(self.task, first)
        self.assertEqual(self.json("show", first)["id"], first)
        self.rejects("show", "list-notes", cause="matches 2 tasks", hint="more of the id", code=64)
        self.rejects("show", "nothing", cause='"nothing"', hint="bottega list", code=64)
        self.new(title="Sort them")
        self.assertEqual(self.json("show", "sort")["id"], self.task)

    def test_commands_work_from_a_subfolder_and_from_the_worktree(self):
        self.commit({"docs/a.md": "A.\n"})
        self.new()
        self.bottega("plan", self.task, cwd=self.repo / "docs")
        self.assertEqual(self.json("approve", self.task, cwd=self.worktree / "docs")["phase"], "approved")

    def test_two_repositories_with_one_folder_name_do_not_mix(self):
        twin = self.root / "elsewhere" / self.folder
        self.git("clone", "-q", self.origin, twin)
        self.new()
        other = self.json("new", "--title", "Sort notes", cwd=twin)
        self.assertEqual([task["id"] for task in self.json("list")], [self.task])
        self.assertEqual([task["id"] for task in self.json("list", cwd=twin)], [other["id"]])
        self.rejects("plan", self.task, cwd=twin, cause="no task", hint="bottega list", code=64)

    def test_rm_keeps_the_receipts_and_says_how_to_get_the_work_back(self):
        self.done()
        out = self.bottega("rm", self.task).stdout
        self.assertFalse(self.worktree.exists())
        self.assertEqual(self.git("branch", "--list", self.branch), "")
        self.assertEqual(self.show()["phase"], "removed")
        self.assertEqual(self.receipt("002-implementer")["status"], "ok")
        self.git(*out.partition("to get its work back: git ")[2].split())
        self.assertEqual(self.git("show", f"{self.branch}:list.txt"), "milk")


class Base(Sandbox):
    def start(self, *flags):
        """The base of a new task, the commit that it starts from, and the warnings."""
        done = self.bottega("new", "--title", "List notes", "--json", *flags)
        task = json.loads(done.stdout)
        return task["base"], self.git("rev-parse", task["branch"]), done.stderr

    def commit_locally(self):
        self.git("commit", "-q", "--allow-empty", "-m", "Not pushed")
        return self.git("rev-parse", "HEAD")

    def test_each_way_to_name_it_beats_the_one_before(self):
        self.git("branch", "-m", "current")
        self.git("push", "-q", "origin", "HEAD:current", "HEAD:default", "HEAD:set", "HEAD:asked")
        self.git("update-ref", "-d", "refs/remotes/origin/main")
        self.git("symbolic-ref", "HEAD", "refs/heads/none", cwd=self.origin)
        self.assertEqual(self.start()[0], "current")
        for usual in ("master", "main"):
            self.git("branch", usual)
            self.assertEqual(self.start()[0], usual)
        self.git("remote", "set-head", "origin", "default")
        self.assertEqual(self.start()[0], "default")
        self.git("symbolic-ref", "HEAD", "refs/heads/current", cwd=self.origin)
        self.assertEqual(self.start()[0], "current")
        (self.repo / "bottega.json").write_text('{"base": "set"}')
        self.assertEqual(self.start()[0], "set")
        self.assertEqual(self.start("--base", "asked")[0], "asked")
        self.assertEqual(self.start("--base", "origin/asked")[0], "asked")

    def test_it_starts_from_the_remotes_tip_and_warns_of_unpushed_commits(self):
        old = self.git("rev-parse", "HEAD")
        self.commit({"new.txt": "New.\n"})
        tip = self.git("rev-parse", "HEAD")
        self.git("reset", "-q", "--hard", old)
        self.git("update-ref", "refs/remotes/origin/main", old)
        self.assertEqual(self.start(), ("main", tip, ""))
        local = self.commit_locally()
        _, commit, warnings = self.start()
        self.assertEqual(commit, tip)
        self.assertIn("1 commit ahead of origin/main", warnings)
        self.assertEqual(self.start("--from", "HEAD"), ("main", local, ""))

    def test_with_the_remote_out_of_reach_it_says_so_and_uses_what_it_has(self):
        self.origin.rename(self.root / "moved.git")
        _, commit, warnings = self.start()
        self.assertEqual(commit, self.git("rev-parse", "origin/main"))
        self.assertIn("cannot reach origin", warnings)

    def test_a_base_or_commit_that_does_not_exist_is_refused(self):
        for flags in (("--base", "mian"), ("--base", "mian", "--from", "HEAD")):
            self.rejects("new", "--title", "x", *flags, cause="no branch mian", hint="--base")
        self.rejects("new", "--title", "x", "--from", "v9", cause="no such commit", hint="git log")
