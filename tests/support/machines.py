"""The kinds of machine on which a job's writes must be limited, and its tools must still work."""
import os
import sys
from pathlib import Path

from support.sandbox import TESTS, WITHOUT_NAMESPACES

# The ordinary user is root without its powers, under another id.
MACHINES = {
    "AsRoot": "",
    "AsUser": "unshare --map-user=1000 --map-group=1000",
    "AsRootWithoutNamespaces": WITHOUT_NAMESPACES,
    "AsUserWithoutNamespaces": f"{WITHOUT_NAMESPACES} --uid 1000 --gid 1000",
}
WITHOUT_PROTECTION = f"{WITHOUT_NAMESPACES} {sys.executable} {TESTS}/support/without_landlock.py"


class RealHome:
    """Puts the sandbox, with its home, outside every temporary folder."""

    parent = "/srv" if os.geteuid() == 0 else Path.home()
    stage_folder = "tmp/stage"
    machine = ""

    def setUp(self):
        super().setUp()
        self.run_behind(self.machine)


def on_machines(case, base, names, in_ci):
    """Adds to the module of `case` a test class for each machine in `names`, with only the tests of `case`.

    Unless BOTTEGA_TEST_EVERY_POINT is set, that is only done for those in `in_ci`.
    """
    inherited = {name: None for name in dir(base) if name.startswith("test_")}
    for name in names if os.environ.get("BOTTEGA_TEST_EVERY_POINT") else in_ci:
        members = {**inherited, "machine": MACHINES[name], "__module__": case.__module__}
        title = base.__name__ + case.__name__ + name
        setattr(sys.modules[case.__module__], title, type(title, (case, RealHome, base), members))
