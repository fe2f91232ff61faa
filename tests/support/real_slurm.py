"""A real Slurm of two nodes, in this process's own network."""
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from support import loopback
from support.sandbox import skip

PATH = "/usr/sbin:/usr/bin:/sbin:/bin"
NODES = ("n1", "n2")
SETTINGS = """ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmUser=root
AuthInfo=socket={root}/munge.sock
StateSaveLocation={root}/state
SlurmdSpoolDir={root}/spool-%n
SlurmctldPidFile={root}/controller.pid
SlurmdPidFile={root}/%n.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=1
ReturnToService=2
KillWait=3
NodeName=n1 NodeHostname={host} NodeAddr=127.0.0.1 Port=17001 CPUs=1
NodeName=n2 NodeHostname={host} NodeAddr=127.0.0.1 Port=17002 CPUs=1
PartitionName=all Nodes=ALL Default=YES State=UP
"""


class Cluster:
    """Each node has room for one job. `on_end` takes the steps that end it all."""

    def __init__(self, on_end):
        for program in ("ip", "munged", "slurmctld", "slurmd", "srun"):
            shutil.which(program, path=PATH) or skip(f"{program} is not installed")
        # The daemons listen on every address.
        if os.geteuid() != 0 or not loopback.leave_the_network():
            skip("Slurm's daemons need root, and a network of their own")
        self.on_end = on_end
        self.root = Path(tempfile.mkdtemp(prefix="bottega-slurm-"))
        on_end(shutil.rmtree, self.root, ignore_errors=True)
        on_end(self.end_step_daemons)
        self.root.chmod(0o755)
        (self.root / "state").mkdir()
        self.settings = self.root / "slurm.conf"
        self.settings.write_text(SETTINGS.format(root=self.root, host=socket.gethostname().partition(".")[0]))
        self.env = {"PATH": PATH, "HOME": str(self.root), "SLURM_CONF": str(self.settings)}
        # With 127.0.0.1 alone, getaddrinfo gives the daemons nothing to bind.
        self.run("ip", "address", "replace", "127.0.0.2/8", "dev", "lo")
        self.start_munge()
        self.start("slurmctld", "-D")
        for node in NODES:
            self.start("slurmd", "-D", "-N", node)
        self.wait_until_idle()

    def start_munge(self):
        self.run("mungekey", "--create", f"--keyfile={self.root}/munge.key")
        self.start("munged", "--foreground", "--force", f"--socket={self.root}/munge.sock",
                   *(f"--{kind}-file={self.root}/munge.{kind}" for kind in ("key", "pid", "seed")))
        self.wait_until((self.root / "munge.sock").exists)

    def start(self, *command):
        with open(self.root / "log", "a") as log:
            daemon = subprocess.Popen(command, cwd=self.root, env=self.env, stdin=subprocess.DEVNULL, stdout=log,
                                      stderr=log)
        self.on_end(daemon.wait)
        self.on_end(daemon.kill)

    def end_step_daemons(self):
        """A slurmstepd outlives the slurmd that started it, and may go on waiting for the controller."""
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                if (process / "cwd").readlink() == self.root.resolve():
                    os.kill(int(process.name), signal.SIGKILL)

    def run(self, *command, check=True):
        return subprocess.run(command, env=self.env, capture_output=True, text=True, check=check, timeout=60).stdout

    def wait_until(self, condition):
        deadline = time.monotonic() + 90
        while not condition():
            assert time.monotonic() < deadline, (self.root / "log").read_text()[-4000:]
            time.sleep(0.1)

    def wait_until_idle(self):
        self.wait_until(lambda: self.run("sinfo", "-h", "-o", "%t %D", check=False).split() == ["idle", "2"])

    def jobs(self):
        """The state of each, such as PENDING or RUNNING."""
        return self.run("squeue", "-h", "-o", "%T").split()

    def close_queue(self):
        self.run("scontrol", "update", "PartitionName=all", "State=DOWN")

    def open_queue(self):
        self.run("scontrol", "update", "PartitionName=all", "State=UP")

    def lose(self, node):
        """As the controller does once a node has been silent for SlurmdTimeout."""
        self.run("scontrol", "update", f"NodeName={node}", "State=DOWN", "Reason=lost")

    def mend(self):
        self.open_queue()
        for node in NODES:
            self.run("scontrol", "update", f"NodeName={node}", "State=RESUME", check=False)
        self.wait_until_idle()
