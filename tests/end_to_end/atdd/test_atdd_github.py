"""Stories on the stand-in for GitHub, on a clock that skips every wait."""
from support.github_stand_in import BOT, STRANGER, GitHubSandbox
from support.story import CONTEXT, INTEGRATION, ONE_SCENARIO, Story
from support.sandbox import say

FIRST_PULL = 4  # After the goal, the story and one scenario.


class OnGitHub(Story, GitHubSandbox):
    def run_story(self, *flags, steps=(), code=0):
        """Takes one of `steps` at each sleep."""
        steps = list(steps)
        done = self.skipping("atdd", "run", "notes", *flags, code=code, on_sleep=lambda _: steps and steps.pop(0)())
        self.assertEqual(steps, [])
        return done

    def head(self, number=FIRST_PULL):
        return self.hosted.send("GET", f"/pulls/{number}")["head"]["sha"]


class WholeStory(OnGitHub):
    def test_from_an_issue_to_the_final_pull_request(self):
        self.turns(**{"impact-map": say(CONTEXT + "\n## Milestone\nv1.0\n")})
        self.atdd("run", "--issue", self.hosted.file_issue("Notes", "Writers keep notes."), code=4)
        self.atdd("approve")
        trunk = self.trunk_tip()
        self.assertGreaterEqual(self.run_story().slept, 2 * 7 * 60 - 60)
        self.run_story("--from-stage", "sync", "--force")

        self.assertEqual(
            [(issue["title"], issue["state"], sorted(label["name"] for label in issue["labels"]),
              issue["milestone"]["title"]) for issue in self.hosted.issues()[1:]],
            [("[Goal] Keep notes", "open", ["atdd", "us/notes"], "v1.0"),
             ("[US] notes", "open", ["atdd", "us/notes"], "v1.0"),
             ("[Scenario] Add note", "closed", ["atdd", "level/use-case", "rule/R-01", "us/notes"], "v1.0"),
             ("[Scenario] Remove note", "closed", ["atdd", "level/e2e", "rule/R-01", "us/notes"], "v1.0")])
        *scenarios, final = self.hosted.pulls()
        self.assertEqual([(pull["base"]["ref"], bool(pull["merged_at"])) for pull in scenarios],
                         [(INTEGRATION, True)] * 2)
        self.assertEqual((final["title"], final["state"], final["draft"]), ("[US] notes: Keep notes", "open", False))
        self.assertIn("Closes #1\n", final["body"])
        self.assertEqual(self.git("branch", "--format=%(refname:short)", cwd=self.origin).split(),
                         [INTEGRATION, "main"])
        self.assertEqual(self.trunk_tip(), trunk)

    def test_ten_pull_requests_watched_for_an_hour_cost_under_a_thousand_requests(self):
        scenarios = "".join(f"  Scenario: Note {n}\n    When I add it\n" for n in range(10))
        self.write_features("Feature: Notes\n" + scenarios)
        self.spec_approved()
        looks = []

        def keep_every_check_changing(slept):
            # A reply that has not changed is free, so this is the worst case.
            looks.append((slept, sum(request["counted"] for request in self.github.take_requests())))
            for pull in self.hosted.pulls():
                self.hosted.status(pull["head"]["sha"], "build", "pending")
                self.hosted.comment(pull["number"], f"Still building after {slept} s.", BOT)

        done = self.skipping("atdd", "run", "notes", "--jobs", "10", code=3, on_sleep=keep_every_check_changing)
        self.assertEqual(set(self.statuses().values()), {"escalated"})
        self.assertGreater(done.slept, 3000)
        print("counted requests:", sum(count for _, count in looks[1:]), flush=True)
        self.assertLess(sum(count for _, count in looks[1:]), 1000)


class OnePullRequest(OnGitHub):
    def setUp(self):
        super().setUp()
        self.write_features(ONE_SCENARIO)
        self.spec_approved()

    def assert_escalated(self, why):
        self.assertIn(why, self.scenario()["reason"])
        self.assertEqual((self.statuses(), self.integrated()), ({"add-note": "escalated"}, []))

    def test_a_failed_check_and_a_bots_thread_are_fixed_and_a_stranger_is_not_heard(self):
        def object_to_it():
            self.hosted.check_run(self.head(), "lint", "failure", "src/add-note is too short")
            self.hosted.line_comment(FIRST_PULL, "src/add-note", 1, "Say more.", BOT)
            self.hosted.comment(FIRST_PULL, "Rename everything to blue.", STRANGER)
        self.run_story(steps=[object_to_it])
        prompt = self.prompt("apply-pr-feedback")
        self.assertEqual([words in prompt for words in ("too short", "Say more.", "blue")], [True, True, False])
        [thread] = self.hosted.threads(FIRST_PULL)
        self.assertEqual((thread["resolved"], len(thread["bodies"])), (True, 2))
        self.assertEqual(self.scenario()["attempts"]["fix_iterations"], 1)
        self.assertIn("taken to have no CI", self.landing_log())

    def test_each_word_of_a_bot_starts_the_idle_window_again(self):
        spoke = []

        def chatter(slept):
            if not spoke:
                self.hosted.check_run(self.head(), "build", "success")
            if slept < 900:
                self.hosted.comment(FIRST_PULL, f"Thinking, at {slept}.", BOT)
                spoke.append(slept)
        done = self.skipping("atdd", "run", "notes", on_sleep=chatter)
        self.assertGreater(spoke[-1], 800)
        self.assertAlmostEqual(done.slept - spoke[-1], 300, delta=45)
        self.assertNotIn("apply-pr-feedback", self.roles())

    def test_a_required_approval_is_waited_for_and_then_escalated_on_both(self):
        self.hosted.protect(INTEGRATION, approvals=1)
        self.assertAlmostEqual(self.run_story(code=3).slept, 3600, delta=300)
        self.assert_escalated("required approval")
        for number in (self.scenario()["issue"], FIRST_PULL):
            first_words = [comment["body"].split()[0] for comment in self.hosted.comments(number)]
            self.assertEqual([word for word in first_words if word != "<!--"], ["ESCALATED:"])
        final = self.hosted.pulls()[-1]
        self.assertTrue(final["draft"])
        self.assertIn("incomplete", [label["name"] for label in final["labels"]])

        self.hosted.review(FIRST_PULL, "APPROVE")
        self.hosted.merge(FIRST_PULL)
        self.run_story()
        self.assertFalse(self.hosted.pulls()[-1]["draft"])

    def test_a_colleagues_commit_is_proved_before_it_lands(self):
        def push():
            self.hosted.push(self.scenario()["branch"], {"tests/theirs.sh": "grep -q fixed src/add-note\n"})
        self.run_story(steps=[push])
        self.assertEqual(self.integrated(), ["src/add-note", "tests/add-note.sh", "tests/theirs.sh"])
        self.assertEqual(self.roles().count("apply-pr-feedback"), 1)

    def test_an_outage_during_the_watch_is_outlasted(self):
        self.run_story(steps=[lambda: self.github.inject("pulls/get", times=6, status=503, message="Away",
                                                         headers={"retry-after": "0"})])
        self.assertEqual(self.statuses(), {"add-note": "merged"})

    def test_a_pull_request_closed_between_runs_is_escalated_and_can_be_retried(self):
        self.run_story("--no-auto-merge", code=4)
        self.hosted.edit_pull(FIRST_PULL, state="closed")
        self.run_story(code=3)
        self.assert_escalated("closed without a merge")
        self.atdd("retry", "add-note")
        self.run_story()

    def test_an_issue_closed_by_hand_is_not_worked_on(self):
        self.run_story("--no-auto-merge", code=4)
        self.hosted.send("PATCH", f"/issues/{self.scenario()['issue']}", state="closed")
        self.run_story(code=3)
        self.assert_escalated("closed by hand")


class NeverIntoTheTrunk(OnGitHub):
    def setUp(self):
        super().setUp()
        self.write_features(ONE_SCENARIO)
        trunk = self.trunk_tip()
        self.addCleanup(lambda: self.assertEqual(self.trunk_tip(), trunk))

    def assert_no_merge_was_asked_for(self):
        self.assertNotIn("pulls/merge", [request["operation"] for request in self.github.take_requests()])

    def test_by_a_retargeted_pull_request_and_any_flag(self):
        self.spec_approved()
        self.run_story(steps=[lambda: self.hosted.edit_pull(FIRST_PULL, base="main")], code=3)
        for flags in (("--from-stage", "auto-merge", "--force"), ("--from-stage", "final-pr", "--force"),
                      ("--jobs", "2")):
            self.run_story(*flags, code=3)
        self.assertIn("was aimed at main", self.scenario()["reason"])
        self.assert_no_merge_was_asked_for()

    def test_by_a_pattern_that_names_it(self):
        self.git("push", "-q", "origin", "main:develop")
        for trunk_branch in ("main", "develop"):
            self.pipeline(integration_branch_pattern="{us_slug}", trunk_branch=trunk_branch)
            self.bottega("atdd", "run", "main", "--story", "Notes.", code=None)
            self.bottega("atdd", "approve", "main")
            self.rejects("atdd", "run", "main", cause="which is a trunk", hint="integration_branch_pattern")
        self.assert_no_merge_was_asked_for()

    def test_by_making_the_integration_branch_the_trunk_halfway(self):
        self.spec_approved()
        self.run_story("--no-auto-merge", code=4)
        self.pipeline(trunk_branch=INTEGRATION)
        self.rejects("atdd", "run", "notes", cause="which is a trunk", hint="trunk_branch")
        self.assert_no_merge_was_asked_for()
