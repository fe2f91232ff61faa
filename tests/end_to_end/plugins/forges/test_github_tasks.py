"""A task's pull request on the stand-in for GitHub, through `github` and through the real gh."""
import json
import os
from pathlib import Path

from support.github_stand_in import STRANGER, TOKEN, GitHubSandbox

PULL = "https://github.com/acme/notes/pull/1"


class EitherPlugin:
    def test_it_opens_one_pull_request_and_follows_it(self):
        self.done()
        self.env.update(GH_FORCE_TTY="1", CLICOLOR_FORCE="1", GH_DEBUG="api")
        opened = self.bottega("-v", "pr", self.task)
        self.assertIn(PULL, opened.stdout)
        self.assertIn("list.txt", self.pushed_files())
        self.assertIn(f"pr exists: {PULL}", self.bottega("pr", self.task).stdout)
        [pull] = self.json("pulls")
        self.assertEqual([pull[key] for key in ("number", "url", "title", "head", "base", "draft", "state")],
                         [1, PULL, "List notes", self.branch, "main", False, "open"])
        self.assertIn("I ran it and it works.", pull["body"])

        self.hosted.edit_pull(1, body="Mine: naïve ✓\n\n" + pull["body"].replace("I ran it", "Nobody ran it"))
        self.bottega("pr", self.task)
        self.assertEqual([row["body"] for row in self.hosted.pulls()], ["Mine: naïve ✓\n\n" + pull["body"]])
        self.hosted.merge(1)
        self.assertEqual(self.json("pulls")[0]["state"], "merged")

        self.assertNotIn(TOKEN, opened.stdout + opened.stderr)
        self.assertEqual([file for file in self.data.rglob("*")
                          if file.is_file() and TOKEN.encode() in file.read_bytes()], [])

    def test_each_refusal_says_what_to_do_and_a_draft_can_follow(self):
        self.done()
        for token in ("", "expired-token"):
            with self.subTest(token=token):
                self.env["GH_TOKEN"] = token
                self.assertEqual(self.bottega("pr", self.task, code=2).stderr.count(self.hint), 1)
                self.assertIn(self.hint, self.bottega("doctor", code=2).stdout)
        self.assertEqual(self.git("branch", "--format=%(refname:short)", cwd=self.origin), "main")

        self.env["GH_TOKEN"] = TOKEN
        self.github.inject("pulls/create", status=422,
                           body={"message": "Validation Failed", "errors": [{"message": "Drafts are off"}]})
        self.assertIn("Drafts are off", self.bottega("pr", self.task, "--draft", code=None).stderr)
        self.bottega("pr", self.task, "--draft")
        self.assertEqual([pull["draft"] for pull in self.json("pulls")], [True])


class OverGh(EitherPlugin, GitHubSandbox):
    forge = "gh"
    hint = "gh auth login --hostname github.com"


class OverHttp(EitherPlugin, GitHubSandbox):
    hint = "export GH_TOKEN="

    def test_an_account_in_bot_logins_is_heard(self):
        self.done()
        self.bottega("pr", self.task)
        self.hosted.comment(1, "Sort the list.", who=STRANGER)
        self.assertIn("no new commit, comment", self.bottega("resume", self.task, "--from-pr").stdout)
        (self.repo / "bottega.json").write_text(json.dumps({"auto_merge": {"bot_logins": [STRANGER]}}))
        self.bottega("resume", self.task, "--from-pr")
        self.assertIn("Sort the list.", self.prompt("implementer", 2))

    def test_it_is_chosen_when_gh_is_not_installed(self):
        self.configure_hosts({"github.com": {"api_url": self.github.api_url}})
        for program in Path("/usr/bin").iterdir():
            if program.name != "gh" and not os.path.lexists(self.bin / program.name):
                (self.bin / program.name).symlink_to(program)
        self.env.update(PATH=str(self.bin), GH_TOKEN="")
        self.assertIn(self.hint, self.bottega("doctor", code=2).stdout)
        self.env["GH_TOKEN"] = TOKEN
        self.bottega("doctor")
