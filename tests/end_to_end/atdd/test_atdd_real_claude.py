"""A story on the real Claude Code, against a scripted model."""
import json

from support.real_harness import RealHarness, shell
from support.story import CONTEXT, GREEN, ONE_SCENARIO, RED, Story

REVIEWERS = ("spec-review", "review-fidelity", "review-architecture", "review-intent")


class OnClaude(Story, RealHarness):
    programs = ("claude",)

    def test_from_the_story_to_the_final_pull_request(self):
        self.env["ANTHROPIC_API_KEY"] = "dummy-key"
        self.model.script("impact-map", CONTEXT, write=shell("echo mine > context.md"))
        self.model.script("spec-generate", "Written.",
                          write=shell(f"cat > '<scratch>/notes.feature' <<'END'\n{ONE_SCENARIO}END"))
        self.model.script("red", "Red.", write=shell(RED))
        self.model.script("green", "Green.", write=shell(GREEN), push=shell("sh push.sh"))
        for role in REVIEWERS:
            self.model.script(role, "It holds.", signal=shell("<signal> ready 'it holds'"))
        self.spec_approved()
        self.atdd("run")

        self.assertRegex(self.model.results("impact-map")["write"], "(?i)permission.*denied")
        self.assertEqual(self.integrated(), ["src/add-note", "tests/add-note.sh"])
        self.assertEqual(self.git("branch", "--format=%(refname:short)", cwd=self.origin).split(),
                         ["atdd/notes/integration", "main"])
        receipts = [json.loads(file.read_text()) for file in self.data.glob("stories/**/run.json")]
        self.assertEqual(sorted(receipt["role"] for receipt in receipts),
                         sorted(("impact-map", "spec-generate", "red", "green", *REVIEWERS)))
