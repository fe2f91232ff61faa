"""`show`, `diff`, `approve`, `run`, `resume` and `rm`, on work of every kind."""
from support import campaign, story
from support.promises import WORK, in_every_process
from support.sandbox import Sandbox

STUCK = "echo half > half.txt; signal blocked 'which currency?'; echo Stuck."


@in_every_process
class AnyWork:
    def blocked(self):
        """Gives the name of the piece that has stopped."""
        self.turns(**{self.author: [STUCK, f"{WORK}; echo Done."]})
        self.begin()
        self.bottega("run", self.name(), code=3)
        return "notes/add-note" if self.name() == "notes" else self.name()

    def test_stopped_work_is_shown_and_goes_on_with_a_note(self):
        piece = self.blocked()
        self.assertIn("which currency?", self.bottega("show", piece).stdout)
        self.assertIn("half.txt", self.json("diff", piece)["files"])
        self.bottega("resume", self.name(), "--note", "Euros.", code=self.finished)
        self.assertIn("Euros.", self.prompt(self.author, 2))
        self.assertIn("src/add-note", self.json("diff", self.name())["files"])

    def test_rm_saves_the_work_and_no_agent_is_paid_again(self):
        self.blocked()
        self.bottega("rm", self.name())
        self.assertIn("half.txt", self.saved())
        self.assertEqual(list(self.root.glob("notes-worktrees/*/half.txt")), [])
        self.bottega("run", self.name(), code=None)
        self.assertEqual(self.roles().count(self.author), 1)
        self.assertEqual({item["attention"] for item in self.json("status")}, {"finished"})


class Stories(story.Story, Sandbox):
    def test_approve_takes_the_spec_and_a_flag_for_tasks_is_refused(self):
        self.specified()
        self.rejects("approve", "notes", "--rounds", "2", cause="does not apply to a story", hint="leave", code=64)
        self.bottega("approve", "notes")
        self.bottega("run", "notes")
        self.assertEqual(set(self.statuses().values()), {"merged"})

    def test_rm_keeps_a_spec_that_was_never_committed(self):
        self.specified()
        self.bottega("rm", "notes")
        self.assertFalse(self.spec_dir.exists())
        self.assertIn("Add note", next(self.data.glob("stories/*/notes/spec/*.feature")).read_text())
        self.rejects("approve", "notes", cause="was removed", hint="another name")

    def test_rm_closes_the_issues(self):
        self.turns(red="echo Nothing.")
        self.spec_approved()
        self.bottega("run", "notes", code=3)
        self.rejects("rm", "notes/add-note", cause="whole story", hint="bottega rm notes", code=64)
        self.bottega("rm", "notes")
        self.assertEqual(self.sql("SELECT DISTINCT closed FROM issues"), [(1,)])


class Campaigns(campaign.Campaign, Sandbox):
    def test_approve_opens_the_gate_at_which_the_node_waits(self):
        root = self.start()
        self.rejects("approve", root, cause="not at a gate", hint="bottega")
        self.bottega("run", root, code=4)
        self.assertEqual(self.node("Shop")["next"], f"bottega approve {root}")
        self.bottega("approve", root)
        self.bottega("run", root, code=4)
        self.assertEqual(self.node("Shop")["step"], "refine-design")

    def test_resume_of_a_root_unparks_the_nodes_below_it(self):
        self.splits("Shop", Cart="")
        self.turns(implement=[STUCK, campaign.BUILD])
        root = self.designed(*campaign.UNATTENDED)
        self.bottega("run", root, code=3)
        self.bottega("resume", root, code=4)
        self.assertEqual(self.json("diff", root)["files"], ["half.txt", "src/Cart"])
