"""bottega never adopts, moves or deletes a branch that it did not make."""
from support.promises import InTask, in_every_process
from support.sandbox import write_script


@in_every_process
class Names:
    def names_that_it_wants(self):
        """Found by doing the work once, in a copy of the world."""
        restore = self.save_world()
        self.complete()
        names = {pull["head"] for pull in self.json("pulls")}
        restore()
        return names

    def assert_they_stay_yours(self, names, place):
        commit = self.git("commit-tree", "-p", "main", "-m", "Mine", "main^{tree}", cwd=place)
        for name in names:
            self.git("branch", name, commit, cwd=place)
        self.complete()
        self.assertIn("src/add-note", self.delivered())
        self.assertNotIn("Mine", self.git("log", "--format=%s", self.pull()["head"], cwd=self.origin))
        self.clear_up()
        self.assertEqual({self.git("rev-parse", name, cwd=place) for name in names}, {commit})

    def test_a_branch_of_yours_with_its_name(self):
        self.assert_they_stay_yours(self.names_that_it_wants(), self.repo)

    def test_a_branch_on_the_remote_with_its_name(self):
        self.assert_they_stay_yours(self.names_that_it_wants(), self.origin)

    def test_a_branch_with_the_name_of_its_folder(self):
        self.assert_they_stay_yours({"bottega", "task", "atdd"}, self.repo)

    def test_a_server_with_a_rule_for_names(self):
        self.change_settings(branch_prefix="feature/")
        write_script(self.origin / "hooks/update", "case $1 in refs/heads/feature/*) ;; *) exit 1;; esac")
        self.complete()
        self.assertRegex(self.pull()["head"], "^feature/(?!bottega/|task/)")


class Tasks(InTask):
    def test_a_prefix_that_git_cannot_use_is_named(self):
        self.change_settings(branch_prefix="my team/")
        self.rejects("new", "--request", "List notes", cause="my team/", hint="branch_prefix")

    def test_a_branch_that_you_make_under_a_removed_tasks_name_stays(self):
        self.new()
        self.bottega("rm", self.task)
        self.git("branch", self.branch, "main")
        self.bottega("rm", self.task, code=2)
        self.git("rev-parse", "--verify", self.branch)

    def test_the_commits_of_from_are_in_the_diff_the_review_and_the_floors(self):
        self.change_settings(quick_test_cmd='echo "$@" > "$STAGE/changed"')
        self.git("switch", "-qc", "mine")
        (self.repo / "mine.txt").write_text("By hand.\n")
        self.git("add", "-A")
        self.git("commit", "-qm", "Mine")
        self.new("--from", "mine")
        for verb in ("plan", "approve", "run"):
            self.bottega(verb, self.task)
        self.assertEqual(self.json("diff", self.task)["files"], ["mine.txt", "src/add-note"])
        self.assertIn("mine.txt", self.prompt("reviewer"))
        self.assertIn("mine.txt", (self.stage / "changed").read_text())
