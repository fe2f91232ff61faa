"""How work enters a campaign, and what a person decides about it."""
import json
import re
from pathlib import Path

from support.campaign import BUILD, DIRECT, SPECIFY, TARGET, Campaign, only_for
from support.sandbox import QUESTIONS, Sandbox, say

BRIEF = "# Shop\n\n## Goal\n\nSell things, newest first.\n"


class Doors(Campaign, Sandbox):
    def refuses(self, *args, **expected):
        before = self.nodes()
        self.rejects("campaign", *args, **expected)
        self.assertEqual(self.nodes(), before)

    def test_the_grill_asks_then_stages_and_no_prp_is_written_until_that_is_applied(self):
        self.turns(grill=[say(QUESTIONS), say(BRIEF)])
        shop = self.add("Shop")
        self.assertIn("Newest first", self.campaign("grill", shop, "--autonomy", "unattended", code=4).stdout)
        brief = Path(self.json("campaign", "grill", shop, "--note", "By date, please.")["brief_file"])
        self.assertIn("By date, please.", self.prompt("grill", 2))
        self.campaign("init", shop, "--brief", brief)
        self.campaign("run", code=4)
        self.assertNotIn("create-prp", self.roles())
        self.assertEqual(self.node("Shop")["next"], f"bottega campaign set-mode {shop} --from-staged")

        self.campaign("set-mode", shop, "--from-staged")
        self.campaign("run", code=4)
        self.assertIn("Sell things, newest first.", self.prompt("create-prp"))
        self.assertEqual((self.node("Shop")["autonomy"], self.node("Shop")["step"]), ("unattended", "create-prp"))

    def test_every_write_refuses_an_issue_that_came_through_no_door(self):
        stray = self.add("Stray")
        for verb, *flags in (["run"], ["set-mode", "--autonomy", "step"], ["complete", "--step", "review"],
                             ["reject", "--note", "No."], ["unpark"]):
            self.refuses(verb, stray, *flags, cause="no managed tree", hint="init-task")

    def test_a_target_that_the_remote_lacks_is_refused_before_anything_is_filed(self):
        self.refuses("start", "--title", "Shop", "--brief", self.brief, "--target", "nowhere",
                     cause="no branch nowhere", hint="git push")

    def test_a_target_cannot_change_under_code_that_was_cut_from_it(self):
        cart = self.lone_task("Cart")
        self.campaign("run", code=4)
        self.refuses("set-mode", cart, "--target", TARGET, cause="cut from main", hint=f"bottega rm {cart}")

    def test_a_prp_saved_on_windows_reaches_the_agents_and_a_waiver_is_labelled(self):
        self.brief.write_bytes("\ufeffOne line.\r\nÜber two.\r\n".encode())
        cart = self.add("Cart")
        self.campaign("init-task", cart, "--prp", self.brief)
        self.campaign("run", code=4)
        self.assertIn("\nOne line.\nÜber two.\n", self.prompt("generate-spec"))
        self.refuses("init-task", cart, "--waive-prp", cause="in the pipeline already", hint="status")

    def test_an_adopted_issue_with_no_children_is_a_leaf(self):
        self.campaign("adopt", self.add("Cart"))
        self.campaign("run", code=4)
        self.assertEqual((self.node("Cart")["route"], self.roles()), ("leaf", ["generate-spec", "implement", "review"]))

    def test_direct_delivery_onto_the_trunk_pays_no_agent_and_its_hint_is_the_cure(self):
        self.lone_task("Cart", "--delivery", "direct")
        said = self.campaign("run", code=3).stdout
        self.assertEqual(self.roles(), [])
        self.follow_hint(said)
        self.campaign("run", code=4)

    def test_a_command_that_fails_with_2_sends_the_work_back(self):
        self.change_manifest(
            lambda manifest: manifest["steps"]["implement"]["verify"].append("command: test -e tidy || exit 2"))
        self.turns(implement=[BUILD, "touch tidy; echo Tidied."])
        self.lone_task("Cart")
        self.campaign("run", code=4)
        self.assertEqual(self.roles().count("implement"), 2)

    def test_adopted_work_keeps_its_children(self):
        shop = self.add("Shop")
        self.add("List", "--parent", self.add("Catalog", "--parent", shop))
        self.campaign("adopt", shop)
        self.campaign("set-mode", shop, *DIRECT)
        self.campaign("run", code=4)
        self.assertEqual(self.roles(), ["generate-spec", "implement", "review", "review"])
        self.assertEqual(self.states(), {"Shop": "waiting", "Catalog": "closed", "List": "closed"})
        self.assertIn("came through no door", self.campaign("show", shop).stdout)

    def test_a_gate_holds_when_unattended_and_a_rejection_has_the_step_done_again(self):
        shop = self.start("--autonomy", "unattended")
        self.refuses("complete", shop, "--step", "generate-design", cause="no gate", hint="run")
        self.campaign("run", code=4)
        self.refuses("complete", shop, "--step", "refine-design", cause="not at refine-design", hint="bottega approve")
        self.campaign("reject", shop, "--note", "Name the currency.")
        self.refuses("complete", shop, "--step", "create-prp", cause="not reached its gate", hint="run")
        self.campaign("run", code=4)
        self.assertIn("Name the currency.", self.prompt("create-prp", 2))
        self.assertEqual(self.roles(), ["generate-design", "create-prp", "create-prp"])

    def test_a_task_is_split_only_on_a_ruling(self):
        self.splits("Catalog", List="")
        catalog = self.lone_task("Catalog", *DIRECT, "--autonomy", "unattended")
        self.campaign("run", code=4)
        split = ("complete", catalog, "--step", "generate-spec", "--next", "to-issues")
        self.refuses(*split, cause="recorded ruling", hint="--authority")
        self.campaign(*split, "--ruling", "It is two things.", "--authority", "the maintainer")
        self.assertEqual(self.node("Catalog")["route"], "compound")
        self.campaign("run")
        self.assertEqual(self.landed(), ["List"])
        self.assertIn("task re-routed compound by the maintainer", self.campaign("show", catalog).stdout)

    def test_a_task_that_its_agent_would_split_can_stay_one_piece(self):
        self.splits("Catalog", List="")
        catalog = self.lone_task("Catalog", *DIRECT)
        self.campaign("run", code=4)
        self.campaign("complete", catalog, "--step", "generate-spec")
        self.campaign("run")
        self.assertEqual(self.landed(), ["Catalog"])

    def test_a_wrong_list_of_children_files_nothing_and_goes_back_with_the_cause(self):
        self.splits("Shop", Cart="Help", Help="Cart")
        self.designed()
        self.campaign("run", code=3)
        self.assertIn("makes a cycle", self.prompt("to-issues", 3))
        self.assert_parked("Shop", "fix the work")
        self.assertEqual(list(self.nodes()), ["Shop"])

    def test_a_step_added_to_the_manifest_runs_with_the_repositorys_own_prompt(self):
        def add_a_step(manifest):
            manifest["routes"]["leaf"].insert(2, "changelog")
            manifest["steps"]["changelog"] = {"command": "changelog.md", "role": "implement", "product": "code",
                                              "verify": ["file_exists: NEWS", "command: grep -q Cart NEWS"]}
        self.change_manifest(add_a_step)
        (self.repo / "changelog.md").write_text("Write the news of {{title}}.\n")
        self.turns(changelog=["echo Nothing.", "echo Other | tee NEWS", "echo Cart | tee NEWS"])
        self.lone_task("Cart", *DIRECT)
        self.campaign("run")
        self.assertEqual(self.roles(), ["generate-spec", "implement", *["changelog"] * 3, "review"])
        self.assertTrue(self.prompt("changelog").startswith("Write the news of Cart."))
        self.assertIn("NEWS", self.pushed_files(TARGET))

    def test_a_gate_or_a_step_that_is_taken_from_the_manifest_strands_no_node(self):
        shop = self.start()
        self.campaign("run", code=4)
        self.change_manifest(lambda manifest: manifest["steps"]["create-prp"].update(gate=None))
        self.campaign("run", "--new-settings", code=4)
        self.assertEqual(self.node("Shop")["step"], "refine-design")
        self.change_manifest(lambda manifest: manifest["routes"]["root"].remove("refine-design"))
        self.campaign("run", "--new-settings", code=3)
        self.campaign("unpark", shop)
        self.assertEqual(self.node("Shop")["step"], "generate-design")

    def test_a_child_added_before_the_split_is_taken_in_by_unpark(self):
        self.splits("Shop", Cart="")
        shop = self.designed(*DIRECT)
        self.add("Wish", "--parent", shop)
        self.campaign("run", code=3)
        self.assert_parked("Shop", "added by hand")
        self.campaign("unpark", shop)
        self.campaign("run", code=4)
        self.assertEqual((self.landed(), self.roles().count("to-issues")), (["Cart", "Wish"], 1))

    def test_a_branch_of_yours_under_a_containers_name_stays_as_it_is(self):
        self.splits("Shop", Cart="")
        mine = self.git("commit-tree", "-p", "HEAD", "-m", "Mine", "HEAD^{tree}")
        self.git("branch", "task/1", mine)
        self.designed(*DIRECT)
        self.campaign("run", code=4)
        self.assertEqual((self.git("rev-parse", "task/1"), self.landed()), (mine, ["Cart"]))

    def test_what_has_landed_is_not_dropped_and_what_came_after_a_drop_is_named(self):
        self.turns(implement=only_for("Help", "signal blocked 'no manual'; echo Stuck.", BUILD))
        self.splits("Shop", Cart="", Help="", Pay="Help")
        self.designed(*DIRECT)
        self.campaign("run", code=3)
        cart, help_, pay = (self.node(title)["id"] for title in ("Cart", "Help", "Pay"))
        self.rejects("campaign", "unpark", cart, "--drop", cause="has landed", hint="revert")
        self.assertIn(f"{pay} came after {help_}", self.campaign("unpark", help_, "--drop").stderr)

    def test_bookkeeping_from_a_later_bottega_is_refused(self):
        self.lone_task("Cart")
        self.sql("""UPDATE issues SET fields = json_set(fields, '$."pipeline.version"', '3')""")
        self.rejects("campaign", "run", cause="newer bottega", hint="upgrade")


class Discovery(Campaign, Sandbox):
    def setUp(self):
        super().setUp()
        self.backlog, self.cart = self.add("Backlog"), self.lone_task("Cart", *DIRECT, "--autonomy", "unattended")

    def discovering(self, title, parent=None):
        return ("campaign", "discover", "--from", self.cart, "--parent", parent or self.backlog, "--title", title,
                "--description", "It is broken.")

    def test_a_namesake_and_a_parent_that_is_the_pipelines_are_refused(self):
        self.bottega(*self.discovering("Straße  fixen"))
        found = self.node("Straße fixen")
        self.assertEqual((found["state"], found["autonomy"], found["delivery"]), ("ready", "unattended", "pr"))
        self.rejects(*self.discovering("STRASSE FIXEN"), cause="open child of that title", hint=found["id"])
        self.rejects(*self.discovering("Other", self.cart), cause="the pipeline's own", hint="campaign add")

    def test_finders_at_once_pass_neither_the_duplicate_check_nor_the_cap(self):
        self.change_manifest(lambda manifest: manifest["discovery"].update(max_entries_per_tree=2))
        finders = [self.spawn(*self.discovering(title)) for title in "AAABCD"]
        self.assertEqual(sorted(finder.wait() for finder in finders), [0, 0, 0, 0, 2, 2])
        states = self.states()
        self.assertEqual(sorted(states[title] for title in "ABCD"), ["ready", "ready", "unmanaged", "unmanaged"])

    def test_an_agent_is_told_how_and_its_find_is_filed_when_it_exits(self):
        self.change_manifest(lambda manifest: manifest["discovery"].update(parent=self.backlog))
        find = f'"$BOTTEGA_BIN" {" ".join(self.discovering("Leak")[:-1])} Drips; {BUILD}'
        self.turns(**{"implement": only_for("Cart", find, BUILD), "generate-spec": SPECIFY})
        self.campaign("run", self.cart)
        self.assertRegex(self.prompt("implement"), re.escape(f"discover --from {self.cart} --parent {self.backlog}"))
        shown = json.loads(self.campaign("show", self.node("Leak")["id"], "--json").stdout)
        self.assertEqual((shown["state"], shown["description"]), ("ready", f"Drips\n\nDiscovered from #{self.cart}."))
