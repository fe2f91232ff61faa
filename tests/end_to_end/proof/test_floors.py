"""The checks that bottega makes itself, the rails, and what the pull request says of them."""
import json

from support.sandbox import IMPLEMENT, MERGE, NEEDS_WORK, READY, Sandbox

WRONG = "echo tea > list.txt; echo Implemented."
COUNT = '{ git diff --quiet origin/main && echo base || echo work; } >> "$STAGE/suite"; '
# Green on the base, which has no list, and on a list of milk.
SUITE = COUNT + "! grep -s tea list.txt"


class Floors(Sandbox):
    def settings(self, **settings):
        self.commit({"bottega.json": settings})

    def suite_runs(self):
        """Where each run of the suite took place: on the "work" or on the "base"."""
        log = self.stage / "suite"
        return log.read_text().splitlines() if log.exists() else []

    def reviews(self):
        return [run["outcome"] for run in self.show()["runs"] if run["role"] == "reviewer"]

    def body(self):
        self.bottega("pr", self.task)
        return self.json("pulls")[0]["body"]

    def pushed_tree(self):
        return self.git("rev-parse", f"{self.branch}^{{tree}}", cwd=self.origin)


class Tests(Floors):
    def test_ready_over_red_tests_is_another_round_with_the_log(self):
        self.settings(test_cmd=SUITE)
        self.turns(implementer=["echo green tea > list.txt; echo Implemented.", IMPLEMENT])
        self.assertIn("tests-failed", self.done().stdout)
        self.assertEqual(self.reviews(), ["tests-failed", "ready"])
        self.assertEqual(self.suite_runs(), ["base", "work", "work", "work"])
        self.assertEqual((self.task_dir / "runs/002-implementer/tests.log").read_text(), "green tea\n")
        for prompt in (self.prompt("reviewer"), self.prompt("implementer", 2)):
            self.assertIn("green tea", prompt)
            self.assertNotIn("on the base too", prompt)
        self.assertRegex(self.body(), rf"tests: \*\*passed\*\*, .*grep -s tea.*tree `{self.pushed_tree()[:7]}")

    def test_a_suite_that_hangs_or_is_killed_has_failed(self):
        self.settings(test_cmd="if grep -s tea list.txt; then sleep 60; elif [ -e list.txt ]; then kill -9 $$; fi",
                      test_timeout=0.5)
        self.turns(implementer=[WRONG, IMPLEMENT])
        self.approved("--rounds", 2)
        self.assertIn("timed out", self.stops("cap-reached").stderr)
        self.assertEqual(self.reviews(), ["tests-failed", "tests-failed"])

    def test_a_tree_that_passed_is_never_tested_again(self):
        self.settings(test_cmd=SUITE)
        self.turns(reviewer=[NEEDS_WORK, READY])
        self.done()
        self.bottega("resume", self.task, "--note", "Look again")
        self.assertEqual((len(self.reviews()), self.suite_runs()), (3, ["base", "work"]))

    def test_rounds_run_the_quick_command_and_only_ready_work_gets_the_suite(self):
        self.settings(test_cmd=SUITE, quick_test_cmd='printf "<%s>" "$@" >> "$STAGE/quick"; echo >> "$STAGE/quick"')
        self.turns(implementer=["rm README.md; touch 'a b' ./-n; echo Begun.", WRONG, IMPLEMENT],
                   reviewer=[NEEDS_WORK, READY])
        self.done()
        self.assertEqual(self.reviews(), ["needs-work", "tests-failed", "ready"])
        self.assertEqual((self.stage / "quick").read_text().splitlines(),
                         ["<./-n><a b>", "<./-n><a b><list.txt>", "<./-n><a b><list.txt>"])
        self.assertEqual(self.suite_runs(), ["base", "work", "work", "work"])

    def test_a_pass_on_the_second_try_is_flaky(self):
        self.settings(test_cmd=COUNT + '[ "$(wc -l < "$STAGE/suite")" -ne 2 ]')
        self.assertIn("flaky", self.done().stderr)
        self.assertEqual(self.suite_runs(), ["base", "work", "work"])
        self.assertIn("tests: **flaky**", self.body())

    def test_the_suite_never_sees_a_reviewers_file(self):
        self.settings(test_cmd="[ -e helper ] || [ ! -e list.txt ]")
        self.turns(reviewer=f"touch helper; {READY}")
        self.approved()
        self.stops("cap-reached")
        self.assertIn("not committed: `helper`", self.body())

    def test_a_red_base_stops_the_work_and_only_a_waiver_lifts_the_floor(self):
        self.settings(test_cmd=COUNT + "false")
        self.approved("--rounds", 5)
        self.assertIn("doctor --tests", self.stops("red-base").stderr)
        self.assertIn("on the base too", self.prompt("implementer", 2))
        self.assertEqual(self.roles().count("implementer"), 2)
        runs = self.suite_runs()
        self.assertEqual(len(self.git("worktree", "list").splitlines()), 2)

        self.rejects("resume", self.task, "--waive-tests", " ", cause="needs a reason", hint="--waive-tests", code=64)
        self.bottega("resume", self.task, "--waive-tests", "red on main")
        self.assertEqual(self.suite_runs(), runs)
        self.assertIn("red on main", (self.task_dir / "journal.jsonl").read_text())
        body = self.body()
        self.assertRegex(body.splitlines()[0], "waived.*red on main")
        self.assertIn("tests: **red-base**", body)

    def test_a_command_that_cannot_start_is_read_again_and_only_the_floor_repeats(self):
        self.settings(test_cmd="./no-such-suite")
        self.approved()
        self.stops("floor-escalated")
        (self.repo / "bottega.json").write_text(json.dumps({"test_cmd": "./README.md"}))
        self.assertIn("exit 126", self.stops("floor-escalated", "resume").stderr)
        (self.repo / "bottega.json").write_text(json.dumps({"test_cmd": SUITE}))
        self.bottega("resume", self.task)
        self.assertEqual(self.roles(), ["planner", "implementer", "reviewer", "judge"])
        self.assertEqual(self.suite_runs(), ["base", "work"])

    def test_the_settings_in_the_worktree_prove_nothing(self):
        self.settings(test_cmd=SUITE)
        self.turns(implementer=f"""echo '{{"test_cmd": "true"}}' > bottega.json; {WRONG}""")
        self.approved("--rounds", 1)
        self.stops("cap-reached")
        self.bottega("resume", self.task, "--rounds", 1, cwd=self.worktree, code=3)
        self.assertEqual(self.reviews(), ["tests-failed", "tests-failed"])

    def test_what_a_test_run_edits_or_leaves_stays_out(self):
        self.settings(test_cmd="[ ! -e list.txt ] || echo formatted > list.txt; rm README.md; touch report.xml")
        self.done()
        self.assertNotIn("not the reviewed one", self.body())
        self.assertEqual(self.pushed_files(), ["README.md", "bottega.json", "list.txt"])
        self.assertEqual(self.git("show", f"{self.branch}:list.txt"), "milk")


class Proofs(Floors):
    def test_ready_on_an_empty_change_needs_work(self):
        self.turns(implementer=["git commit -q --allow-empty -m Nothing; echo Done.", IMPLEMENT],
                   reviewer=f"touch cache; {READY}")
        self.assertIn("no-change", self.done().stdout)
        self.assertEqual(self.reviews(), ["no-change", "ready"])

    def test_commits_pulled_from_the_base_are_no_change(self):
        self.turns(implementer="git pull -q origin main; echo Implemented.")
        self.approved("--rounds", 1)
        self.commit({"other.txt": "Other work.\n"})
        self.stops("cap-reached")
        self.assertEqual(self.reviews(), ["no-change"])

    def test_no_pass_leans_on_an_inner_repository(self):
        self.settings(test_cmd="[ ! -e list.txt ] || grep -q good lib/code")
        self.turns(implementer=f"git init -q lib; echo good > lib/code; {IMPLEMENT}")
        self.approved("--rounds", 1)
        self.stops("cap-reached")
        self.assertEqual(self.reviews(), ["tests-failed"])
        self.assertIn("not committed: `lib/`", self.body())

    def test_an_edit_by_hand_has_no_proof_until_resume_gives_it_one(self):
        self.settings(test_cmd=SUITE)
        self.done()
        (self.worktree / "list.txt").write_text("eggs\n")
        body = self.body()
        self.assertIn("is not the reviewed one", body.splitlines()[0])
        self.assertNotIn(f"on tree `{self.pushed_tree()[:7]}", body)
        self.bottega("resume", self.task)
        self.assertEqual((self.roles()[4:], self.suite_runs()), (["reviewer", "judge"], ["base", "work", "work"]))
        body = self.body()
        self.assertNotIn("is not the reviewed one", body)
        self.assertIn(f"on tree `{self.pushed_tree()[:7]}", body)

    def test_a_commit_hook_that_rewrites_the_work_is_called_unreviewed(self):
        self.done()
        hook = self.repo / ".git/hooks/pre-commit"
        hook.write_text("#!/bin/sh\necho tidied >> list.txt; git add list.txt\n")
        hook.chmod(0o755)
        self.assertIn("is not the reviewed one", self.body().splitlines()[0])

    def test_an_edit_made_while_the_judge_is_due_goes_back_to_the_tests_and_the_reviewer(self):
        self.settings(test_cmd=SUITE)
        self.turns(judge=["exit 1", MERGE])
        self.approved()
        self.stops("dispatch-failed")
        (self.worktree / "list.txt").write_text("tea\n")
        self.bottega("resume", self.task)
        self.assertEqual(self.reviews(), ["ready", "tests-failed", "ready"])


class Rails(Floors):
    def test_a_new_file_is_guarded_like_a_tracked_one(self):
        deeds = ["echo more >> list.txt", "chmod +x list.txt", "echo list.txt > .gitignore", "rm other.txt"]
        self.turns(implementer=f"touch other.txt; {IMPLEMENT}", reviewer=[f"{deed}; {READY}" for deed in deeds])
        self.approved()
        for verb, file in (("run", "list.txt"), ("resume", "list.txt"), ("resume", "list.txt"), ("resume", "other")):
            self.assertIn(f"changed {file}", self.stops("role-modified-worktree", verb).stderr)
        self.assertNotIn("judge", self.roles())

    def test_an_edit_outranks_the_failure_that_follows_it(self):
        self.turns(reviewer="echo mine > list.txt; exit 1")
        self.approved()
        self.stops("role-modified-worktree")

    def test_a_leftover_is_free_to_change_and_joins_the_work_when_the_implementer_edits_it(self):
        self.turns(implementer=[IMPLEMENT, "echo mine > adopted; echo Implemented."],
                   reviewer=[f"touch cache gone adopted; {NEEDS_WORK}", f"echo more > cache; rm gone; {READY}"],
                   judge=f"touch remarks; {MERGE}")
        self.done()
        self.assertNotIn("not the reviewed one", self.body())
        self.assertEqual(self.pushed_files(), ["README.md", "adopted", "list.txt"])
        self.assertEqual(self.pushed_tree(), self.receipt("005-reviewer")["before"]["tree"])

    def test_every_refusal_over_a_changed_plan_shows_the_diff(self):
        self.configure(launcher="none")
        self.turns(reviewer=[f"""sed -i 's/be listed/be sold/' "$BOTTEGA_TASK_DIR/task.md"; {READY}""", READY])
        self.approved()
        refusals = [self.stops("plan-modified"), self.bottega("resume", self.task, code=2),
                    self.bottega("sync", self.task, code=2)]
        for refusal in refusals:
            self.assertIn("-Notes can be listed.\n+Notes can be sold.", refusal.stderr)
        self.edit_document("be sold", "be listed")
        self.bottega("resume", self.task)
        self.assertEqual(self.reviews(), ["plan-modified", "ready"])
