"""What bottega's worktrees and agents can do to the user's beads database."""
from support.real_beads import BeadsSandbox
from support.sandbox import IMPLEMENT, write_script


class Agents(BeadsSandbox):
    def test_an_agent_reads_the_checkouts_issues_and_cannot_change_them(self):
        issue = self.bd("create", "Filed by the user")["id"]
        self.git("push", "-q", "origin", self.trunk)
        self.turns(implementer=f"""(bd where; bd list; bd close {issue}; bd create Stray) > "$STAGE/said" 2>&1 || true
                                   {IMPLEMENT}""")
        self.approved()
        self.bottega("run", self.task)
        said = (self.stage / "said").read_text()
        for part in (f"{self.repo}/.beads", "Filed by the user", "read-only mode"):
            self.assertIn(part, said)
        self.assertEqual([(row["id"], row["status"]) for row in self.bd("list", "--all")], [(issue, "open")])

    def test_a_hook_in_a_new_worktree_is_told_not_to_import_the_old_export_there(self):
        write_script(self.repo / ".git/hooks/post-checkout", f'echo "$BD_IMPORT_AUTO" > "{self.stage}/imports"')
        self.new()
        self.assertEqual((self.stage / "imports").read_text(), "false\n")
