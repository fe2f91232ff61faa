"""Takes one piece of work through a task, a story and a campaign, so that one case holds all three to a promise."""
import json
import sys
from pathlib import Path

from support import campaign, story
from support.sandbox import READY, Sandbox

WORK = "mkdir -p src; echo made > src/add-note"
NOTE_PLACE = 'pwd > "$STAGE/worktree"'


def careless(shell):
    """Part of a turn. The agent goes on when a command is refused, as a real one does."""
    return f"(set +e\n{shell}\ntrue) >&2"


class Process(Sandbox):
    """What a case may use. `author` writes the code, and `reviewer` has the last word on it."""

    author = reviewer = None
    finished = 0

    def setUp(self):
        super().setUp()
        self.commit({"tests/base.sh": "true\n"})
        self.change_settings(test_cmd=story.SUITE)
        self.agents()

    def change_settings(self, **settings):
        file = self.repo / "bottega.json"
        self.commit({"bottega.json": {**(json.loads(file.read_text()) if file.exists() else {}), **settings}})

    def agents(self, author="true", reviewer="true", accept=""):
        """What the author does after its work, and the reviewer before its `ready`."""
        verdict = READY.replace(";", f" --accept {accept};", 1) if accept else READY
        self.turns(**{self.author: f"{WORK}; {careless(author)}; echo Done.",
                      self.reviewer: f"{careless(reviewer)}; {verdict}"})

    def begin(self):
        """Does all that comes before the code."""
        raise NotImplementedError

    def command(self):
        """The words that take the work on from where it stands."""
        raise NotImplementedError

    def go_on(self, *flags, **options):
        return self.bottega(*self.command(), *flags, **{"code": self.finished, **options})

    def deliver(self, *flags):
        """Goes on up to the pull request to the trunk. Gives what bottega said on the way."""
        return self.go_on(*flags).stderr

    def try_to_deliver(self):
        """The same, where something will stop it. Gives all that bottega said."""
        done = self.go_on(code=None)
        return done.stdout + done.stderr

    def name(self):
        """As `log` and `report` take it."""
        raise NotImplementedError

    def complete(self):
        self.begin()
        return self.deliver()

    def lift_stop(self):
        """What a person does, besides `go_on`, once the cause of a stop is mended."""

    def accept(self, *words, code=0):
        """A person's --accept, after a stop."""
        raise NotImplementedError

    def clear_up(self):
        """Has the worktree of the delivered work removed. Gives what bottega said."""
        raise NotImplementedError

    def pull(self):
        [pull] = [pull for pull in self.json("pulls") if pull["base"] == self.trunk]
        return pull

    def delivered(self):
        return self.pushed_files(self.pull()["head"])

    def ever_pushed(self):
        return set(self.git("log", "--all", "--format=", "--name-only", cwd=self.origin).split("\n"))

    def saved(self):
        """The names of the files in all that is under refs/bottega/."""
        return set(self.git("log", "--glob=refs/bottega", "-m", "--format=", "--name-only").split("\n"))

    def receipts(self, role="*"):
        return [json.loads(file.read_text()) for file in sorted(self.data.glob(f"**/runs/*-{role}/run.json"))]

    def noted_path(self, name):
        """The path that a turn wrote to $STAGE/name."""
        return Path((self.stage / name).read_text().strip())


class InTask(Process):
    author, reviewer = "implementer", "reviewer"

    def begin(self):
        self.approved()

    def command(self):
        return "run" if self.show()["phase"] == "approved" else "resume", self.task

    def deliver(self, *flags):
        said = "" if self.show()["phase"] == "done" and not flags else super().deliver(*flags)
        return said + self.bottega("pr", self.task).stderr

    def try_to_deliver(self):
        said = super().try_to_deliver()
        return said + self.bottega("pr", self.task, code=1).stderr if self.show()["phase"] == "done" else said

    def name(self):
        return self.task

    def accept(self, *words, code=0):
        return self.bottega("resume", self.task, "--accept", *words, code=code)

    def clear_up(self):
        return self.bottega("rm", self.task).stderr


class InStory(Process, story.Story, Sandbox):
    author, reviewer = "green", "review-intent"

    def begin(self):
        self.write_features(story.ONE_SCENARIO)
        self.spec_approved()

    def command(self):
        return "atdd", "run", "notes"

    def name(self):
        return "notes"

    def accept(self, *words, code=0):
        return self.atdd("retry", "add-note", "--accept", *words, code=code)

    def clear_up(self):
        """A scenario's worktree went when it was merged."""
        return ""


class InCampaign(Process, campaign.Campaign, Sandbox):
    author, reviewer = "implement", "review"
    finished = 4

    def begin(self):
        self.leaf = self.lone_task("Add note")

    def command(self):
        return "campaign", "run"

    def name(self):
        return "#" + self.leaf

    def accept(self, *words, code=0):
        return self.campaign("unpark", self.leaf, "--accept", *words, code=code)

    def lift_stop(self):
        self.campaign("unpark", self.leaf)

    def clear_up(self):
        self.merge_with_git(self.pull()["head"])
        return self.campaign("run").stderr


def in_every_process(cases):
    """Turns a class of cases into a test class for each process."""
    module = sys.modules[cases.__module__]
    for process in (InTask, InStory, InCampaign):
        name = cases.__name__ + process.__name__
        setattr(module, name, type(name, (cases, process), {"__module__": cases.__module__}))
    return cases
