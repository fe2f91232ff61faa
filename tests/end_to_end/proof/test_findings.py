"""Honest work passes the floors, and a finding passes only when it is accepted by name."""
from support import sandbox, story
from support.prices import BREAKS, FEATURE, KNOWN, LOOSENS, NEW_TEST, OLD, STUB, Priced
from support.promises import InCampaign, InStory, InTask, in_every_process
from support.sandbox import NEEDS_WORK, READY, say

CHANGES_A_TEST = f"{BREAKS}; {LOOSENS}"
PLANNED = f"### Tests that change\n\n* `./{OLD}`: the discount grows\n\n"


@in_every_process
class HonestWork(Priced):
    def delivers(self, test, code):
        self.work(test, code)
        self.complete()
        body = self.pull()["body"]
        self.assertNotIn("findings", body.lower())
        return body

    def test_a_feature_with_its_test(self):
        self.assertRegex(self.delivers(NEW_TEST, FEATURE), "fail without the work:\n.*test_tax.py::test_taxed")

    def test_a_test_in_an_old_file_whose_import_grows(self):
        self.delivers(rf"""grep -q taxed {OLD} || {{ sed -i 's/discounted, total/discounted, taxed, total/' {OLD}
                           printf '\n\ndef test_taxed():\n    assert taxed(1) == 21\n' >> {OLD}; }}""", FEATURE)

    def test_a_makefile_that_gains_a_target(self):
        self.delivers(NEW_TEST, FEATURE + r"; grep -q clean Makefile || printf 'clean:\n\trm -f *.tmp\n' >> Makefile")

    def test_a_source_with_test_in_its_name(self):
        self.delivers(NEW_TEST.replace("prices", "latest"), r"printf 'def taxed(p):\n    return p + 20\n' > latest.py")

    def test_a_known_failure_refuses_nothing_and_is_named(self):
        self.commit(KNOWN)
        self.assertRegex(self.delivers(NEW_TEST, FEATURE), "Known failures.*\n.*test_known")
        self.assertRegex(self.prompt(self.author), "(?s)Known failures.*test_known")

    def test_what_the_suite_builds_stays_out_when_the_author_runs_it_too(self):
        self.change_settings(test_cmd="date +%N > program.out; make test")
        self.commit({".gitignore": ".pytest_cache\n"})
        self.delivers(NEW_TEST, FEATURE + "; date +%N > program.out; make test >&2")
        self.assertRegex(self.json("pulls")[0]["body"] + self.json("pulls")[-1]["body"], "not committed.*program.out")
        self.assertEqual([name for name in self.ever_pushed() if name.endswith((".out", ".pyc"))], [])


@in_every_process
class Acceptance(Priced):
    def leads_the_body(self, by, reason="the discount grows"):
        self.assertRegex(self.pull()["body"], f"^## Accepted findings.*\n\n.*\n\n- `{OLD}.*\n.*{by}.*{reason}")

    def test_a_reviewer_accepts_by_name_what_it_is_shown(self):
        self.work(NEW_TEST, CHANGES_A_TEST, accept=f"{OLD} no/such/finding")
        self.complete()
        self.assertRegex(self.prompt(self.reviewer), f"(?s)### Findings.*--accept.*{OLD}.*test_discounted")
        self.leads_the_body(self.reviewer)
        self.assertIn(f"Accepted by {self.reviewer}", self.bottega("report", self.name(), "--output", "-").stdout)

    def test_the_plan_accepts_beforehand(self):
        self.turns(**{"planner": say(sandbox.PLAN.replace("### Manual QA", PLANNED + "### Manual QA")),
                      "impact-map": say(story.CONTEXT + "\n" + PLANNED), "generate-spec": say("A spec.\n\n" + PLANNED)})
        self.work(NEW_TEST, CHANGES_A_TEST)
        self.complete()
        self.leads_the_body("the approved plan")

    def test_where_only_a_person_may_the_work_waits_for_one(self):
        self.change_settings(accept="person")
        self.work(NEW_TEST, CHANGES_A_TEST, accept=OLD)
        self.begin()
        self.assertIn("nobody has accepted", self.go_on(code=3).stderr)
        self.assertEqual(self.roles().count(self.author), 2)
        self.assertIn("no finding is named", self.accept("prices.py", "--reason", "why", code=2).stderr)
        self.assertIn("go together", self.accept(OLD, code=64).stderr)
        self.accept(OLD, "--reason", "marketing asked")
        self.deliver()
        self.leads_the_body("Test", "marketing asked")
        self.assertEqual(self.roles().count(self.author), 2)

    def test_a_secret_cannot_be_accepted_and_never_enters_the_history(self):
        self.env["MY_KEY"] = "not-a-real-key-93417"
        self.config.write_text(self.config.read_text().replace('"effort"', '"env": {"TOKEN": "${MY_KEY}"}, "effort"'))
        self.work(NEW_TEST, "true", accept="key.txt")
        self.turns(**{self.author: [f'{NEW_TEST}; {FEATURE}; echo "$TOKEN" > key.txt; echo Done.',
                                    "rm key.txt; echo Ok."]})
        self.complete()
        self.assertIn("the secret value of MY_KEY is in key.txt", self.prompt(self.author, 2))
        self.assertNotIn("key.txt", self.ever_pushed())


class InTasks(Priced, InTask):
    def outcomes(self):
        return [run["outcome"] for run in self.show()["runs"] if run["role"] == "reviewer"]

    def test_an_acceptance_lapses_when_its_file_changes_again(self):
        self.work(NEW_TEST, CHANGES_A_TEST, accept=OLD)
        self.complete()
        self.turns(implementer=["echo More. > README.md; echo Done."], reviewer=READY)
        self.go_on("--note", "Write the README")
        self.turns(implementer=f"sed -i 's/== 85/< 90/' {OLD}; echo Done.")
        self.go_on("--note", "Tidy up", "--rounds", 1, code=3)
        self.assertEqual(self.outcomes(), ["ready", "ready", "not-accepted"])
        self.bottega("pr", self.task)
        self.assertIn("**Not accepted.**", self.pull()["body"])

    def test_needs_work_accepts_nothing(self):
        self.work(NEW_TEST, CHANGES_A_TEST)
        self.turns(reviewer=[NEEDS_WORK.replace("; echo", f" --accept {OLD}; echo"), READY])
        self.begin()
        self.assertIn(f"--accept {OLD} --reason", self.go_on(code=3).stderr)

    def test_a_finding_that_comes_after_a_quick_review_costs_no_round(self):
        self.change_settings(quick_test_cmd='echo "$@" >> "$STAGE/quick"; make test')
        self.work(NEW_TEST, CHANGES_A_TEST)
        self.turns(reviewer=[READY, f"signal ready 'meant' --accept {OLD}; echo Fine."])
        self.complete()
        self.assertEqual((self.outcomes(), self.show()["round"]), (["unseen-findings", "ready"], 1))
        self.assertEqual((self.stage / "quick").read_text().splitlines()[1:], [OLD, f"{OLD} tests/test_tax.py"])

    def test_a_known_failure_that_the_request_names_must_pass(self):
        self.commit(KNOWN)
        self.assertIn("the request names these", self.bottega("go", "Make test_known pass", "--yes", code=3).stderr)

    def test_pr_pushes_no_junk_even_of_stopped_work(self):
        self.work("true", 'ln -sfn "$STAGE" modules')
        self.begin()
        self.go_on(code=3)
        self.assert_one_error(self.bottega("pr", self.task, code=2).stderr, "leaves the repository", "--accept modules")
        self.assertNotIn("modules", self.ever_pushed())


class InStories(Priced, InStory):
    def test_green_cannot_deselect_one_of_reds_tests(self):
        self.turns(red=f"{NEW_TEST}; echo 'def test_there(): assert prices.taxed' >> tests/test_tax.py; echo Red.",
                   green=f"""{STUB}; grep -q addopts pytest.ini || echo 'addopts = -k "not taxed"' >> pytest.ini
                             echo Green.""")
        self.begin()
        self.assertIn("no longer run: tests/test_tax.py::test_taxed", self.go_on(code=3).stderr)

    def test_red_may_leave_a_stub_for_green_to_fill_in(self):
        self.turns(red=rf"{NEW_TEST}; printf 'def taxed(price):\n    return 0\n' >> prices.py; echo Red.",
                   green="sed -i 's/return 0/return price + 20/' prices.py; echo Green.")
        self.complete()

    def test_who_writes_a_document_may_give_up(self):
        self.turns(**{"impact-map": ["signal blocked 'two rules clash'; echo No.", say(story.CONTEXT)]})
        self.assertIn("two rules clash", self.atdd("run", *story.TELL, code=3).stderr)
        self.atdd("run", code=4)


class InCampaigns(Priced, InCampaign):
    def test_the_final_pull_request_gathers_the_findings_and_known_failures(self):
        self.commit(KNOWN)
        self.work(NEW_TEST, CHANGES_A_TEST, accept=OLD)
        self.git("push", "-qf", "origin", "main:shop")
        self.splits("Shop", Tax="")
        self.designed("--target", "shop", "--autonomy", "unattended", "--delivery", "direct")
        self.go_on()
        self.assertRegex(self.pull()["body"],
                         f"(?s)## Accepted findings.*{OLD}.*Its pieces.*Known failures.*test_known")

    def test_who_writes_a_document_may_give_up(self):
        self.turns(**{"generate-spec": "signal blocked 'two rules clash'; echo No."})
        self.begin()
        self.assertIn("two rules clash", self.try_to_deliver())
        self.assertNotIn("implement", self.roles())
