"""`diff`, `rewind`, `rm` and `prune`: what is saved, and that it comes back."""
import subprocess

from support.sandbox import IMPLEMENT, NEEDS_WORK, READY, Sandbox

FIRST = "echo tea > list.txt; echo draft > 'first [1].txt'; echo Begun."
SECOND = f"rm first* README.md; echo more > second.txt; {IMPLEMENT}"


class Snapshots(Sandbox):
    def two_rounds(self, second=SECOND):
        self.turns(implementer=[FIRST, second], reviewer=[NEEDS_WORK, READY])
        self.done()

    def files(self):
        return {file.name: file.read_text() for file in self.worktree.iterdir() if file.name != ".git"}

    def changed(self, *flags):
        return self.json("diff", self.task, *flags)["files"]

    def refs(self):
        names = self.git("for-each-ref", "--format=%(refname)", "refs/bottega/tasks").split()
        return [name.partition(f"{self.task}/")[2] for name in names]

    def follow(self, output, label):
        """Runs the command that was printed after `label`."""
        subprocess.run(output.partition(label)[2].splitlines()[0], shell=True, cwd=self.repo, env=self.env, check=True)

    def merge(self):
        self.bottega("pr", self.task)
        self.git("merge", "-q", "--no-ff", "--no-edit", self.branch)
        self.git("push", "-q")

    def test_each_change_is_saved_apart_from_head_and_the_index_and_outlasts_gc(self):
        self.two_rounds()
        self.assertEqual(self.refs(), ["runs/002-implementer", "runs/004-implementer"])
        self.assertEqual(self.git("rev-parse", self.branch), self.git("rev-parse", "main"))
        self.assertEqual(self.git("diff", "--cached", cwd=self.worktree), "")
        self.git("gc", "-q", "--prune=now")
        self.assertEqual(self.changed(), ["README.md", "list.txt", "second.txt"])
        self.assertEqual(self.changed("--run", 2), ["first [1].txt", "list.txt"])
        self.assertEqual(self.changed("--run", 3), [])
        self.assertIn("-tea\n+milk\n", self.bottega("diff", self.task, "--run", 4).stdout)
        self.rejects("diff", self.task, "--run", 9, cause="no run 9", hint="show", code=64)
        self.rejects("rewind", self.task, 9, cause="no run 9", hint="show", code=64)

    def test_the_index_is_never_written_and_a_damaged_copy_of_it_is_made_again(self):
        self.done()
        git_dir = self.repo / ".git/worktrees" / self.task
        before = (git_dir / "index").stat()
        [copy] = (git_dir / "bottega-index").iterdir()
        copy.write_text("")
        self.bottega("resume", self.task, "--note", "Once more.", code=None)
        self.assertEqual(self.show()["runs"][-1]["status"], "ok")
        self.assertGreater(copy.stat().st_size, 0)
        self.assertEqual((git_dir / "index").stat().st_mtime_ns, before.st_mtime_ns)

    def test_rewind_restores_the_files_and_the_document_and_its_way_back_is_exact(self):
        self.two_rounds()
        (self.worktree / "mine.txt").write_text("By hand.\n")
        files, document = self.files(), self.document.read_text()
        out = self.bottega("rewind", self.task, 2).stdout
        self.assertEqual(self.files(), {"README.md": "Notes.\n", "list.txt": "tea\n", "first [1].txt": "draft\n"})
        self.assertIn("[ ] [T1]", self.document.read_text())
        self.assertEqual(self.show()["stopped"]["reason"], "rewound")
        self.follow(out, "to get the files back: ")
        self.assertEqual(self.files(), files)
        saved_document = out.partition("task.md as it was: ~/")[2].splitlines()[0]
        self.assertEqual((self.home / saved_document).read_text(), document)

    def test_rewound_work_is_not_done_until_it_is_reviewed_again(self):
        self.two_rounds()
        self.bottega("rewind", self.task, 2)
        self.bottega("pr", self.task)
        self.assertRegex(self.json("pulls")[0]["body"], r"(?s)^\*\*Stopped: rewound.*is not the reviewed one")
        self.bottega("resume", self.task)
        self.assertEqual(self.roles()[6:], ["reviewer", "judge"])

    def test_files_that_only_a_rewound_gitignore_hid_stay_out_of_the_work(self):
        self.two_rounds(f"echo built > .gitignore; echo binary > built; {IMPLEMENT}")
        self.bottega("rewind", self.task, 2)
        self.assertEqual(self.changed(), ["first [1].txt", "list.txt"])
        self.assertEqual(self.files()["built"], "binary\n")

    def test_rm_saves_commits_edits_and_leftovers(self):
        self.turns(implementer=f"touch first; git add first; git commit -qm First; {IMPLEMENT}",
                   reviewer=f"touch cache; {READY}")
        self.done()
        (self.worktree / "mine.txt").write_text("By hand.\n")
        files = self.files()
        out = self.bottega("rm", self.task).stdout
        self.git("gc", "-q", "--prune=now")
        self.assertIn("mine.txt", self.changed())
        self.follow(out, "to get its work back: ")
        self.git("worktree", "add", self.worktree, self.branch)
        self.assertEqual(self.files(), files)
        self.assertIn("First", self.git("log", "--format=%s", self.branch))

    def test_prune_clears_a_task_once_it_is_merged_and_has_no_later_work(self):
        self.done()
        self.bottega("pr", self.task)
        self.assertEqual(self.json("prune"), [])
        self.merge()
        (self.worktree / "later.txt").write_text("By hand.\n")
        self.assertIn("work that its merged pull request lacks", self.bottega("prune").stderr)
        (self.worktree / "later.txt").unlink()
        self.assertIn(f"pruned {self.task}", self.bottega("prune").stdout)
        self.assertEqual((self.worktree.exists(), self.refs(), self.git("branch", "--list", self.branch)),
                         (False, [], ""))
        self.assertEqual(self.receipt("002-implementer")["status"], "ok")
        self.assertEqual(self.json("prune"), [])

    def test_prune_saves_leftovers(self):
        self.turns(reviewer=f"echo seen > seen.txt; {READY}")
        self.done()
        self.merge()
        [pruned] = self.json("prune")
        self.assertEqual(self.git("show", f"{pruned['kept'][0]}:seen.txt"), "seen")

    def test_rewind_saves_an_ignored_file_that_it_overwrites(self):
        self.turns(implementer=[f"echo draft > data.db; {IMPLEMENT}",
                                "echo data.db > .gitignore; echo precious > data.db; echo Ok."],
                   reviewer=[NEEDS_WORK, READY])
        self.done()
        saved = self.json("rewind", self.task, 2)["saved"]
        self.assertEqual(self.git("show", f"{saved}:data.db"), "precious")

    def test_prune_keeps_a_save_that_was_never_merged(self):
        self.two_rounds()
        self.bottega("rewind", self.task, 2)
        self.merge()
        [pruned] = self.json("prune")
        self.assertEqual(self.refs(), ["saved/rewind"])
        self.assertEqual(self.git("show", f"{pruned['kept'][0]}:second.txt"), "more")
