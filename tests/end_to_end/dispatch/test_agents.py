"""What an agent is given, what it may not do, and what is kept of its work."""
import json

from support.sandbox import BOTTEGA, IMPLEMENT, MERGE, READY, Sandbox


def attempts(*commands):
    """The start of a turn that runs each command and logs its exit code."""
    return "".join(f'code=0; {command} >>"$STAGE/said" 2>&1 || code=$?; echo $code >>"$STAGE/codes"\n'
                   for command in commands)


class Agents(Sandbox):
    def codes(self):
        return [int(code) for code in (self.stage / "codes").read_text().split()]

    def test_the_environment_names_the_task_and_holds_no_forge_token(self):
        self.env.update(GH_TOKEN="dummy", GITHUB_TOKEN="dummy", MY_SETTING="kept")
        self.turns(implementer=f'env -0 > "$STAGE/env"; {IMPLEMENT}')
        self.done()
        seen = dict(entry.split("=", 1) for entry in (self.stage / "env").read_text().split("\0") if entry)
        expected = {"BOTTEGA_BIN": str(BOTTEGA), "BOTTEGA_ROLE": "implementer", "BOTTEGA_SUBJECT": self.task,
                    "BOTTEGA_TITLE": "List notes", "BOTTEGA_TASK_DIR": str(self.task_dir),
                    "BOTTEGA_RUN_DIR": f"{self.task_dir}/runs/002-implementer", "PWD": str(self.worktree),
                    "MY_SETTING": "kept", "GH_TOKEN": None, "GITHUB_TOKEN": None}
        self.assertEqual({name: seen.get(name) for name in expected}, expected)

    def test_a_receipt_holds_what_was_given_and_what_came_back(self):
        self.turns(reviewer=f"echo grumble >&2; {READY}")
        self.done()
        run_dir = self.task_dir / "runs/003-reviewer"
        self.assertEqual((run_dir / "prompt.md").read_text(), self.prompt("reviewer"))
        self.assertIn((run_dir / "task.md").read_text().strip(), self.prompt("reviewer"))
        self.assertIn(f"{BOTTEGA} signal {run_dir} ready", self.prompt("reviewer"))
        self.assertEqual((run_dir / "output.md").read_text().strip(), "I ran it and it works.")
        self.assertIn("grumble", (run_dir / "stderr.log").read_text())
        self.assertEqual([json.loads(line)["type"] for line in (run_dir / "events.jsonl").read_text().splitlines()],
                         ["system", "assistant", "result"])
        self.assertTrue((run_dir / "scratch").is_dir())
        self.assertFalse((run_dir / "error.json").exists())
        review, work = self.receipt("003-reviewer"), self.receipt("002-implementer")
        self.assertEqual([review[key] for key in ("harness_version", "models_reported", "cost_usd")],
                         ["2.1.358", ["claude-opus-5-5"], 0.01])
        self.assertIn("BOTTEGA_ROLE", review["variables"])
        self.assertNotEqual(work["before"]["tree"], work["after"]["tree"])
        self.assertEqual(review["before"]["tree"], work["after"]["tree"])

    def test_the_last_good_signal_wins_and_every_call_is_logged(self):
        self.turns(reviewer=attempts(
            'env -i "$BOTTEGA_BIN" signal "$BOTTEGA_RUN_DIR" ready first',
            '"$BOTTEGA_BIN" signal "$BOTTEGA_TASK_DIR" needs-work second --uncheck T1',
            '"$BOTTEGA_BIN" signal "$BOTTEGA_SUBJECT" blocked third --uncheck T2',
            "signal ready fourth --uncheck T9", "signal perfect fifth") + "echo Reviewed.")
        self.approved()
        self.assertIn("blocked: third", self.stops("blocked").stderr)
        self.assertEqual(self.codes(), [0, 0, 0, 2, 2])
        self.assertIn("- [x] [T1] Add the list\n- [ ] [T2] Try it", self.document.read_text())
        self.assertEqual(len((self.task_dir / "runs/003-reviewer/signal.log").read_text().splitlines()), 5)
        for where in (self.task, self.task_dir / "runs/003-reviewer"):
            self.rejects("signal", where, "ready", "late", cause="no agent is running", hint="running dispatch")

    def test_a_role_gives_only_its_own_signals(self):
        self.turns(implementer=attempts("signal ready mine") + IMPLEMENT, judge=attempts("signal blocked no") + MERGE)
        self.done()
        self.assertEqual(self.codes(), [2, 2])

    def test_an_agent_can_look_but_not_decide(self):
        self.new(title="Bystander")
        changes = ["plan bystander", "approve bystander", "run bystander", "resume bystander", "pr bystander",
                   "sync bystander", "rewind bystander 1", "rm bystander", "new --title x", "go x", "prune", "init"]
        reads = ["list", "show bystander"]
        self.turns(implementer=attempts(*(f'"$BOTTEGA_BIN" {each}' for each in changes + reads)) + IMPLEMENT)
        self.done()
        self.assertEqual(self.codes(), [2] * len(changes) + [0] * len(reads))
        self.assertEqual((self.stage / "said").read_text().count("a person's decision"), len(changes))
        self.env["BOTTEGA_RUN_DIR"] = str(self.task_dir / "runs/002-implementer")
        self.bottega("pr", self.task)

    def test_an_agent_can_fetch_but_not_push(self):
        pushes = ["git push origin HEAD", "sh -c 'cd / && git -C \"$OLDPWD\" push origin HEAD:other'",
                  f"git push {self.origin} HEAD:other", "git -c alias.up=push up --no-verify origin HEAD:other"]
        self.turns(implementer=attempts("git fetch origin", *pushes) + IMPLEMENT)
        self.done()
        self.assertEqual([code == 0 for code in self.codes()], [True] + [False] * len(pushes))
        self.assertEqual(self.git("for-each-ref", "--format=%(refname)", cwd=self.origin), "refs/heads/main")

    def test_only_the_implementers_ticks_leave_its_copy(self):
        self.turns(implementer='sed -i "s/. . .T1. Add the list/[x] [T1] Do less/" "$BOTTEGA_RUN_DIR/task.md"\n'
                               "echo milk > list.txt; echo Implemented.",
                   reviewer=f"tick; {READY}")
        self.done()
        self.assertIn("- [x] [T1] Add the list\n- [ ] [T2] Try it", self.document.read_text())

    def test_a_plan_that_changes_during_a_dispatch_stops_the_task(self):
        self.configure(launcher="none")
        self.turns(implementer=f'sed -i "s/Try it/Skip it/" "$BOTTEGA_TASK_DIR/task.md"; {IMPLEMENT}')
        self.approved()
        self.assertIn("+- [ ] [T2] Skip it", self.stops("plan-modified").stderr)
        self.rejects("resume", self.task, cause="Skip it", hint="bottega approve")
