"""A clone in the place of a repository that was moved or deleted."""
import shlex
import shutil

from support.campaign import DIRECT, Campaign
from support.crash_sweep import CrashSandbox
from support.story import Story

EARLIER = "an earlier repository in this place"


class Succession(CrashSandbox):
    def clone_into(self, place):
        self.git("clone", "-q", self.origin, place, cwd=self.root)

    def move_and_clone(self, name="memos"):
        moved = self.repo.rename(self.root / name)
        self.clone_into(self.repo)
        return moved

    def delete_and_clone(self):
        shutil.rmtree(self.repo)
        self.clone_into(self.repo)

    def titles(self, cwd=None):
        return sorted(task["title"] for task in self.json("list", cwd=cwd))

    def follow_warning(self):
        program, *args = shlex.split(self.bottega("list").stderr.splitlines()[0].rpartition(": ")[2])
        self.assertEqual(program, "git")
        self.git(*args)


class Tasks(Succession):
    def setUp(self):
        super().setUp()
        self.new(title="Old")

    def test_the_moved_one_keeps_its_tasks_though_the_clone_works_first(self):
        moved = self.move_and_clone()
        self.assertEqual(self.titles(), [])
        self.new(title="New")
        self.assertEqual((self.titles(moved), self.titles()), (["Old"], ["New"]))
        self.assertEqual(self.bottega("list").stderr, "")

    def test_each_of_three_in_one_place_keeps_its_own(self):
        first = self.move_and_clone("first")
        self.new(title="Second")
        second = self.move_and_clone("second")
        self.new(title="Third")
        self.assertEqual([self.titles(place) for place in (self.repo, second, first)], [["Third"], ["Second"], ["Old"]])

    def test_the_clone_is_told_once_how_to_take_them_over(self):
        self.delete_and_clone()
        for verb in ("list", "status"):
            self.assertEqual(self.bottega(verb).stderr.count(f"warning: {EARLIER}"), 1)
        self.rejects("show", "old", code=64, cause=f"{EARLIER} left {self.task}", hint="git config bottega.inherit")
        self.rejects("show", "other", code=64, cause="no task", hint="bottega list")
        self.follow_warning()
        self.assertEqual(self.bottega("status").stderr, "")
        self.assertEqual(self.show()["task_dir"], str(self.task_dir))

    def test_they_are_taken_over_beside_the_clones_own(self):
        self.delete_and_clone()
        self.new(title="New")
        self.follow_warning()
        self.assertEqual(self.titles(), ["New", "Old"])
        self.assertEqual(self.bottega("list").stderr, "")
        self.assertTrue(self.json("show", "old")["task_dir"].startswith(str(self.task_dir.parent) + "/"))

    def test_the_word_to_inherit_does_not_reach_a_later_predecessor(self):
        self.delete_and_clone()
        self.follow_warning()
        self.assertEqual(self.titles(), ["Old"])
        heir = self.move_and_clone("heir")
        self.new(title="New")
        other = self.repo.rename(self.root / "other")
        heir.rename(self.repo)
        self.assertEqual((self.titles(), self.titles(other)), (["Old"], ["New"]))

    def test_a_copy_in_the_old_place_takes_nothing_once_it_has_its_own(self):
        copy = shutil.copytree(self.repo, self.root / "copy/notes")
        self.json("new", "--title", "Copied", cwd=copy)
        moved = self.repo.rename(self.root / "memos")
        copy.rename(self.repo)
        self.assertEqual((self.titles(), self.titles(moved)), (["Copied"], ["Old"]))

    def test_a_repository_keeps_its_folder_in_each_of_two_data_directories(self):
        self.env["BOTTEGA_DATA_HOME"] = str(self.root / "data")
        self.clone_into(self.root / "twin/notes")
        self.json("new", "--title", "Twin", cwd=self.root / "twin/notes")
        self.new(title="Elsewhere")
        del self.env["BOTTEGA_DATA_HOME"]
        self.assertEqual(self.titles(), ["Old"])

    def test_a_kill_while_a_move_is_noted_loses_nothing_at_the_next_move(self):
        self.repo = self.repo.rename(self.root / "memos")
        result, _ = self.sweep(["list"], lambda: self.titles(self.repo.rename(self.root / "jottings")))
        self.assertEqual(result, ["Old"])

    def test_a_kill_while_taking_over_loses_nothing(self):
        self.delete_and_clone()
        self.follow_warning()
        self.assertEqual(self.sweep(["list"], self.titles)[0], ["Old"])


class FirstTask(Succession):
    def test_a_kill_between_the_two_marks_leaves_no_folder_behind(self):
        new = ("new", "--title", "First")
        restore = self.save_world()
        _, effects = self.faulted(new)
        marks = [number for number, effect in enumerate(effects, 1) if effect.endswith(("project.json", "tasks.json"))]
        self.assertEqual(len(marks), 2)
        restore()
        self.faulted(new, at=marks[1])
        self.new()
        self.assertEqual(self.task_dir.parent, self.data / "tasks/notes")


class Stories(Story, Succession):
    def setUp(self):
        super().setUp()
        self.specified()

    def ids(self, cwd=None):
        return [item["id"] for item in self.json("status", cwd=cwd)]

    def test_a_story_stays_with_the_moved_one(self):
        moved = self.move_and_clone()
        self.assertIn(EARLIER, self.bottega("list").stderr)
        self.atdd("approve", code=2)
        self.assertEqual((self.ids(), self.ids(moved)), ([], ["notes"]))

    def test_a_refused_command_is_not_in_the_way_of_taking_it_over(self):
        self.delete_and_clone()
        self.atdd("approve", code=2)
        self.bottega("atdd", "run", "other", "--story", "Another.", code=4)
        self.follow_warning()
        self.assertCountEqual(self.ids(), ["notes", "other"])

    def test_one_whose_name_is_taken_stays_and_the_warning_says_why(self):
        shutil.rmtree(self.root / "notes-worktrees")
        self.delete_and_clone()
        self.specified()
        self.follow_warning()
        old = self.data / "stories/notes/notes"
        self.assertIn(f"{old} cannot be taken over, as this repository has its own", self.bottega("status").stderr)
        old.rename(self.root / "aside")
        self.assertEqual(self.bottega("status").stderr, "")


class Campaigns(Campaign, Succession):
    def test_receipts_stay_with_the_moved_one(self):
        self.lone_task("Cart", *DIRECT)
        self.campaign("run")
        moved = self.move_and_clone()
        self.assertEqual([self.json("cost", cwd=place)["total"]["dispatches"] for place in (self.repo, moved)],
                         [0, len(self.roles())])
