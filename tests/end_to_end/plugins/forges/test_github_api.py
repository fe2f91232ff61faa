"""What is peculiar to GitHub, beyond the conformance suite."""
from support.github_plugins import GhTest, PluginTest
from support.github_stand_in import BOT, PRIVATE_MEMBER, STRANGER

# What docs/forges.md promises for ten pull requests.
COUNTED_AT_FIRST = 84
COUNTED_IN_AN_HOUR = 1000


class Watching:
    def watched(self, head):
        """A pull request with one of everything. Gives its number and its commit."""
        number, commit = self.hosted.open_pull(head), self.hosted.tip(head)
        self.hosted.check_run(commit, "test", "in_progress")
        self.hosted.status(commit, "deploy", "pending")
        self.hosted.review(number, "APPROVE", who=PRIVATE_MEMBER)
        self.hosted.comment(number, "Nice.", STRANGER)
        self.hosted.line_comment(number, f"{head}.txt", 1, "Why?")
        return number, commit

    def poll(self, pulls):
        """Gives the operations of the requests that count against a rate limit."""
        for number, commit in pulls:
            self.call("list_checks", commit=commit)
            for method in ("get_pull", "list_reviews", "list_threads", "list_pull_comments"):
                self.call(method, number=number)
        return [request["operation"] for request in self.github.take_requests() if request["counted"]]

    def test_only_what_changed_is_read_again(self):
        number, commit = self.watched("topic")
        self.poll([(number, commit)])
        self.hosted.check_run(commit, "test", "failure")
        self.assertEqual(self.poll([(number, commit)]),
                         ["actions/list-workflow-runs-for-repo", "checks/list-for-ref", "graphql"])
        self.assertEqual([check["state"] for check in self.call("list_checks", commit=commit)["checks"]],
                         ["failed", "pending"])


class OverGh(Watching, GhTest):
    def test_a_document_survives_its_rewriting_of_control_characters(self):
        issue = str(self.hosted.file_issue("Notes", ""))
        text = "\x1b[0m \x9b \\u001b \\\\u0000 \\\x1b \\U001b \\B \\u00e9 \xa0\\" * 3000
        self.call("put_document", issue=issue, name="log", text=text)
        self.assertTrue(self.call("get_documents", issue=issue)["documents"] == {"log": text})


class Polling(Watching, PluginTest):
    def test_ten_unchanged_pull_requests_soon_cost_nothing(self):
        pulls = [self.watched(f"topic-{index}") for index in range(10)]
        first, *later = [self.poll(pulls) for _ in range(7)]
        # The ration of GraphQL queries is then spent. It grows by forty an hour for each pull request.
        self.assertEqual(later, [["graphql"] * 10] * 4 + [[]] * 2)
        self.assertEqual(len(first), COUNTED_AT_FIRST)
        self.assertLess(len(first) + 10 * (4 + 40), COUNTED_IN_AN_HOUR)

    def test_a_new_reply_is_read_with_its_threads_state_when_the_ration_is_spent(self):
        number, _ = self.watched("topic")
        for _ in range(6):
            [thread] = self.call("list_threads", number=number)["threads"]
        self.hosted.reply(number, thread["id"], "Never mind.")
        self.hosted.resolve(number, int(thread["id"]))
        self.assertTrue(self.call("list_threads", number=number)["threads"][0]["resolved"])

    def test_what_the_token_may_not_read_is_not_asked_for_at_every_poll(self):
        commit = self.hosted.tip("main")
        for start, result in enumerate(("cancelled", "success")):
            self.hosted.check_run(commit, "test", result, start=start)
        self.github.inject("actions/list-workflow-runs-for-repo", status=403, message="Resource not accessible")
        for _ in range(2):
            self.assertEqual(len(self.call("list_checks", commit=commit)["checks"]), 2)
        self.assertEqual(self.statuses("actions/list-workflow-runs-for-repo"), [403])

    def test_a_row_after_a_full_page_is_not_hidden_by_a_304(self):
        number = self.hosted.open_pull("topic")
        for index in range(100):
            self.hosted.comment(number, str(index))
        self.call("list_pull_comments", number=number)
        self.hosted.comment(number, "Stop!")
        self.assertEqual(self.call("list_pull_comments", number=number)["comments"][-1]["body"], "Stop!")


class Merging(PluginTest):
    def setUp(self):
        super().setUp()
        self.number, self.trunk = self.hosted.open_pull("topic"), self.hosted.tip("main")

    def test_a_null_mergeable_is_unknown_and_a_merge_waits_for_it(self):
        self.github.configure(unknown_reads=3)
        self.hosted.push("topic", {"more.txt": "More.\n"})
        request = self.merging(self.number)
        self.assertEqual(self.call("get_pull", number=self.number)["mergeability"], "unknown")
        self.assertEqual(self.call("merge_pull", **request)["state"], "merged")
        self.assertEqual(self.statuses("pulls/get"), [200, 304, 200])

    def test_a_required_approval_holds_even_an_administrator(self):
        self.hosted.protect("main", approvals=1)
        self.assertEqual(self.call("get_pull", number=self.number)["mergeability"], "blocked")
        self.refuses("conflict", "merge_pull", **self.merging(self.number))
        self.assertEqual(self.hosted.tip("main"), self.trunk)
        self.hosted.review(self.number, "APPROVE", who=PRIVATE_MEMBER)
        self.assertEqual(self.call("merge_pull", **self.merging(self.number))["state"], "merged")

    def test_a_merge_queue_is_named_and_never_joined(self):
        for kind in ("classic", "ruleset"):
            self.hosted.protect("main", merge_queue=kind)
            self.load_signed_in()
            self.assertIn("merge queue", self.refuses("conflict", "merge_pull", **self.merging(self.number)).message)
        self.assertEqual(self.call("get_pull", number=self.number)["mergeability"], "blocked")
        self.assertEqual(self.hosted.tip("main"), self.trunk)

    def test_a_method_that_a_ruleset_forbids_gives_way_to_one_that_all_rules_allow(self):
        self.hosted.protect("main", merge_methods=["merge", "rebase"], linear_history=True)
        self.load_signed_in()
        merged = self.call("merge_pull", **{**self.merging(self.number), "method": "squash"})
        self.assertEqual(merged["merge_commit"], self.hosted.tip("main"))

    def test_a_base_that_moved_under_github_is_tried_again(self):
        self.github.inject("pulls/merge", status=405, message="Base branch was modified. Review and try again.")
        self.assertEqual(self.call("merge_pull", **self.merging(self.number))["merge_commit"], self.hosted.tip("main"))


class Reading(PluginTest):
    def test_a_workflow_that_starts_again_replaces_its_own_jobs_and_no_others(self):
        commit = self.hosted.tip("main")
        self.hosted.check_run(commit, "test", "failure", workflow=1)
        self.hosted.check_run(commit, "test", "cancelled", workflow=2, start=1)
        self.hosted.check_run(commit, "test", "success", workflow=2, start=2)
        self.assertEqual([check["state"] for check in self.call("list_checks", commit=commit)["checks"]],
                         ["passed", "failed"])

    def test_another_apps_check_gives_its_own_text(self):
        commit = self.hosted.tip("main")
        self.hosted.check_run(commit, "scan", "failure", "Line 3 leaks.", app="scanner")
        [check] = self.call("list_checks", commit=commit)["checks"]
        self.assertEqual((check["state"], self.call("get_check_log", check=check["id"])["text"]),
                         ("failed", "Line 3 leaks."))

    def test_a_private_member_is_a_collaborator_and_a_bot_is_not(self):
        number = self.hosted.open_pull("topic")
        for who in (PRIVATE_MEMBER, BOT):
            self.hosted.comment(number, "Hello.", who)
        authors = [comment["author"] for comment in self.call("list_pull_comments", number=number)["comments"]]
        self.assertEqual([(one["is_collaborator"], one["is_bot"]) for one in authors], [(True, False), (False, True)])

    def test_a_renamed_repository_is_used_by_its_old_name(self):
        number = self.hosted.open_pull("topic")
        self.hosted.rename("newco/jottings")
        found = self.call("find_pulls", head_repository=self.remote, head="topic")["pulls"]
        self.assertEqual([pull["number"] for pull in found], [number])

    def test_parents_and_blockers_show_on_github(self):
        parent, blocker = (str(self.hosted.file_issue(title, "")) for title in ("Parent", "Blocker"))
        child = self.call("create_issue", title="Child", parent=parent)["id"]
        self.call("edit_issue", issue=child, add_blocked_by=[blocker])
        self.assertRegex(self.hosted.send("GET", f"/issues/{child}")["parent_issue_url"], f"/issues/{parent}$")
        self.assertEqual([row["title"] for row in self.hosted.rows(f"/issues/{child}/dependencies/blocked_by")],
                         ["Blocker"])


class TheStandIn(PluginTest):
    def test_it_refuses_what_the_description_does_not_allow(self):
        for method, path, body, complaint in (("GET", "/gadgets", {}, "no such operation"),
                                              ("GET", "/pulls?limit=5", {}, 'no parameter "limit"'),
                                              ("POST", "/issues", {"body": "x"}, "required property 'title'"),
                                              ("POST", "/issues", {"title": "x", "due": 1}, "not described")):
            with self.assertRaisesRegex(AssertionError, complaint):
                self.hosted.send(method, path, **body)
        with self.assertRaisesRegex(AssertionError, "Cannot query field"):
            self.github.command("act", who=STRANGER, method="POST", path="/graphql", body={"query": "{ gadget }"})
