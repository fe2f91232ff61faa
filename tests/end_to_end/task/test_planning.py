"""`plan` and `approve`."""
from support.sandbox import PLAN, QUESTIONS, Sandbox, say


class Planning(Sandbox):
    def test_questions_are_answered_in_the_document_and_then_go(self):
        self.turns(planner=[say(QUESTIONS), say(PLAN)])
        self.new()
        out = self.bottega("plan", self.task).stdout
        self.assertRegex(out, r"^001 planner main claude-opus-5-5 → questions \(.+\)\n\n1. Newest first")
        self.assertIn("then run: bottega plan list-notes", out)
        self.assertEqual(self.show()["phase"], "questions")
        self.rejects("approve", self.task, cause="Questions for you", hint="bottega plan")

        self.edit_document("or by name?", "or by name?\n\n   By name, please.")
        answered = self.document.read_text()
        self.assertEqual(self.json("plan", self.task)["phase"], "planned")
        self.assertIn(answered.strip(), self.prompt("planner", 2))
        document = self.document.read_text()
        self.assertNotIn("Questions for you", document)
        self.assertIn("Let me list my notes.\n\n" + PLAN, document)

    def test_a_failed_planner_leaves_the_document_as_it_was(self):
        self.new()
        before = self.document.read_text()
        for reason, turn in (("plan-incomplete", say("## Overview\n\nOnly this.")),
                             ("dispatch-failed", "exit 1"),
                             ("role-modified-worktree", "echo more >> README.md; " + say(PLAN))):
            with self.subTest(reason):
                self.turns(planner=turn)
                self.assertIn("try again with: bottega plan list-notes", self.stops(reason, "plan").stderr)
                self.assertEqual(self.document.read_text(), before)
        self.assertIn("Only this.", (self.task_dir / "runs/001-planner/output.md").read_text())
        self.turns(planner=say(PLAN))
        task = self.json("plan", self.task)
        self.assertEqual((task["phase"], task["stopped"]), ("planned", None))

    def test_a_note_reaches_every_later_role(self):
        self.new()
        self.bottega("plan", self.task, "--note", "Keep it under ten lines")
        self.bottega("approve", self.task)
        self.bottega("run", self.task)
        for role in ("planner", "implementer", "reviewer", "judge"):
            self.assertIn("Keep it under ten lines", self.prompt(role))


class Approval(Sandbox):
    def test_it_numbers_the_items_and_shows_what_it_froze(self):
        done = self.approved("--rounds", "5")
        self.assertEqual(done.stdout.splitlines(), [
            f"approved {self.task}",
            *(f"  {role:<11} main (claude, claude-opus-5-5, effort high)"
              for role in ("planner", "implementer", "reviewer", "judge")),
            "rounds    5",
            f"plan      sha256 {self.show()['plan_sha256'][:12]}",
            "to-do     2 items, T1..T2; 2 new ids",
            "next: bottega run list-notes"])
        self.assertIn("test_cmd", done.stderr)
        self.assertIn("- [ ] [T1] Add the list\n- [ ] [T2] Try it\n", self.document.read_text())

    def test_a_plan_that_lacks_something_is_refused(self):
        self.planned()
        for old, new, cause in (("Notes can be listed.", "", "no Overview"),
                                ("### Manual QA", "### Unit tests", "Manual QA"),
                                ("Read `list.txt`.", "Not needed.", "Manual QA"),
                                ("- [ ]", "- [x]", "no unchecked item")):
            with self.subTest(old):
                whole = self.document.read_text()
                self.edit_document(old, new)
                self.rejects("approve", self.task, cause=cause, hint=str(self.document))
                self.document.write_text(whole)
        self.edit_document("Read `list.txt`.", "Not needed: nothing runs.")
        self.bottega("approve", self.task)

    def test_an_edited_plan_needs_a_new_approval_and_ids_are_never_reused(self):
        self.approved()
        self.edit_document("- [ ] [T2] Try it", "- [ ] Describe it")
        for verb in ("run", "resume"):
            self.rejects(verb, self.task, cause="+- [ ] Describe it", hint="bottega approve list-notes")
        self.assertIn("1 new id", self.bottega("approve", self.task).stdout)
        self.assertIn("- [ ] [T1] Add the list\n- [ ] [T3] Describe it\n", self.document.read_text())

    def test_ticks_findings_and_trailing_spaces_are_no_edit(self):
        self.approved()
        self.edit_document("[ ] [T1] Add the list", "[x] [T1] Add the list  ")
        self.edit_document("## Review Findings", "## Review Findings\n\nMy own remark.")
        self.assertEqual(self.json("run", self.task)["phase"], "done")

    def test_a_command_out_of_turn_names_the_one_that_is_due(self):
        self.new()
        for due, others in (("plan", ("run", "resume", "pr")), ("approve", ("run", "resume", "pr")),
                            ("run", ("plan", "pr")), ("pr", ("plan", "approve", "run", "resume"))):
            for verb in others:
                self.rejects(verb, self.task, cause=self.task, hint=f"bottega {due} list-notes")
            self.bottega(due, self.task)
