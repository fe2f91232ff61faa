"""The `slurm` launcher, on a real cluster of two nodes."""
import json
import signal
import subprocess
import time

from support.campaign import BUILD, DIRECT, Campaign
from support.real_slurm import Cluster
from support.sandbox import IMPLEMENT, Sandbox, is_running

# It leaves a daemon that no process group or session leads to.
HANG = """(setsid sleep 300 </dev/null >/dev/null 2>&1 & echo $! > "$STAGE/daemon")
trap 'touch "$STAGE/asked-politely"; exit 143' TERM
echo "$SLURMD_NODENAME" > "$STAGE/node"; echo $$ > "$STAGE/pid"; sleep 300 & wait"""
HANG_ONCE = f'[ -e "$STAGE/pid" ] || {{ {HANG}; }}'


class OnSlurm(Sandbox):
    @classmethod
    def setUpClass(cls):
        cls.cluster = Cluster(cls.addClassCleanup)

    def setUp(self):
        super().setUp()
        self.cluster.mend()
        self.env["SLURM_CONF"] = str(self.cluster.settings)
        self.configure(launcher="slurm")

    def assert_nothing_is_left(self):
        self.wait_until(lambda: self.cluster.jobs() == [], "an empty queue")
        self.assertEqual([name for name in ("pid", "daemon") if is_running(self.wait_for_pid(name))], [])

    def lose_its_node(self, *command):
        """Runs the command, and gives what it said after the node of the job that hangs went down."""
        run = self.spawn(*command, stderr=subprocess.PIPE, text=True)
        self.wait_for_pid("pid")
        self.lost = (self.stage / "node").read_text().strip()
        self.cluster.lose(self.lost)
        said = run.communicate(timeout=120)[1]
        self.assertEqual(run.returncode, 3, said)
        return said


class Tasks(OnSlurm):
    def test_output_and_exit_codes_are_as_they_are_locally(self):
        self.commit({"bottega.json": {"test_launcher": "slurm",
                                      "test_cmd": 'echo "job $SLURM_JOB_ID"; printf oops >&2; test -e list.txt'}})
        self.turns(implementer=['head -c 3000000 /dev/urandom | tee "$STAGE/bytes" >&3; printf broken >&2; exit 7',
                                IMPLEMENT])
        self.adopt(self.json("new", "--title", "Long", "--request-file", "-", stdin="A long request.\n" * 50_000))
        self.bottega("plan", self.task)
        self.bottega("approve", self.task)
        self.assertIn("exited with 7: broken", self.stops("dispatch-failed").stderr)
        run_dir = self.task_dir / "runs/002-implementer"
        self.assertEqual(self.prompt("implementer"), (run_dir / "prompt.md").read_text())
        self.assertTrue((run_dir / "events.jsonl").read_bytes().endswith((self.stage / "bytes").read_bytes()))
        self.assertEqual((run_dir / "stderr.log").read_text(), "broken")

        self.bottega("resume", self.task)
        self.assertEqual(self.show()["phase"], "done")
        self.assertRegex((self.task_dir / "runs/003-implementer/tests.log").read_text(), r"^job \d+\noops$")
        receipt = self.receipt("004-reviewer")
        self.assertEqual((receipt["launcher"], receipt["signal"]["signal"]), ("slurm", "ready"))
        self.assertIn(receipt["host"], ("n1", "n2"))

    def test_time_in_the_queue_counts_against_no_timeout(self):
        self.configure(launcher="slurm", timeout=4, idle_timeout=4)
        self.new()
        self.cluster.close_queue()
        plan = self.spawn("plan", self.task)
        self.wait_until(lambda: self.cluster.jobs() == ["PENDING"], "a queued job")
        time.sleep(5)
        self.cluster.open_queue()
        self.assertEqual(plan.wait(120), 0)
        self.assertGreater(self.receipt("001-planner")["queued_ms"], 5000)

    def test_a_timeout_leaves_no_job(self):
        self.configure(launcher="slurm", timeout=3)
        self.turns(implementer=HANG)
        self.approved()
        self.stops("timeout")
        self.assert_nothing_is_left()
        self.assertTrue((self.stage / "asked-politely").exists())

    def end_a_running_job_with(self, number):
        self.turns(implementer=HANG)
        self.approved()
        run = self.spawn("run", self.task)
        self.wait_for_pid("pid")
        self.assertEqual(self.cluster.jobs(), ["RUNNING"])
        run.send_signal(number)
        run.wait(60)
        self.assert_nothing_is_left()
        self.assertTrue((self.stage / "asked-politely").exists())
        self.assertEqual(self.show()["stopped"]["reason"], "interrupted")

    def test_ctrl_c_leaves_no_job(self):
        self.end_a_running_job_with(signal.SIGINT)

    def test_kill_9_leaves_no_job(self):
        self.end_a_running_job_with(signal.SIGKILL)

    def test_a_queued_job_is_withdrawn(self):
        self.new()
        self.cluster.close_queue()
        for number in (signal.SIGINT, signal.SIGKILL):
            plan = self.spawn("plan", self.task)
            self.wait_until(lambda: self.cluster.jobs() == ["PENDING"], "a queued job")
            plan.send_signal(number)
            plan.wait(60)
            self.wait_until(lambda: self.cluster.jobs() == [], "an empty queue")
        self.assertEqual(self.roles(), [])

    def test_a_node_lost_under_the_tests_costs_no_round(self):
        self.commit({"bottega.json": {"test_launcher": "slurm", "test_cmd": f"[ ! -e list.txt ] || {HANG_ONCE}"}})
        self.approved("--rounds", "1")
        said = self.lose_its_node("run", self.task)
        self.assertIn(f"lost the job on {self.lost}", said)
        self.assertEqual(self.show()["stopped"]["reason"], "job-lost")
        self.bottega("resume", self.task)
        self.assertEqual(self.roles(), ["planner", "implementer", "reviewer", "judge"])

    def test_a_job_that_slurm_would_reject_is_found_beforehand(self):
        self.configure(launcher="slurm", env={"SLURM_PARTITION": "none"})
        self.new()
        self.rejects("plan", self.task, cause="invalid partition", hint="bottega doctor")
        self.assertIn("invalid partition", self.bottega("doctor", code=2).stdout)


class Campaigns(Campaign, OnSlurm):
    def receipts(self, role):
        return [json.loads(file.read_text()) for file in self.data.glob(f"campaigns/*/*/runs/*-{role}/run.json")]

    def test_a_campaign_spreads_over_both_nodes(self):
        self.set_settings(test_launcher="slurm")
        meet = 'touch "$STAGE/on.$SLURMD_NODENAME"; until [ -e "$STAGE/on.n1" -a -e "$STAGE/on.n2" ]; do sleep .1; done'
        self.turns(implement=f"{meet}; {BUILD}")
        self.splits("Shop", Cart="", Catalog="", Help="")
        self.designed("--autonomy", "unattended", *DIRECT)
        self.campaign("run", "--jobs", "3", code=4)
        self.assertEqual(self.landed(), ["Cart", "Catalog", "Help"])
        self.assertEqual({receipt["host"] for receipt in self.receipts("implement")}, {"n1", "n2"})
        self.wait_until(lambda: self.cluster.jobs() == [], "an empty queue")

    def test_a_lost_node_is_an_escalation_and_not_a_failed_attempt(self):
        self.change_manifest(lambda manifest: manifest.update(max_attempts=1))
        self.turns(implement=f"{HANG_ONCE}; {BUILD}")
        node = self.lone_task("Cart", *DIRECT)
        self.lose_its_node("campaign", "run")
        self.assert_parked("Cart", f"lost the job on {self.lost}")
        self.assertEqual(self.roles().count("implement"), 1)
        self.assertEqual([receipt["failure"]["reason"] for receipt in self.receipts("implement")], ["job-lost"])
        self.campaign("unpark", node)
        self.campaign("run")
        self.assertEqual(self.landed(), ["Cart"])
