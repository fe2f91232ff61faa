"""kill -9 before each durable write and outside effect of a task."""
from collections import Counter

from support.swept_task import DISPATCHES, SweptTask


class Killed(SweptTask):
    def test_a_whole_task_ends_the_same_and_starts_no_agent_twice(self):
        def finish():
            result = self.finish()
            # The suite runs beside the planner and the reviewer, so a kill there can cut one of those short.
            runs = self.json("show", self.json("list")[0]["id"])["runs"]
            cut_short = [run["role"] for run in runs if run["outcome"] == "interrupted"]
            repeated = Counter(self.roles()) - Counter(DISPATCHES)
            self.assertLessEqual(repeated, Counter(set(cut_short) & {"planner", "reviewer"}))
            return result

        effects = "\n".join(self.sweep_task(finish, "kill", every=8))
        for seen in ("git worktree", "git update-ref", "git commit", "git push", "start .*keeper", "mkdir .*/runs",
                     "sync .*/journal.jsonl", "rename .*/task.md", "rename .*/run.json", "remove .*/live.json"):
            self.assertRegex(effects, seen)
