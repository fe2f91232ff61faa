"""Where a command is run from, and repositories and worktrees that do not stay where they were."""
import shlex
import shutil
from pathlib import Path

from support.campaign import BUILD, DIRECT, TARGET, Campaign
from support.sandbox import Sandbox
from support.story import FEATURE, GREEN, TELL, Story, only_for


class Checkouts(Sandbox):
    def assert_task_from(self, checkout):
        """The task starts in `checkout`, and keeps to its settings from the task's own worktree."""
        self.repo = checkout
        (checkout / "bottega.json").write_text('{"test_cmd": "test -f list.txt", "commit_subject": "My {{title}}"}')
        self.planned()
        (self.worktree / "bottega.json").write_text('{"test_cmd": "true"}')
        self.turns(reviewer="signal ready 'meant' --accept bottega.json; echo Fine.")
        for verb in ("approve", "run", "pr"):
            self.bottega(verb, self.task, cwd=self.worktree)
        self.assertIn("test -f list.txt", self.json("pulls")[0]["body"])
        self.assertEqual(self.git("log", "-1", "--format=%s", self.branch, cwd=self.origin), "My List notes")
        self.bottega("rm", self.task, cwd=self.worktree)
        self.assertFalse(self.worktree.exists())
        self.assertEqual(self.git("status", "--porcelain"), "?? bottega.json")

    def test_the_users_linked_worktree(self):
        primary = self.repo
        self.git("worktree", "add", "-q", self.root / "mine")
        self.assert_task_from(self.root / "mine")
        self.assertEqual(self.json("show", self.task, cwd=primary)["phase"], "removed")

    def test_a_worktree_of_a_bare_repository(self):
        bare = self.root / "bare.git"
        self.git("clone", "-q", "--bare", self.origin, bare)
        self.git("worktree", "add", "-q", self.root / "mine", "main", cwd=bare)
        self.assert_task_from(self.root / "mine")

    def test_a_subfolder_sees_the_whole_change(self):
        self.commit({"docs/a.md": "A.\n"})
        self.repo /= "docs"
        self.done()
        self.assertIn("+++ b/list.txt", self.bottega("diff", self.task).stdout)
        self.bottega("pr", self.task)
        self.assertEqual(self.pushed_files(), ["README.md", "docs/a.md", "list.txt"])


class DeletedWorktree(Sandbox):
    def setUp(self):
        super().setUp()
        self.done()
        shutil.rmtree(self.worktree.parent)

    def test_it_is_made_again_from_its_last_snapshot(self):
        self.assertEqual(self.json("diff", self.task)["files"], ["list.txt"])
        self.assertIn("making it again", self.bottega("pr", self.task).stderr)
        self.assertEqual(self.pushed_files(), ["README.md", "list.txt"])
        self.assertNotIn("is not the reviewed one", self.json("pulls")[0]["body"])

    def test_rm_still_saves_the_work(self):
        saved = self.json("rm", self.task)["saved"]
        self.assertEqual(self.git("show", f"{saved}:list.txt"), "milk")
        self.assertEqual(self.git("branch", "--list", self.branch), "")
        self.assertNotIn(self.task, self.git("worktree", "list"))


class MovedRepository(Sandbox):
    folder = "code/notes"

    def setUp(self):
        super().setUp()
        self.done()
        (self.worktree / "mine.txt").write_text("In no snapshot.\n")

    def assert_task_goes_on(self):
        self.assertEqual([task["id"] for task in self.json("list")], [self.task])
        self.assertEqual(self.json("diff", self.task)["files"], ["list.txt", "mine.txt"])
        self.bottega("pr", self.task)
        self.assertEqual(self.pushed_files(), ["README.md", "list.txt", "mine.txt"])
        worktree = Path(self.show()["worktree"])
        self.assertTrue((worktree / "mine.txt").exists())
        self.bottega("rm", self.task, cwd=worktree)
        self.assertFalse(worktree.exists())

    def test_renamed_and_its_old_place_taken_by_another(self):
        old, self.repo = self.repo, self.repo.rename(self.root / "memos")
        self.rejects("list", cwd=self.worktree, cause="was moved or deleted", hint="the repository's own folder")
        self.git("clone", "-q", self.origin, old)
        self.assert_task_goes_on()
        self.assertEqual(self.json("list", cwd=old), [])

    def test_moved_without_a_worktree(self):
        shutil.rmtree(self.worktree)
        self.repo = self.repo.rename(self.root / "memos")
        self.bottega("pr", self.task)
        self.assertEqual(self.pushed_files(), ["README.md", "list.txt"])
        self.assertEqual(self.show()["worktree"], str(self.root / "memos-worktrees" / self.task))

    def test_moved_together_with_its_worktrees(self):
        self.repo = self.repo.parent.rename(self.root / "archive") / "notes"
        self.assert_task_goes_on()
        self.assertFalse((self.root / "code").exists())

    def test_a_copy_takes_no_task_from_the_original(self):
        copy = shutil.copytree(self.repo, self.root / "copy/notes")
        self.assertEqual(self.json("list", cwd=copy), [])
        self.json("new", "--title", "Sort notes", cwd=copy)
        self.assert_task_goes_on()


class MovedStory(Story, Sandbox):
    folder = "code/notes"

    def test_an_edit_of_the_spec_outlives_a_renaming(self):
        self.specified()
        (self.spec_dir / "notes.feature").write_text(FEATURE.replace("Add note", "Jot note"))
        self.repo = self.repo.rename(self.root / "memos")
        self.atdd("approve")
        self.atdd("run")
        self.assertIn("src/jot-note", self.integrated())

    def escalate(self):
        self.spec_approved()
        self.turns(green=only_for("remove-note", "echo Lazy.", GREEN))
        self.atdd("run", code=3)
        self.turns(green=GREEN)

    def assert_story_goes_on(self):
        self.atdd("retry", "remove-note")
        self.atdd("run")
        self.assertIn("src/remove-note", self.integrated())

    def test_a_scenario_goes_on_after_a_renaming(self):
        self.escalate()
        self.repo = self.repo.rename(self.root / "memos")
        self.assert_story_goes_on()

    def test_a_scenario_goes_on_after_a_move_with_the_worktrees(self):
        self.escalate()
        self.repo = self.repo.parent.rename(self.root / "archive") / "notes"
        self.assert_story_goes_on()

    def test_a_scenario_goes_on_after_a_move_without_worktrees(self):
        self.escalate()
        shutil.rmtree(self.root / "code/notes-worktrees")
        self.repo = self.repo.rename(self.root / "memos")
        self.assert_story_goes_on()

    def test_a_copy_takes_no_worktree_from_the_original(self):
        self.specified()
        self.repo = shutil.copytree(self.repo, self.root / "copy/notes")
        self.atdd("run", *TELL, code=4)
        self.assertTrue(self.status()["spec_dir"].startswith(str(self.root / "copy")))

    def test_an_edit_in_a_copy_outlives_the_original(self):
        self.specified()
        original, self.repo = self.repo, shutil.copytree(self.repo, self.root / "copy/notes")
        self.specified()
        (self.spec_dir / "notes.feature").write_text(FEATURE.replace("Add note", "Jot note"))
        shutil.rmtree(original)
        self.atdd("approve")
        self.atdd("run")
        self.assertIn("src/jot-note", self.integrated())

    def test_a_clone_in_the_old_place_writes_a_spec_of_its_own(self):
        self.specified()
        old, self.repo = self.repo, self.repo.rename(self.root / "code/memos")
        self.atdd("run", code=4)
        edited = self.spec_dir / "notes.feature"
        edited.write_text(FEATURE.replace("Add note", "Jot note"))
        self.git("clone", "-q", self.origin, old, cwd=self.root)
        self.repo = old
        self.specified()
        self.assertIn("Add note", (self.spec_dir / "notes.feature").read_text())
        self.assertIn("Jot note", edited.read_text())


class MovedCampaign(Campaign, Sandbox):
    folder = "code/notes"

    def setUp(self):
        super().setUp()
        self.turns(implement="echo begun > begun.txt; exit 1")
        self.leaf = self.lone_task("Cart", *DIRECT)
        self.campaign("run", code=3)
        self.turns(implement=BUILD)

    def assert_leaf_goes_on_after_a_renaming(self):
        self.repo = self.repo.rename(self.root / "memos")
        self.campaign("unpark", self.leaf)
        self.campaign("run")
        self.assertIn("begun.txt", self.pushed_files(TARGET))

    def test_with_its_worktree(self):
        self.assert_leaf_goes_on_after_a_renaming()

    def test_without_its_worktree(self):
        shutil.rmtree(self.root / "code/notes-worktrees")
        self.assert_leaf_goes_on_after_a_renaming()

    def assert_first_worktree_is_untouched(self):
        worktree = self.root / "code/notes-worktrees" / f"node-{self.leaf}"
        self.assertEqual(self.git("status", "--porcelain", cwd=worktree).strip(), "?? begun.txt")

    def test_a_copy_goes_on_in_a_worktree_of_its_own(self):
        self.repo = shutil.copytree(self.repo, self.root / "copy/notes")
        self.assertIsNone(self.node("Cart")["worktree"])
        self.campaign("unpark", self.leaf)
        self.campaign("run")
        self.assertIn("begun.txt", self.pushed_files(TARGET))
        self.assert_first_worktree_is_untouched()

    def test_a_clone_in_the_old_place_leaves_the_worktree_of_the_same_name(self):
        old, self.repo = self.repo, self.repo.rename(self.root / "code/memos")
        self.turns(implement="exit 1")
        self.campaign("unpark", self.leaf)
        self.campaign("run", code=3)
        self.git("clone", "-q", self.origin, old, cwd=self.root)
        self.repo = old
        self.turns(implement=BUILD)
        self.assertEqual(self.lone_task("Other", *DIRECT), self.leaf)
        self.campaign("run")
        self.assertIn("src/Other", self.pushed_files(TARGET))
        self.assertNotIn("begun.txt", self.pushed_files(TARGET))
        self.assert_first_worktree_is_untouched()


class ClonedAgain(Sandbox):
    def clone_again(self):
        shutil.rmtree(self.repo)
        self.git("clone", "-q", self.origin, self.repo, cwd=self.root)
        self.git("config", "bottega.inherit", "true")

    def set_worktree_aside(self, verb):
        refusal = self.rejects(verb, self.task, cause="belongs to an earlier clone", hint="mv ")
        source, target = shlex.split(refusal.stderr.rpartition(": mv ")[2])
        return Path(source).rename(target)

    def test_unpushed_work_is_kept_and_can_be_copied_back(self):
        self.done()
        self.clone_again()
        self.rejects("diff", self.task, cause="belongs to an earlier clone", hint="mv ")
        old = self.set_worktree_aside("pr")
        self.assertIn("lacks the work that was not pushed", self.bottega("pr", self.task, code=2).stderr)
        shutil.copy(old / "list.txt", self.worktree)
        self.bottega("pr", self.task)
        self.assertEqual(self.pushed_files(), ["README.md", "list.txt"])

    def test_pushed_work_comes_back_by_itself(self):
        self.done()
        self.bottega("pr", self.task)
        self.clone_again()
        self.set_worktree_aside("pr")
        self.bottega("pr", self.task)
        self.assertEqual((self.worktree / "list.txt").read_text(), "milk\n")

    def test_rm_deletes_no_file_that_it_cannot_save(self):
        self.done()
        self.clone_again()
        old = self.set_worktree_aside("rm")
        self.assertIn("cannot be saved", self.bottega("rm", self.task).stderr)
        self.assertEqual(self.show()["phase"], "removed")
        self.assertEqual((old / "list.txt").read_text(), "milk\n")
