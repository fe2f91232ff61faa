"""What tracker.hpp promises, as tests. conformance.py says how to run them on a plugin.

That a pull request is never an issue is in forge_conformance.py, which has pull requests.
"""
from support.conformance import (BAD_KEYS, COLLABORATOR, LONGEST_KEY, ODD_LABELS, ODD_TEXT, ODD_TITLE, STRANGER,
                                 Conformance)

NO_SUCH_ISSUE = "999999"
EXACT_TEXT = f"\ufeff \r\n{ODD_TEXT}\r\n\x00\x1b[31m</details>\n````\n  \n"


class Issues(Conformance):
    """How the tests set their scenes."""

    def create(self, **request):
        return self.call("create_issue", **{"title": "An issue", "body": "Why.", **request})

    def get(self, issue):
        return self.call("get_issue", issue=issue["id"])

    def edit(self, issue, **changes):
        return self.call("edit_issue", issue=issue["id"], **changes)

    def listed(self, *labels):
        parts = [self.call("list_issues", labels=list(labels))]
        while parts[-1]["next_cursor"]:
            parts.append(self.call("list_issues", labels=list(labels), cursor=parts[-1]["next_cursor"]))
        return [issue for part in parts for issue in part["issues"]]

    def in_list(self, issue):
        [found] = [other for other in self.listed() if other["id"] == issue["id"]]
        return found

    def comments(self, issue):
        return self.call("list_issue_comments", issue=issue["id"])["comments"]

    def commenter(self, issue):
        return lambda **request: self.call("comment_on_issue", issue=issue["id"], **request)

    def put(self, issue, name, text):
        self.assertEqual(self.call("put_document", issue=issue["id"], name=name, text=text), {})

    def documents(self, issue):
        return self.call("get_documents", issue=issue["id"])["documents"]


class TrackerConformance(Issues):
    def test_it_describes_itself(self):
        self.assert_has(self.call("describe_tracker"), account=self.traits.account)

    def test_a_new_issue_is_read_and_listed_as_it_was_given(self):
        parent = self.create()
        self.assert_has(parent, labels=[], milestone="", parent="")
        issue = self.create(title=ODD_TITLE, body=ODD_TEXT, labels=ODD_LABELS, milestone="v1 & é", parent=parent["id"])
        self.assertIn(issue["id"], issue["url"])
        for reply in (issue, self.get(issue), self.in_list(issue)):
            self.assert_has(reply, id=issue["id"], url=issue["url"], title=ODD_TITLE, body=ODD_TEXT, closed=False,
                            milestone="v1 & é", parent=parent["id"], blocked_by=[], fields={}, damage="")
            self.assertCountEqual(reply["labels"], ODD_LABELS)
            self.assert_ours(reply["author"])
        again = self.create(body="", labels=ODD_LABELS, milestone="v1 & é")
        self.assert_has(again, body="", milestone="v1 & é")
        self.assertEqual([found["id"] for found in self.listed(*ODD_LABELS)], [issue["id"], again["id"]])

    def test_a_key_makes_one_issue_whatever_became_of_it(self):
        issue = self.create(key=LONGEST_KEY, labels=["keyed"])
        self.assertEqual(self.create(key=LONGEST_KEY, title="Other words"), issue)
        edited = self.edit(issue, title="New", body="New.", closed=True, remove_labels=["keyed"])
        others = [self.create() for _ in range(self.traits.page_size)]
        self.assertEqual(len({other["id"] for other in others}), len(others), "without a key, each call makes one")
        self.assertEqual(self.create(key=LONGEST_KEY, labels=["keyed"]), edited)
        self.assertNotEqual(self.create(key=LONGEST_KEY[:-1])["id"], issue["id"])

    def test_a_refused_issue_is_not_made(self):
        before = self.listed()
        for key in BAD_KEYS:
            self.refuses("invalid", "create_issue", title="No", key=key)
        self.refuses("invalid", "create_issue", title="")
        self.refuses("invalid", "create_issue", title="No", labels="not a list")
        self.refuses("not_found", "create_issue", title="No", parent=NO_SUCH_ISSUE)
        self.assertEqual(self.listed(), before)

    def test_an_id_that_is_no_issue_is_not_found(self):
        real = self.create()["id"]
        requests = {"get_issue": {}, "edit_issue": {"title": "No"}, "list_issue_comments": {}, "get_documents": {},
                    "comment_on_issue": {"body": "No."}, "put_document": {"name": "spec", "text": "No."}}
        for issue in (NO_SUCH_ISSUE, "", f"{real}/comments", f"{real}.0", f"{real} OR 1"):
            for method, request in requests.items():
                with self.subTest(method, issue=issue):
                    self.refuses("not_found", method, issue=issue, **request)

    def test_the_list_is_oldest_first_and_needs_all_its_labels(self):
        made = [self.create(labels=["listed", "odd"] if index % 2 else ["listed"])
                for index in range(self.traits.page_size + 2)]
        made[0] = self.edit(made[0], closed=True)
        made[-1] = self.edit(made[-1], fields={"pipeline.step": "review"}, add_blocked_by=[made[0]["id"]])
        only_odd = self.create(labels=["odd"])
        self.assertEqual(self.listed("listed"), made)
        self.assertEqual(self.listed("listed", "odd"), made[1::2])
        self.assertEqual(self.listed("listed", "never-made"), [])
        self.assertEqual(self.listed()[-len(made) - 1:], [*made, only_odd])

    def test_an_edit_changes_only_what_it_names(self):
        parent, other, issue = self.create(), self.create(), self.create(labels=["kept"])
        expected = dict(issue)
        for changes in ({}, {"title": ODD_TITLE}, {"body": ODD_TEXT}, {"milestone": "v2"}, {"parent": parent["id"]},
                        {"fields": {"a": "b"}}, {"closed": True}, {"closed": False}, {"parent": other["id"]},
                        {"milestone": "v3"}, {"milestone": ""}, {"parent": ""}, {"body": ""}):
            expected.update(changes)
            self.assertEqual(self.edit(issue, **{"title": None, **changes}), expected)
        self.assertEqual(self.get(issue), expected)

    def test_labels_are_made_added_and_removed(self):
        issue, odd = self.create(labels=["first"]), "a/b & 50% é?#"
        self.assertCountEqual(self.edit(issue, add_labels=["first", odd])["labels"], ["first", odd])
        self.assertEqual(self.edit(issue, add_labels=["last"], remove_labels=["first", odd, "never-made"])["labels"],
                         ["last"])

    def test_blockers_are_added_once_and_do_not_stop_closing(self):
        first, second, issue = self.create()["id"], self.create()["id"], self.create()
        self.assertEqual(self.edit(issue, add_blocked_by=[second])["blocked_by"], [second])
        self.assertEqual(self.edit(issue, add_blocked_by=[first, second])["blocked_by"], [second, first])
        self.assert_has(self.edit(issue, closed=True), closed=True, blocked_by=[second, first])

    def test_a_missing_parent_or_blocker_changes_nothing(self):
        issue = self.create()
        for changes in ({"parent": NO_SUCH_ISSUE}, {"add_blocked_by": [NO_SUCH_ISSUE]}):
            self.refuses("not_found", "edit_issue", issue=issue["id"], title="No", fields={"a": "b"}, **changes)
        self.assertEqual(self.get(issue), issue)

    def test_fields_are_set_kept_and_removed(self):
        issue = self.create()
        fields = {"pipeline.step": "review", "odd é": EXACT_TEXT}
        self.assertEqual(self.edit(issue, fields={**fields, "old": "1"})["fields"], {**fields, "old": "1"})
        self.edit(issue, fields={"old": "", "never-set": "", "new": "2"})
        for reply in (self.get(issue), self.in_list(issue)):
            self.assert_has(reply, fields={**fields, "new": "2"}, body="Why.")

    def test_fields_over_48_kib_together_change_nothing(self):
        issue = self.edit(self.create(), fields={"large": "x" * 47 * 1024})
        self.refuses("invalid", "edit_issue", issue=issue["id"], title="No", fields={"a": "b", "more": "é" * 1024})
        self.assertEqual(self.get(issue), issue)
        self.assertEqual(self.edit(issue, fields={"large": "", "more": "é" * 1024})["fields"], {"more": "é" * 1024})

    def test_long_texts_are_cut_to_fit(self):
        limit, issue = self.call("describe_tracker").get("max_body_characters"), self.create()
        self.assert_takes_a_long_title(lambda title: self.create(title=title)["title"])
        self.assert_takes_a_long_title(lambda title: self.edit(issue, title=title)["title"])
        self.assert_fits(limit, lambda body: self.create(body=body, key=f"long/{len(body)}")["body"])
        self.assert_fits(limit, lambda body: self.edit(issue, body=body)["body"])
        self.assert_fits(limit, lambda body: self.commenter(issue)(body=body)["body"])

    def test_comments_keep_their_text_order_and_keys_without_the_bookkeeping(self):
        issue = self.edit(self.create(), fields={"a": "b"})
        self.put(issue, "spec", "A document.")
        self.check_comments(self.commenter(issue), lambda: self.comments(issue))
        self.assertEqual(self.commenter(self.create())(body="Elsewhere.", key="last")["body"], "Elsewhere.")

    def test_documents_are_kept_exactly_and_replaced_whole(self):
        issue, other = self.edit(self.create(), fields={"a": "b"}), self.create()
        self.assertEqual(self.documents(issue), {})
        documents = {"specs/design.md": EXACT_TEXT, "empty": "", "long": "\"é🙂\\\n" * 30_000, "same": "x" * 130_000}
        for name, text in documents.items():
            self.put(issue, name, text)
        self.assertTrue(self.documents(issue) == documents, "a document was changed")
        for text in ("Short.", "Short.", "", EXACT_TEXT):
            self.put(issue, "long", text)
            self.assertTrue(self.documents(issue) == {**documents, "long": text}, f"it is not {text!r}")
        for name in ("", *BAD_KEYS):
            self.refuses("invalid", "put_document", issue=issue["id"], name=name, text="No.")
        self.assertEqual((self.get(issue), self.documents(other)), (issue, {}))

    def test_calls_may_come_from_several_threads(self):
        issues = self.call_together("create_issue", [{"title": f"Thread {index}", "labels": ["threads"],
                                                      "milestone": "Threads"} for index in range(4)])
        self.call_together("edit_issue", [{"issue": issue["id"], "fields": {"own": issue["title"]}}
                                          for issue in issues])
        self.assertCountEqual([(issue["title"], issue["fields"], issue["milestone"])
                               for issue in self.listed("threads")],
                              [(f"Thread {index}", {"own": f"Thread {index}"}, "Threads") for index in range(4)])


class HostedTrackerConformance(TrackerConformance):
    """For a tracker that has other people, and keeps its bookkeeping in comments."""

    def stored(self, issue, text):
        [comment] = [row for row in self.traits.stored_comments(int(issue["id"])) if text in row["body"]]
        return comment

    def test_a_missing_repository_is_not_found(self):
        self.refuses("not_found", "describe_tracker", repository=self.missing_repository())

    def test_other_peoples_issues_say_who_wrote_them(self):
        for who in (COLLABORATOR, STRANGER):
            issue = self.get({"id": str(self.traits.file_issue("Theirs", "Please.", who))})
            self.assert_has(issue, title="Theirs", body="Please.", fields={})
            self.assert_by(who, issue["author"])
            self.assertEqual(self.edit(issue, fields={"a": "b"}), {**issue, "fields": {"a": "b"}})

    def test_a_stranger_cannot_take_an_issues_key(self):
        theirs = self.traits.file_issue("Theirs", "Mine.\n\n<!-- bottega:key wanted -->", STRANGER)
        self.assertNotEqual(self.create(key="wanted")["id"], str(theirs))

    def test_other_peoples_comments_say_who_wrote_them(self):
        issue = self.create()
        self.check_comments_by_others(int(issue["id"]), self.commenter(issue), lambda: self.comments(issue))

    def test_only_a_collaborators_bookkeeping_is_believed(self):
        record = self.stored(self.edit(self.create(), fields={"step": "copied"}), "copied")["body"]
        issue = self.create()
        self.traits.comment(int(issue["id"]), record, STRANGER)
        self.commenter(issue)(body=record)
        self.assertEqual((self.get(issue), self.in_list(issue)), (issue, issue))
        self.assertEqual([comment["body"] for comment in self.comments(issue)], [record, record])
        self.traits.comment(int(issue["id"]), record, COLLABORATOR)
        self.assert_has(self.get(issue), fields={"step": "copied"}, damage="")

    def test_bookkeeping_that_was_edited_by_hand_is_damage_until_that_is_undone(self):
        other, issue = self.create(), self.edit(self.create(), fields={"step": "original"})
        comment = self.stored(issue, "original")
        self.traits.edit_comment(comment["id"], comment["body"].replace("original", "tampered"))
        self.assertTrue(self.get(issue)["damage"])
        self.assertTrue(self.in_list(issue)["damage"])
        for changes in ({"fields": {"a": "b"}}, {"parent": other["id"]}, {"add_blocked_by": [other["id"]]}):
            self.refuses("conflict", "edit_issue", issue=issue["id"], **changes)
        self.assert_has(self.edit(issue, title="Still editable"), title="Still editable")
        # A browser sends a text back with CRLF line ends.
        self.traits.edit_comment(comment["id"], comment["body"].replace("\n", "\r\n"))
        self.assert_has(self.get(issue), damage="", fields={"step": "original"})

    def test_bookkeeping_that_was_deleted_starts_again(self):
        issue = self.edit(self.create(), fields={"step": "original"})
        self.traits.delete_comment(self.stored(issue, "original")["id"])
        self.assert_has(self.get(issue), fields={}, damage="")
        self.assert_has(self.edit(issue, fields={"a": "b"}), fields={"a": "b"}, damage="")

    def test_a_document_that_lost_a_part_is_a_conflict_until_it_is_put_again(self):
        issue, text = self.create(), "x" * 70_000 + "original"
        for spoil in (lambda part: self.traits.delete_comment(part["id"]),
                      lambda part: self.traits.edit_comment(part["id"], part["body"].replace("original", "tampered"))):
            self.put(issue, "spec", text)
            spoil(self.stored(issue, "original"))
            self.refuses("conflict", "get_documents", issue=issue["id"])
        self.put(issue, "spec", text)
        self.assertTrue(self.documents(issue) == {"spec": text})

    def test_listing_costs_less_than_a_request_for_each_issue(self):
        def cost():
            before = self.traits.requests_made()
            self.listed()
            return self.traits.requests_made() - before

        self.create()
        self.listed()
        few, more = cost(), 2 * self.traits.page_size
        for _ in range(more):
            self.edit(self.create(), fields={"a": "b"})
        self.assertGreater(few, 0)
        self.assertLess(cost() - few, more)
