"""The real gh, against a stand-in for GitHub."""
import shutil

from support import loopback
from support.sandbox import Sandbox, skip
from support.small_github import TOKEN, SmallGitHub

ORIGIN = "https://github.com/acme/notes.git"
PULL = "https://github.com/acme/notes/pull/1"
HINT = "gh auth login --hostname github.com"


class RealGh(Sandbox):
    def setUp(self):
        loopback.leave_the_network()
        super().setUp()
        (self.bin / "gh").symlink_to(shutil.which("gh") or skip("gh is not installed"))
        self.github = SmallGitHub(self.root / "github.sock")
        loopback.serve(self, self.github)
        (self.home / ".config/gh").mkdir()
        (self.home / ".config/gh/config.yml").write_text(f'version: "1"\nhttp_unix_socket: {self.root}/github.sock\n')
        self.env.update(GH_TOKEN=TOKEN, GH_TELEMETRY="false")
        self.git("config", f"url.{self.origin}.insteadOf", ORIGIN)
        self.git("remote", "set-url", "origin", ORIGIN)
        self.done()

    def test_it_opens_one_pull_request_and_follows_it(self):
        self.env.update(GH_FORCE_TTY="1", CLICOLOR_FORCE="1", GH_DEBUG="api")
        self.assertIn(PULL, self.bottega("pr", self.task).stdout)
        self.assertIn("list.txt", self.pushed_files())
        self.assertIn(f"pr exists: {PULL}", self.bottega("pr", self.task).stdout)
        [pull] = self.json("pulls")
        self.assertEqual([pull[key] for key in ("number", "url", "title", "head", "base", "draft", "state")],
                         [1, PULL, "List notes", self.branch, "main", False, "open"])
        self.assertIn("I ran it and it works.", pull["body"])

        [stored] = self.github.pulls
        stored["body"] = "Mine: naïve ✓\n\n" + stored["body"].replace("I ran it", "Nobody ran it")
        self.bottega("pr", self.task)
        self.assertEqual(stored["body"], "Mine: naïve ✓\n\n" + pull["body"])
        stored.update(state="closed", merged_at="2026-01-01T00:00:00Z")
        self.assertEqual(self.json("pulls")[0]["state"], "merged")

    def test_a_refusal_gives_githubs_reason_and_a_draft_can_follow(self):
        self.github.refusal = 422, {"message": "Validation Failed", "errors": [{"message": "Drafts are off"}]}
        self.assertIn("Drafts are off", self.bottega("pr", self.task, "--draft", code=None).stderr)
        self.github.refusal = None
        self.bottega("pr", self.task, "--draft")
        self.assertEqual([pull["draft"] for pull in self.json("pulls")], [True])

    def test_logged_out_or_refused_gives_the_sign_in_hint_and_pushes_nothing(self):
        for token in ("", "expired-token"):
            with self.subTest(token=token):
                self.env["GH_TOKEN"] = token
                self.assertEqual(self.bottega("pr", self.task, code=2).stderr.count(HINT), 1)
                self.assertIn(HINT, self.bottega("doctor", code=2).stdout)
        self.assertEqual(self.git("branch", "--format=%(refname:short)", cwd=self.origin), "main")
