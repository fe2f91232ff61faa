"""The real bd on a real MySQL, and a Sandbox whose tracker it is. `./dev test` installs both."""
import atexit
import functools
import itertools
import json
import shutil
import subprocess
import tempfile
import threading
import time
from pathlib import Path

from support import loopback
from support.conformance import Traits
from support.dolt_proxy import DoltProxy
from support.plugin_client import PluginClient
from support.sandbox import TESTS, Sandbox, skip, write_script

PROGRAMS = TESTS.parent / "build-beads/bin"
# bd's tables need the first, and sorting long metadata the second. Those for InnoDB make it quicker.
MYSQL_FLAGS = ["--sql-mode=", "--sort-buffer-size=16M", "--innodb-flush-log-at-trx-commit=0",
               "--innodb-doublewrite=OFF", "--innodb-redo-log-capacity=8M", "--innodb-use-native-aio=OFF",
               "--performance-schema=OFF", "--skip-log-bin", "--skip-networking", "--mysqlx=OFF", "--user=root"]
DATABASE_NUMBERS = itertools.count(1)


@functools.cache
def server_port():
    """This process's server: started at the first call, and stopped at exit."""
    if not (PROGRAMS / "bd").exists():
        skip("bd is not installed; `./dev test` installs it where micromamba is on PATH")
    loopback.leave_the_network()
    work = Path(tempfile.mkdtemp(prefix="bottega-mysql-", dir=Sandbox.parent))
    atexit.register(shutil.rmtree, work)
    mysqld = ["setpriv", "--pdeathsig=KILL", PROGRAMS / "mysqld", "--no-defaults", *MYSQL_FLAGS,
              f"--datadir={work}/data", f"--socket={work}/socket", f"--log-error={work}/log.err"]
    env = {"HOME": str(work), "PATH": "/usr/bin:/bin"}
    subprocess.run([*mysqld, "--initialize-insecure"], env=env, check=True)
    process = subprocess.Popen(mysqld, env=env, stdin=subprocess.DEVNULL)
    atexit.register(lambda: (process.kill(), process.wait()))
    while "ready for connections" not in (work / "log.err").read_text():
        assert process.poll() is None, (work / "log.err").read_text()
        time.sleep(0.05)
    proxy = DoltProxy(work / "socket")
    threading.Thread(target=proxy.serve_forever, daemon=True).start()
    return proxy.port


class BeadsSandbox(Sandbox):
    """Its repository has had `bd init`. Each call of bd is a line in $STAGE/bd."""

    def setUp(self):
        port = str(server_port())
        super().setUp()
        self.env["BEADS_DOLT_SERVER_PORT"] = port
        self.wrap_bd()
        self.bd("init", "--prefix", "x", "--database", f"beads{next(DATABASE_NUMBERS)}", "--server-port", port,
                "--skip-agents", "--skip-hooks", read=str)

    def wrap_bd(self, before=""):
        """`before` is shell that runs at each call."""
        write_script(self.bin / "bd", f'echo "$1" >> "{self.stage}/bd"\n{before}\nexec "{PROGRAMS}/bd" "$@"')

    def bd(self, *args, read=json.loads):
        done = subprocess.run([PROGRAMS / "bd", *args, "--json"], cwd=self.repo, env=self.env, capture_output=True,
                              stdin=subprocess.DEVNULL, encoding="utf-8")
        self.assertEqual(done.returncode, 0, f"bd {args}: {done.stdout}{done.stderr}")
        return read(done.stdout)

    def take_calls(self):
        """The verb of each call of bd since the last time."""
        log = self.stage / "bd"
        verbs = log.read_text().split() if log.exists() else []
        log.unlink(missing_ok=True)
        return verbs


class BeadsTraits(Traits):
    account = "Test"
    page_size = 2

    def __init__(self, cleanup):
        self.sandbox = BeadsSandbox()
        cleanup(self.sandbox.doCleanups)
        self.sandbox.setUp()
        self.repository = {"git_dir": str(self.sandbox.repo / ".git"), "checkout": str(self.sandbox.repo)}
        self.plugin = PluginClient("beads", self.sandbox.env, cwd=self.sandbox.root)
        cleanup(self.plugin.close)
