"""What a release leaves on a user's disk, which every later one must open and go on with.

To keep a release, run this in tests/: python3 -B -m unittest support.release.Freeze
"""
import json
import shutil
import subprocess
import tarfile
from pathlib import Path
from unittest import mock

from support import campaign, story
from support.plugin_files import BUILD
from support.sandbox import NEEDS_WORK, TESTS, Sandbox

RELEASED = TESTS / "released"
# Stored files hold absolute paths, so these are the same for whoever makes them.
PLACE = Path("/tmp/sample")
PARTS = ("notes", "notes-worktrees", "origin.git", "home/.config/bottega", "home/.local/share/bottega")
QUERIES = (["list"], ["show", "pushed"], ["show", "stopped"], ["pulls"], ["atdd", "status", "notes"],
           ["campaign", "status"], ["status"], ["cost"], ["log", "pushed", "--run", "2"])


class AllProcesses(story.Story, campaign.Campaign, Sandbox):
    pass


class Freeze(AllProcesses):
    def setUp(self):
        PLACE.mkdir()
        subprocess.run(["cmake", "--install", BUILD, "--prefix", PLACE / "usr"], check=True, capture_output=True)
        self.enterContext(mock.patch("support.sandbox.BOTTEGA", PLACE / "usr/bin/bottega"))
        with mock.patch("tempfile.mkdtemp", return_value=PLACE):
            super().setUp()

    def leave_work_of_every_kind(self):
        self.new(title="Pushed")
        for verb in ("plan", "approve", "run", "pr"):
            self.bottega(verb, self.task)
        self.turns(reviewer=NEEDS_WORK, green=story.only_for("remove-note", "echo Lazy.", story.GREEN),
                   implement=campaign.only_for("Help", "echo Lazy.", campaign.BUILD))
        self.new(title="Stopped")
        self.bottega("plan", self.task)
        self.bottega("approve", self.task, "--rounds", "1")
        self.stops("cap-reached")
        self.spec_approved()
        self.atdd("run", code=3)
        self.splits("Shop", Cart="", Help="Cart")
        self.designed(*campaign.UNATTENDED)
        self.campaign("run", code=3)

    def test_freeze(self):
        self.leave_work_of_every_kind()
        folder = RELEASED / self.bottega("--version").stdout.split()[1]
        folder.mkdir()
        answers = {" ".join(query): self.json(*query) for query in QUERIES}
        (folder / "answers.json").write_text(json.dumps(answers, indent=1) + "\n")
        with tarfile.open(folder / "disk.tar.gz", "w:gz") as archive:
            for part in PARTS:
                archive.add(self.root / part, part, filter=lambda entry: (
                    None if entry.name.endswith((".sample", "debug.log")) else entry))
        self.bottega("plugin", "lock", "--bundled")
        self.bottega("plugin", "lock", "--add", "claude")
        shutil.copy(self.repo / "bottega.lock", folder)
