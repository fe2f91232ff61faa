"""Work that waits for one target is proved once, and lands together."""
from support import story
from support.campaign import BUILD, DIRECT, SUITE, TARGET, UNATTENDED, Campaign, only_for
from support.github_stand_in import GitHubSandbox
from support.lanes import lane_held
from support.real_gitea import GiteaSandbox
from support.sandbox import READY, Sandbox, until, write_script

PIECES = ["A", "B", "C", "D"]
# Notes the pieces on each tree that it runs on.
NOTING = f'echo $(ls src) >> "$STAGE/suites"; {SUITE}'


def reporting(condition):
    """Writes the report of two tests, of which one fails where `condition` holds. It always exits with 0."""
    return (f'fault=; ! {condition} || fault="<failure/>"; echo "<testsuite><testcase name=\'base\'/>'
            '<testcase name=\'zebra\'>$fault</testcase></testsuite>" > report.xml')


class FourLeaves(Campaign):
    mode = UNATTENDED

    def prepare(self, also="true"):
        self.set_settings(test_cmd=f"{NOTING}; {also}")
        self.splits("Shop", **dict.fromkeys(PIECES, ""))
        self.turns(**{"apply-pr-feedback": "signal blocked 'no idea'; echo Stuck."})
        self.designed(*self.mode)

    def run_as_one_batch(self, code=4, **options):
        with lane_held(self, TARGET, len(PIECES), **options):
            return self.campaign("run", "--jobs", "3", code=code)

    def runs_on_several(self):
        return [line for line in (self.stage / "suites").read_text().splitlines() if " " in line]

    def subjects(self):
        return self.git("log", "--format=%s", f"{self.trunk}..{TARGET}", cwd=self.origin).splitlines()


class OnAnyForge(FourLeaves):
    def test_four_are_proved_once_and_each_keeps_its_own_commit(self):
        self.prepare()
        self.run_as_one_batch()
        self.assertEqual((self.landed(), self.runs_on_several()), (PIECES, ["A B C D"]))
        self.assertEqual(sorted(subject.split()[0] for subject in self.subjects()), PIECES)
        self.assertEqual(list(self.states().values()), ["waiting"] + ["closed"] * 4)


class OnLocal(OnAnyForge):
    def test_of_a_pair_that_fails_together_one_goes_to_its_fixer_and_the_others_land(self):
        self.prepare("test ! -e src/B -o ! -e src/D")
        self.run_as_one_batch(code=3)
        self.assertIn(self.landed(), (["A", "B", "C"], ["A", "C", "D"]))
        self.assertEqual(self.roles().count("apply-pr-feedback"), 1)

    def test_a_leaf_that_is_stopped_while_its_batch_is_proved_stays_out(self):
        self.prepare('[ $(ls src | wc -l) != 4 ] || [ -e "$STAGE/go" ] || { echo $$ > "$STAGE/pid"; '
                     'until [ -e "$STAGE/go" ]; do sleep 0.05; done; }')
        with lane_held(self, TARGET, len(PIECES)):
            run = self.spawn("campaign", "run", "--jobs", "3")
            self.wait_for_pid("pid")
        self.bottega("stop", self.node("D")["id"])
        (self.stage / "go").touch()
        run.wait()
        self.assertEqual((self.landed(), self.node("D")["state"]), (["A", "B", "C"], "parked"))


class Restarts(Campaign, Sandbox):
    def test_a_restart_while_a_leaf_waits_to_land_spends_no_try(self):
        cart = self.lone_task("Cart", *UNATTENDED)
        with lane_held(self, TARGET, 2):
            run = self.spawn("campaign", "run")
            self.wait_until(lambda: "deliver/queue" in self.campaign("show", cart).stdout, "the queue")
            run.kill()
            run.wait()
        self.campaign("run")
        [journal] = self.data.glob("campaigns/*/*/journal.jsonl")
        self.assertIn("deliver/update", journal.read_text())
        self.assertNotRegex(journal.read_text(), '"spends":"[a-z]')


class Direct(OnLocal, Sandbox):
    mode = DIRECT

    def test_a_leaf_that_conflicts_leaves_the_batch(self):
        clash = f'echo "$BOTTEGA_TITLE" > clash; {BUILD}'
        self.prepare()
        self.turns(implement=only_for("A", clash, only_for("B", clash, BUILD)),
                   **{"apply-pr-feedback": "echo both > clash; echo Resolved."})
        self.run_as_one_batch()
        self.assertEqual((self.landed(), len(self.runs_on_several()[0].split())), (PIECES, 3))

    def test_a_hook_that_refuses_one_leaf_holds_up_no_other(self):
        self.prepare()
        write_script(self.origin / "hooks/update", '! git cat-file -e "$3:src/C" 2>/dev/null')
        self.run_as_one_batch(code=3)
        self.assertEqual(self.landed(), ["A", "B", "D"])

    def test_no_leaf_undoes_what_another_in_its_batch_has_mended(self):
        self.set_settings(test_report="report.xml")
        self.prepare(reporting("[ ! -e src/A -o -e src/D ]"))
        self.turns(implement=only_for("D", f"{until('others')}; {BUILD}", BUILD),
                   review=f'{READY}; [ "$BOTTEGA_TITLE" != A ] || touch "$STAGE/others"')
        self.run_as_one_batch(code=3)
        self.assertEqual(self.landed(), ["A", "B", "C"])

    def test_a_rider_whose_issue_is_gone_holds_up_no_other(self):
        self.prepare()
        self.run_as_one_batch(code=3, meanwhile=lambda: self.sql("DELETE FROM issues WHERE title = 'D'"))
        self.assertEqual(self.landed(), ["A", "B", "C"])

    def test_a_rider_whose_issue_was_closed_stays_out(self):
        self.prepare()
        self.turns(review=only_for("D", f'echo $$ > "$STAGE/pid"; {until("closed")}; {READY}', READY))
        with lane_held(self, TARGET, len(PIECES)):
            run = self.spawn("campaign", "run", "--jobs", "3")
            self.wait_for_pid("pid")
            self.sql("UPDATE issues SET closed = 1 WHERE title = 'D'")
            (self.stage / "closed").touch()
            run.wait()
        self.assertEqual(self.landed(), ["A", "B", "C"])

    def test_an_edit_in_a_worktree_that_waits_is_reviewed_and_lands(self):
        def edit():
            for file in self.root.glob("*-worktrees/node-*/src/*"):
                file.write_text("edited\n")
        self.prepare()
        self.run_as_one_batch(meanwhile=edit)
        self.assertEqual([self.git("show", f"{TARGET}:src/{piece}", cwd=self.origin) for piece in PIECES],
                         ["edited"] * 4)
        self.assertEqual(self.roles().count("review"), 2 * len(PIECES) + 1)

    def test_a_closed_leaf_keeps_one_ref_which_prune_clears(self):
        cart = self.lone_task("Cart", *DIRECT)
        self.campaign("run")
        refs = ("for-each-ref", "--format=%(refname)", "refs/bottega/nodes/")
        self.assertEqual(self.git(*refs), f"refs/bottega/nodes/{cart}/landed")
        self.assertEqual(self.git("show", f"{self.git(*refs)}:src/Cart"), "made")
        self.assertEqual(self.json("prune"), [{"id": f"#{cart}", "kept": [], "freed_bytes": 0}])
        self.assertEqual(self.git(*refs), "")

    def test_a_target_that_moves_during_every_run_of_the_suite_parks_the_leaf(self):
        self.set_settings(test_cmd=f'cd "{self.origin}"; git update-ref refs/heads/{TARGET} $(git commit-tree -m Busy '
                                   f'-p {TARGET} $( (git ls-tree {TARGET}; date "+100644 blob $(git hash-object -w '
                                   '/dev/null)%tbusy%N") | git mktree))')
        self.lone_task("Cart", *DIRECT)
        self.campaign("run", code=3)
        self.assert_parked("Cart", "decide", "target-keeps-moving", f"{TARGET} moved on")


class Pulls(OnLocal, Sandbox):
    def cut_short_after_two_merges(self, also="true"):
        self.prepare(also)
        hook = self.origin / "hooks/update"
        write_script(hook, f'[ "$1" = refs/heads/{TARGET} ] && [ $(git ls-tree "$3" src/ | wc -l) = 3 ] || exit 0\n'
                           f"echo $$ > '{self.stage}/pid'; while [ -e '{hook}' ]; do sleep 0.05; done; exit 1")
        with lane_held(self, TARGET, len(PIECES)):
            run = self.spawn("campaign", "run", "--jobs", "3")
            self.wait_for_pid("pid")
        run.kill()
        run.wait()
        hook.unlink()
        self.assertEqual(len(self.landed()), 2)

    def test_a_batch_that_a_kill_cut_short_is_finished_with_nothing_twice(self):
        self.cut_short_after_two_merges()
        self.campaign("run", code=4)
        self.assertEqual((self.landed(), len(self.subjects()), self.roles().count("implement")), (PIECES, 4, 4))

    def test_a_merge_that_was_refused_cuts_no_batch_short(self):
        self.set_settings(test_report="report.xml", test_cmd=reporting("[ -e bad ]"))
        write_script(self.origin / "hooks/update", f'[ "$1" != refs/heads/{TARGET} ]')
        self.lone_task("A", *UNATTENDED)
        self.campaign("run", code=3)
        (self.origin / "hooks/update").unlink()
        self.colleague(f"git switch -q {TARGET}; touch bad; git add bad; git commit -qm Bad; git push -q")
        self.lone_task("B", *UNATTENDED)
        self.campaign("run", code=3)
        self.assertEqual(self.landed(), ["B"])

    def test_what_half_a_batch_broke_is_no_known_failure(self):
        self.set_settings(test_report="report.xml")
        self.cut_short_after_two_merges(reporting("ls src | wc -l | grep -qx '[23]'"))
        said = self.campaign("run", code=3)
        self.assertEqual(len(self.landed()), 2)
        self.assertIn("a batch was cut short", said.stdout)


class OnGitea(OnAnyForge, GiteaSandbox):
    def test_under_a_rule_that_wants_them_up_to_date_they_land_one_by_one(self):
        self.forge.call("POST", "branch_protections", {"rule_name": TARGET, "block_on_outdated_branch": True})
        self.prepare()
        self.run_as_one_batch()
        self.assertEqual((self.landed(), [len(run.split()) for run in self.runs_on_several()]), (PIECES, [2, 3, 4]))


class OnGitHub(OnAnyForge, GitHubSandbox):
    def lands_under(self, rule):
        self.github.configure(unknown_reads=0)
        self.hosted.protect(TARGET, up_to_date=rule)
        self.prepare()
        self.run_as_one_batch()
        self.assertEqual(self.landed(), PIECES)
        return [request["status"] for request in self.github.take_requests() if request["operation"] == "pulls/merge"]

    def test_under_a_ruleset_that_wants_them_up_to_date_they_land_one_by_one(self):
        self.assertEqual(self.lands_under("ruleset"), [200] * 4)
        self.assertEqual([len(run.split()) for run in self.runs_on_several()], [2, 3, 4])

    def test_so_they_do_under_classic_protection(self):
        self.assertEqual(self.lands_under("classic"), [200] * 4)

    def test_and_where_the_rule_cannot_be_read(self):
        self.lands_under("unreadable")

    def test_a_pull_request_that_gets_an_objection_while_it_waits_stays_out(self):
        self.prepare()

        def object_to_d():
            [number] = [pull["number"] for pull in self.hosted.pulls() if pull["title"].startswith("D")]
            self.hosted.review(number, "REQUEST_CHANGES", "Not so.")
        self.run_as_one_batch(code=3, meanwhile=object_to_d)
        self.assertEqual(self.landed(), ["A", "B", "C"])


class Scenarios(story.Story, Sandbox):
    def test_two_scenarios_land_as_one_batch(self):
        self.pipeline(stage3_mode="workflow")
        self.spec_approved()
        with lane_held(self, story.INTEGRATION, 2):
            said = self.atdd("run", "--jobs", "2", code=None)
        self.assertEqual(set(self.statuses().values()), {"merged"})
        self.assertIn("in a batch of 2", said.stderr)
