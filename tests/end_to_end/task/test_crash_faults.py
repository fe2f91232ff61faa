"""A full disk and Ctrl-C across a whole task, and kill -9 across the commands that take work away."""
from support.swept_task import DISPATCHES, SweptTask


class Faults(SweptTask):
    def finish_with_one_lost_turn_at_most(self):
        result = self.finish()
        self.assertIn(len(self.roles()) - len(DISPATCHES), (0, 1))
        return result

    def test_a_disk_that_fills_at_any_point(self):
        self.sweep_task(self.finish_with_one_lost_turn_at_most, "full", every=17)

    def test_ctrl_c_at_any_point(self):
        self.sweep_task(self.finish_with_one_lost_turn_at_most, "interrupt", every=17)


class TakingWorkAway(SweptTask):
    def setUp(self):
        super().setUp()
        self.done()
        (self.worktree / "mine.txt").write_text("By hand.\n")

    def saved_files(self):
        """The files of the first snapshot under saved/."""
        refs = self.git("for-each-ref", "--format=%(refname)", f"refs/bottega/tasks/{self.task}/saved/").split()
        return self.git("ls-tree", "--name-only", refs[0]).split()

    def test_rm_saves_before_it_removes(self):
        def finish():
            self.assertIn(self.bottega("rm", self.task, code=None).returncode, (0, 2))
            self.assertIn("+By hand.", self.bottega("diff", self.task).stdout)
            return self.show()["phase"], self.worktree.exists(), self.git("branch"), self.saved_files()

        (*removal, saved), _ = self.sweep(("rm", self.task), finish, every=2)
        self.assertEqual(removal, ["removed", False, "* main"])
        self.assertLessEqual({"list.txt", "mine.txt", "reviewer.tmp"}, set(saved))

    def test_rewind_saves_before_it_restores(self):
        def finish():
            self.bottega("rewind", self.task, 2)
            files = {file.name: file.read_text() for file in self.worktree.glob("*.txt")}
            copies = self.task_dir.glob("task-before-*.md")
            self.assertIn("Merge.", "".join(copy.read_text() for copy in copies))
            return files, self.saved_files(), self.document.read_text(), self.show()["next_role"]

        (files, saved, document, role), _ = self.sweep(("rewind", self.task, 2), finish)
        self.assertEqual((files, role), ({"list.txt": ""}, "reviewer"))
        self.assertIn("mine.txt", saved)
        self.assertNotIn("Merge.", document)
