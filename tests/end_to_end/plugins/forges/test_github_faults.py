"""What `github` and `gh` do when GitHub fails, limits or does not answer."""
import signal
import threading
import time

from support.github_plugins import GhTest, PluginTest
from support.github_stand_in import TOKEN

AT_ONCE = {"retry-after": "0"}
LOST = {"after": True, "status": 502, "headers": AT_ONCE}


class EitherTransport:
    def opening(self, head="topic"):
        self.hosted.push(head, {"list.txt": "milk\n"}, start="main")
        return {"head_repository": self.remote, "head": head, "base": "main", "title": "List notes"}

    def test_a_read_outlasts_errors_a_dropped_connection_and_a_page_that_is_not_json(self):
        number = self.hosted.open_pull("topic")
        self.github.inject("pulls/get", drop=True)
        self.github.inject("pulls/get", status=503, headers=AT_ONCE, text="<h1>Unicorn!</h1>")
        self.github.inject("pulls/get", headers=AT_ONCE, text="<h1>Sign in to this network</h1>")
        self.assertEqual(self.call("get_pull", number=number)["head"], "topic")
        self.assertEqual(self.statuses("pulls/get"), [None, 503, 200, 200])

    def test_a_lasting_error_is_unavailable_after_four_attempts(self):
        self.github.inject("pulls/get", times=4, status=500, headers=AT_ONCE, message="Down")
        self.assertIn("500 Down", self.refuses("unavailable", "get_pull", number=1).message)
        self.assertEqual(self.statuses("pulls/get"), [500] * 4)

    def test_a_403_that_is_no_rate_limit_is_not_tried_again(self):
        self.github.inject("pulls/get", status=403, message="Resource protected by organization SAML enforcement")
        self.assertIn("SAML", self.refuses("unauthorized", "get_pull", number=1).message)
        self.assertEqual(self.statuses("pulls/get"), [403])

    def test_a_short_rate_limit_is_waited_out(self):
        number = self.hosted.open_pull("topic")
        self.github.inject("pulls/get", status=429, headers=AT_ONCE)
        self.github.inject("pulls/get", status=403, headers={"retry-after": "1"})
        self.assertEqual(self.call("get_pull", number=number)["number"], number)
        self.assertEqual(self.statuses("pulls/get"), [429, 403, 200])

    def test_content_that_is_refused_as_abuse_is_a_rate_limit(self):
        abuse = {"message": "Validation Failed", "errors": [{"field": "base", "code": "abuse"}]}
        self.github.inject("issues/create", status=422, headers=AT_ONCE, body=abuse)
        self.assertEqual(self.call("create_issue", title="List notes")["title"], "List notes")
        self.assertEqual(self.statuses("issues/create"), [422, 201])

    def test_after_the_primary_limit_nothing_is_sent_until_its_reset(self):
        reset = int(time.time()) + 1800
        self.github.inject("pulls/get", status=403, message="API rate limit exceeded",
                           headers={"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(reset)})
        self.assertAlmostEqual(self.refuses("rate_limited", "get_pull", number=1).retry_at, reset + 1, delta=1)
        self.github.take_requests()
        self.assertRegex(self.refuses("rate_limited", "list_issues").hint, r"again in \d\d minute")
        self.assertEqual(self.github.take_requests(), [])

    def test_a_pull_request_whose_answer_timed_out_is_found_and_not_opened_twice(self):
        self.load(GH_TOKEN=TOKEN, BOTTEGA_FORGE_TIMEOUT="2")
        self.call("describe_forge")
        self.github.inject("pulls/create", after=True, stall=True)
        self.assertEqual(self.call("open_pull", **self.opening())["number"], 1)
        self.assertEqual(self.statuses("pulls/create"), [None])

    def test_a_comment_is_made_once_whether_or_not_the_dropped_request_arrived(self):
        number = self.hosted.open_pull("topic")
        for arrived, statuses in ((True, [None]), (False, [None, 201])):
            self.github.inject("issues/create-comment", after=arrived, drop=True)
            self.assertEqual(self.call("comment_on_pull", number=number, body="Same.")["body"], "Same.")
            self.assertEqual(self.statuses("issues/create-comment"), statuses)
        self.assertEqual(len(self.hosted.comments(number)), 2)

    def test_a_comment_that_lands_after_its_502_is_not_made_again(self):
        number = self.hosted.open_pull("topic")
        self.github.inject("issues/create-comment", late=1, status=502)
        self.call("comment_on_pull", number=number, body="Late.")
        self.assertEqual(self.statuses("issues/create-comment"), [502])
        self.assertEqual(len(self.hosted.comments(number)), 1)

    def test_an_empty_page_does_not_end_a_list(self):
        number = self.hosted.open_pull("topic")
        self.github.configure(page_size=1)
        for body in "abc":
            self.hosted.comment(number, body)
        self.github.inject("issues/list-comments", skip=1, empty_page=True)
        self.assertEqual([one["body"] for one in self.call("list_pull_comments", number=number)["comments"]],
                         list("abc"))


class OverGh(EitherTransport, GhTest):
    pass


class OverHttp(EitherTransport, PluginTest):
    """With the faults whose handling the two plugins share."""

    def test_a_secondary_limit_that_names_no_time_is_a_minutes_wait_which_an_interrupt_ends(self):
        def interrupt():
            while self.plugin.process.poll() is None and "waiting" not in self.plugin.log():
                time.sleep(0.02)
            self.plugin.process.send_signal(signal.SIGINT)

        self.github.inject("pulls/get", status=403, message="You have exceeded a secondary rate limit.")
        threading.Thread(target=interrupt, daemon=True).start()
        self.assertIn("cancelled", self.refuses("unavailable", "get_pull", number=1).message)
        self.assertRegex(self.plugin.log(), "rate limit is reached; waiting (59|60) s")
        self.assertEqual(self.statuses("pulls/get"), [403])

    def test_a_limit_that_keeps_coming_is_given_up_on(self):
        self.github.inject("pulls/get", times=4, status=429, headers=AT_ONCE)
        self.refuses("rate_limited", "get_pull", number=1)

    def test_graphql_errors_come_with_status_200(self):
        request = {"number": self.hosted.open_pull("topic"), "draft": True}
        self.github.inject("graphql", body={"errors": [{"type": "FORBIDDEN", "message": "Not yours"}]})
        self.assertIn("Not yours", self.refuses("unauthorized", "edit_pull", **request).message)
        self.github.inject("graphql", headers=AT_ONCE, body={"errors": [{"message": "Something went wrong"}]})
        self.assertTrue(self.call("edit_pull", **request)["draft"])
        self.github.inject("graphql", headers={"retry-after": "900"}, body={"errors": [{"type": "RATE_LIMITED"}]})
        self.refuses("rate_limited", "edit_pull", **{**request, "draft": False})
        self.assertTrue(self.call("get_pull", number=request["number"])["draft"])

    def test_a_pull_request_that_shows_late_is_taken_when_the_second_attempt_is_refused(self):
        self.github.inject("pulls/create", **LOST)
        self.github.inject("pulls/list", times=2, body=[])
        self.assertEqual(self.call("open_pull", **self.opening())["number"], 1)
        self.assertEqual(self.statuses("pulls/create"), [502, 422])

    def test_a_create_is_not_tried_again_while_it_cannot_be_looked_for(self):
        self.github.inject("issues/create", **LOST)
        self.github.inject("issues/list-for-repo", times=4, status=503, headers=AT_ONCE)
        self.refuses("unavailable", "create_issue", title="Once")
        self.assertEqual(len(self.hosted.issues()), 1)

    def test_an_issue_its_label_milestone_and_bookkeeping_are_made_once_when_answers_are_lost(self):
        for operation in ("create", "create-label", "create-milestone", "create-comment"):
            self.github.inject(f"issues/{operation}", **LOST)
        issue = self.call("create_issue", title="Once", labels=["story"], milestone="One")
        self.assertEqual((issue["labels"], issue["milestone"]), (["story"], "One"))
        fields = {"pipeline.step": "review"}
        self.assertEqual(self.call("edit_issue", issue=issue["id"], fields=fields)["fields"], fields)
        self.assertEqual((len(self.hosted.issues()), len(self.hosted.comments(1))), (1, 1))

    def test_a_reply_and_a_merge_are_made_once_when_answers_are_lost(self):
        number = self.hosted.open_pull("topic")
        thread = self.hosted.line_comment(number, "topic.txt", 1, "Why?")
        self.github.inject("pulls/create-reply-for-review-comment", **LOST)
        self.call("reply_to_thread", number=number, thread=str(thread), body="Because.")
        self.assertEqual(len(self.hosted.threads(number)[0]["bodies"]), 2)
        self.github.inject("pulls/merge", **LOST)
        self.assertEqual(self.call("merge_pull", **self.merging(number))["merge_commit"], self.hosted.tip("main"))
        self.assertEqual(self.statuses("pulls/merge"), [502])

    def test_a_page_that_fails_or_has_no_body_never_gives_a_shorter_list(self):
        commit = self.hosted.tip("main")
        self.github.configure(page_size=1)
        self.hosted.check_run(commit, "test", "failure")
        self.hosted.check_run(commit, "lint", "success")
        self.github.inject("checks/list-for-ref", skip=1, times=4, headers=AT_ONCE, text="")
        self.refuses("unavailable", "list_checks", commit=commit)

    def test_a_timeout_that_is_no_number_is_named(self):
        self.load(GH_TOKEN=TOKEN, BOTTEGA_FORGE_TIMEOUT="soon")
        self.assertIn("BOTTEGA_FORGE_TIMEOUT", self.refuses("invalid", "describe_forge").message)
