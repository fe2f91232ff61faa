"""Campaigns on each tracker: `local`, a real Gitea and the stand-in for GitHub."""
import json
import re
import shutil

from support.campaign import DIRECT, TARGET, UNATTENDED, Campaign, ThreeLevels
from support.github_stand_in import ACCOUNT, STRANGER, GitHubSandbox
from support.real_gitea import GiteaSandbox
from support.sandbox import Sandbox


def number_in(url):
    return int(url.rpartition("/")[2])


class OnLocal(ThreeLevels, Sandbox):
    def merge_final_pull(self, url):
        self.merge_with_git(TARGET)

    def test_a_listing_in_parts_is_whole_even_when_a_part_has_no_node(self):
        self.add("First")
        self.sql("""WITH RECURSIVE next(number) AS (SELECT 2 UNION SELECT number + 1 FROM next WHERE number < 800)
            INSERT INTO issues SELECT next.number, title, body, closed, author,
              iif(next.number BETWEEN 150 AND 450, '[]', labels), milestone, parent, blocked_by, fields, NULL
            FROM next, issues""")
        self.assertEqual([int(node["id"]) for node in self.json("campaign", "status")],
                         [*range(1, 150), *range(451, 801)])


class OnGitea(ThreeLevels, GiteaSandbox):
    def merge_final_pull(self, url):
        self.forge.merge(number_in(url), "merge")


class OnGitHub(ThreeLevels, GitHubSandbox):
    def merge_final_pull(self, url):
        self.hosted.merge(number_in(url))


class PeopleAndOutages(Campaign, GitHubSandbox):
    def split_in_two(self):
        """Gives the id of Cart. Neither it nor Help has begun."""
        self.splits("Shop", Cart="", Help="")
        self.shop = self.designed(*DIRECT)
        self.campaign("set-mode", self.shop, "--autonomy", "step")
        self.campaign("run", code=4)
        self.campaign("set-mode", self.shop, "--autonomy", "wave")
        return self.node("Cart")["id"]

    def bookkeeping_of(self, node):
        [comment] = [comment for comment in self.hosted.comments(node) if "pipeline.step" in comment["body"]]
        return comment

    def assert_only_cart_is_parked(self, *words):
        self.campaign("run", code=3)
        self.assert_parked("Cart", *words)
        self.assertEqual((self.landed(), self.node("Shop")["state"]), (["Help"], "waiting"))

    def assert_the_rest_lands(self, pieces=("Cart", "Help")):
        self.campaign("run", code=4)
        self.assertEqual((self.landed(), self.node("Shop")["step"]), (list(pieces), "integrate"))

    def test_edited_bookkeeping_parks_the_node_and_is_not_believed(self):
        cart = self.split_in_two()
        comment = self.bookkeeping_of(cart)
        edited = comment["body"].replace("generate-spec", "deliver").replace("implement", "deliver")
        self.hosted.send("PATCH", f"/issues/comments/{comment['id']}", body=edited)
        self.assert_only_cart_is_parked("fix the machinery", "edited")
        self.rejects("campaign", "unpark", cart, cause="edited", hint="delete that comment")
        self.hosted.send("DELETE", f"/issues/comments/{comment['id']}")
        self.campaign("unpark", cart)
        self.assert_the_rest_lands()

    def test_deleted_bookkeeping_parks_the_node_and_a_strangers_copy_does_not_count(self):
        cart = self.split_in_two()
        comment = self.bookkeeping_of(cart)
        self.hosted.send("DELETE", f"/issues/comments/{comment['id']}")
        self.hosted.comment(cart, comment["body"], STRANGER)
        self.assert_only_cart_is_parked("deleted")
        self.campaign("unpark", cart)
        self.assert_the_rest_lands()

    def test_a_child_closed_by_hand_is_not_taken_for_done(self):
        cart = self.split_in_two()
        self.hosted.send("PATCH", f"/issues/{cart}", state="closed")
        self.assert_only_cart_is_parked("decide", "closed by hand")
        self.campaign("unpark", cart, "--drop")
        self.assert_the_rest_lands(["Help"])
        self.assertIn("dropped, and not part of this", self.hosted.pulls()[-1]["body"])

    def test_a_child_added_by_hand_parks_its_container_until_it_is_taken_in(self):
        self.split_in_two()
        before = self.bookkeeping_of(self.shop)
        self.add("Wish", "--parent", self.shop)
        # The child names its parent, and the parent knows nothing of it.
        self.hosted.send("PATCH", f"/issues/comments/{before['id']}", ACCOUNT, body=before["body"])
        self.campaign("run", code=3)
        self.assert_parked("Shop", "added by hand")
        self.assertEqual(self.landed(), ["Cart", "Help"])
        self.campaign("unpark", self.shop)
        self.assert_the_rest_lands(["Cart", "Help", "Wish"])

    def test_a_forge_that_goes_away_parks_the_node_and_costs_no_attempt(self):
        cart, _ = self.lone_task("Cart", *UNATTENDED), self.lone_task("Help", *DIRECT)
        self.github.inject("pulls/create", times=4, status=503, message="Away", headers={"retry-after": "0"})
        self.campaign("run", code=3)
        self.assert_parked("Cart", "fix the machinery", "Away")
        self.assertEqual(self.landed(), ["Help"])
        self.campaign("unpark", cart)
        self.campaign("run")
        self.assertEqual((self.landed(), self.roles().count("implement")), (["Cart", "Help"], 2))

    def test_a_tracker_that_takes_no_writes_for_a_while_is_outlasted_by_watching(self):
        cart = self.lone_task("Cart", *DIRECT)
        away = {"times": 8, "status": 503, "message": "Away", "headers": {"retry-after": "0"}}
        self.github.inject("issues/update-comment", **away)
        self.assertIn(f"next: bottega run {cart}", self.campaign("run", code=3).stdout)
        self.github.inject("issues/update-comment", **away)
        self.skipping("campaign", "run", "--watch")
        self.assertEqual(self.landed(), ["Cart"])

    def test_a_new_clone_with_no_data_goes_on_from_the_tracker_and_the_remote(self):
        self.splits("Shop", Cart="", Help="Cart")
        self.designed("--target", TARGET)
        self.campaign("run", code=4)
        settings = (self.repo / ".git/config").read_text()
        for folder in (self.data, self.repo, self.root / "notes-worktrees"):
            shutil.rmtree(folder)
        self.git("clone", "-q", self.origin, self.repo, cwd=self.root)
        (self.repo / ".git/config").write_text(settings)

        self.hosted.merge(number_in(self.node("Cart")["pull_request_url"]))
        self.campaign("run", code=4)
        self.assertEqual(self.states(), {"Shop": "waiting", "Cart": "closed", "Help": "waiting"})
        self.assertEqual(self.seen_by("Help"), ["Cart"])
        for document in ("Sell things.", "The requirements.", "The finer design.", "Spec of Help."):
            self.assertIn(document, self.prompt("implement", 2))

    def test_watching_goes_on_when_a_person_merges(self):
        self.lone_task("Cart")

        def merge(_slept):
            for pull in self.hosted.pulls():
                if pull["state"] == "open":
                    self.hosted.merge(pull["number"])
        self.skipping("campaign", "run", "--watch", on_sleep=merge)
        self.assertEqual(self.landed(self.trunk), ["Cart"])

    def test_a_pass_over_an_unchanged_tree_costs_calls_by_the_page(self):
        self.turns(**{"generate-spec": "exit 1"})

        def calls_with(children):
            (self.stage / "children.Shop").write_text(json.dumps(
                [{"title": f"Piece {n}", "after": ["Piece 0"] if n else []} for n in range(children)]))
            self.designed(*DIRECT)
            self.campaign("run", code=3)
            self.github.take_requests()
            self.campaign("run", code=3)
            return len(self.github.take_requests())
        few = calls_with(2)
        self.assertEqual(calls_with(20), few)
        self.assertLess(few, 10)

    def test_requests_follow_the_campaigns_size_and_not_the_repositorys(self):
        self.hosted.add_bystanders(issues=10_000)
        self.splits("Shop", Cart="", Help="")
        self.designed(*DIRECT)
        self.hosted.add_bystanders(comments=10_000)
        self.assert_the_rest_lands()
        later_pages = [request["path"] for request in self.github.take_requests()
                       if re.search(r"[?&]page=(?![12]\b)", request["path"])]
        self.assertEqual(later_pages, [])

    def test_a_node_that_the_listing_does_not_show_yet_is_run(self):
        self.lone_task("Cart", *DIRECT)
        self.github.configure(lagging=True)
        self.campaign("run")
        self.assertEqual(self.landed(), ["Cart"])
