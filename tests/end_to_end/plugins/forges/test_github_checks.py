"""CI as GitHub reports it, and tokens and repositories that lack something."""
from support.campaign import BUILD, TARGET, UNATTENDED, Campaign
from support.github_plugins import PluginTest
from support.github_stand_in import PRIVATE_MEMBER, STRANGER, GitHubSandbox

FINE_GRAINED = ["checks/"]
ERROR = "test_total: expected 3, got 4"


def job_log(*lines):
    return "\ufeff" + "".join(f"2026-02-03T10:11:12.1234567Z {line}\n" for line in lines)


FAILED_JOB = job_log("The first line.", *["compiling"] * 9000, ERROR, "##[error]Process completed with exit code 1.",
                     *["Post job cleanup."] * 9000)


class Checks(PluginTest):
    def setUp(self):
        super().setUp()
        self.number, self.commit = self.hosted.open_pull("topic"), self.hosted.tip("topic")

    def checks(self):
        return self.call("list_checks", commit=self.commit)["checks"]

    def states(self):
        return sorted(check["state"] for check in self.checks())

    def test_a_run_with_no_job_counts_whatever_the_token_may_read(self):
        for lacks in ([], FINE_GRAINED, ["actions/"]):
            self.github.configure(token_lacks=lacks)
            self.load_signed_in()
            for result, states in (("action_required", ["pending"]), ("queued", ["pending"]),
                                   ("startup_failure", ["failed"]), ("cancelled", ["pending"]), ("skipped", [])):
                with self.subTest(result, lacks=lacks):
                    self.hosted.workflow_run(self.commit, result)
                    self.assertEqual(self.states(), states)
        self.assertEqual(self.plugin.log().count("may not read Actions"), 1)

    def test_a_run_whose_later_jobs_have_yet_to_appear_is_pending(self):
        self.hosted.check_run(self.commit, "build", "success")
        self.hosted.workflow_run(self.commit, "in_progress")
        self.assertEqual(self.states(), ["passed", "pending"])

    def test_a_new_run_replaces_cancelled_jobs_and_the_failures_that_it_runs_again(self):
        self.hosted.check_run(self.commit, "test (${{ matrix.os }})", "cancelled", start=1)
        self.hosted.check_run(self.commit, "test (linux)", "failure", start=2)
        self.assertEqual(self.states(), ["failed"])
        for start, jobs in enumerate(({"test (linux)": "skipped"}, {"labels": "success"},
                                      {"labels": "success", "test (linux)": "skipped"}), 3):
            for name, result in jobs.items():
                self.hosted.check_run(self.commit, name, result, start=start)
            self.assertIn("failed", self.states(), jobs)
        self.hosted.check_run(self.commit, "test (linux)", "success", start=9)
        self.assertEqual(self.states(), ["passed"])

    def test_a_job_of_a_matrix_that_a_later_run_skips_stands(self):
        timeout = {"annotation": "The job has exceeded the maximum execution time of 5m0s"}
        for number, (result, more, state) in enumerate((("in_progress", {}, "pending"), ("cancelled", {}, "pending"),
                                                        ("cancelled", timeout, "failed")), 1):
            self.hosted.open_pull(f"topic-{number}")
            self.commit = self.hosted.tip(f"topic-{number}")
            with self.subTest(result, **more):
                self.hosted.check_run(self.commit, "test (linux)", result, start=1, **more)
                self.hosted.check_run(self.commit, "labels", "success", start=2)
                self.hosted.check_run(self.commit, "test", "skipped", start=2)
                self.assertEqual(set(self.states()) - {"passed", "neutral"}, {state})

    def test_a_run_that_skips_a_job_replaces_only_the_cancelled_jobs_that_it_ran(self):
        for number, (cancelled, ran, skipped, is_replaced) in enumerate((
                ("Test (e2e)", "Test (lint)", "Test (e2e)", False),
                ("ci / test", "labels", "ci", False),
                ("ci", "ci / lint", "ci / test", False),
                ("ci / test (linux)", "ci / lint", "ci / test", False),
                ("Test linux", "labels", "Test ${{ matrix.os }}", False),
                ("${{ matrix.name }}", "labels", "${{ matrix.name }}", False),
                ("test", "tests", "check", False),
                ("test", "test", "deploy", True),
                ("test", "test (linux)", "deploy", True),
                ("ci", "ci / test", "deploy", True),
                ("Test ${{ matrix.os }}", "Test linux", "deploy", True))):
            self.hosted.open_pull(f"topic-{number}")
            self.commit = self.hosted.tip(f"topic-{number}")
            with self.subTest(cancelled, ran=ran):
                self.hosted.check_run(self.commit, cancelled, "cancelled", start=1)
                self.hosted.check_run(self.commit, ran, "success", start=2)
                self.hosted.check_run(self.commit, skipped, "skipped", start=2)
                self.assertEqual(self.states(), ["neutral", "passed"] + ([] if is_replaced else ["pending"]))

    def test_a_matrix_that_ran_since_does_not_come_back_when_a_third_run_skips_it(self):
        for start, *job in ((1, "test", "cancelled"), (2, "test (linux)", "success"), (2, "deploy", "skipped"),
                            (3, "labels", "success"), (3, "test", "skipped")):
            self.hosted.check_run(self.commit, *job, start=start)
        self.assertEqual(set(self.states()), {"neutral", "passed"})

    def test_a_run_with_no_job_is_replaced_only_by_one_that_skips_nothing(self):
        self.hosted.workflow_run(self.commit, "cancelled", start=1)
        self.hosted.check_run(self.commit, "labels", "success", start=2)
        for result in ("cancelled", "action_required", "waiting", "startup_failure"):
            with self.subTest(result):
                self.hosted.workflow_run(self.commit, result, start=1)
                self.hosted.check_run(self.commit, "test", "skipped", start=2)
                self.assertEqual(self.states(), ["neutral", "passed", "pending"])
                self.hosted.check_run(self.commit, "test", "success", start=2)
                self.assertEqual(self.states(), ["passed", "passed"])

    def test_an_earlier_run_whose_later_jobs_have_yet_to_appear_is_pending(self):
        self.hosted.workflow_run(self.commit, "in_progress", start=1)
        self.hosted.check_run(self.commit, "labels", "success", start=2)
        for result in ("in_progress", "queued", "pending", "requested"):
            with self.subTest(result):
                self.hosted.workflow_run(self.commit, result, start=1)
                self.assertEqual(self.states(), ["passed", "pending"])

    def test_a_failure_that_was_passed_since_does_not_come_back_with_a_third_run(self):
        for start, job in enumerate((("test", "failure"), ("test", "success"), ("labels", "success")), 1):
            self.hosted.check_run(self.commit, *job, start=start)
        self.assertEqual(self.states(), ["passed"])

    def test_a_job_that_ran_out_of_time_has_failed(self):
        self.hosted.check_run(self.commit, "test", "cancelled",
                              annotation="The job has exceeded the maximum execution time of 5m0s")
        self.assertEqual([(check["state"], "5m0s" in check["summary"]) for check in self.checks()], [("failed", True)])

    def test_a_cancelled_job_waits_for_a_person_unless_a_failure_cancelled_it(self):
        self.hosted.check_run(self.commit, "test (mac)", "cancelled")
        self.assertEqual(self.states(), ["pending"])
        self.hosted.check_run(self.commit, "test (linux)", "failure")
        self.assertEqual(self.states(), ["failed", "neutral"])

    def test_a_fine_grained_token_reads_jobs_and_their_logs(self):
        self.hosted.check_run(self.commit, "test", "failure", FAILED_JOB)
        self.github.configure(token_lacks=FINE_GRAINED)
        [check] = self.checks()
        self.assertIn(ERROR, self.call("get_check_log", check=check["id"])["text"])

    def test_a_check_that_the_token_cannot_see_holds_the_merge(self):
        self.hosted.check_run(self.commit, "scan", "failure", app="scanner")
        self.github.configure(token_lacks=FINE_GRAINED)
        self.assertEqual(self.checks(), [])
        self.refuses("conflict", "merge_pull", **self.merging(self.number))

    def test_a_token_that_reads_neither_is_not_told_that_there_is_no_ci(self):
        self.github.configure(token_lacks=["checks/", "actions/"])
        self.refuses("unauthorized", "list_checks", commit=self.commit)


class Rights(PluginTest):
    def test_a_private_member_is_heard_by_a_token_that_cannot_list_collaborators(self):
        number = self.hosted.open_pull("topic")
        for who in (PRIVATE_MEMBER, STRANGER):
            self.hosted.comment(number, "Hello.", who)
        self.github.configure(token_lacks=["repos/list-collaborators"])
        comments = self.call("list_pull_comments", number=number)["comments"]
        self.assertEqual([comment["author"]["is_collaborator"] for comment in comments], [True, False])

    def test_each_403_has_its_own_cure(self):
        for fault, cure in (({"message": "GitHub Actions is not permitted to create pull requests"}, "Settings"),
                            ({"headers": {"x-accepted-github-permissions": "issues=write"}}, "issues=write"),
                            ({"headers": {"x-github-sso": "required"}}, "single sign-on")):
            self.github.inject("issues/create", status=403, **fault)
            self.assertIn(cure, self.refuses("unauthorized", "create_issue", title="No").hint)

    def test_issues_that_are_turned_off_are_named(self):
        self.hosted.change_settings(has_issues=False)
        self.assertIn("turn issues on", self.refuses("unsupported", "create_issue", title="No").hint)


class Beforehand(GitHubSandbox):
    def findings(self, status, code=0):
        return {one["check"]: one["detail"] for one in self.json("doctor", code=code) if one["status"] == status}

    def test_doctor_finds_a_token_that_cannot_read_checks(self):
        self.github.configure(token_lacks=FINE_GRAINED)
        self.assertIn("checks", self.findings("ok"))
        self.github.configure(token_lacks=["checks/", "actions/"])
        self.assertEqual(list(self.findings("fault", code=2)), ["checks"])

    def test_doctor_warns_of_what_the_repository_has_turned_off(self):
        self.hosted.change_settings(has_issues=False, allow_squash_merge=False)
        warnings = self.findings("warning")
        self.assertIn("issues are turned off", warnings["tracker"])
        self.assertIn("forbids squash, so bottega uses merge", warnings["merging"])

    def test_a_transferred_issue_is_not_taken_for_the_one_that_has_its_new_number(self):
        self.hosted.file_issue("Another", "")
        self.hosted.transfer(self.hosted.file_issue("Moved", "List them."), self.github.add_repository("acme/other"))
        self.rejects("new", "--issue", "2", cause="moved to https://github.com/acme/other/issues/1", hint="")


class Landing(Campaign, GitHubSandbox):
    def run_with(self, report, code):
        """CI reports on each commit as soon as bottega first waits for it."""
        self.set_settings(auto_merge={"idle_window_minutes": 0})
        self.lone_task("Cart", *UNATTENDED)
        seen = []

        def on_sleep(_slept):
            if (commit := self.hosted.pulls()[0]["head"]["sha"]) not in seen:
                seen.append(commit)
                report(commit, len(seen))
        self.skipping("campaign", "run", code=code, on_sleep=on_sleep)

    def test_ci_that_awaits_approval_is_neither_merged_nor_sent_to_an_agent(self):
        self.run_with(lambda commit, _: self.hosted.workflow_run(commit, "action_required"), code=3)
        self.assert_parked("Cart", "approval")
        self.assertEqual((self.landed(), self.roles().count("apply-pr-feedback")), ([], 0))

    def test_the_fixer_is_shown_the_error_and_has_the_whole_log(self):
        self.turns(**{"apply-pr-feedback": f'cp "$BOTTEGA_RUN_DIR/failed-checks.log" "$STAGE"; touch fixed; {BUILD}'})
        self.run_with(lambda commit, turn: self.hosted.check_run(
            commit, "test", "failure" if turn == 1 else "success", FAILED_JOB), code=0)
        prompt, whole = self.prompt("apply-pr-feedback"), (self.stage / "failed-checks.log").read_text()
        self.assertIn(f"\n{ERROR}\n##[error]", prompt)
        self.assertNotIn("Post job cleanup", prompt)
        self.assertIn("/failed-checks.log", prompt)
        self.assertRegex(whole, r"(?s)\nThe first line\.\n.*Post job cleanup")

    def test_the_piece_that_answers_a_check_on_a_campaigns_pull_request_has_the_whole_log(self):
        self.turns(implement=f'cp "$BOTTEGA_RUN_DIR/failed-checks.log" "$STAGE" || true; {BUILD}')
        self.splits("Shop", Cart="")
        self.designed(*UNATTENDED)
        self.campaign("run", code=4)
        self.assertFalse((self.stage / "failed-checks.log").exists())
        self.hosted.check_run(self.hosted.tip(TARGET), "test", "failure", FAILED_JOB)
        self.campaign("run", code=4)
        self.assertEqual(self.roles().count("implement"), 2)
        self.assertRegex((self.stage / "failed-checks.log").read_text(), r"(?s)\nThe first line\.\n.*Post job cleanup")

    def test_where_squashing_is_turned_off_it_is_merged_another_way(self):
        self.hosted.change_settings(allow_squash_merge=False)
        self.lone_task("Cart", *UNATTENDED)
        self.campaign("run")
        self.assertEqual(len(self.git("log", "-1", "--format=%P", TARGET, cwd=self.origin).split()), 2)
