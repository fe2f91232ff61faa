"""What a release leaves on a user's disk, which every later one must open and go on with.

To keep a release, run this in tests/: python3 -B -m unittest support.release
"""
import json
import shutil
import subprocess
import tarfile
from pathlib import Path
from unittest import TestCase, mock

from support import campaign, story
from support.plugin_files import BUILD
from support.real_beads import BeadsTraits
from support.sandbox import BOTTEGA, NEEDS_WORK, TESTS, Sandbox

RELEASED = TESTS / "released"
# Stored files hold absolute paths, so these are the same for whoever makes them.
PLACE = Path("/tmp/sample")
PARTS = ("notes", "notes-worktrees", "origin.git", "home/.config/bottega", "home/.local/share/bottega")
QUERIES = (["list"], ["show", "pushed"], ["show", "stopped"], ["pulls"], ["atdd", "status", "notes"],
           ["campaign", "status"], ["status"], ["cost"], ["log", "pushed", "--run", "2"])


def folder_of_this_release():
    folder = RELEASED / subprocess.check_output([BOTTEGA, "--version"], text=True).split()[1]
    folder.mkdir(exist_ok=True)
    return folder


def write_once(path, value):
    with path.open("x") as file:
        file.write(json.dumps(value, indent=1) + "\n")


def answers_of_beads(traits, issue):
    """All that the plugin reads from one issue, but for what each database makes up."""
    def call(method):
        return traits.plugin.call(method, repository=traits.repository, issue=issue)
    return {**{key: value for key, value in call("get_issue").items() if key not in ("id", "url")},
            "comments": [[one["key"], one["body"]] for one in call("list_issue_comments")["comments"]],
            **call("get_documents")}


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
        self.bottega("note", self.task, "Keep it short.")
        self.spec_approved()
        self.atdd("run", code=3)
        self.splits("Shop", Cart="", Help="Cart")
        self.designed(*campaign.UNATTENDED)
        self.campaign("run", code=3)

    def test_freeze(self):
        self.leave_work_of_every_kind()
        folder = folder_of_this_release()
        answers = {" ".join(query): self.json(*query) for query in QUERIES}
        write_once(folder / "answers.json", answers)
        with tarfile.open(folder / "disk.tar.gz", "w:gz") as archive:
            for part in PARTS:
                archive.add(self.root / part, part, filter=lambda entry: (
                    None if entry.name.endswith((".sample", "debug.log")) else entry))
        self.bottega("plugin", "lock", "--bundled")
        self.bottega("plugin", "lock", "--add", "claude")
        shutil.copy(self.repo / "bottega.lock", folder)


class FreezeBeads(TestCase):
    def test_freeze(self):
        traits = BeadsTraits(self.addCleanup)
        issue = traits.plugin.call("create_issue", repository=traits.repository, title="Cart", body="Build it.",
                                   milestone="v1", key="child/cart")["id"]
        for method, request in (("edit_issue", {"fields": {"pipeline.step": "review"}, "activity": "under-way"}),
                                ("comment_on_issue", {"body": "Merged.", "key": "merged/1"}),
                                ("put_document", {"name": "spec", "text": "Old."}),
                                ("put_document", {"name": "spec", "text": "The spec.\n"})):
            traits.plugin.call(method, repository=traits.repository, issue=issue, **request)
        [shown] = traits.sandbox.bd("show", issue)
        write_once(folder_of_this_release() / "beads.json",
                   {"shown": shown, "answers": answers_of_beads(traits, issue)})
