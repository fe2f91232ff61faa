"""A story named `notes`, with two scenarios and agents that behave. Mix it into any Sandbox."""
import json
from pathlib import Path

from support.sandbox import READY, say

CONTEXT = """## Actor
Writer

## Goal
Keep notes

## Action
Add and remove notes

## User story
As a writer, I want to keep notes, so that I forget nothing.

## Business rules
- R-01: A note stays until it is removed.
"""
FEATURE = """@R-01
Feature: Notes
  Scenario: Add note
    When I add a note
    Then it is listed

  @e2e
  Scenario: Remove note
    When I remove a note
    Then it is not listed
"""
ONE_SCENARIO = FEATURE.partition("\n  @e2e")[0]
# A test is a script under tests/, and what makes it pass is a file under src/.
SUITE = 'for t in tests/*.sh; do sh "$t" || exit 1; done'
GENERATE = 'cp "$STAGE"/*.feature "$BOTTEGA_RUN_DIR/scratch/"; echo Written.'
RED = 'echo "test -e src/$BOTTEGA_SUBJECT" > "tests/$BOTTEGA_SUBJECT.sh"; echo Red.'
GREEN = 'mkdir -p src; echo made > "src/$BOTTEGA_SUBJECT"; echo Green.'
FIX = 'echo fixed >> "src/$BOTTEGA_SUBJECT"; echo "I fixed it."'
INTEGRATION = "atdd/notes/integration"
TELL = ("--story", "Writers keep notes.")


def only_for(subject, turn, otherwise):
    return f'if [ "$BOTTEGA_SUBJECT" = {subject} ]; then {turn}\nelse {otherwise}\nfi'


class Story:
    def setUp(self):
        super().setUp()
        self.commit({"bottega.json": {**self.settings(), "test_cmd": SUITE}, "tests/base.sh": "true\n"})
        self.write_features(FEATURE)
        self.turns(**{"impact-map": say(CONTEXT), "spec-generate": GENERATE, "spec-review": READY, "red": RED,
                      "review-fidelity": READY, "green": GREEN, "review-architecture": READY, "review-intent": READY,
                      "apply-pr-feedback": FIX})

    def settings(self):
        file = self.repo / "bottega.json"
        return json.loads(file.read_text()) if file.exists() else {}

    def pipeline(self, **settings):
        (self.repo / ".atdd-pipeline.json").write_text(json.dumps({"version": 1, **settings}))

    def write_features(self, text):
        """What spec-generate will write."""
        (self.stage / "notes.feature").write_text(text)

    def atdd(self, verb, *args, **options):
        return self.bottega("atdd", verb, "notes", *args, **options)

    def status(self):
        return self.json("atdd", "status", "notes")

    def statuses(self):
        return {slug: scenario["status"] for slug, scenario in self.status()["scenarios"].items()}

    def specified(self):
        done = self.atdd("run", *TELL, code=4)
        self.spec_dir = Path(self.status()["spec_dir"])
        return done

    def spec_approved(self):
        self.specified()
        self.atdd("approve")

    def scenario(self, slug="add-note"):
        return self.status()["scenarios"][slug]

    def landing_log(self, slug="add-note"):
        return (self.spec_dir / f".cycles/{self.scenario(slug)['issue']}/auto-merge.log").read_text()

    def integrated(self):
        """The scenarios' files on the integration branch."""
        return [name for name in self.pushed_files(INTEGRATION)
                if name.startswith(("src/", "tests/")) and name != "tests/base.sh"]

    def trunk_tip(self):
        return self.git("rev-parse", self.trunk, cwd=self.origin)
