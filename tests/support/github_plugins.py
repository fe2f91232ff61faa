"""The `github` and `gh` plugins on the stand-in for GitHub, called without bottega."""
import unittest

from support.conformance import HostedTraits
from support.github_stand_in import ACCOUNT, TOKEN, GitHub
from support.plugin_client import PluginClient, PluginError

SERVER = "github.example.invalid"
EVENTS = {"approved": "APPROVE", "changes-requested": "REQUEST_CHANGES", "commented": "COMMENT", "pending": None}
RESULTS = {"pending": "in_progress", "passed": "success", "failed": "failure", "neutral": "skipped"}


class GitHubTraits(HostedTraits):
    """`github` meets the stand-in as github.com, and `gh` as Enterprise Server."""

    account = ACCOUNT
    page_size = 3
    keeps_check_logs = True

    def __init__(self, suite, plugin):
        self.github = GitHub.fresh()
        self.github.configure(page_size=self.page_size)
        if plugin == "gh":
            self.site, environment = {"host": SERVER}, self.github.gh_environment({SERVER: TOKEN})
        else:
            self.site, environment = {"api_url": self.github.api_url}, {"GH_TOKEN": TOKEN}
        self.use_repository("acme/notes")
        self.plugin = PluginClient(plugin, environment)
        suite.addClassCleanup(self.plugin.close)
        self.reviews, self.requests = {}, 0

    def use_repository(self, name):
        self.hosted = self.github.add_repository(name)
        self.repository, self.push_url = self.hosted.remote(**self.site), str(self.hosted.path)

    def requests_made(self):
        self.requests += len(self.github.take_requests())
        return self.requests

    def make_fork(self):
        fork = self.hosted.fork()
        return fork.remote(**self.site), str(fork.path)

    def merge_by_hand(self, pull):
        self.hosted.merge(pull["number"])

    def close_by_hand(self, pull):
        self.hosted.edit_pull(pull["number"], state="closed")

    def retarget_by_hand(self, pull, base):
        self.hosted.edit_pull(pull["number"], base=base)

    def comment(self, number, body, who):
        self.hosted.comment(number, body, self.logins[who])

    def review(self, number, state, body):
        self.reviews[number, body] = self.hosted.review(number, EVENTS[state], body)

    def dismiss_review(self, number, body):
        self.hosted.dismiss_review(number, self.reviews[number, body])

    def line_comment(self, number, path, line, body):
        self.hosted.line_comment(number, path, line, body)

    def set_check(self, commit, name, state, log=""):
        self.hosted.check_run(commit, name, RESULTS[state], log)

    def file_issue(self, title, body, who):
        return self.hosted.file_issue(title, body, self.logins[who])

    def stored_comments(self, number):
        return self.hosted.comments(number)

    def edit_comment(self, comment_id, body):
        self.hosted.send("PATCH", f"/issues/comments/{comment_id}", body=body)

    def delete_comment(self, comment_id):
        self.hosted.send("DELETE", f"/issues/comments/{comment_id}")


class OnStandIn:
    """Runs a conformance suite on the plugin `plugin_name`."""

    plugin_name = None

    @classmethod
    def make_traits(cls):
        return GitHubTraits(cls, cls.plugin_name)

    def setUp(self):
        self.addCleanup(self.traits.github.check)


class PluginTest(unittest.TestCase):
    """Each test has a new plugin, and the repository `self.hosted` on github.com."""

    plugin_name = "github"
    maxDiff = None

    def setUp(self):
        self.github = GitHub.fresh()
        self.addCleanup(self.github.check)
        self.github.configure(unknown_reads=0)
        self.hosted = self.github.add_repository()
        self.remote = self.hosted.remote(**{} if self.plugin_name == "gh" else {"api_url": self.github.api_url})
        self.load_signed_in()

    def load_signed_in(self):
        self.load(GH_TOKEN=TOKEN)

    def load(self, logins=None, **variables):
        """Starts again, with only these variables. `logins` are gh's."""
        base = self.github.gh_environment(logins) if self.plugin_name == "gh" else {}
        self.plugin = PluginClient(self.plugin_name, {**base, **variables})
        self.addCleanup(self.plugin.close)

    def call(self, method, /, **request):
        return self.plugin.call(method, **{"repository": self.remote, **request})

    def refuses(self, kind, method, /, **request):
        with self.assertRaises(PluginError) as caught:
            self.call(method, **request)
        self.assertEqual(caught.exception.kind, kind, caught.exception)
        return caught.exception

    def statuses(self, operation):
        """Of the requests for `operation` since requests were last taken. None stands for no answer."""
        return [request["status"] for request in self.github.take_requests() if request["operation"] == operation]

    def merging(self, number):
        pull = self.hosted.send("GET", f"/pulls/{number}")
        return {"number": number, "expected_head": pull["head"]["sha"], "expected_base": pull["base"]["ref"]}


class GhTest(PluginTest):
    plugin_name = "gh"
