"""A force-push of the trunk on a real Gitea, whose pull requests must survive the branches' replacement."""
from support.real_gitea import GiteaSandbox, eventually
from support.rewriting import PASSWORDS, Rewriting
from support.story import INTEGRATION, ONE_SCENARIO, Story


class OnGitea(Rewriting, Story, GiteaSandbox):
    def test_an_open_scenario_and_the_integration_branch_move_onto_the_new_trunk(self):
        self.commit(PASSWORDS)
        self.write_features(ONE_SCENARIO)
        self.spec_approved()
        self.atdd("run", "--no-auto-merge", code=4)
        self.as_person_on(INTEGRATION, "git commit -q --amend --no-edit --date=@1000000000; git push -qf")
        self.purge()
        said = self.skipping("atdd", "run", "notes").stderr
        self.assertRegex(said, f"(?s){INTEGRATION} was rewritten.*main was rewritten")

        self.assert_stays_removed()
        self.assertEqual(self.git("log", "--format=%s", f"main..{INTEGRATION}", cwd=self.origin).splitlines(),
                         ["feat(notes): add note (#4)", "docs(notes): add the approved spec"])
        final = self.status()["final_pr"]
        self.assertIn("Merged with no CI", self.forge.pull(final)["body"])
        eventually(lambda: self.forge.pull(final)["mergeable"], "Gitea to find no conflict")
        self.forge.merge(final, "merge")
        self.assertIn("src/add-note", self.pushed_files(self.trunk))
        self.assert_stays_removed()
