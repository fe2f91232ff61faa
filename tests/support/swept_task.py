"""The task that the crash sweeps take from `new` to `pr`."""
import re
from pathlib import Path

from support.crash_sweep import CrashSandbox
from support.sandbox import IMPLEMENT, MERGE, NEEDS_WORK, READY

NEW = ("new", "--title", "List notes", "--request", "Let me list my notes.")
NEXT_COMMAND = {"new": "plan", "planned": "approve", "approved": "run", "stopped": "resume"}
DISPATCHES = ["planner", "implementer", "reviewer", "implementer", "reviewer", "judge"]

# Agents answer to what they find, not to how often they were started.
IMPLEMENTER = f"""if grep -q 'The list is empty' "$BOTTEGA_RUN_DIR/task.md"; then {IMPLEMENT}
else : > list.txt; echo More. >> README.md; echo Begun.; fi"""
REVIEWER = f"touch reviewer.tmp; if [ -s list.txt ]; then {READY}; else {NEEDS_WORK}; fi"


class SweptTask(CrashSandbox):
    """Two rounds and a judge, with a setup command, tests and files left behind."""

    init_flags = ("--template=",)  # Fewer files to restore at each point.

    def setUp(self):
        super().setUp()
        self.commit({"bottega.json": {"setup_cmd": "touch setup.tmp", "test_cmd": "touch tests.tmp; test -e list.txt"}})
        self.turns(implementer=IMPLEMENTER, reviewer=REVIEWER, judge=MERGE)

    def finish(self):
        """Gives whichever command the task's phase calls for, up to the pull request."""
        tasks = self.json("list")
        self.assertLessEqual(len(tasks), 1)
        task = tasks[0] if tasks else self.json(*NEW)
        while task["phase"] != "done":
            task = self.json(NEXT_COMMAND[task["phase"]], task["id"])
        return self.result_of(self.json("pr", task["id"]))

    def result_of(self, task):
        def anonymous(text):
            # `resume` grants fresh rounds, so the cap is rightly higher after a crash. It may reuse a result, too.
            text = text.replace("; this result was reused from an earlier run", "")
            return re.sub(r"(Rounds: \d+) of \d+", r"\1", text.replace(task["id"], "ID"))

        return {
            "phase": (task["phase"], task["round"], task["stopped"]),
            "finished": [(run["role"], run["signal"]) for run in task["runs"] if run["status"] == "ok"],
            "floors": [(floor["floor"], floor["label"]) for floor in task["floors"]],
            "task.md": anonymous((Path(task["task_dir"]) / "task.md").read_text()),
            "pushed": anonymous(self.git("log", "--all", "--topo-order", "--format=%T %D %B", cwd=self.origin)),
            "files": self.pushed_files(task["branch"]),
            "pulls": [(pull["number"], pull["state"], anonymous(pull["body"])) for pull in self.json("pulls")],
        }

    def sweep_task(self, finish, fault, every=1):
        """Sweeps each command in turn, and returns all of their effects."""
        result, effects = self.sweep(NEW, finish, fault, every)
        [task] = self.json("list")
        for command in ("plan", "approve", "run", "pr"):
            same, more = self.sweep((command, task["id"]), finish, fault, every)
            self.assertEqual(same, result)
            effects += more
        self.assertEqual(result["phase"], ("done", 2, None))
        self.assertEqual([role for role, _ in result["finished"]], DISPATCHES)
        self.assertEqual(result["files"], ["README.md", "bottega.json", "list.txt"])
        self.assertEqual([pull[:2] for pull in result["pulls"]], [(1, "open")])
        return effects
