"""kill -9 before each durable write and outside effect of a task."""
from support.swept_task import DISPATCHES, SweptTask


class Killed(SweptTask):
    def test_a_whole_task_ends_the_same_and_starts_no_agent_twice(self):
        def finish():
            result = self.finish()
            # The suite on the base runs beside the planner, so a kill there can cut that one short.
            first = self.json("show", self.json("list")[0]["id"])["runs"][0]
            self.assertEqual(self.roles()[-len(DISPATCHES):], DISPATCHES)
            self.assertLessEqual(len(self.roles()), len(DISPATCHES) + (first["outcome"] == "interrupted"))
            return result

        effects = "\n".join(self.sweep_task(finish, "kill", every=8))
        for seen in ("git worktree", "git update-ref", "git commit", "git push", "start .*keeper", "mkdir .*/runs",
                     "sync .*/journal.jsonl", "rename .*/task.md", "rename .*/run.json", "remove .*/live.json"):
            self.assertRegex(effects, seen)
