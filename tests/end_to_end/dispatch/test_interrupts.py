"""Signals, deaths and failed writes while an agent, the tests or git are at work."""
import os
import resource
import signal
import subprocess
from pathlib import Path

from support.crash_sweep import CrashSandbox
from support.sandbox import IMPLEMENT, PLAN, is_running, say, write_script

ONE_ROUND = ["planner", "implementer", "reviewer", "judge"]
REPEATED = ["planner", "implementer", "implementer", "reviewer", "judge"]
RESULT = """echo '{"type":"result","subtype":"success","is_error":false,"result":"Done."}' >&3"""

# Each waits, the first time that it is run, after writing its pid to $STAGE/waiting.
WAIT = 'if [ ! -e "$STAGE/waiting" ]; then echo $$ > "$STAGE/waiting"; sleep 120; fi'
WAIT_WITH_DAEMON = f"""[ -e "$STAGE/waiting" ] || setsid sh -c 'sleep 120 &' >/dev/null 2>&1 3>&-; {WAIT}"""


def parent_of(pid):
    return int(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[1])


def press_ctrl_c(bottega):
    os.killpg(bottega.pid, signal.SIGINT)


class Interrupted(CrashSandbox):
    def start(self, *args):
        """Starts bottega, and returns it once something of its own is waiting."""
        bottega = self.spawn(*args)
        self.waiting = self.wait_for_pid("waiting")
        return bottega

    def start_implementer(self, wait=WAIT_WITH_DAEMON):
        self.turns(implementer=[f"echo half > draft.txt; {wait}", IMPLEMENT])
        self.approved()
        return self.start("run", self.task)

    def start_tests(self):
        self.commit({"bottega.json": {"test_cmd": f"[ -e list.txt ] || exit 0; touch tests.tmp; {WAIT_WITH_DAEMON}"}})
        self.turns(implementer=f"echo half > draft.txt; {IMPLEMENT}")
        self.approved()
        return self.start("run", self.task)

    def assert_stops_in_order(self, bottega):
        self.assertEqual(bottega.wait(60), 3)
        self.assertEqual(self.processes(), {})
        self.assertEqual(self.show()["stopped"]["reason"], "interrupted")
        self.assert_draft_is_in_a_snapshot()

    def assert_draft_is_in_a_snapshot(self):
        self.assertEqual(self.git("show", f"refs/bottega/tasks/{self.task}/runs/002-implementer:draft.txt"), "half")

    def assert_goes_on(self, roles, command="resume"):
        self.assertEqual(self.json(command, self.task)["phase"], "done")
        self.assertEqual(self.roles(), roles)
        self.assert_draft_is_in_a_snapshot()
        self.bottega("pr", self.task)
        self.assertEqual(set(self.pushed_files()) - {"README.md", "bottega.json"}, {"draft.txt", "list.txt"})


class Signals(Interrupted):
    def check_signal_during_an_agent(self, number):
        bottega = self.start_implementer()
        bottega.send_signal(number)
        self.assert_stops_in_order(bottega)
        self.assert_goes_on(REPEATED)

    def test_sigint(self):
        self.check_signal_during_an_agent(signal.SIGINT)

    def test_sigterm(self):
        self.check_signal_during_an_agent(signal.SIGTERM)

    def test_sighup(self):
        self.addCleanup(signal.signal, signal.SIGHUP, signal.signal(signal.SIGHUP, signal.SIG_DFL))  # Under nohup.
        self.check_signal_during_an_agent(signal.SIGHUP)

    def test_ctrl_c_during_an_agent_that_ignores_it(self):
        bottega = self.start_implementer(f"trap '' INT TERM; {WAIT_WITH_DAEMON}")
        press_ctrl_c(bottega)
        self.assert_stops_in_order(bottega)
        self.assert_goes_on(REPEATED)

    def test_ctrl_c_during_the_tests_is_no_verdict(self):
        bottega = self.start_tests()
        press_ctrl_c(bottega)
        self.assert_stops_in_order(bottega)
        self.assertNotIn("tests", [floor["floor"] for floor in self.show()["floors"]])
        self.assert_goes_on(ONE_ROUND)

    def test_ctrl_c_during_a_push(self):
        self.done()
        hook = self.repo / ".git/hooks/pre-push"
        hook.parent.mkdir(exist_ok=True)
        hook.write_text(f"#!/bin/sh\n{WAIT}\n")
        hook.chmod(0o755)
        bottega = self.start("pr", self.task)
        self.wait_until(lambda: "sleep\0" "120\0" in self.processes().values(), "the hook to sleep")
        press_ctrl_c(bottega)
        self.assertEqual(bottega.wait(60), 3)
        self.assert_no_process_is_left()
        self.assertEqual(self.json("pulls"), [])
        self.bottega("pr", self.task)
        self.assertEqual(len(self.json("pulls")), 1)
        self.assertEqual(self.git("rev-list", "--count", f"main..{self.branch}", cwd=self.origin), "1")

    def test_a_plan_that_was_finished_just_before_ctrl_c_is_taken_up(self):
        self.new()
        self.turns(planner=f'{say(PLAN)}; touch "$STAGE/planned"')
        # Ctrl-C also ends the git with which bottega looks at what the planner left.
        write_script(self.bin / "git", f"""if rm {self.stage}/planned 2>/dev/null; then
            kill -INT "$(cat {self.stage}/bottega)"; sleep 0.2; exit 130; fi; exec /usr/bin/git "$@" """)
        self.run_behind(f"sh -c 'echo $$ > {self.stage}/bottega; exec \"$@\"' sh")
        self.assertIn("interrupted", self.bottega("plan", self.task, code=3).stderr)
        task = self.json("plan", self.task)
        self.assertEqual((task["phase"], task["stopped"], self.roles()), ("planned", None, ["planner"]))


class AfterTheResult(Interrupted):
    """The harness has given its result, and has not exited yet."""

    def setUp(self):
        super().setUp()
        self.running = self.start_implementer(f"echo milk > list.txt; tick; {RESULT}; {WAIT}")
        events = self.task_dir / "runs/002-implementer/events.jsonl"
        self.wait_until(lambda: "Done." in events.read_text(), "the result")

    def test_it_stands_after_ctrl_c(self):
        press_ctrl_c(self.running)
        self.assert_stops_in_order(self.running)
        self.assert_goes_on(ONE_ROUND)

    def test_it_stands_after_kill_9(self):
        self.running.kill()
        self.running.wait()
        self.assert_goes_on(ONE_ROUND)
        self.assertNotIn("[ ]", self.document.read_text())
        self.assertIsNone(self.receipt("002-implementer").get("exit_code"))


class Deaths(Interrupted):
    def kill(self, bottega):
        bottega.kill()
        bottega.wait()

    def test_kill_9_during_an_agent_ends_its_daemon(self):
        self.kill(self.start_implementer())
        self.assert_no_process_is_left()
        self.assert_goes_on(REPEATED, "run")

    def test_kill_9_during_the_tests_ends_their_daemon(self):
        self.kill(self.start_tests())
        self.assert_no_process_is_left()
        self.assert_goes_on(ONE_ROUND)

    def test_show_and_list_call_it_interrupted_and_write_nothing(self):
        bottega = self.start_implementer()
        self.assertEqual(self.json("list")[0]["phase"], "running")
        self.kill(bottega)
        before = self.task_files()
        for task in (self.show(), *self.json("list")):
            self.assertEqual((task["phase"], task["stopped"]["reason"]), ("stopped", "interrupted"))
        self.assertEqual([run["status"] for run in self.show()["runs"]], ["ok", "failed"])
        self.assertRegex(self.bottega("show", self.task).stdout, "stopped +interrupted: .* has died")
        self.assertEqual(self.task_files(), before)

    def test_a_killed_keeper_stops_the_task(self):
        bottega = self.start_implementer(f"sleep 120 & {WAIT}; wait")
        self.wait_until(lambda: list(self.processes().values()).count("sleep\0" "120\0") == 2, "both sleeps")
        os.kill(parent_of(self.waiting), signal.SIGKILL)
        self.assertEqual(bottega.wait(60), 3)
        self.assert_no_process_is_left()
        self.assert_goes_on(REPEATED)

    def test_the_agent_dies_when_bottega_and_its_keeper_are_killed_together(self):
        bottega = self.start_implementer('echo $$ > "$STAGE/waiting"; exec sleep 120')
        keeper = parent_of(self.waiting)
        bottega.send_signal(signal.SIGSTOP)  # So that neither can act on the other's death.
        os.kill(keeper, signal.SIGKILL)
        self.kill(bottega)
        self.assert_no_process_is_left()
        self.assert_goes_on(REPEATED)

    def test_a_live_owner_is_refused_and_a_dead_ones_agent_is_waited_for(self):
        bottega = self.start_implementer()
        self.rejects("resume", self.task, cause="locked", hint="bottega show")
        keeper = parent_of(self.waiting)
        os.kill(keeper, signal.SIGSTOP)
        try:
            self.kill(bottega)
            second = self.spawn("resume", self.task, stderr=subprocess.PIPE, text=True)
            self.assertIn("reclaiming the lock", second.stderr.readline())
            self.bottega("show", self.task)
            self.assertEqual((second.poll(), is_running(self.waiting), len(self.roles())), (None, True, 2))
        finally:
            os.kill(keeper, signal.SIGCONT)
        second.communicate(timeout=60)
        self.assertEqual((second.returncode, self.roles(), self.processes()), (0, REPEATED, {}))

    def test_no_process_id_is_stored_and_a_planted_one_is_not_signalled(self):
        bottega = self.start_implementer()
        self.kill(bottega)
        for record in self.task_dir.rglob("*.json*"):
            self.assertNotRegex(record.read_text(), r'(?i)"\w*(pid|pgid)"')
        with subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=self.worktree,
                              start_new_session=True) as bystander:
            (self.task_dir / "lock").write_text(f"{bystander.pid}\n")
            self.assert_goes_on(REPEATED)
            self.assertEqual(bystander.communicate(b"alive")[0], b"alive")

    def test_a_checkout_that_was_cut_short_is_not_taken_for_work(self):
        self.commit({".gitattributes": "slow.txt filter=slow\n", "slow.txt": "Slow.\n", "zebra.txt": "Last.\n"})
        self.git("config", "filter.slow.smudge", f"{WAIT}; cat")
        bottega = self.start("new", "--title", "List notes")
        os.killpg(bottega.pid, signal.SIGKILL)
        bottega.wait()
        [task] = self.json("list")
        for command in ("plan", "approve", "run", "pr"):
            task = self.json(command, task["id"])
        self.assertEqual(self.git("diff", "--name-status", "main", task["branch"], cwd=self.origin), "A\tlist.txt")


class FailedWrites(Interrupted):
    def test_a_reader_that_has_left_does_not_stop_the_work(self):
        self.approved()
        reader, writer = os.pipe()
        os.close(reader)
        with open(writer, "w") as output:
            self.assertEqual(self.spawn("run", self.task, stdout=output, stderr=output).wait(60), 0)
        self.assertEqual(self.show()["phase"], "done")

    def test_output_to_closed_descriptors_lands_in_no_file(self):
        self.approved()
        self.assertEqual(self.spawn("run", self.task, preexec_fn=lambda: os.closerange(0, 3)).wait(60), 0)
        shown = self.bottega("show", self.task, "--json")
        self.assertEqual((self.show()["phase"], shown.stderr), ("done", ""))
        self.assertEqual((self.task_dir / "lock").read_text(), "")

    def test_no_room_for_an_agents_output_ends_the_agent_and_keeps_its_work(self):
        limit = 32 << 20  # Plugins are copied to files in memory, which the limit covers too.
        self.turns(implementer=[f"echo half > draft.txt; head -c {limit} /dev/zero >&3; {WAIT_WITH_DAEMON}", IMPLEMENT])
        self.approved()
        bottega = self.spawn("run", self.task, stderr=subprocess.PIPE, text=True,
                             preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
        self.assert_one_error(bottega.communicate(timeout=60)[1], "events.jsonl", "free some disk space")
        self.assertEqual((bottega.returncode, self.processes()), (1, {}))
        self.assert_goes_on(REPEATED, "run")

    def test_a_torn_journal_line_is_set_aside(self):
        self.turns(implementer=f"echo half > draft.txt; {IMPLEMENT}")
        self.approved()
        with open(self.task_dir / "journal.jsonl", "a") as journal:
            journal.write('{"schema_version":1,"at":"20')
        self.assertEqual(self.show()["phase"], "approved")
        self.assert_goes_on(ONE_ROUND, "run")
        self.assertEqual((self.task_dir / "journal.jsonl.torn").read_text(), '{"schema_version":1,"at":"20\n')

    def test_a_journal_that_lost_whole_lines_is_reported(self):
        self.approved()
        journal = self.task_dir / "journal.jsonl"
        *kept, lost = journal.read_bytes().splitlines(keepends=True)
        journal.write_bytes(b"".join(kept))
        for command in (("show", self.task), ("list",), ("approve", self.task)):
            self.assertIn(f"has lost its last {len(lost)} bytes", self.bottega(*command).stderr)
        self.assertEqual(self.bottega("show", self.task).stderr, "")
