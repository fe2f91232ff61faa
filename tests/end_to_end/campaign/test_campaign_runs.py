"""Floors, worktrees, delivery and the scheduler of `campaign run`."""
import json
from pathlib import Path

from support.campaign import BUILD, DIRECT, TARGET, UNATTENDED, Campaign, only_for
from support.promises import InCampaign
from support.sandbox import NEEDS_WORK, READY, Sandbox, usage_limit, write_script

# Neither agent ends before both have begun, so both were cut from the same commit.
MEET = ('touch "$STAGE/began.$BOTTEGA_TITLE"; '
        'until [ -e "$STAGE/began.Cart" ] && [ -e "$STAGE/began.Help" ]; do sleep 0.05; done; ')
CLASH = MEET + 'echo "$BOTTEGA_TITLE" > README.md; echo Built.'
RESOLVE = "printf 'Cart\\nHelp\\n' > README.md; echo Resolved."


class Floors(Campaign, Sandbox):
    def test_no_reviewer_sees_a_claim_or_a_red_suite_and_the_rest_goes_on(self):
        self.turns(implement=[only_for("Cart", turn, BUILD) for turn in
                              ("echo 'All done.'", "echo 'echo it broke; false' > tests/cart.sh; echo Done.")])
        cart, _ = self.lone_task("Cart", *DIRECT), self.lone_task("Help", *DIRECT)
        self.campaign("run", code=3)
        self.assertEqual((self.roles().count("implement"), self.roles().count("review")), (4, 1))
        self.assertIn("it broke", self.prompt("implement", 3))
        self.assertEqual(self.assert_parked("Cart", "fix the work")["next"], f"bottega resume {cart}")

        self.turns(implement="rm tests/cart.sh; " + BUILD)
        self.campaign("unpark", cart, "--note", "Drop that test.")
        self.campaign("run")
        self.assertIn("Drop that test.", self.prompt("implement", 5))
        self.assertEqual(self.landed(), ["Cart", "Help"])

    def test_findings_go_back_to_the_implementer_until_the_attempts_run_out(self):
        self.turns(review=NEEDS_WORK)
        self.lone_task("Cart")
        self.campaign("run", code=3)
        self.assertEqual(self.roles(), ["generate-spec", *["implement", "review"] * 3])
        self.assertIn("The list is empty.", self.prompt("implement", 2))
        self.assertEqual(self.json("pulls"), [])

    def test_a_failed_dispatch_and_a_broken_command_blame_the_machinery_at_once(self):
        self.change_manifest(lambda manifest: manifest["steps"]["implement"]["verify"].append("command: exit 127"))
        self.turns(implement=only_for("Cart", "exit 1", BUILD))
        self.lone_task("Cart"), self.lone_task("Help")
        self.campaign("run", code=3)
        self.assert_parked("Cart", "fix the machinery", "dispatch-failed")
        self.assert_parked("Help", "fix the machinery", "exit 127")
        self.assertEqual(self.roles().count("implement"), 2)

    def test_a_reviewer_that_edits_is_not_heard(self):
        self.turns(review="echo mine > src/Cart; " + READY)
        self.lone_task("Cart", *DIRECT)
        self.campaign("run", code=3)
        self.assertEqual((self.landed(), self.node("Cart")["step"]), ([], "review"))

    def test_an_edit_after_the_review_is_reviewed_before_it_is_pushed(self):
        self.lone_task("Cart")
        self.campaign("run", code=4)
        cart = self.node("Cart")
        (Path(cart["worktree"]) / "src/Cart").write_text("by hand\n")
        self.campaign("run", code=4)
        self.assertEqual(self.roles(), ["generate-spec", "implement", "review", "review"])
        self.assertEqual(self.git("show", f"{cart['branch']}:src/Cart", cwd=self.origin), "by hand")

    def test_a_commit_in_the_worktree_just_before_the_push_is_reviewed_too(self):
        self.lone_task("Cart", *DIRECT)
        self.killed_at_first_push()
        worktree = self.node("Cart")["worktree"]
        (Path(worktree) / "src/Cart").write_text("by hand\n")
        self.git("commit", "-qam", "Mine", cwd=worktree)
        self.campaign("run")
        self.assertEqual(self.roles(), ["generate-spec", "implement", "review", "review"])
        self.assertEqual(self.git("show", f"{TARGET}:src/Cart", cwd=self.origin), "by hand")

    def test_a_conflict_fix_passes_the_implementers_gate_again(self):
        self.change_manifest(lambda manifest: manifest["steps"]["implement"].update(gate="human"))
        self.turns(**{"implement": ["echo Cart | tee README.md", "echo 'It stands.'"], "apply-pr-feedback": RESOLVE})
        cart = self.lone_task("Cart", *DIRECT)
        self.campaign("run", code=4)
        self.colleague(f"git switch -q {TARGET}; echo Help > README.md; git commit -qam Help; git push -q")
        for code in (4, 0):
            self.assertEqual(self.git("show", f"{TARGET}:README.md", cwd=self.origin), "Help")
            self.campaign("complete", cart, "--step", "implement")
            self.campaign("run", code=code)
        self.assertEqual(self.git("show", f"{TARGET}:README.md", cwd=self.origin), "Cart\nHelp")

    def test_without_a_test_command_no_floor_is_left_out(self):
        self.change_manifest(lambda manifest: manifest["steps"]["implement"].update(gate="human"))
        cart = self.lone_task("Cart", *DIRECT)
        self.campaign("run", code=4)
        self.set_settings(test_cmd="")
        self.rejects("campaign", "run", "--watch", cause="no test_cmd", hint="bottega.json")
        self.rejects("campaign", "complete", cart, "--step", "implement", cause="now not set", hint="--new-settings")
        complaint = self.campaign("complete", cart, "--step", "implement", "--new-settings", code=2).stderr
        self.assert_one_error(complaint, "no test_cmd", "status")

    def test_a_deep_campaign_whose_branch_is_red_is_not_proposed_whatever_its_worktree_holds(self):
        self.splits("Shop", Cart="")
        shop = self.designed(*DIRECT)
        self.campaign("set-mode", shop, "--autonomy", "step")
        while self.states().get("Cart") != "closed":
            self.campaign("run", code=4)
        self.colleague(f"git switch -q {TARGET}; echo false > tests/base.sh; git commit -qam Break; git push -q")
        self.campaign("set-mode", shop, "--autonomy", "wave")
        self.campaign("run", code=3)
        worktree = self.assert_parked("Shop", "suite-red", "push a fix")["worktree"]
        (Path(worktree) / "tests/base.sh").write_text("true\n")
        self.campaign("unpark", shop)
        self.assertIn("set aside", self.campaign("run", code=3).stderr)
        self.assertEqual(self.json("pulls"), [])


class Delivery(Campaign, Sandbox):
    def test_a_merge_a_squash_and_a_rebase_are_each_proved_and_waiting_costs_nothing(self):
        methods = ("merge", "squash", "rebase")
        for method in methods:
            self.lone_task(method)
        for _ in range(4):
            self.campaign("run", code=4)
        for method in methods:
            self.merge_with_git(self.node(method)["branch"], method=method)
        self.campaign("run")
        self.assertEqual(len(self.roles()), 9)
        self.assertEqual((self.remote_branches(), self.git("branch", "--list", "task/*")), (["main", TARGET], ""))

    def test_work_that_did_not_land_keeps_its_worktree(self):
        self.lone_task("Cart")
        self.campaign("run", code=4)
        cart = self.node("Cart")
        self.merge_with_git(cart["branch"])
        (Path(cart["worktree"]) / "idea.txt").write_text("Later.\n")
        self.assertIn("did not land", self.campaign("run").stderr)
        self.assertTrue((Path(cart["worktree"]) / "idea.txt").exists())
        self.assertIn(cart["worktree"], self.campaign("status").stdout)

    def test_a_closed_pull_request_parks_the_node_and_unpark_opens_another(self):
        cart = self.lone_task("Cart")
        self.campaign("run", code=4)
        self.git("push", "-q", "origin", "--delete", self.node("Cart")["branch"])
        self.campaign("run", code=3)
        self.assertTrue(Path(self.assert_parked("Cart", "pull-closed")["worktree"]).exists())
        self.campaign("unpark", cart)
        self.campaign("run", code=4)
        self.assertEqual([pull["state"] for pull in self.json("pulls")], ["closed", "open"])

    def test_accepting_a_finding_after_a_closed_pull_request_opens_another_too(self):
        self.turns(implement=f"{BUILD}; rm tests/base.sh; echo true > tests/other.sh",
                   review="signal ready 'it is needless' --accept tests/base.sh new-tests; echo Fine.")
        self.commit({"tests/base.sh": "test -d tests\n"})
        cart = self.lone_task("Cart")
        self.campaign("run", code=4)
        self.git("push", "-q", "origin", "--delete", self.node("Cart")["branch"])
        self.campaign("run", code=3)
        self.bottega("resume", cart, "--accept", "tests/base.sh", "--reason", "It is needless.", code=4)
        self.assertEqual([pull["state"] for pull in self.json("pulls")], ["closed", "open"])

    def test_a_rejected_pull_request_is_reworked_and_reviewed(self):
        cart = self.lone_task("Cart")
        self.campaign("run", code=4)
        self.turns(implement="echo better > src/Cart; echo Done.")
        self.campaign("reject", cart, "--note", "Make it better.")
        self.campaign("run", code=4)
        self.assertEqual(self.roles()[3:], ["implement", "review"])
        self.assertEqual(self.git("show", f"task/{cart}:src/Cart", cwd=self.origin), "better")

    def test_the_rework_gets_its_own_pull_request_when_the_rejected_one_is_merged(self):
        cart = self.lone_task("Cart")
        self.campaign("run", code=4)
        self.turns(implement="echo better > src/Cart; echo Done.")
        self.campaign("reject", cart, "--note", "Make it better.")
        self.merge_with_git(f"task/{cart}")
        self.campaign("run", code=4)
        self.assertEqual([pull["state"] for pull in self.json("pulls")], ["merged", "open"])
        self.merge_with_git(f"task/{cart}")
        self.campaign("run")
        self.assertEqual(self.git("show", "main:src/Cart", cwd=self.origin), "better")

    def assert_it_goes_by_pull_request_instead(self, cart):
        self.campaign("run", code=4)
        self.assertEqual([(pull["head"], pull["state"]) for pull in self.json("pulls")], [(f"task/{cart}", "open")])
        self.assertEqual(self.landed(), [])

    def test_a_direct_commit_that_is_declined_can_go_by_pull_request(self):
        cart = self.lone_task("Cart", *DIRECT)
        write_script(self.origin / "hooks/update", f'[ "$1" != refs/heads/{TARGET} ]')
        self.campaign("run", code=3)
        self.campaign("set-mode", cart, "--delivery", "pr")
        self.campaign("unpark", cart)
        self.assert_it_goes_by_pull_request_instead(cart)

    def test_the_delivery_can_change_just_before_a_direct_commit(self):
        cart = self.lone_task("Cart", *DIRECT)
        self.killed_at_first_push()
        self.campaign("set-mode", cart, "--delivery", "pr")
        self.assert_it_goes_by_pull_request_instead(cart)

    def test_a_run_under_way_stops_merging_when_the_autonomy_is_lowered(self):
        self.turns(implement=f'echo $$ > "$STAGE/pid"; until [ -e "$STAGE/go" ]; do sleep 0.05; done; {BUILD}')
        self.splits("Shop", Cart="")
        shop = self.designed(*UNATTENDED)
        run = self.spawn("campaign", "run")
        self.wait_for_pid("pid")
        self.campaign("set-mode", shop, "--autonomy", "wave")
        (self.stage / "go").touch()
        self.assertEqual((run.wait(), self.landed()), (4, []))

    def test_no_setting_moves_the_trunk(self):
        trunk = self.git("rev-parse", "main", cwd=self.origin)
        self.lone_task("Cart", "--delivery", "direct")
        self.lone_task("Help", "--autonomy", "unattended", "--target", "main")
        self.campaign("run", code=3)
        self.assert_parked("Cart", "never moves the trunk")
        self.assertEqual((self.node("Help")["state"], self.git("rev-parse", "main", cwd=self.origin)),
                         ("waiting", trunk))

    def clash(self, *flags, code=0):
        self.turns(implement=CLASH)
        self.lone_task("Cart", *flags), self.lone_task("Help", *flags)
        self.campaign("run", "--jobs", "2", code=code)

    def assert_resolved_and_reviewed(self, branch=TARGET):
        self.assertEqual(self.roles()[-2:], ["apply-pr-feedback", "review"])
        self.assertEqual(self.git("show", f"{branch}:README.md", cwd=self.origin), "Cart\nHelp")

    def test_a_conflict_at_a_merge_goes_to_an_agent_and_through_review(self):
        self.turns(**{"apply-pr-feedback": RESOLVE})
        self.clash(*UNATTENDED)
        self.assert_resolved_and_reviewed()

    def test_a_conflict_at_a_direct_commit_does_too(self):
        self.turns(**{"apply-pr-feedback": RESOLVE})
        self.clash(*DIRECT)
        self.assert_resolved_and_reviewed()
        self.assertEqual(self.git("rev-list", "--count", f"main..{TARGET}", cwd=self.origin), "2")

    def test_a_conflict_in_a_pull_request_that_waits_for_a_person_does_too(self):
        self.turns(**{"apply-pr-feedback": RESOLVE})
        self.clash(code=4)
        self.merge_with_git(self.node("Cart")["branch"])
        self.campaign("run", code=4)
        self.assert_resolved_and_reviewed(self.node("Help")["branch"])

    def test_conflict_markers_never_land(self):
        self.turns(**{"apply-pr-feedback": "git add -A; echo 'I resolved it.'"})
        self.clash(*DIRECT, code=3)
        self.assertEqual(self.roles().count("apply-pr-feedback"), 4)  # The one in the lane costs no attempt.
        self.assertIn(self.git("show", f"{TARGET}:README.md", cwd=self.origin), ("Cart", "Help"))

    def test_two_that_pass_alone_and_fail_together_never_both_land(self):
        self.colleague(f"git switch -q {TARGET}; echo '[ ! -e src/Cart ] || [ ! -e src/Help ]' > tests/base.sh; "
                       "git commit -qam Either; git push -q")
        self.turns(**{"implement": MEET + BUILD, "apply-pr-feedback": "echo 'They contradict each other.'"})
        self.lone_task("Cart", *UNATTENDED), self.lone_task("Help", *DIRECT)
        self.campaign("run", "--jobs", "2", code=3)
        self.assertEqual((len(self.landed()), sorted(self.states().values())), (1, ["closed", "parked"]))


class SharedWorktree(Campaign, Sandbox):
    def setUp(self):
        super().setUp()
        self.shared = self.root / "dev"
        self.git("worktree", "add", "-q", "--detach", self.shared)
        self.set_settings(shared_worktree="../dev")

    def test_it_serves_one_node_at_a_time_and_is_handed_back(self):
        self.lone_task("Cart"), self.lone_task("Help")
        self.campaign("run", code=4)
        self.assertEqual([self.node(title)["worktree"] == str(self.shared) for title in ("Cart", "Help")],
                         [True, False])
        self.merge_with_git(self.node("Cart")["branch"])
        self.lone_task("Wish")
        self.campaign("run", code=4)
        self.assertEqual(self.node("Wish")["worktree"], str(self.shared))

    def test_its_ignored_files_outlast_a_setup_that_edits(self):
        (self.repo / ".git/info").mkdir(exist_ok=True)
        (self.repo / ".git/info/exclude").write_text("data/\n")
        (self.shared / "data").mkdir()
        (self.shared / "data/rates.csv").write_text("Mine.\n")
        self.set_settings(setup_cmd='echo 1 > README.md; pwd >> "$STAGE/setups"')
        self.lone_task("Cart", *DIRECT)
        self.campaign("run")
        self.assertIn(str(self.shared), (self.stage / "setups").read_text().split())
        self.assertEqual((self.shared / "data/rates.csv").read_text(), "Mine.\n")

    def test_it_is_left_alone_when_it_holds_anything(self):
        (self.shared / "mine.txt").write_text("Mine.\n")
        self.lone_task("Cart", *DIRECT)
        self.campaign("run")
        self.assertEqual(self.git("status", "--porcelain", "--branch", cwd=self.shared),
                         "## HEAD (no branch)\n?? mine.txt")


class Scheduling(Campaign, Sandbox):
    def test_step_autonomy_rests_after_each_step(self):
        self.lone_task("Cart", *DIRECT, "--autonomy", "step")
        for step in ("implement", "review", "deliver"):
            self.campaign("run", code=4)
            self.assertEqual(self.node("Cart")["step"], step)
        self.campaign("run")

    def test_a_budget_stops_dispatches_and_the_next_run_goes_on(self):
        self.lone_task("Cart", *DIRECT)
        self.campaign("run", "--budget", "0.02", code=3)
        self.assertEqual(self.roles(), ["generate-spec", "implement"])
        self.campaign("run")
        self.assertEqual(len(self.roles()), 3)

    def test_a_usage_limit_is_waited_out_and_is_no_attempt(self):
        self.change_manifest(lambda manifest: manifest.update(max_attempts=1))
        self.turns(implement=[usage_limit(3600), BUILD])
        self.lone_task("Cart", *DIRECT)
        self.assertGreater(self.skipping("campaign", "run").slept, 3000)

    def test_a_second_run_leaves_a_running_node_alone(self):
        self.turns(implement=only_for(
            "Cart", f'echo $$ > "$STAGE/pid"; until [ -e "$STAGE/go" ]; do sleep 0.05; done; {BUILD}', BUILD))
        cart = self.lone_task("Cart", *DIRECT)
        first = self.spawn("campaign", "run")
        self.wait_for_pid("pid")
        self.lone_task("Help", *DIRECT)
        self.campaign("run", code=4)
        self.assertEqual(self.states(), {"Cart": "running", "Help": "closed"})
        self.rejects("campaign", "unpark", cart, "--drop", cause="locked", hint="status")
        (self.stage / "go").touch()
        self.assertEqual(first.wait(), 0)
        self.assertEqual((self.landed(), self.roles().count("implement")), (["Cart", "Help"], 2))

    def test_the_tree_says_who_waits_for_whom_and_notify_cmd_hears_of_it_once(self):
        heard = self.stage / "heard"
        self.config.write_text(json.dumps({**json.loads(self.config.read_text()), "notify_cmd": f"cat >> {heard}"}))
        self.turns(implement=only_for("Help", "signal blocked 'no manual'; echo Stuck.", BUILD))
        self.splits("Shop", Cart="", Help="", Pay="Cart")
        self.designed()
        for _ in range(2):
            self.campaign("run", code=3)
        lines = self.campaign("status").stdout.splitlines()
        self.assertEqual([line for line in lines if line[:1].isalpha()],
                         ["waiting   1 Shop  [delegate]  → main", "waiting   ├─ 2 Cart  [deliver]",
                          "parked    ├─ 3 Help  [implement]", "blocked   └─ 4 Pay  [generate-spec]"])
        self.assertEqual(lines[-1], "1 parked, 2 waiting, 1 blocked; cost $0.09")
        for words in ("for you to merge", "no manual", "approve create-prp", "approve refine-design"):
            self.assertEqual(heard.read_text().count(words), 1, words)


class Outages(Campaign, Sandbox):
    def setUp(self):
        super().setUp()
        self.away = self.root / "away"
        self.turns(review=[f"mv {self.origin} {self.away}; {READY}", READY])
        for title in ("Cart", "Help", "Pay"):
            self.lone_task(title, *DIRECT)

    def test_only_the_node_that_met_it_is_parked_and_the_next_run_goes_on(self):
        self.campaign("run", code=3)
        self.assertEqual(self.states(), {"Cart": "parked", "Help": "ready", "Pay": "ready"})
        self.assertIn("bottega run", self.assert_parked("Cart", "remote-away")["next"])
        self.campaign("run", code=3)
        self.away.rename(self.origin)
        self.campaign("run")
        self.assertEqual((self.landed(), self.roles().count("implement")), (["Cart", "Help", "Pay"], 3))

    def test_a_run_that_watches_goes_on_when_it_is_over(self):
        def end_after_an_hour(slept):
            if slept > 3600 and self.away.exists():
                self.away.rename(self.origin)
        self.skipping("campaign", "run", "--watch", on_sleep=end_after_an_hour)
        self.assertEqual(self.landed(), ["Cart", "Help", "Pay"])

    def test_a_short_outage_after_a_long_one_is_retried_soon(self):
        began = []

        def end_it(slept):
            if self.away.exists() and self.roles().count("review") == 2:
                began.append(slept)
            if self.away.exists() and slept > 3600:
                self.away.rename(self.origin)
        self.turns(review=[f"mv {self.origin} {self.away}; {READY}"] * 2 + [READY])
        done = self.skipping("campaign", "run", "--watch", on_sleep=end_it)
        self.assertLess(done.slept - began[0], 200)


class Histories(InCampaign):
    def test_a_damaged_one_stops_neither_the_node_nor_its_report(self):
        self.begin()
        [journal] = self.data.glob("campaigns/*/*/journal.jsonl")
        journal.write_text("\0\0\0\n" + journal.read_text())
        self.assertIn("came through the task door", self.bottega("report", self.name(), "--output", "-").stdout)
        self.assertIn("is set aside as", self.deliver())

    def test_work_that_was_merged_is_not_sent_back_by_new_settings(self):
        self.complete()
        self.merge_with_git(self.pull()["head"])
        self.git("fetch")
        self.set_settings(test_timeout=99)
        self.campaign("run", "--new-settings")
        self.assertNotIn("apply-pr-feedback", self.roles())
