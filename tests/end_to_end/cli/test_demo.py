import json
import re
from pathlib import Path

from support.sandbox import Sandbox


class Demo(Sandbox):
    def test_it_needs_no_agent_identity_or_repository(self):
        (self.bin / "claude").unlink()
        (self.home / ".gitconfig").unlink()
        out = self.bottega("demo", cwd=self.root).stdout
        self.assertIn("scripted", out.splitlines()[0])
        self.assertEqual(re.findall(r"^\d{3} (\S+) .* → (\S+)", out, re.M),
                         [("planner", "questions"), ("planner", "planned"), ("implementer", "done"),
                          ("reviewer", "not-accepted"), ("implementer", "done"), ("reviewer", "needs-work"),
                          ("implementer", "done"), ("reviewer", "ready"), ("judge", "ready")])
        self.assertIn('finding export.sh: no test runs line 12: `echo "would create $out"`', self.stderrs[-1])
        body = Path(re.search(r"(/\S+pr-body\.md)", out)[1]).read_text()
        self.assertIn("tests: **passed**, `sh test.sh`", body)
        self.assertFalse(self.data.exists())

    def test_live_uses_the_installed_agent(self):
        task = self.json("demo", "--live", cwd=self.root)
        self.assertEqual(self.roles(), ["planner", "implementer", "reviewer", "judge"])
        self.assertEqual((task["phase"], task["pull_request"]["number"]), ("done", 1))

    def test_the_story_shows_a_refused_claim_and_a_skipped_green(self):
        done = self.bottega("demo", "atdd", "--json", cwd=self.root)
        story = json.loads(done.stdout)
        self.assertEqual({slug: (scenario["status"], scenario["attempts"]["green_review"])
                          for slug, scenario in story["scenarios"].items()},
                         {"open-orders": ("merged", 1), "paid-orders": ("merged", 0), "unknown-status": ("merged", 0)})
        self.assertIn("paid-orders: the new test passes already", done.stderr)
        self.assertEqual((story["stage"], self.roles()), ("final-pr", []))

    def test_the_campaign_shows_a_refused_claim_and_ends_at_its_pull_request(self):
        done = self.bottega("demo", "campaign", "--json", cwd=self.root)
        root, *pieces = json.loads(done.stdout)
        self.assertEqual((root["step"], root["state"]), ("integrate", "waiting"))
        self.assertEqual([piece["state"] for piece in pieces], ["closed"] * 3)
        self.assertEqual((done.stderr.count("implement is working"), self.roles()), (4, []))
