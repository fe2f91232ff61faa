"""Changing a campaign while it runs, its last review, and its pull requests that wait for a person."""
from support.campaign import BUILD, DIRECT, TARGET, UNATTENDED, Campaign, only_for
from support.github_stand_in import GitHubSandbox
from support.sandbox import NEEDS_WORK, QUESTIONS, READY, Sandbox, say

BLOCKED = "signal blocked 'it needs a cart'; echo Stuck."
FIX = 'echo fixed >> "src/$BOTTEGA_TITLE"; echo Fixed.'


class Steering(Campaign, Sandbox):
    def final_pull(self):
        return [pull for pull in self.json("pulls") if pull["head"] == TARGET][-1]

    def test_work_joins_a_live_container_in_its_order_and_dropped_work_is_named(self):
        self.splits("Shop", Cart="", Gifts="")
        self.turns(implement=[BLOCKED, BLOCKED, BUILD])
        root = self.designed(*UNATTENDED)
        self.campaign("run", code=3)
        cart, old = self.node("Cart")["id"], self.add("Old")
        for after in (root, "99"):
            self.campaign("add", "--title", "Never", "--parent", root, "--after", after, code=2)
        self.assertIn("makes a cycle", self.stderrs[-2])
        tips = self.add("Tips", "--parent", root, "--after", cart)
        self.campaign("add", "--issue", old, "--parent", root, "--after", tips)
        self.campaign("drop", self.node("Gifts")["id"], "--note", "Not this year.")
        self.assertEqual(self.states(), {"Shop": "ready", "Cart": "parked", "Gifts": "closed", "Tips": "blocked",
                                         "Old": "blocked"})
        self.campaign("unpark", cart)
        self.campaign("run", "--jobs", "3", code=4)
        self.assertEqual(self.seen_by("Old"), ["Cart", "Tips"])
        prompt = self.prompt("implement", 3)
        self.assertRegex(prompt, r"(?s)has dropped.*- Gifts. The user's last note on it: Not this year\.")
        self.assertEqual([text in prompt for text in ("The finer design.", "The design.", '"after"')],
                         [True, False, False])

    def test_an_unparked_leaf_takes_in_its_target_and_the_files_that_differ_are_its_own(self):
        self.splits("Shop", Pay="", Cart="")
        self.turns(implement=[f"echo half > half.txt; {BLOCKED}", BUILD])
        self.designed(*UNATTENDED)
        self.campaign("run", code=3)
        self.campaign("unpark", self.node("Pay")["id"])
        self.campaign("run", code=4)
        self.assertEqual(self.seen_by("Pay"), ["Cart"])
        self.assertIn("differ from the base\n\n```text\nhalf.txt\n```", self.prompt("implement", 3))

    def test_the_final_pull_request_leads_with_what_is_not_met_and_reject_opens_more_work(self):
        self.splits("Shop", Cart="")
        self.turns(review=only_for("Shop", f'[ -e "src/Add tax" ] && {{ {READY}; }} || {{ {NEEDS_WORK}; }}', READY))
        root = self.designed(*UNATTENDED)
        self.campaign("run", code=4)
        self.assertRegex(self.prompt("review", 2), "(?s)last review.*The requirements.")
        self.assertRegex(self.final_pull()["body"], "(?s)^## .* Not all requirements are met.*The list is empty")
        self.campaign("reject", root, "--note", "Add tax")
        self.campaign("run", code=4)
        self.assertEqual(self.landed(), ["Add tax", "Cart"])
        self.assertNotIn("Not all requirements", self.final_pull()["body"])

        self.merge_with_git(TARGET, method="squash")
        dispatches = self.roles()
        self.assertIn("is merged", self.campaign("reject", root, "--note", "More", code=2).stderr)
        self.bottega("note", root, "Too late.")
        self.campaign("run")
        self.assertEqual(self.roles(), dispatches)

    def test_a_conflict_of_the_final_pull_request_is_resolved_by_a_merge(self):
        self.splits("Shop", Cart="")
        self.turns(implement=[BUILD, "echo both > src/Cart; echo Resolved."])
        self.designed(*UNATTENDED)
        self.campaign("run", code=4)
        self.commit({"src/Cart": "theirs\n"})
        self.campaign("run", code=4)
        self.assertIn("merged in, with conflicts", self.prompt("implement", 2))
        self.merge_with_git(TARGET)
        self.campaign("run")
        self.assertEqual(self.git("show", "main:src/Cart", cwd=self.origin), "both")

    def test_lone_tasks_on_a_side_branch_get_one_pull_request(self):
        ids = [self.add("Cart"), self.add("Help")]
        self.campaign("init-task", *ids, "99", "--waive-prp", code=2)
        self.assertEqual(set(self.states().values()), {"unmanaged"})
        self.campaign("init-task", *ids, "--waive-prp", *DIRECT)
        self.campaign("run")
        self.campaign("run")
        [pull] = self.json("pulls")
        self.assertEqual((pull["head"], pull["base"]), (TARGET, self.trunk))
        self.assertRegex(pull["body"], "(?s)`Cart`.*`Help`")

    def test_a_side_branch_is_proposed_once_no_task_for_it_is_parked(self):
        self.turns(implement=only_for("Help", "exit 1", BUILD))
        self.lone_task("Cart", *DIRECT)
        stuck = [self.lone_task("Help", *DIRECT), self.lone_task("Pay", "--delivery", "direct")]
        for waited_for in (stuck, stuck[1:]):
            said = self.campaign("run", code=3).stderr
            self.assertIn(f"once these are unparked or dropped: {', '.join(waited_for)}\n", said)
            self.assertEqual(self.json("pulls"), [])
            self.campaign("drop", waited_for[0])
        self.campaign("run")
        self.assertEqual([pull["head"] for pull in self.json("pulls")], [TARGET])

    def test_max_open_counts_what_waits_and_what_will(self):
        for title in ("Cart", "Help", "Pay"):
            self.lone_task(title)
        self.campaign("run", "--jobs", "3", "--max-open", "2", code=4)
        self.assertEqual(self.states(), {"Cart": "waiting", "Help": "waiting", "Pay": "ready"})
        self.merge_with_git(self.node("Cart")["branch"])
        self.campaign("run", "--max-open", "2", code=4)
        self.assertEqual(self.node("Pay")["state"], "waiting")

    def test_a_question_is_no_document(self):
        self.turns(**{"generate-spec": [say("Which cart do you mean?"), say(QUESTIONS), say("The spec.")]})
        cart = self.lone_task("Cart")
        self.campaign("run", code=4)
        self.assertIn("is a question", self.prompt("generate-spec", 2))
        self.assertEqual(self.campaign("show", cart, "--document", "generate-spec").stdout, "The spec.\n")

    def test_a_brief_that_names_the_trunk_clears_a_target_that_was_staged(self):
        self.turns(grill=[say("Who buys?"), say("## Goal\nSell.\n\n## How it runs\n- Target: the trunk\n")])
        root = self.add("Shop")
        self.campaign("grill", root, "--target", TARGET, code=4)
        self.assertEqual(self.json("campaign", "grill", root, "--note", "Anyone.")["decisions"]["target"], "")

    def test_the_grill_settles_how_it_runs(self):
        brief = ("**Goal**\nSell.\n\n**How it runs**\n- Autonomy: `Unattended`\n- Delivery: direct\n"
                 f"- Target: {TARGET}.\n")
        self.turns(grill=[say("Who buys?"), say("Thanks, here it is.\n\n" + brief)])
        root = self.add("Shop")
        self.campaign("grill", root, code=4)
        file = self.json("campaign", "grill", root, "--note", "Anyone.", "--delivery", "pr")["brief_file"]
        self.campaign("init", root, "--brief", file)
        node = self.json("campaign", "set-mode", root, "--from-staged")
        self.assertEqual((node["autonomy"], node["delivery"], node["target"]), ("unattended", "pr", TARGET))
        self.assertEqual(self.campaign("show", root, "--document", "brief").stdout, brief)


class OnGitHub(Campaign, GitHubSandbox):
    def test_a_leaf_that_waits_for_a_person_has_its_failed_check_worked_on(self):
        self.turns(**{"apply-pr-feedback": FIX})
        self.lone_task("Cart")
        self.campaign("run", code=4)
        branch = self.node("Cart")["branch"]
        self.hosted.status(self.hosted.tip(branch), "build", "failure")
        self.campaign("run", code=4)
        self.assertEqual(self.git("show", f"{branch}:src/Cart", cwd=self.origin), "made\nfixed")

    def test_a_request_for_changes_on_the_final_pull_request_becomes_a_piece_after_any_conflict(self):
        self.splits("Shop", Cart="")
        self.turns(implement=[BUILD, "echo both > src/Cart; echo Resolved.", BUILD])
        self.designed(*DIRECT)
        self.campaign("run", code=4)
        self.hosted.review(self.node("Shop")["pull_request"], "REQUEST_CHANGES", "Add the tax.")
        self.hosted.push(self.trunk, {"src/Cart": "theirs\n"})
        for _ in range(2):
            self.campaign("run", code=4)
        self.assertEqual(self.roles().count("implement"), 3)
        self.assertIn("Add the tax.", self.prompt("implement", 3))
