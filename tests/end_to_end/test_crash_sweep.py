"""kill -9 before each durable write and outside effect of a task."""
from support.swept_task import DISPATCHES, SweptTask


class Killed(SweptTask):
    def test_a_whole_task_ends_the_same_and_starts_no_agent_twice(self):
        def finish():
            result = self.finish()
            self.assertEqual(self.roles(), DISPATCHES)
            return result

        effects = "\n".join(self.sweep_task(finish, "kill"))
        for seen in ("git worktree", "git update-ref", "git commit", "git push", "start .*keeper", "mkdir .*/runs",
                     "sync .*/journal.jsonl", "rename .*/task.md", "rename .*/run.json", "remove .*/live.json"):
            self.assertRegex(effects, seen)
