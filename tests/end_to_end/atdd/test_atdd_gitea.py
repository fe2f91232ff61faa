"""A story on a real Gitea."""
from support.real_gitea import BOT, GiteaSandbox
from support.story import INTEGRATION, Story


class OnGitea(Story, GiteaSandbox):
    def play_the_bot(self, _slept):
        """It objects to the first commit that it sees, and is content with every later one."""
        for pull in self.forge.all("pulls?state=open"):
            commit = self.git("rev-parse", pull["head"]["ref"], cwd=self.origin)
            if commit in self.judged or commit != pull["head"]["sha"]:
                continue
            if self.judged:
                self.forge.status(commit, "lint", "success")
                self.forge.review(pull["number"], "APPROVED", "Good now.", by=BOT)
            else:
                self.forge.status(commit, "lint", "failure", "src/add-note is too short")
                self.forge.review(pull["number"], "REQUEST_CHANGES", "Nearly.", [("src/add-note", 1, "Say more.")], BOT)
            self.judged.append(commit)

    def test_a_failing_status_and_a_bots_change_request_are_fixed_before_the_merge(self):
        self.judged = []
        self.pipeline(auto_merge={"bot_logins": [BOT], "idle_window_minutes": 1, "watch_timeout_minutes": 600})
        self.spec_approved()
        trunk = self.trunk_tip()
        self.skipping("atdd", "run", "notes", on_sleep=self.play_the_bot)

        for words in ("src/add-note is too short", "Nearly.", "Say more."):
            self.assertIn(words, self.prompt("apply-pr-feedback"))
        self.assertEqual(self.roles().count("apply-pr-feedback"), 1)
        self.assertEqual(self.git("show", f"{INTEGRATION}:src/add-note", cwd=self.origin), "made\nfixed")
        self.assertEqual(self.git("log", "--format=%s", f"main..{INTEGRATION}", cwd=self.origin).splitlines(),
                         ["feat(notes): remove note (#6)", "feat(notes): add note (#5)",
                          "docs(notes): add the approved spec"])
        issues = self.forge.all("issues?state=all&type=issues")
        self.assertEqual(sorted((issue["title"], issue["state"]) for issue in issues),
                         [("[Goal] Keep notes", "open"), ("[Scenario] Add note", "closed"),
                          ("[Scenario] Remove note", "closed"), ("[US] notes", "open")])
        final = self.forge.pull(self.status()["final_pr"])
        self.assertEqual((final["state"], final["draft"], final["base"]["ref"]), ("open", False, "main"))
        self.assertEqual(self.trunk_tip(), trunk)
