"""What a job does with git stays in its own view. These run without a namespace, as on any Linux."""
from support.campaign import SUITE, Campaign, only_for
from support.promises import careless, in_every_process
from support.sandbox import IMPLEMENT, NEEDS_WORK, READY, Sandbox, until, write_script

MEDDLE = "git branch -f main; git branch -D mine; git config user.name Agent; git tag v9; git remote remove origin"


@in_every_process
class PrivateView:
    def setUp(self):
        super().setUp()
        self.configure(launcher="none")
        self.change_settings(test_launcher="none")

    def leave_unpushed_work(self):
        (self.repo / "private.txt").write_text("Mine.\n")
        self.git("add", "-A")
        self.git("commit", "-qm", "Not pushed")
        self.git("switch", "-qc", "other", "origin/main")
        self.git("branch", "mine", "main")

    def users_state(self):
        return (self.git("for-each-ref", "refs/heads/main", "refs/heads/mine", "refs/tags", "refs/stash"),
                self.git("config", "user.name"), self.git("remote"))

    def test_your_stash_is_neither_popped_nor_pushed(self):
        (self.repo / "README.md").write_text("An experiment.\n")
        self.git("stash")
        before = self.users_state()
        self.agents(author="git stash; git stash pop; git stash clear")
        self.complete()
        self.assertEqual(self.users_state(), before)
        self.assertEqual(self.git("show", f"{self.pull()['head']}:README.md", cwd=self.origin), "Notes.")

    def test_no_agent_test_or_setup_changes_your_branches_tags_or_settings(self):
        self.change_settings(setup_cmd=careless(MEDDLE), test_cmd=f"{careless(MEDDLE)}; {SUITE}")
        self.leave_unpushed_work()
        before = self.users_state()
        self.agents(author=MEDDLE, reviewer=MEDDLE)
        self.complete()
        self.assertEqual(self.users_state(), before)
        self.assertNotIn("private.txt", self.ever_pushed())

    def test_a_job_sees_the_tags_and_the_remote_and_none_of_your_branches(self):
        self.git("tag", "-am", "First", "v1")
        self.leave_unpushed_work()
        self.agents(author='git for-each-ref --format="%(refname)" > "$STAGE/refs"; git describe > "$STAGE/version"')
        self.complete()
        refs = set((self.stage / "refs").read_text().split())
        self.assertLessEqual({"refs/tags/v1", "refs/remotes/origin/main"}, refs)
        self.assertEqual(refs & {"refs/heads/mine", "refs/heads/other"}, set())
        self.assertRegex((self.stage / "version").read_text(), "^v1")

    def test_work_that_an_agent_commits_on_another_branch_is_delivered_on_its_own(self):
        self.leave_unpushed_work()
        before = self.users_state()
        self.agents(author="git checkout -b side; git checkout -B main; git add -A; git commit -m Elsewhere")
        self.complete()
        self.assertEqual(self.users_state(), before)
        self.assertEqual(self.git("branch", "--list", "side"), "")
        self.assertIn("src/add-note", self.delivered())
        self.assertNotIn("private.txt", self.ever_pushed())

    def test_a_switch_to_an_older_commit_undoes_nothing(self):
        self.agents(author="git add -A; git commit -m Work; git checkout main; echo Later. > later.txt")
        self.assertIn("switched to an older commit", self.complete())
        self.assertLessEqual({"src/add-note", "later.txt"}, set(self.delivered()))

    def test_commits_that_an_agent_tags_or_leaves_behind_are_kept(self):
        self.agents(author="git checkout --detach; touch a; git add a; git commit -m A; git checkout -\n"
                           "touch b; git add b; git commit -m B; git tag b; git reset HEAD~; rm b")
        self.complete()
        self.assertLessEqual({"a", "b"}, self.saved())

    def test_a_folder_that_becomes_a_link(self):
        self.commit({"lib/a": "A.\n"})
        self.agents(author="mv lib lib2; ln -s lib2 lib")
        self.complete()
        self.assertLessEqual({"lib", "lib2/a"}, set(self.delivered()))

    def test_an_installer_of_hooks_does_not_reach_yours(self):
        self.commit({".gitignore": ".hooks/\n"})
        write_script(self.repo / ".hooks/post-commit", 'echo "$0" >> "$STAGE/hooked"')
        self.git("config", "core.hooksPath", ".hooks")
        self.agents(author='git commit --allow-empty -m Own; cp "$STAGE/hooked" "$STAGE/by-agent"\n'
                           'echo other > "$(git rev-parse --git-path hooks)/post-commit"')
        self.complete()
        self.assertIn(f"{self.repo}/.hooks/post-commit", (self.stage / "by-agent").read_text())
        self.assertIn("hooked", (self.repo / ".hooks/post-commit").read_text())

    def test_a_deleted_dot_git_is_put_back_and_leads_into_no_outer_repository(self):
        self.git("init", "-q", self.root)
        self.agents(author="rm .git; git add -A; git commit -m Outer")
        self.complete()
        self.assertIn("src/add-note", self.delivered())
        self.assertEqual(self.git("ls-files", cwd=self.root), "")

    def test_a_repository_in_the_place_of_dot_git_is_kept(self):
        self.agents(author="rm .git; git init -q; git add -A; git commit -m Afresh")
        said = self.complete()
        self.assertIn("src/add-note", self.delivered())
        [kept] = (self.repo / ".git/bottega/kept").iterdir()
        self.assertIn(str(kept), said)
        self.assertEqual(self.git("--git-dir", kept, "log", "--format=%s"), "Afresh")

    def test_a_stash_that_an_agent_leaves_is_kept(self):
        self.agents(author="echo Idea. > idea.txt; git stash push -u idea.txt")
        self.assertIn("left a stash off the branch, kept as refs/bottega/", self.complete())
        self.assertIn("idea.txt", self.saved())
        self.assertEqual(self.git("stash", "list"), "")

    def test_an_included_file_that_an_agent_commits_is_neither_pushed_nor_saved(self):
        self.commit({".gitignore": ".env\n", ".worktreeinclude": ".env\n", ".env": "KEY=dummy\n"})
        self.agents(author="git add -A; git add -f .env; git commit -m All")
        self.complete()
        self.assertIn("src/add-note", self.delivered())
        self.assertNotIn(".env", self.ever_pushed() | self.saved())

    def test_the_commits_of_an_agent_outlast_a_kill(self):
        self.agents(author='if [ ! -e "$STAGE/pid" ]; then echo Early. > early.txt; git add early.txt\n'
                           'git commit -m Early; echo $$ > "$STAGE/pid"; sleep 300; fi\n'
                           'git log --format=%s > "$STAGE/history"')
        self.begin()
        run = self.spawn(*self.command())
        self.wait_for_pid("pid")
        run.kill()
        run.wait()
        self.git("fetch")
        self.deliver()
        self.assertIn("Early", (self.stage / "history").read_text())
        self.assertIn("early.txt", self.delivered())


class OwnCommits(Sandbox):
    def test_they_are_pushed_as_they_were_made(self):
        self.turns(implementer=f"{IMPLEMENT}; git add -A; git commit -qm 'Add the list'")
        self.done()
        self.bottega("pr", self.task)
        self.assertEqual(self.git("log", "--format=%s", f"main..{self.branch}", cwd=self.origin), "Add the list")

    def test_one_that_rewrites_the_base_gives_its_files_and_is_kept_off_the_branch(self):
        self.turns(implementer=f"{IMPLEMENT}; git add -A; git commit -q --amend -m Rewritten")
        self.done()
        self.bottega("pr", self.task)
        self.git("merge-base", "--is-ancestor", "main", self.branch, cwd=self.origin)
        self.assertIn("list.txt", self.pushed_files())
        self.assertIn("Rewritten", self.git("log", "--glob=refs/bottega", "--format=%s"))

    def test_a_stash_of_everything_loses_no_file_and_saves_no_secret(self):
        self.commit({".gitignore": ".env\n", ".worktreeinclude": ".env\n", ".env": "KEY=1\n"})
        self.turns(implementer=f"echo Idea. > idea.txt; echo KEY=2 > .env; git stash -qa; {IMPLEMENT}")
        self.done()
        saved = self.git("log", "--glob=refs/bottega", "-m", "--format=", "--name-only").split()
        self.assertEqual(("idea.txt" in saved, ".env" in saved), (True, False))
        self.assertEqual((self.worktree / ".env").read_text(), "KEY=2\n")

    def test_an_agents_sparse_checkout_hides_no_later_edit(self):
        self.commit({"docs/a": "Old.\n", "docs/b": "Old.\n", "src/c": "Old.\n"})
        self.turns(implementer=[f"git sparse-checkout set src; {IMPLEMENT}", "echo New. > docs/a; echo Done."],
                   reviewer=[NEEDS_WORK, READY])
        self.done()
        self.assertEqual(self.json("diff", self.task)["files"], ["docs/a", "list.txt"])

    def test_a_tag_made_between_two_jobs_is_seen_by_the_second(self):
        self.planned()
        self.git("tag", "nested/v2")
        self.turns(implementer=f'{IMPLEMENT}; git tag > "$STAGE/tags"')
        self.bottega("approve", self.task)
        self.bottega("run", self.task)
        self.assertEqual((self.stage / "tags").read_text(), "nested/v2\n")


class TwoLeaves(Campaign, Sandbox):
    def test_each_pops_its_own_stash(self):
        self.commit({"a": "A.\n", "b": "B.\n"})
        self.turns(implement=only_for(
            "a", f'echo More. >> a; git stash; touch "$STAGE/1"; {until("2")}; git stash pop; touch "$STAGE/3"',
            f'echo More. >> b; {until("1")}; git stash; touch "$STAGE/2"; {until("3")}; git stash pop'))
        self.lone_task("a")
        self.lone_task("b")
        self.campaign("run", "--jobs", "2", code=4)
        self.assertEqual({pull["title"]: self.git("diff", "--name-only", f"main...{pull['head']}", cwd=self.origin)
                          for pull in self.json("pulls")}, {"a": "a", "b": "b"})
