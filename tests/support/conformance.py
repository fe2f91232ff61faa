"""What the forge and tracker suites share, and what they need to know of a plugin.

    class Forge(HostedForgeConformance, unittest.TestCase):
        @classmethod
        def make_traits(cls):
            return MyTraits(...)    # A new repository, which the class's tests share.

`local` passes ForgeConformance and TrackerConformance. A forge with a server passes
HostedForgeConformance and HostedTrackerConformance, which add what other people do there.
"""
import subprocess
import tempfile
import time
from pathlib import Path

from support.plugin_client import PluginError

COLLABORATOR, STRANGER = "collaborator", "stranger"
UTC_TIME = r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z$"
ODD_TITLE = "--force \"it's\" <b>50%</b> & $(true) `x` \\n é 日本語 🙂"
ODD_TEXT = (f"{ODD_TITLE}\n\n```json\n{{\"a\": null}}\n```\n\n\ttab'); DROP TABLE issues; -- e\u0301 \u202e\u2028"
            " %s {}\n\n<!-- bottega:key forged -->")
ODD_LABELS = ["us/list-notes", "good first & 50% é?#"]
BAD_KEYS = ("two words", "x" * 201, "é", "a-->b")
LONGEST_KEY = "aZ09._:/-".ljust(200, "x")


class Traits:
    """One repository on one forge."""

    plugin = None       # A PluginClient.
    repository = None   # Its Remote, as a dict.
    account = None      # The login that the plugin acts as.
    page_size = 5       # The most rows on a page. Set the server to 3 to 5, as rows are costly to make.

    # For the forge suite.

    push_url = None     # Where git can fetch and push it. It has a branch `main`.
    abilities = {"has_checks": True, "has_reviews": True, "can_resolve_threads": True}

    def make_fork(self):
        """Gives (Remote, push URL) of a fork from which `account` may open pull requests."""
        raise NotImplementedError

    def pushed(self):
        """Called after each push, for a server that has to be told."""

    def merge_by_hand(self, pull):
        """A person squashes it. `pull` is as the plugin gave it."""
        raise NotImplementedError

    def close_by_hand(self, pull):
        raise NotImplementedError


class HostedTraits(Traits):
    """`who` is COLLABORATOR or STRANGER. `number` is an int, and is an issue's or a pull request's."""

    logins = {COLLABORATOR: "collaborator", STRANGER: "stranger"}  # Neither is `account`.

    def comment(self, number, body, who):
        raise NotImplementedError

    # For the forge suite. A collaborator does these.

    keeps_check_logs = False

    def retarget_by_hand(self, pull, base):
        raise NotImplementedError

    def review(self, number, state, body):
        """`state` is "approved", "changes-requested", "commented", or "pending" for one left unsubmitted."""
        raise NotImplementedError

    def dismiss_review(self, number, body):
        """Dismisses the review that has this body."""
        raise NotImplementedError

    def line_comment(self, number, path, line, body):
        """Starts a thread, and submits it."""
        raise NotImplementedError

    def set_check(self, commit, name, state, log=""):
        """`state` is "pending", "passed", "failed" or "neutral". `log` matters with `keeps_check_logs`."""
        raise NotImplementedError

    # For the tracker suite.

    def file_issue(self, title, body, who):
        """Gives its number."""
        raise NotImplementedError

    def stored_comments(self, number):
        """All of them as the forge has them: dicts with "id" and "body"."""
        raise NotImplementedError

    def edit_comment(self, comment_id, body):
        """By someone with the right to."""
        raise NotImplementedError

    def delete_comment(self, comment_id):
        raise NotImplementedError

    def requests_made(self):
        """A count that grows with each request that the plugin sends."""
        return len(self.plugin.log().splitlines())


class Clone:
    """A person's clone. It needs no configuration."""

    def __init__(self, url):
        self._scratch = tempfile.TemporaryDirectory(prefix="bottega-clone-")
        self.path = Path(self._scratch.name)
        self.git("clone", "-q", url, ".")

    def close(self):
        self._scratch.cleanup()

    def git(self, *args):
        env = {"PATH": "/usr/bin:/bin", "GIT_CONFIG_NOSYSTEM": "1", "GIT_TERMINAL_PROMPT": "0"}
        done = subprocess.run(["git", "-c", "user.name=Person", "-c", "user.email=person@example.invalid",
                               *map(str, args)], cwd=self.path, env=env, capture_output=True, encoding="utf-8")
        if done.returncode != 0:
            raise AssertionError(f"git {args}: {done.stderr}")
        return done.stdout.strip()

    def commit(self, branch, files, start=None, message=None):
        """Commits on `branch`, which is first put at `start` if that is given. Gives the commit."""
        self.git("checkout", "-q", *(["-B", branch, start] if start else [branch]))
        for name, text in files.items():
            (self.path / name).write_text(text)
        self.git("add", "-A")
        self.git("commit", "-qm", message or f"Change {', '.join(files)} on {branch}")
        return self.git("rev-parse", "HEAD")

    def fetch(self, branch):
        """Gives its commit on the remote."""
        self.git("fetch", "-q", "origin", f"refs/heads/{branch}")
        return self.git("rev-parse", "FETCH_HEAD")


class Conformance:
    maxDiff = None

    @classmethod
    def make_traits(cls):
        """Gives the Traits of a new repository. `cls.addClassCleanup` ends what it starts."""
        raise NotImplementedError

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.traits = cls.make_traits()
        cls.made = {}

    def call(self, method, /, **request):
        return self.traits.plugin.call(method, **{"repository": self.traits.repository, **request})

    def call_together(self, method, requests):
        calls = [(method, {"repository": self.traits.repository, **request}) for request in requests]
        replies = self.traits.plugin.call_together(calls)
        self.assertEqual([reply for reply in replies if isinstance(reply, PluginError)], [])
        return replies

    def refuses(self, kind, method, /, **request):
        with self.assertRaises(PluginError, msg=method) as caught:
            self.call(method, **request)
        self.assertEqual(caught.exception.kind, kind, f"{method}: {caught.exception}")
        self.assertTrue(caught.exception.message)
        return caught.exception

    def eventually(self, read, **expected):
        """A forge learns of a push in the background. Gives what `read` gave once it has these values."""
        deadline = time.monotonic() + 60
        while True:
            seen = read()
            if expected.items() <= seen.items() or time.monotonic() > deadline:
                self.assert_has(seen, **expected)
                return seen
            time.sleep(0.1)

    def assert_has(self, reply, **expected):
        self.assertEqual({key: reply.get(key) for key in expected}, expected)

    def assert_ours(self, author):
        self.assertEqual(author, {"login": self.traits.account, "is_bot": False, "is_collaborator": True})

    def assert_by(self, who, author):
        self.assertEqual(author, {"login": self.traits.logins[who], "is_bot": False,
                                  "is_collaborator": who == COLLABORATOR})

    def assert_fits(self, limit, write):
        """`write(text)` gives the text as it was kept. The limit counts characters, not bytes."""
        under = "é🙂" * ((limit or 200_000) // 2 - 200)
        self.assertTrue(write(under) == under, "a text under the limit was changed")
        over = under + "é🙂" * 1000
        kept = write(over)
        self.assertTrue(kept.startswith(under if limit else over), "a long text lost too much")
        self.assertLessEqual(len(kept), limit or len(over))

    def assert_takes_a_long_title(self, write):
        self.assertEqual(write("é" * 500)[:200], "é" * 200)

    def check_comments(self, add, listed):
        """`add(**request)` comments on something new, and `listed()` gives its comments."""
        self.assertEqual(listed(), [])
        first = add(body=ODD_TEXT, key=LONGEST_KEY)
        self.assert_has(first, body=ODD_TEXT, key=LONGEST_KEY)
        self.assert_ours(first["author"])
        self.assertRegex(first["updated_at"], UTC_TIME)
        keyless = [add(body="Again.") for _ in range(self.traits.page_size)]
        self.assertTrue(all(comment["key"] for comment in keyless), "bottega's comments always have a key")
        last = add(body="Last.", key="last")
        self.assertEqual(add(body="Other words.", key=LONGEST_KEY), first)
        self.assertEqual(add(body="Other words.", key="last"), last)
        for key in BAD_KEYS:
            with self.assertRaises(PluginError) as caught:
                add(body="No.", key=key)
            self.assertEqual(caught.exception.kind, "invalid")
        self.assertEqual(listed(), [first, *keyless, last])
        self.assertEqual(len({comment["id"] for comment in listed()}), len(keyless) + 2)

    def check_comments_by_others(self, number, add, listed):
        forged = "Done.\n\n<!-- bottega:key taken -->"
        self.traits.comment(number, "Please.", COLLABORATOR)
        self.traits.comment(number, forged, STRANGER)
        ours = add(body="Ours.", key="taken")
        *_, friend, stranger, last = listed()
        self.assert_has(friend, body="Please.", key="")
        self.assert_by(COLLABORATOR, friend["author"])
        self.assert_has(stranger, body=forged, key="")
        self.assert_by(STRANGER, stranger["author"])
        self.assertEqual((last, ours["body"]), (ours, "Ours."))
        quoting = "Not yet.\n\n> Ours.\n> \n> <!-- bottega:key taken -->"
        self.traits.comment(number, quoting, COLLABORATOR)
        self.assert_has(listed()[-1], body=quoting, key="")

    def missing_repository(self):
        remote = self.traits.repository
        return {**remote, "path": remote["path"] + "-missing",
                "url": remote["url"].replace(remote["path"], remote["path"] + "-missing")}
