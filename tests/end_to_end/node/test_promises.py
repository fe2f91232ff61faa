"""Promises that tasks, stories and campaigns keep alike."""
import re

from support.promises import NOTE_PLACE, WORK, in_every_process
from support.sandbox import write_script
from support.story import SUITE


@in_every_process
class Promises:
    def edit_after_the_review(self):
        """The first push of the work fails, and a person then adds a file."""
        hook = self.origin / "hooks/update"
        write_script(hook, "! git cat-file -e $3:src/add-note")
        self.agents(author=NOTE_PLACE, reviewer='ls > "$STAGE/reviewed"')
        self.begin()
        self.try_to_deliver()
        hook.unlink()
        (self.noted_path("worktree") / "later.txt").write_text("By hand.\n")
        self.lift_stop()
        self.go_on()
        self.deliver()

    def test_work_that_changed_after_its_review_is_reviewed_again(self):
        self.edit_after_the_review()
        self.assertIn("later.txt", self.delivered())
        self.assertIn("later.txt", (self.stage / "reviewed").read_text())
        self.assertEqual(self.roles().count(self.author), 1)

    def test_the_body_cites_only_proofs_of_its_own_tree(self):
        self.edit_after_the_review()
        body = "".join(pull["body"] for pull in self.json("pulls"))
        tree = self.git("rev-parse", f"{self.pull()['head']}^{{tree}}", cwd=self.origin)
        self.assertEqual(set(re.findall(r"on tree `(\w+)`", body)), {tree[:12]})

    def test_merging_the_base_in_is_no_change(self):
        news = f"""cd {self.origin}; blob=$(echo news | git hash-object -w --stdin)
            tree=$( (git ls-tree main; printf "100644 blob $blob\\tnews\\n") | git mktree)
            git ls-tree main | grep -q news ||
            git update-ref refs/heads/main $(git commit-tree -p main -m News $tree)"""
        self.turns(**{self.author: f"({news}); git fetch -q origin; git merge -q --no-edit origin/main; echo Done."})
        self.begin()
        self.go_on(code=3)
        self.assertEqual(self.roles().count(self.author), 3)

    def test_a_red_base_is_named(self):
        self.commit({"tests/base.sh": "false\n"})
        self.begin()
        done = self.go_on(code=3)
        self.assertRegex(done.stdout + done.stderr, "fails on the base too|before any work")

    def assert_it_costs_no_attempt(self, mend):
        self.begin()
        self.try_to_deliver()
        self.assertNotIn("src/add-note", self.ever_pushed())
        mend()
        self.lift_stop()
        self.deliver()
        self.assertEqual((self.roles().count(self.author), self.roles().count("apply-pr-feedback")), (1, 0))

    def test_a_test_runner_that_vanishes_costs_no_attempt(self):
        write_script(self.bin / "suite", SUITE)
        self.change_settings(test_cmd="suite")
        self.agents(author=f"rm {self.bin}/suite")
        self.assert_it_costs_no_attempt(lambda: write_script(self.bin / "suite", SUITE))

    def test_a_signing_key_that_goes_away_costs_no_attempt(self):
        self.git("config", "gpg.program", "false")
        self.configure(launcher="none")
        self.agents(author="git config --global commit.gpgSign true")
        self.assert_it_costs_no_attempt(lambda: self.git("config", "--global", "commit.gpgSign", "false"))

    def test_a_disk_that_fills_in_a_hook_costs_no_attempt(self):
        hook = self.repo / ".git/hooks/pre-commit"
        write_script(hook, "env echo cache > /dev/full")
        self.assert_it_costs_no_attempt(hook.unlink)

    def test_work_that_breaks_the_test_command_is_sent_back(self):
        write_script(self.repo / "check", SUITE)
        self.change_settings(test_cmd="./check")
        self.turns(**{self.author: [f"{WORK}; chmod -x check; echo Done.", "chmod +x check; echo Mended."]})
        self.complete()
        self.assertRegex(self.prompt(self.author, 2), "it starts on the base|check must stay as it was")

    def test_notify_cmd_hears_of_a_stop(self):
        self.add_to_config(notify_cmd='cat >> "$STAGE/told"')
        self.turns(**{self.author: "echo 'out of memory' >&2; exit 1"})
        self.begin()
        self.go_on(code=3)
        self.assertEqual((self.stage / "told").read_text().count("out of memory"), 1)

    def test_the_author_may_give_up(self):
        self.turns(**{self.author: "signal blocked 'the test contradicts the request'; echo Stuck."})
        self.begin()
        done = self.go_on(code=3)
        self.assertIn("the test contradicts the request", done.stdout + done.stderr)
        self.assertIn("blocked 'what you need'", self.prompt(self.author))
        self.assertEqual((self.roles().count(self.author), self.roles().count(self.reviewer)), (1, 0))

    def test_a_named_check_sends_work_back_and_is_cited(self):
        self.change_settings(checks={"lint": "! grep -rs TODO src", "types": "true"})
        self.turns(**{self.author: ["mkdir -p src; echo TODO-42 > src/add-note; echo Done.", f"{WORK}; echo Mended."]})
        self.complete()
        self.assertRegex(self.prompt(self.author, 2), "(?s)the check lint.*TODO-42")
        self.assertEqual(self.git("show", f"{self.pull()['head']}:src/add-note", cwd=self.origin), "made")
        self.assertIn("- checks: **passed**", "".join(pull["body"] for pull in self.json("pulls")))

    def test_a_check_that_is_not_installed_costs_no_attempt(self):
        self.change_settings(checks={"lint": "linter"})
        self.assert_it_costs_no_attempt(lambda: write_script(self.bin / "linter", "true"))

    def test_test_runs_are_told_that_nobody_is_watching(self):
        self.change_settings(test_cmd=f'echo "$CI" >> "$STAGE/ci"; {SUITE}')
        self.complete()
        self.assertEqual(set((self.stage / "ci").read_text().splitlines()), {"true"})

    def test_a_report_has_the_log_of_every_run_of_a_floor(self):
        self.change_settings(test_cmd=f'if [ -e wrong ]; then echo "wrong-$((6*7))"; exit 1; fi; {SUITE}')
        self.turns(**{self.author: [f"{WORK}; touch wrong; echo Done.", "rm wrong; echo Mended."]})
        self.complete()
        self.assertIn("wrong-42", self.bottega("report", self.name(), "--output", "-").stdout)
