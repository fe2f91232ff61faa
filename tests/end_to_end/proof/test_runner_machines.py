"""With no settings, each real runner works where a job's writes are limited: on each kind of machine, and behind
the launchers that ship."""
import json

from end_to_end.proof import test_runners
from support.machines import MACHINES, on_machines
from support.real_slurm import Cluster
from support.sandbox import TESTS

RUNNERS = [getattr(test_runners, name) for name in (
    "Pytest", "Unittest", "Node", "Jest", "Vitest", "Mocha", "Ava", "Go", "Cargo", "Ctest", "GoogleTest", "Bats",
    "Rspec")]
WITH_CACHES = [test_runners.Go, test_runners.Cargo]


class Limited:
    def test_the_suite_runs(self):
        self.change(lambda text: text + "\n")
        self.assertEqual(self.prove(code=0)["tests"]["passed"], self.passed - 1)


class Launched(Limited):
    def setUp(self):
        super().setUp()
        self.env["BOTTEGA_SANDBOX_READABLE"] = str(TESTS)  # The project may be below /tmp.
        settings = json.loads((self.repo / "bottega.json").read_text())
        self.commit({"bottega.json": {**settings, "test_launcher": self.launcher}})


class InSandbox(Launched):
    launcher = "sandbox"


class OnSlurm(Launched):
    launcher = "slurm"

    def setUp(self):
        super().setUp()
        self.env["SLURM_CONF"] = str(Cluster(self.addCleanup).settings)


for runner in RUNNERS:
    on_machines(Limited, runner, MACHINES, in_ci=["AsUserWithoutNamespaces"])
    on_machines(InSandbox, runner, ["AsRoot", "AsUser"], in_ci=["AsUser"] * (runner in WITH_CACHES))
    on_machines(OnSlurm, runner, ["AsRoot"], in_ci=["AsRoot"] * (runner is test_runners.Go))
del runner
