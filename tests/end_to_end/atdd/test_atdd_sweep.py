"""kill -9 before the durable writes and outside effects of a whole story."""
import re

from support.crash_sweep import CrashSandbox
from support.story import INTEGRATION, RED, TELL, Story, only_for

RUN = ("atdd", "run", "notes", *TELL, "--sequential")


class Killed(Story, CrashSandbox):
    """One scenario is merged, and one is escalated."""

    init_flags = ("--template=",)

    def finish(self):
        if self.bottega(*RUN, code=None).returncode == 4:
            self.atdd("approve")
            self.bottega(*RUN, code=3)
        return {"statuses": self.statuses(),
                "dispatches": self.roles(),
                "issues": self.sql("SELECT title, closed FROM issues"),
                "comments": [body.split()[0] for body, in self.sql("SELECT body FROM comments")],
                "pulls": [(pull["head"], pull["state"], pull["draft"]) for pull in self.json("pulls")],
                "branches": self.git("branch", "--format=%(refname:short)", cwd=self.origin).split(),
                "history": self.git("log", "--format=%T %s", INTEGRATION, cwd=self.origin),
                "escalations": len(re.findall("(?m)^- scenario", next(self.root.rglob("escalations.md")).read_text()))}

    def test_a_whole_story_ends_the_same_with_nothing_twice(self):
        self.turns(red=only_for("add-note", RED, "echo Nothing."))
        result, _ = self.sweep(RUN, self.finish, every=29, code=4)
        self.atdd("approve")
        same, effects = self.sweep(RUN, self.finish, every=23, code=3)
        self.assertEqual(same, result)
        self.assertEqual(result["statuses"], {"add-note": "merged", "remove-note": "escalated"})
        self.assertEqual((len(result["issues"]), result["comments"], result["escalations"]),
                         (4, ["Merged", "ESCALATED:"], 1))
        self.assertEqual(result["pulls"], [("atdd/notes/scenario-3", "merged", False), (INTEGRATION, "open", True)])
        self.assertRegex("\n".join(effects), "git push")
