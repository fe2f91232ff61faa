"""What a person removes with a force-push stays removed."""
import re
import shutil
import subprocess

from support import campaign, story
from support.campaign import TARGET, UNATTENDED
from support.promises import in_every_process
from support.rewriting import PASSWORDS, PURGE, Rewriting
from support.sandbox import IMPLEMENT, Sandbox, write_script
from support.story import INTEGRATION

ADDS_PASSWORD = "echo hunter2 > passwords.txt; git add -A; git commit -qm Oops; git push -q"
AMENDS = "git rm -q private.txt; git commit -q --amend --no-edit; git push -qf"


@in_every_process
class Trunk(Rewriting):
    def test_work_moves_off_a_commit_that_was_purged_and_is_reviewed_again(self):
        self.commit(PASSWORDS)
        self.begin()
        said = self.meanwhile(lambda: (self.purge(), self.forget_reflogs()), self.reviewer, *self.command(),
                              code=self.finished)
        said += self.deliver()
        self.assertIn("main was rewritten", said)
        self.assertIn("src/add-note", self.delivered())
        self.assert_stays_removed()
        self.assertEqual([self.roles().count(role) for role in (self.author, self.reviewer)], [1, 2])
        self.assertIn("passwords.txt", self.saved())


class Task(Rewriting, Sandbox):
    def proposed(self):
        self.done()
        self.bottega("pr", self.task)

    def test_sync_leaves_a_merge_of_the_old_base_behind_and_pr_replaces_the_branch(self):
        self.proposed()
        self.commit(PASSWORDS)
        self.bottega("sync", self.task)
        self.bottega("pr", self.task)
        self.purge()
        self.bottega("sync", self.task)
        self.rejects("rewind", self.task, 2, cause="commits were merged in", hint="restore")
        self.bottega("resume", self.task, "--from-pr")
        self.as_person_on(self.branch, "echo theirs > theirs.txt; git add -A; git commit -qm Theirs; git push -q")
        self.bottega("pr", self.task)
        self.assert_stays_removed()
        self.assertEqual(self.pushed_files(), ["README.md", "list.txt", "theirs.txt"])
        self.assertEqual(self.git("log", "--format=%s", f"main..{self.branch}", cwd=self.origin), "Theirs\nList notes")

    def test_a_base_that_only_an_agent_merged_is_left_behind(self):
        self.turns(implementer=f"git pull -q origin main; {IMPLEMENT}")
        self.approved()
        self.commit(PASSWORDS)
        self.bottega("run", self.task)
        self.purge()
        self.bottega("pr", self.task)
        self.assert_stays_removed()

    def purge_every_local_branch(self, *pushed):
        """That rewrites the task's branch too, and leaves the file in its worktree."""
        script = PURGE.replace("HEAD;", "-- --branches;")
        subprocess.run(["sh", "-ec", f"{script} origin {' '.join(pushed)}"], cwd=self.repo, env=self.env, check=True,
                       capture_output=True)

    def test_a_purge_of_every_local_branch_is_not_undone(self):
        self.commit(PASSWORDS)
        self.proposed()
        self.purge_every_local_branch(self.trunk)
        self.bottega("pr", self.task)
        self.assertEqual(self.pushed_files(), ["README.md", "list.txt"])
        self.assert_stays_removed()

    def test_work_whose_base_was_also_pruned_is_not_pushed(self):
        self.commit(PASSWORDS)
        self.done()
        self.purge_every_local_branch(self.trunk)
        for ref in self.git("for-each-ref", "--format=%(refname)", "refs/original", "refs/bottega").split():
            self.git("update-ref", "-d", ref)
        self.forget_reflogs()
        self.git("gc", "-q", "--prune=now")
        self.assertIn("this clone no longer has", self.bottega("pr", self.task, code=3).stderr)
        self.assert_stays_removed()

    def test_a_purge_of_a_file_that_only_the_tasks_branch_had_is_not_undone(self):
        self.turns(implementer=f"echo hunter2 > passwords.txt; {IMPLEMENT}")
        self.proposed()
        self.purge_every_local_branch(self.branch)
        self.bottega("pr", self.task)
        self.assert_stays_removed()

    def purge_what_the_agent_has_just_merged(self):
        self.turns(implementer=f"git pull -q origin main; {IMPLEMENT}; . \"$STAGE/turns/later.1\"", later="true")
        self.approved()
        self.as_person_on(self.trunk, ADDS_PASSWORD)
        self.meanwhile(self.purge, "later", "run", self.task)
        self.bottega("pr", self.task)
        self.assertEqual(self.pushed_files(), ["README.md", "list.txt"])
        self.assert_stays_removed()

    def test_a_base_that_was_merged_and_purged_within_one_dispatch_is_left_behind(self):
        self.purge_what_the_agent_has_just_merged()

    def test_such_a_base_is_left_behind_when_the_agents_commits_are_undone(self):
        write_script(self.repo / ".git/hooks/pre-commit", "true")
        self.purge_what_the_agent_has_just_merged()

    def test_a_further_round_starts_from_your_version_of_the_branch(self):
        self.turns(implementer=[f"echo hunter2 > private.txt; {IMPLEMENT}", "echo more > more.txt; echo Done."])
        self.proposed()
        self.as_person_on(self.branch, AMENDS)
        self.bottega("resume", self.task, "--note", "Add more.")
        self.bottega("pr", self.task)
        self.assertEqual(self.pushed_files(), ["README.md", "list.txt", "more.txt"])

    def test_a_conflict_goes_to_the_implementer_without_the_removed_lines(self):
        self.commit(PASSWORDS)
        self.turns(implementer=[f"echo mine >> passwords.txt; {IMPLEMENT}", "exit 1", "echo Kept."])
        self.done()
        self.purge()
        self.stops("dispatch-failed", "pr")
        self.rejects("pr", self.task, cause="nobody has resolved the conflicts in passwords.txt", hint="resume")
        self.bottega("resume", self.task)
        self.bottega("pr", self.task)
        self.assertEqual(self.git("show", f"{self.branch}:passwords.txt", cwd=self.origin), "mine")
        self.assert_stays_removed()

    def test_your_version_of_the_branch_becomes_the_work(self):
        self.turns(implementer=f"echo hunter2 > private.txt; {IMPLEMENT}")
        self.proposed()
        (self.worktree / "copy.txt").write_text("hunter2, uncommitted\n")
        self.as_person_on(self.branch, AMENDS)
        saved = re.search(r"kept as (\S+)", self.bottega("resume", self.task, "--from-pr").stderr)[1]
        self.assertEqual(self.git("show", f"{saved}:copy.txt"), "hunter2, uncommitted")
        shutil.rmtree(self.worktree)
        self.bottega("pr", self.task)
        self.assert_stays_removed()

    def test_a_commit_that_you_dropped_from_the_end_of_the_branch_stays_dropped(self):
        self.proposed()
        self.as_person_on(self.branch, ADDS_PASSWORD)
        self.bottega("resume", self.task, "--from-pr")
        self.as_person_on(self.branch, "git reset -q --hard HEAD~; git push -qf")
        self.bottega("pr", self.task)
        self.assert_stays_removed()

    def test_commits_that_you_started_it_from_stay_work(self):
        self.commit({"early.txt": "Pushed to main by mistake.\n"})
        self.git("branch", "feature")
        self.git("reset", "-q", "--hard", "HEAD~")
        self.git("push", "-qf")
        self.adopt(self.json("go", "List notes", "--quick", "--pr", "--from", "feature"))
        self.assertIn("early.txt", self.pushed_files())

    def test_unpushed_commits_of_a_local_base_are_no_rewrite(self):
        self.git("update-ref", "-d", "refs/remotes/origin/main")
        self.git("commit", "-q", "--allow-empty", "-m", "Local")
        self.origin.rename(self.root / "away")
        self.done()
        (self.root / "away").rename(self.origin)
        self.assertNotIn("rewritten", self.bottega("pr", self.task).stderr)

    def test_run_all_proves_and_proposes_moved_work(self):
        self.commit(PASSWORDS)
        self.adopt(self.json("go", "List notes", "--quick", "--pr", "--later"))
        self.meanwhile(self.purge, "reviewer", "run", "--all", code=4)
        self.assertEqual(self.pushed_files(), ["README.md", "list.txt"])


class InNewClone:
    def clone_anew(self):
        """Nothing is left but the remote and the local forge's database."""
        for file in (self.repo / ".git/bottega").glob("local.db*"):
            shutil.move(file, self.stage)
        for folder in (self.repo, self.data, *self.root.glob("*worktrees*")):
            shutil.rmtree(folder, ignore_errors=True)
        self.git("clone", "-q", "--no-local", self.origin, self.repo, cwd=self.root)
        (self.repo / ".git/bottega").mkdir()
        for file in self.stage.glob("local.db*"):
            shutil.move(file, self.repo / ".git/bottega")


class Story(Rewriting, InNewClone, story.Story, Sandbox):
    def setUp(self):
        super().setUp()
        self.commit(PASSWORDS)
        self.write_features(story.ONE_SCENARIO)
        self.spec_approved()

    def test_the_final_pull_request_moves_with_the_trunk_and_names_what_had_no_ci(self):
        self.assertIn("with no CI", self.atdd("run").stderr)
        self.purge()
        self.atdd("run")
        self.assert_stays_removed()
        self.assertEqual(self.integrated(), ["src/add-note", "tests/add-note.sh"])
        self.assertRegex(self.json("pulls")[-1]["body"], r"Merged with no CI\n\n.*: #\d+\.")

    def test_a_scenario_that_waits_for_you_moves_with_the_trunk(self):
        self.atdd("run", "--no-auto-merge", code=4)
        self.purge()
        self.atdd("run", "--no-auto-merge", code=4)
        self.assert_stays_removed()

    def test_a_move_that_conflicts_says_how_to_rebase(self):
        self.atdd("run")
        self.as_person_on(INTEGRATION, "echo more >> passwords.txt; git commit -qam More; git push -q")
        self.purge()
        self.assertRegex(self.atdd("run", code=3).stderr, "(?s)do not merge.*git rebase --onto origin/main")

    def go_on_in_new_clone_after_purging(self, *branches):
        self.atdd("run", "--no-auto-merge", code=4)
        shutil.copytree(self.spec_dir, self.root / "spec")
        folder = self.spec_dir.relative_to(self.spec_dir.parent.parent)
        for branch in branches:
            self.purge(branch)
        self.clone_anew()
        shutil.copytree(self.root / "spec", self.repo / folder)
        self.atdd("run", code=4)
        self.atdd("approve")
        self.atdd("run")
        self.assertEqual(self.roles().count("green"), 1)
        self.assert_stays_removed()

    def test_a_new_clone_tells_the_story_from_the_old_trunk(self):
        self.go_on_in_new_clone_after_purging(self.trunk)

    def test_a_new_clone_tells_a_scenario_from_the_old_integration_branch(self):
        self.go_on_in_new_clone_after_purging(self.trunk, INTEGRATION)


class Campaign(Rewriting, InNewClone, campaign.Campaign, Sandbox):
    def test_a_batch_carries_nothing_of_a_rewritten_target_and_landed_work_still_counts(self):
        self.splits("Shop", Cart="", List="Cart", Help="Cart")
        self.designed(*UNATTENDED, "--delivery", "direct")
        self.as_person_on(TARGET, ADDS_PASSWORD)
        self.turns(implement=campaign.only_for("Cart", campaign.BUILD, f'. "$STAGE/turns/later.1"; {campaign.BUILD}'),
                   later="true")
        self.meanwhile(lambda: self.purge(TARGET), "later", "campaign", "run", "--jobs", "2", code=4)
        self.assertEqual(self.landed(), ["Cart", "Help", "List"])
        self.assert_stays_removed()
        self.assertRegex(self.json("pulls")[-1]["body"], r"Merged with no CI\n\n.*: #\d+, #\d+, #\d+\.")

    def test_a_target_that_grew_from_the_old_trunk_is_not_proposed_until_you_rebase_it(self):
        self.commit(PASSWORDS)
        self.git("push", "-q", "origin", f"main:{TARGET}")
        self.splits("Shop", Cart="")
        root = self.designed(*UNATTENDED, "--delivery", "direct")
        self.purge()
        self.forget_reflogs()
        said = self.campaign("run", code=3).stdout
        self.assert_parked("Shop", "was removed from main")
        self.assertEqual(self.json("pulls"), [])
        self.as_person_on(self.trunk, re.search(f"git rebase .*HEAD:{TARGET}", said)[0])
        self.campaign("unpark", root)
        self.campaign("run", code=4)
        self.assertEqual(self.landed(), ["Cart"])
        self.assert_stays_removed()

    def test_a_new_clone_moves_an_open_pull_request(self):
        self.commit(PASSWORDS)
        self.lone_task("Cart")
        self.campaign("run", code=4)
        [pull] = self.json("pulls")
        self.purge()
        self.clone_anew()
        self.campaign("run", code=4)
        self.assertEqual(self.landed(pull["head"]), ["Cart"])
        self.assert_stays_removed()

    def test_your_version_of_a_leafs_branch_is_what_gets_fixed_and_pushed(self):
        self.turns(implement=[f"echo hunter2 > private.txt; {campaign.BUILD}", "echo more >> src/Cart; echo Done."])
        leaf = self.lone_task("Cart")
        self.campaign("run", code=4)
        self.as_person_on(self.json("pulls")[0]["head"], AMENDS)
        self.campaign("reject", leaf, "--note", "Say more.")
        self.campaign("run", code=4)
        self.assert_stays_removed()
