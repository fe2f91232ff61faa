"""The `beads` tracker, with the real bd."""
import json
import unittest

from support import story
from support.campaign import DIRECT, TARGET, Campaign, ThreeLevels
from support.real_beads import BeadsSandbox, BeadsTraits
from support.release import RELEASED, answers_of_beads
from support.tracker_conformance import TrackerConformance


class Tracker(TrackerConformance, unittest.TestCase):
    @classmethod
    def make_traits(cls):
        return BeadsTraits(cls.addClassCleanup)

    def bd(self, *args):
        return self.traits.sandbox.bd(*args)

    def test_a_part_of_an_id_is_no_issue(self):
        self.refuses("not_found", "edit_issue", issue=self.create()["id"][:-1], closed=True)

    def test_a_body_that_bd_would_take_for_something_else_is_kept(self):
        for body in ("-", "--force", "@file", "a\0b", " \r\n"):
            issue = self.create(body=body)
            self.assertEqual((issue["body"], self.edit(issue, body=body + body[1:])["body"]), (body, body + body[1:]))

    def test_other_tools_metadata_stays_and_a_removed_field_is_gone(self):
        issue = self.edit(self.create(), fields={"pipeline.step": "007", "pipeline.old": "1"})
        self.bd("update", issue["id"], "--set-metadata", "team=2")
        self.addCleanup(self.traits.sandbox.wrap_bd)
        self.traits.sandbox.wrap_bd('[ "$1" != update ] || [ -n "$INNER" ] || '
                                    'INNER=1 "$0" update "$2" --set-metadata team=3 >&2 </dev/null')
        self.assert_has(self.edit(issue, fields={"pipeline.old": ""}), fields={"pipeline.step": "007"}, damage="")
        metadata = self.bd("show", issue["id"])[0]["metadata"]
        self.assertEqual({key: metadata[key] for key in metadata if not key.startswith("bottega")},
                         {"pipeline.step": "007", "team": 3})

    def test_what_a_person_does_with_bd_is_seen(self):
        parent, blocker, issue = self.create()["id"], self.create()["id"], self.create()
        self.bd("update", issue["id"], "--parent", parent, "--status", "blocked")
        self.bd("dep", "add", issue["id"], blocker)
        self.bd("comments", "add", issue["id"], "Mind the tax.")
        self.assert_has(self.edit(issue, activity="not-begun"), parent=parent, blocked_by=[blocker])
        self.assertEqual(self.bd("show", issue["id"])[0]["status"], "blocked")
        self.assertEqual([(one["body"], one["key"]) for one in self.comments(issue)], [("Mind the tax.", "")])

    def test_an_issue_with_an_open_blocker_and_child_is_closed_where_update_refuses_that(self):
        issue = self.edit(self.create(), add_blocked_by=[self.create()["id"]])
        self.create(parent=issue["id"])
        self.addCleanup(self.traits.sandbox.wrap_bd)
        self.traits.sandbox.wrap_bd('case "$*" in *--status=closed*) echo cannot close blocked issue >&2; exit 1; esac')
        dropped = {"closed": True, "fields": {"why": "dropped"}}
        self.assert_has(self.edit(issue, **dropped), **dropped)
        self.assertEqual(self.bd("show", issue["id"])[0]["status"], "closed")

    def test_a_document_that_was_cut_short_leaves_the_old_one(self):
        issue = self.create()
        self.put(issue, "spec", "Old.")
        self.bd("comments", "add", issue["id"], "Half\n\n<!-- bottega:text 1 document spec 2 1/2 -->")
        self.assertEqual((self.documents(issue), self.comments(issue)), ({"spec": "Old."}, []))
        self.put(issue, "spec", "New.")
        self.assertEqual(self.documents(issue), {"spec": "New."})

    def test_what_each_release_stored_is_read_whole(self):
        files = sorted(RELEASED.glob("*/beads.json"))
        self.assertTrue(files)
        for file in files:
            shown, answers = json.loads(file.read_text()).values()
            issue = self.bd("create", shown["title"], "--description", shown["description"],
                            "--metadata", json.dumps(shown["metadata"]))["id"]
            for comment in shown["comments"]:
                self.bd("comments", "add", issue, comment["text"])
            self.assertLessEqual(answers.items(), answers_of_beads(self.traits, issue).items())

    def test_what_a_newer_bottega_wrote_is_refused(self):
        issue = self.create()
        self.addCleanup(self.bd, "update", issue["id"], "--unset-metadata", "bottega")
        self.bd("comments", "add", issue["id"], "Text\n\n<!-- bottega:text 2 of another shape -->")
        self.assertIn("newer", self.refuses("unsupported", "get_documents", issue=issue["id"]).message)
        self.bd("update", issue["id"], "--metadata", json.dumps({"bottega": {"version": 2}}))
        self.assertIn("newer", self.refuses("unsupported", "get_issue", issue=issue["id"]).message)

    def test_the_envelope_of_later_versions_is_read(self):
        issue = self.create()
        self.addCleanup(self.traits.sandbox.wrap_bd)
        self.traits.sandbox.wrap_bd("""[ -n "$INNER" ] || { echo '{"schema_version": 1, "data":'
            INNER=1 "$0" "$@"; echo '}'; exit; }""")
        self.assertEqual(self.get(issue), issue)


class OnBeads(BeadsSandbox):
    def commit(self, files):
        if "bottega.json" in files:
            files = {**files, "bottega.json": {**files["bottega.json"], "tracker": "beads"}}
        super().commit(files)

    def statuses_in_bd(self):
        return {row["title"]: row["status"] for row in self.bd("list", "--all")}


class WholeCampaign(ThreeLevels, OnBeads):
    def merge_final_pull(self, url):
        closed = dict.fromkeys(("Catalog", "List", "Search", "Cart", "Help"), "closed")
        self.assertEqual(self.statuses_in_bd(), {"Shop": "in_progress", **closed})
        self.assertEqual(self.git("status", "--porcelain"), "")
        self.take_calls()
        self.campaign("status")
        self.assertEqual(self.take_calls(), ["list"])
        self.merge_with_git(TARGET)


class InBeadsTerms(Campaign, OnBeads):
    def test_bd_shows_what_is_ready_what_is_parked_and_what_was_discovered(self):
        backlog = self.add("Backlog")
        find = f'"$BOTTEGA_BIN" campaign discover --title Typo --description Fix. --parent {backlog} >&2'
        self.turns(implement=f'{find} --from "$BOTTEGA_SUBJECT"; signal blocked "no prices"; echo Stuck.')
        self.splits("Shop", Cart="", Help="Cart")
        shop = self.designed(*DIRECT)
        self.campaign("run", shop, code=3)
        ids = {title: node["id"] for title, node in self.nodes().items()}
        self.assertEqual({row["title"] for row in self.bd("ready")}, {"Backlog", "Typo"})
        self.assertEqual(self.statuses_in_bd()["Cart"], "blocked")
        for title, edges in (("Help", {"Shop": "parent-child", "Cart": "blocks"}),
                             ("Typo", {"Backlog": "parent-child", "Cart": "discovered-from"})):
            [shown] = self.bd("show", ids[title])
            self.assertEqual({one["title"]: one["dependency_type"] for one in shown["dependencies"]}, edges)
            self.assertEqual(shown["metadata"]["pipeline.step"], self.node(title)["step"])

    def test_bookkeeping_that_was_edited_with_bd_is_not_believed_and_can_be_put_back(self):
        cart = self.bd("create", "Cart")["id"]
        self.campaign("init-task", cart, "--waive-prp", *DIRECT)
        self.bd("update", cart, "--set-metadata", "pipeline.target=main")
        self.campaign("run", code=3)
        self.assert_parked("Cart", "edited", f"bd update {cart} --unset-metadata bottega")
        self.bd("update", cart, "--unset-metadata", "bottega")
        self.campaign("unpark", cart)
        self.campaign("run")
        self.assertEqual((self.landed(), self.statuses_in_bd()), (["Cart"], {"Cart": "closed"}))

    def test_doctor_names_what_is_missing(self):
        self.assertNotIn("can undo", self.bottega("doctor").stderr)
        self.wrap_bd("""[ "$1" != version ] || exec echo '{"version": "1.0.4"}'""")
        self.assertIn("bd 1.0.4 can undo", self.bottega("doctor").stderr)
        (self.repo / ".beads").rename(self.root / "moved")
        self.assertRegex(self.bottega("doctor", code=2).stdout, "no beads database\n.*fix: bd init")
        (self.bin / "bd").unlink()
        self.assertIn("install beads", self.bottega("doctor", code=2).stdout)


class Stories(story.Story, OnBeads):
    def test_bd_never_offers_a_scenario_that_is_being_worked_on_or_escalated(self):
        self.turns(green=story.only_for("remove-note", "signal blocked 'no idea'; echo Stuck.",
                                        f'(cd {self.repo}; bd ready) > "$STAGE/ready"; {story.GREEN}'))
        self.spec_approved()
        self.atdd("run", code=3)
        self.assertEqual([title in (self.stage / "ready").read_text() for title in ("Add note", "Remove note")],
                         [False, True])
        self.assertEqual(self.statuses_in_bd(), {"[Goal] Keep notes": "in_progress", "[US] notes": "in_progress",
                                                 "[Scenario] Add note": "closed", "[Scenario] Remove note": "blocked"})

    def test_a_scenario_that_goes_on_with_an_acceptance_is_no_longer_blocked(self):
        settings = json.loads((self.repo / "bottega.json").read_text())
        self.commit({"bottega.json": {**settings, "accept": "person"}})
        self.turns(green=f"rm -f tests/base.sh; {story.GREEN}")
        self.write_features(story.ONE_SCENARIO)
        self.spec_approved()
        self.atdd("run", code=3)
        self.assertEqual(self.statuses_in_bd()["[Scenario] Add note"], "blocked")
        self.atdd("retry", "add-note", "--accept", "tests/base.sh", "--reason", "it is obsolete")
        self.assertEqual(self.statuses_in_bd()["[Scenario] Add note"], "in_progress")
