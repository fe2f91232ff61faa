"""What forge.hpp promises, as tests. conformance.py says how to run them on a plugin.

Each pull request has a base branch of its own, so that no test moves another's.
"""
from support.conformance import BAD_KEYS, COLLABORATOR, ODD_LABELS, ODD_TEXT, ODD_TITLE, UTC_TIME, Clone, Conformance
from support.plugin_client import UNKNOWN_KEY

NO_SUCH_NUMBER = 999_999
LINES = "".join(f"line {number}\n" for number in range(1, 21))


class PullRequests(Conformance):
    """How the tests set their scenes."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.clone = Clone(cls.traits.push_url)
        cls.addClassCleanup(cls.clone.close)

    def push(self, *refspecs, url="origin"):
        self.clone.git("push", "-q", url, *refspecs)
        self.traits.pushed()

    def branches(self, name, base_files=None):
        """Pushes NAME/head, two commits from main, and NAME/base, one. Gives their names."""
        head, base = f"{name}/head", f"{name}/base"
        self.clone.commit(head, {"first.txt": LINES}, start="origin/main", message="First")
        self.clone.commit(head, {"second.txt": f"{name}\n"}, message="Second")
        self.clone.commit(base, base_files or {"base.txt": "Base.\n"}, start="origin/main")
        self.push(head, base)
        return head, base

    def opening(self, head, base, **request):
        return {"head_repository": self.traits.repository, "head": head, "base": base, "title": "A change",
                "body": "Why.", **request}

    def propose(self, name, base_files=None, **request):
        return self.call("open_pull", **self.opening(*self.branches(name, base_files), **request))

    def shared(self, name):
        """An open pull request for tests that do not get in each other's way."""
        if name not in self.made:
            self.made[name] = self.propose(name)
        return self.made[name]

    def get(self, pull):
        return self.call("get_pull", number=pull["number"])

    def edit(self, pull, **changes):
        return self.call("edit_pull", number=pull["number"], **changes)

    def find(self, head, head_repository=None):
        return self.call("find_pulls", head_repository=head_repository or self.traits.repository, head=head)["pulls"]

    def merging(self, pull, **request):
        return {"number": pull["number"], "expected_head": pull["head_commit"], "expected_base": pull["base"],
                **request}

    def listed(self, what, pull):
        method = "list_pull_comments" if what == "comments" else f"list_{what}"
        return self.call(method, number=pull["number"])[what]

    def commenter(self, pull):
        return lambda **request: self.call("comment_on_pull", number=pull["number"], **request)

    def lands(self, method, **request):
        """Merges a new pull request. Gives the base's and the head's commits before, and the base's after."""
        pull = self.propose(method)
        before = self.clone.git("rev-parse", pull["base"])
        merged = self.call("merge_pull", **self.merging(pull, method=method, **request))
        after = self.clone.fetch(pull["base"])
        expected = {"number": pull["number"], "state": "merged", "merge_commit": after,
                    "head_commit": pull["head_commit"]}
        self.assert_has(merged, **expected)
        self.assert_has(self.get(pull), **expected)
        self.assertEqual(self.clone.git("diff", "--name-status", before, after), "A\tfirst.txt\nA\tsecond.txt")
        self.assertEqual(self.clone.fetch(pull["head"]), pull["head_commit"], "the branch is left")

        self.assert_has(self.call("merge_pull", **self.merging(pull, method=method)), **expected)
        self.refuses("conflict", "merge_pull", **self.merging(pull, expected_head=before))
        self.assertEqual(self.clone.fetch(pull["base"]), after)
        return before, pull["head_commit"], after

    def show(self, commit, placeholder):
        return self.clone.git("log", "-1", f"--format={placeholder}", commit)


class ForgeConformance(PullRequests):
    def test_it_describes_itself(self):
        self.assert_has(self.call("describe_forge"), account=self.traits.account, **self.traits.abilities)

    def test_what_it_lacks_is_unsupported_and_what_it_has_starts_empty(self):
        pull, abilities = self.shared("plain"), self.traits.abilities
        self.refuses("unsupported", "a_method_of_the_future")
        if abilities["has_checks"]:
            self.assertEqual(self.call("list_checks", commit=pull["head_commit"]), {"checks": []})
        else:
            self.refuses("unsupported", "list_checks", commit=pull["head_commit"])
            self.refuses("unsupported", "get_check_log", check="1")
        if abilities["has_reviews"]:
            self.assertEqual((self.listed("reviews", pull), self.listed("threads", pull)), ([], []))
        else:
            for method in ("list_reviews", "list_threads", "reply_to_thread"):
                self.refuses("unsupported", method, number=pull["number"])
        if not abilities["can_resolve_threads"]:
            self.refuses("unsupported", "resolve_thread", number=pull["number"], thread="1")

    def test_a_request_of_the_wrong_shape_is_invalid_and_unknown_keys_are_ignored(self):
        self.refuses("invalid", "get_pull", number="one")
        number = self.shared("plain")["number"]
        self.assert_has(self.call("get_pull", number=number, **{UNKNOWN_KEY: [1]}), number=number)

    def test_a_number_that_is_no_pull_request_is_not_found(self):
        commit = self.clone.git("rev-parse", "origin/main")
        issue = int(self.call("create_issue", title="Not a pull request")["id"])
        requests = {"get_pull": {}, "edit_pull": {"title": "No"}, "list_pull_comments": {},
                    "comment_on_pull": {"body": "No."},
                    "merge_pull": {"expected_head": commit, "expected_base": "main"}}
        if self.traits.abilities["has_reviews"]:
            requests.update(list_reviews={}, list_threads={})
        for number in (NO_SUCH_NUMBER, issue):
            for method, request in requests.items():
                with self.subTest(method, number=number):
                    self.refuses("not_found", method, number=number, **request)

    def test_a_pull_request_is_never_an_issue(self):
        number = str(self.shared("plain")["number"])
        self.assertNotIn(number, [issue["id"] for issue in self.call("list_issues")["issues"]])
        self.refuses("not_found", "create_issue", title="A child", parent=number)
        for method, request in {"get_issue": {}, "edit_issue": {"closed": True}, "list_issue_comments": {},
                                "comment_on_issue": {"body": "No."}, "get_documents": {},
                                "put_document": {"name": "spec", "text": "No."}}.items():
            self.refuses("not_found", method, issue=number, **request)

    # Opening and finding

    def test_an_opened_one_is_read_and_found_as_it_was_given(self):
        head, base = self.branches("odd/é+#1&a=%41")
        self.assertEqual(self.find(head), [])
        pull = self.call("open_pull", **self.opening(head, base, title=ODD_TITLE, body=ODD_TEXT))
        self.assertIn(str(pull["number"]), pull["url"])
        [found] = self.find(head)
        for reply in (pull, found, self.eventually(lambda: self.get(pull), mergeability="mergeable")):
            self.assert_has(reply, number=pull["number"], url=pull["url"], title=ODD_TITLE, body=ODD_TEXT, head=head,
                            base=base, draft=False, state="open", head_commit=self.clone.git("rev-parse", head),
                            merge_commit="", labels=[])
        self.assertEqual(self.find(base), [])

    def test_a_second_one_between_the_same_branches_is_a_conflict(self):
        pull = self.shared("plain")
        self.refuses("conflict", "open_pull", **self.opening(pull["head"], pull["base"]))
        self.assertEqual(len(self.find(pull["head"])), 1)

    def test_a_missing_branch_an_empty_change_and_an_empty_title_are_invalid(self):
        head = self.shared("plain")["head"]
        self.refuses("invalid", "open_pull", **self.opening("missing", "main"))
        self.refuses("invalid", "open_pull", **self.opening(head, "missing"))
        self.refuses("invalid", "open_pull", **self.opening("main", head))
        self.refuses("invalid", "open_pull", **self.opening(head, "main", title=""))
        self.assertEqual((len(self.find(head)), self.find("main")), (1, []))

    def test_all_from_a_branch_are_found_newest_first(self):
        head, base = self.branches("many")
        closed = []
        for _ in range(self.traits.page_size):
            closed.append(self.edit(self.call("open_pull", **self.opening(head, base)), closed=True))
        newest = self.call("open_pull", **self.opening(head, "main"))
        self.assertEqual([(pull["number"], pull["state"], pull["base"]) for pull in self.find(head)],
                         [(newest["number"], "open", "main")] +
                         [(pull["number"], "closed", base) for pull in reversed(closed)])

    def test_a_fork_is_told_apart_from_a_branch_of_the_same_name(self):
        fork, url = self.traits.make_fork()
        own = self.propose("fork")
        commit = self.clone.commit("in-fork", {"fork.txt": "From the fork.\n"}, start="origin/main")
        self.push(f"in-fork:refs/heads/{own['head']}", url=url)
        self.assertEqual(self.find(own["head"], fork), [])
        pull = self.call("open_pull", **self.opening(own["head"], own["base"], head_repository=fork))
        self.assert_has(pull, head=own["head"], head_commit=commit)
        self.assertEqual([found["number"] for found in self.find(own["head"], fork)], [pull["number"]])
        self.assertEqual([found["number"] for found in self.find(own["head"])], [own["number"]])
        self.assert_has(self.call("merge_pull", **self.merging(pull)), state="merged")
        self.assertEqual(self.clone.git("show", self.clone.fetch(own["base"]) + ":fork.txt"), "From the fork.")
        self.assert_has(self.get(own), state="open")

    # Editing

    def test_an_edit_changes_only_what_it_names(self):
        pull = self.propose("edit")
        expected = {key: pull[key] for key in ("title", "body", "base", "draft", "state", "head", "labels")}
        for changes in ({}, {"title": ODD_TITLE}, {"body": ODD_TEXT}, {"draft": True}, {"title": "As a draft"},
                        {"draft": False}, {"base": "main"}, {"body": ""}):
            expected.update(changes)
            self.assert_has(self.edit(pull, **{"title": None, **changes}), **expected)
        self.refuses("invalid", "edit_pull", number=pull["number"], base="missing")
        self.assert_has(self.get(pull), **expected)

    def test_labels_are_made_added_and_removed(self):
        pull = self.shared("plain")
        self.assertCountEqual(self.edit(pull, add_labels=ODD_LABELS)["labels"], ODD_LABELS)
        self.assertCountEqual(self.edit(pull, add_labels=[ODD_LABELS[0], "more"])["labels"], [*ODD_LABELS, "more"])
        self.assertEqual(self.edit(pull, remove_labels=[*ODD_LABELS, "never-made"])["labels"], ["more"])
        self.assertEqual((self.get(pull)["labels"], self.find(pull["head"])[0]["labels"]), (["more"], ["more"]))

    def test_long_texts_are_cut_to_fit(self):
        limit = self.call("describe_forge").get("max_body_characters")
        pull = self.propose("long", title="é" * 500, body="🙂" * 70_000, draft=True)
        self.assertEqual((pull["title"][:200], pull["body"][:1000], pull["draft"]), ("é" * 200, "🙂" * 1000, True))
        self.assert_takes_a_long_title(lambda title: self.edit(pull, title=title)["title"])
        self.assert_fits(limit, lambda body: self.edit(pull, body=body)["body"])
        self.assert_fits(limit, lambda body: self.commenter(pull)(body=body)["body"])

    # Merging

    def test_a_squash_is_one_commit(self):
        before, _, after = self.lands("squash", title=ODD_TITLE, message="Because.\n\nAnd é.")
        self.assertEqual((self.show(after, "%P"), self.show(after, "%s")), (before, ODD_TITLE))
        self.assertIn("Because.\n\nAnd é.", self.show(after, "%b"))

    def test_a_merge_has_both_parents(self):
        before, head, after = self.lands("merge")
        self.assertEqual(self.show(after, "%P"), f"{before} {head}")
        self.assertTrue(self.show(after, "%s"))

    def test_a_rebase_keeps_each_commit_and_its_author(self):
        before, _, after = self.lands("rebase")
        self.assertEqual(self.clone.git("log", "--format=%s by %an", f"{before}..{after}"),
                         "Second by Person\nFirst by Person")

    def test_a_merge_needs_the_expected_head_and_base(self):
        pull = self.propose("moved")
        self.refuses("conflict", "merge_pull", **self.merging(pull, expected_base="main"))
        self.refuses("conflict", "merge_pull", **self.merging(pull, expected_head=""))
        commit = self.clone.commit(pull["head"], {"third.txt": "Unproved.\n"})
        self.push(pull["head"])
        self.refuses("conflict", "merge_pull", **self.merging(pull))
        self.assertEqual(self.clone.fetch(pull["base"]), self.clone.git("rev-parse", pull["base"]))
        pull = self.eventually(lambda: self.get(pull), head_commit=commit, state="open")
        self.assert_has(self.call("merge_pull", **self.merging(pull)), state="merged", head_commit=commit)

    def test_a_draft_or_a_closed_one_is_not_merged(self):
        pull = self.propose("draft", draft=True)
        for reply in (pull, self.get(pull), *self.find(pull["head"])):
            self.assert_has(reply, draft=True, title="A change")
        self.refuses("conflict", "merge_pull", **self.merging(pull))
        self.assert_has(self.edit(pull, draft=False), draft=False, title="A change")
        self.assert_has(self.edit(pull, closed=True), state="closed", merge_commit="")
        self.refuses("conflict", "merge_pull", **self.merging(pull))
        self.assert_has(self.edit(pull, closed=False), state="open")
        self.assert_has(self.call("merge_pull", **self.merging(pull)), state="merged")

    def test_a_conflict_is_reported_and_not_merged(self):
        pull = self.propose("conflict", base_files={"first.txt": "Something else.\n"})
        self.eventually(lambda: self.get(pull), mergeability="conflicting")
        self.refuses("conflict", "merge_pull", **self.merging(pull))
        self.assert_has(self.get(pull), state="open", merge_commit="")
        self.assertEqual(self.clone.fetch(pull["base"]), self.clone.git("rev-parse", pull["base"]))

    def test_a_merge_by_hand_is_seen_after_its_branch_is_gone(self):
        pull = self.propose("by-hand")
        self.traits.merge_by_hand(pull)
        expected = {"state": "merged", "head": pull["head"], "head_commit": pull["head_commit"],
                    "merge_commit": self.clone.fetch(pull["base"])}
        self.push("--delete", pull["head"])
        self.eventually(lambda: self.get(pull), **expected)
        [found] = self.find(pull["head"])
        self.assert_has(found, **expected)
        self.assert_has(self.call("merge_pull", **self.merging(pull)), **expected)

    def test_closing_by_hand_is_seen(self):
        pull = self.propose("closed")
        self.traits.close_by_hand(pull)
        self.eventually(lambda: self.get(pull), state="closed", merge_commit="")

    # Comments

    def test_comments_keep_their_text_order_and_keys(self):
        pull = self.propose("comments")
        self.check_comments(self.commenter(pull), lambda: self.listed("comments", pull))
        elsewhere = self.commenter(self.shared("plain"))(body="Elsewhere.", key="last")
        self.assertEqual(elsewhere["body"], "Elsewhere.")

    def test_calls_may_come_from_several_threads(self):
        pull = self.shared("plain")
        made = self.call_together("comment_on_pull", [{"number": pull["number"], "body": f"Thread {index}."}
                                                      for index in range(4)])
        self.assertEqual([comment["body"] for comment in made], [f"Thread {index}." for index in range(4)])
        self.assertCountEqual(self.listed("comments", pull)[-4:], made)
        read = self.call_together("get_pull", [{"number": pull["number"]}] * 4)
        self.assertEqual({reply["head_commit"] for reply in read}, {pull["head_commit"]})


class HostedForgeConformance(ForgeConformance):
    """For a forge that has checks, reviews and other people."""

    def thread_on(self, pull, line):
        [thread] = [thread for thread in self.listed("threads", pull) if thread["line"] == line]
        return thread

    def test_a_missing_repository_is_not_found(self):
        self.refuses("not_found", "describe_forge", repository=self.missing_repository())

    def test_other_peoples_comments_say_who_wrote_them(self):
        pull = self.shared("plain")
        self.check_comments_by_others(pull["number"], self.commenter(pull), lambda: self.listed("comments", pull))

    def test_one_that_a_person_retargeted_is_not_merged(self):
        pull = self.propose("retargeted")
        self.traits.retarget_by_hand(pull, "main")
        self.refuses("conflict", "merge_pull", **self.merging(pull))
        self.assert_has(self.get(pull), base="main", state="open")

    def test_checks_give_the_latest_result_of_each(self):
        commit = self.shared("threads")["head_commit"]
        expected = {f"job {index}": "passed" for index in range(self.traits.page_size)}
        expected.update({"lint é": "failed", "slow": "pending", "docs": "neutral"})
        self.traits.set_check(commit, "job 0", "failed")
        self.traits.set_check(commit, "lint é", "pending")
        for name, state in expected.items():
            self.traits.set_check(commit, name, state)
        checks = self.call("list_checks", commit=commit)["checks"]
        self.assertCountEqual([(check["name"], check["state"]) for check in checks], expected.items())
        self.assertEqual(len({check["id"] for check in checks}), len(expected))

    def test_a_log_is_its_last_64_kib_or_empty(self):
        commit = self.clone.git("rev-parse", self.shared("threads")["base"])
        log = "é" * 50_000 + "\nThe end, and why.\n"
        self.traits.set_check(commit, "tests", "failed", log)
        [check] = self.call("list_checks", commit=commit)["checks"]
        text = self.call("get_check_log", check=check["id"])["text"]
        self.assertLessEqual(len(text.encode()), 64 * 1024)
        self.assertEqual(text[-30_000:], log[-30_000:] if self.traits.keeps_check_logs else "")

    def test_submitted_reviews_come_oldest_first_and_do_not_stop_a_merge(self):
        pull = self.propose("reviews")
        given = [("approved", "Good."), *[("commented", f"Remark {index}.") for index in range(self.traits.page_size)]]
        for state, body in given:
            self.traits.review(pull["number"], state, body)
        reviews = self.listed("reviews", pull)
        self.assertEqual([(review["state"], review["body"]) for review in reviews], given)
        self.assertEqual(len({review["id"] for review in reviews}), len(given))
        self.assert_by(COLLABORATOR, reviews[0]["author"])
        self.assertEqual(reviews[0]["commit"], pull["head_commit"])
        self.assertRegex(reviews[0]["submitted_at"], UTC_TIME)

        self.traits.review(pull["number"], "changes-requested", "Wrong.")
        self.traits.dismiss_review(pull["number"], "Wrong.")
        self.traits.review(pull["number"], "changes-requested", ODD_TEXT)
        self.traits.review(pull["number"], "pending", "Not sent yet.")
        self.assertEqual([(review["state"], review["body"]) for review in self.listed("reviews", pull)[len(given):]],
                         [("dismissed", "Wrong."), ("changes-requested", ODD_TEXT)])
        self.assertEqual(self.listed("comments", pull), [])
        self.traits.set_check(pull["head_commit"], "tests", "failed")
        self.assert_has(self.call("merge_pull", **self.merging(pull)), state="merged")

    def test_each_place_in_the_code_has_its_thread(self):
        pull = self.shared("threads")
        lines = range(5, 6 + self.traits.page_size)
        for line in lines:
            self.traits.line_comment(pull["number"], "first.txt", line, f"About {line}.")
        threads = [thread for thread in self.listed("threads", pull) if thread["line"] in lines]
        self.assertCountEqual([(thread["path"], thread["line"], thread["resolved"],
                                [comment["body"] for comment in thread["comments"]]) for thread in threads],
                              [("first.txt", line, False, [f"About {line}."]) for line in lines])
        self.assert_by(COLLABORATOR, threads[0]["comments"][0]["author"])
        self.assertEqual(self.listed("comments", pull), [])

    def test_replies_join_their_thread_once(self):
        pull = self.shared("threads")
        self.traits.line_comment(pull["number"], "first.txt", 1, "Why?")
        which = {"number": pull["number"], "thread": self.thread_on(pull, 1)["id"]}
        keys = [f"reply/{index}" for index in range(self.traits.page_size)]
        replies = [self.call("reply_to_thread", **which, body=ODD_TEXT, key=key) for key in keys]
        self.assert_has(replies[0], body=ODD_TEXT, key=keys[0])
        self.assert_ours(replies[0]["author"])
        self.assertEqual(self.call("reply_to_thread", **which, body="Other words.", key=keys[-1]), replies[-1])
        self.refuses("invalid", "reply_to_thread", **which, body="No.", key=BAD_KEYS[0])
        self.refuses("not_found", "reply_to_thread", number=pull["number"], thread="999999", body="No.")
        thread = self.thread_on(pull, 1)
        self.assertEqual((thread["id"], thread["comments"][1:]), (which["thread"], replies))

    def test_a_thread_is_resolved_where_that_can_be_done(self):
        pull = self.shared("threads")
        self.traits.line_comment(pull["number"], "first.txt", 2, "Fix this.")
        which = {"number": pull["number"], "thread": self.thread_on(pull, 2)["id"]}
        can_resolve = self.traits.abilities["can_resolve_threads"]
        for _ in range(2):
            if can_resolve:
                self.assertEqual(self.call("resolve_thread", **which), {})
            else:
                self.refuses("unsupported", "resolve_thread", **which)
        self.assertEqual(self.thread_on(pull, 2)["resolved"], can_resolve)
