"""The `gitea` plugin against a real Gitea: the conformance suite, and what is Gitea's own."""
import socket
import unittest
import urllib.request
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support import conformance, forge_conformance, real_gitea, tracker_conformance
from support.gitea_runner import WORKFLOW, Runner
from support.loopback import serve
from support.plugin_client import PluginClient, PluginError
from support.real_gitea import COLLEAGUE, OWNER, STRANGER, gitea

EVENTS = {"approved": "APPROVED", "changes-requested": "REQUEST_CHANGES", "commented": "COMMENT", "pending": "PENDING"}
STATES = {"pending": "pending", "passed": "success", "failed": "failure", "neutral": "skipped"}


def load_plugin(cleanup, **env):
    plugin = PluginClient("gitea", env)
    cleanup(plugin.close)
    return plugin


class FailingGateway(BaseHTTPRequestHandler):
    """Passes reads on to the server's `upstream`, and answers a write with 502."""

    def do_GET(self):
        request = urllib.request.Request(self.server.upstream + self.path,
                                         headers={"Authorization": self.headers["Authorization"]})
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
            self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + reply.read())

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.server.writes += 1
        self.server.on_write()
        self.wfile.write(b"HTTP/1.0 502 Bad Gateway\r\n\r\n")


class GiteaTraits(conformance.HostedTraits):
    account = OWNER
    page_size = real_gitea.PAGE_SIZE
    logins = {conformance.COLLABORATOR: COLLEAGUE, conformance.STRANGER: STRANGER}
    abilities = {"has_checks": True, "has_reviews": True, "can_resolve_threads": False}

    def __init__(self, test_class, has_code=True):
        self.forge = gitea().repository()
        self.plugin = load_plugin(test_class.addClassCleanup)
        self.repository, self.push_url = self.forge.remote(), self.forge.push_url()
        if has_code:
            self.forge.push("main", {"README.md": "Notes.\n"}, by=OWNER)
            self.forge.wait_for_first_push()

    def make_fork(self):
        fork = self.forge.fork_to_organization()
        return fork.remote(), fork.push_url()

    def merge_by_hand(self, pull):
        self.forge.merge(pull["number"])

    def close_by_hand(self, pull):
        self.forge.call("PATCH", f"pulls/{pull['number']}", {"state": "closed"}, COLLEAGUE)

    def retarget_by_hand(self, pull, base):
        self.forge.call("PATCH", f"pulls/{pull['number']}", {"base": base}, COLLEAGUE)

    def comment(self, number, body, who):
        self.forge.comment(number, body, self.logins[who])

    def review(self, number, state, body):
        self.forge.review(number, EVENTS[state], body)

    def dismiss_review(self, number, body):
        [review] = [review for review in self.forge.all(f"pulls/{number}/reviews") if review["body"] == body]
        self.forge.call("POST", f"pulls/{number}/reviews/{review['id']}/dismissals", {"message": "No."})

    def line_comment(self, number, path, line, body):
        self.forge.review(number, lines=[(path, line, body)])

    def set_check(self, commit, name, state, log=""):
        self.forge.status(commit, name, STATES[state])

    def file_issue(self, title, body, who):
        return self.forge.issue(title, body, self.logins[who])

    def stored_comments(self, number):
        return self.forge.comments(number)

    def edit_comment(self, comment_id, body):
        self.forge.call("PATCH", f"issues/comments/{comment_id}", {"body": body})

    def delete_comment(self, comment_id):
        self.forge.call("DELETE", f"issues/comments/{comment_id}")


class Forge(forge_conformance.HostedForgeConformance, unittest.TestCase):
    @classmethod
    def make_traits(cls):
        return GiteaTraits(cls)

    def test_a_new_point_on_a_resolved_line_is_a_new_thread(self):
        pull, forge = self.shared("threads"), self.traits.forge
        forge.resolve(pull["number"], forge.review(pull["number"], lines=[("first.txt", 19, "Old.")]))
        self.call("reply_to_thread", number=pull["number"], thread=self.thread_on(pull, 19)["id"], body="Done.")
        forge.review(pull["number"], lines=[("first.txt", 19, "New.")])
        self.assertEqual([(thread["resolved"], [comment["body"] for comment in thread["comments"]])
                          for thread in self.listed("threads", pull) if thread["line"] == 19],
                         [(True, ["Old.", "Done."]), (False, ["New."])])

    def test_a_reply_does_not_publish_the_users_unfinished_review(self):
        pull, forge = self.shared("threads"), self.traits.forge
        forge.review(pull["number"], lines=[("first.txt", 20, "Why?")])
        reply = {"number": pull["number"], "thread": self.thread_on(pull, 20)["id"], "body": "Because."}
        draft = forge.review(pull["number"], "PENDING", "Later.", [("first.txt", 20, "A private note.")], by=OWNER)
        self.assertIn(pull["url"], self.refuses("conflict", "reply_to_thread", **reply).hint)
        self.assertEqual(len(self.thread_on(pull, 20)["comments"]), 1)
        forge.call("DELETE", f"pulls/{pull['number']}/reviews/{draft['id']}")
        self.call("reply_to_thread", **reply)
        self.assertEqual([comment["body"] for comment in self.thread_on(pull, 20)["comments"]], ["Why?", "Because."])

    def test_a_fork_with_nothing_new_and_a_repository_that_is_no_fork_are_invalid(self):
        base, other = self.traits.forge.server.repository(), self.traits.forge
        base.push("main", {"README.md": "Notes.\n"}, by=OWNER)
        base.wait_for_first_push()
        for head, cause in ((base.fork_to_organization(), "has no commit that main lacks"), (other, "is not a fork")):
            opening = self.opening("main", "main", repository=base.remote(), head_repository=head.remote())
            self.assertIn(cause, str(self.refuses("invalid", "open_pull", **opening)))

    def test_a_required_approval_blocks_the_merge_until_it_is_given(self):
        pull, forge = self.propose("protected"), self.traits.forge
        forge.call("POST", "branch_protections", {"rule_name": pull["base"], "required_approvals": 1})
        self.eventually(lambda: self.get(pull), mergeability="blocked")
        self.refuses("conflict", "merge_pull", **self.merging(pull))
        forge.review(pull["number"], "APPROVED")
        self.assert_has(self.get(pull), mergeability="mergeable")

    def test_a_merge_is_not_tried_again_into_a_base_that_changed_meanwhile(self):
        pull, traits = self.propose("retargeted-late"), self.traits
        traits.forge.call("POST", "branches", {"new_branch_name": "elsewhere", "old_branch_name": pull["base"]})
        self.eventually(lambda: self.get(pull), mergeability="mergeable")
        gateway = ThreadingHTTPServer(("127.0.0.1", 0), FailingGateway)
        gateway.upstream, gateway.writes = traits.forge.server.url, 0
        gateway.on_write = lambda: traits.retarget_by_hand(pull, "elsewhere")
        serve(self, gateway)
        remote = {**traits.repository, "api_url": f"http://127.0.0.1:{gateway.server_port}/api/v1"}
        error = self.refuses("conflict", "merge_pull", repository=remote, **self.merging(pull))
        self.assertEqual(("is for elsewhere" in error.message, gateway.writes), (True, 1))


class Actions(conformance.Conformance, unittest.TestCase):
    @classmethod
    def make_traits(cls):
        return GiteaTraits(cls)

    def test_a_job_whose_log_the_api_does_not_give_is_warned_of(self):
        forge = self.traits.forge
        commit = forge.push("other", {"other.txt": "Other.\n"}, start="main")
        forge.call("POST", f"statuses/{commit}",
                   {"context": "old", "state": "failure", "target_url": f"/{forge.name}/actions/runs/99/jobs/0"})
        [check] = [check for check in self.call("list_checks", commit=commit)["checks"] if check["name"] == "old"]
        self.assertEqual(self.call("get_check_log", check=check["id"])["text"], "")
        self.assertIn("the log of old is left out", self.traits.plugin.log())

    def test_each_job_is_a_check_with_its_own_log_and_comments_as_a_bot(self):
        forge = self.traits.forge
        runner, commit, issue = Runner(forge), forge.push("main", WORKFLOW), forge.issue("Coverage")
        for job in (runner.take(), runner.take()):
            name = job["context"]["job"]
            forge.server.request("POST", f"api/v1/repos/{forge.name}/issues/{issue}/comments", {"body": name},
                                 {"Authorization": f"token {job['context']['token']}"})
            runner.finish(job, name == "lint", ("é" * 1000 + "\n") * 40 + f"The end of {name}.")
        checks = {check["name"]: check for check in self.call("list_checks", commit=commit)["checks"]}
        for name, state in (("lint", "passed"), ("tests", "failed")):
            check = checks[f"ci / {name} (push)"]
            self.assertEqual(check["state"], state)
            self.assertTrue(check["url"].startswith(f"{forge.server.url}/{forge.name}/actions/"), check)
            log = self.call("get_check_log", check=check["id"])["text"]
            self.assertTrue(log.endswith(f"The end of {name}.\n"), log[-100:])
            self.assertIn(len(log.encode()), (65535, 65536))
            self.assertTrue(self.call("get_check_log", check=check["id"])["whole"].startswith("é"))
        comments = self.call("list_issue_comments", issue=str(issue))["comments"]
        self.assertEqual([comment["author"] for comment in comments],
                         [{"login": "gitea-actions", "is_bot": True, "is_collaborator": False}] * 2)


class Tracker(tracker_conformance.HostedTrackerConformance, unittest.TestCase):
    @classmethod
    def make_traits(cls):
        return GiteaTraits(cls, has_code=False)

    def test_labels_and_milestones_past_the_first_page_are_not_made_twice(self):
        names = [f"paged-{index}" for index in range(self.traits.page_size + 2)]
        for name in names * 2:
            self.create(labels=[name], milestone=name)
        for path, key in (("labels", "name"), ("milestones", "title")):
            self.assertCountEqual([row[key] for row in self.traits.forge.all(path) if row[key] in names], names)

    def test_two_labels_of_one_name_hide_no_issue(self):
        issue = self.create(labels=["twin"])
        self.traits.forge.call("POST", "labels", {"name": "twin", "color": "#000000"})
        self.assertEqual(self.listed("twin"), [issue])

    def test_times_are_moved_to_utc(self):
        issue = self.create()
        updated = self.commenter(issue)(body="Now.")["updated_at"]
        stored = self.stored(issue, "Now.")["updated_at"]
        self.assertTrue(stored.endswith("+05:30"), stored)
        self.assertEqual(datetime.fromisoformat(updated.replace("Z", "+00:00")), datetime.fromisoformat(stored))

    def test_words_above_the_bookkeeping_do_not_lose_it(self):
        issue = self.edit(self.create(), fields={"step": "original"})
        comment = self.stored(issue, "original")
        self.traits.edit_comment(comment["id"], "Leave this alone.\r\n" + comment["body"])
        self.assertEqual(self.get(issue), issue)

    def test_words_below_an_issues_key_do_not_make_it_twice(self):
        issue, forge = self.create(body="First.", key="edited"), self.traits.forge
        stored = forge.call("GET", f"issues/{issue['id']}")["body"]
        forge.call("PATCH", f"issues/{issue['id']}", {"body": (stored + "\nAlso this.").replace("\n", "\r\n")})
        again = load_plugin(self.addCleanup).call("create_issue", repository=forge.remote(), title="No", key="edited")
        self.assert_has(again, id=issue["id"], body="First.\r\nAlso this.")

    def test_bookkeeping_in_a_newer_format_is_refused(self):
        issue = self.edit(self.create(), fields={"step": "original"})
        comment = self.stored(issue, "original")
        self.addCleanup(self.traits.delete_comment, comment["id"])
        self.traits.edit_comment(comment["id"], comment["body"].replace("bottega:record 1", "bottega:record 2"))
        self.assertIn("upgrade", self.refuses("unsupported", "get_issue", issue=issue["id"]).hint)

    def test_an_organizations_teams_and_labels_count(self):
        server = gitea()
        organization = server.call("POST", "orgs", {"username": server.new_name("firm")})["name"]
        label = server.call("POST", f"orgs/{organization}/labels", {"name": "shared", "color": "#000000"})
        team = server.call("POST", f"orgs/{organization}/teams", {
            "name": "writers", "includes_all_repositories": True,
            "units_map": {"repo.code": "write", "repo.issues": "write", "repo.pulls": "write"}})
        server.call("PUT", f"teams/{team['id']}/members/{COLLEAGUE}")
        forge = server.repository(organization)
        where = {"repository": forge.remote(COLLEAGUE)}
        forge.issue("By the owner", by=OWNER)
        forge.issue("By a stranger", by=STRANGER)
        issue = self.create(labels=["shared"], **where)
        self.assertEqual([row["id"] for row in forge.call("GET", f"issues/{issue['id']}/labels")], [label["id"]])
        self.assertEqual(self.call("list_issues", labels=["shared"], **where)["issues"], [issue])
        self.assertEqual([found["author"]["is_collaborator"] for found in self.call("list_issues", **where)["issues"]],
                         [True, False, True])


class Tokens(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.server = gitea()
        cls.forge = cls.server.repository()

    def account(self, env, **remote):
        self.plugin = load_plugin(self.addCleanup, **env)
        return self.plugin.call("describe_forge", repository={**self.forge.remote(), "token": "", **remote})["account"]

    def refusal(self, env, **remote):
        with self.assertRaises(PluginError) as caught:
            self.account(env, **remote)
        self.assertEqual(caught.exception.kind, "unauthorized")
        return caught.exception

    def test_the_environment_ties_a_token_to_its_server(self):
        token, url = self.server.tokens[COLLEAGUE], self.server.url
        self.assertEqual(self.account({"GITEA_TOKEN": token, "GITEA_INSTANCE_URL": url + "/"}), COLLEAGUE)
        forgejo = {"FORGEJO_TOKEN": token, "FORGEJO_SERVER_URL": url}
        self.assertEqual(self.account(forgejo, host="127.0.0.1", url=f"127.0.0.1:{self.forge.name}.git"), COLLEAGUE)
        self.assertEqual(self.account(forgejo, token=self.server.tokens[OWNER]), OWNER)

    def test_a_token_that_is_not_tied_to_the_host_is_not_sent(self):
        token = self.server.tokens[OWNER]
        with socket.create_server(("127.0.0.1", 0)) as other:
            elsewhere = f"http://127.0.0.1:{other.getsockname()[1]}"
            for env in ({"GITEA_TOKEN": token}, {"GITEA_TOKEN": token, "GITEA_INSTANCE_URL": elsewhere},
                        {"FORGEJO_TOKEN": token, "GITEA_INSTANCE_URL": self.server.url}):
                self.assertIn(f'"hosts": {{"{self.server.host}"', self.refusal(env).hint)
                self.assertNotIn("GET", self.plugin.log(), "each request is logged")

    def test_a_token_crosses_the_network_unencrypted_only_to_a_configured_address(self):
        # The server stands in for the proxy too, so no request leaves this machine.
        env = {"http_proxy": self.server.url}
        remote = {"host": "forge.test", "url": f"http://forge.test/{self.forge.name}.git",
                  "token": self.server.tokens[OWNER]}
        self.assertIn('"api_url": "http://forge.test/api/v1"', self.refusal(env, **remote).hint)
        self.assertNotIn("GET", self.plugin.log(), "each request is logged")
        self.assertEqual(self.account(env, **remote, api_url="http://forge.test/api/v1"), OWNER)

    def test_a_remote_over_ssh_uses_the_configured_address(self):
        self.assertEqual(self.account({}, host="127.0.0.1", url=f"127.0.0.1:{self.forge.name}.git",
                                      api_url=f"{self.server.url}/api/v1/", token=self.server.tokens[OWNER]), OWNER)

    def test_a_wrong_or_narrow_token_is_told_the_scopes(self):
        for token in ("0" * 40, self.server.new_token(OWNER, ["read:repository"])):
            error = self.refusal({}, token=token)
            self.assertIn("read:user", error.hint)
            self.assertNotIn(token, f"{error} {self.plugin.log()}")
