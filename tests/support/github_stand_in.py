"""A stand-in for GitHub (support/github/), and a Sandbox whose origin is on it.

Every request and reply is checked against GitHub's published descriptions. `check` fails a test
after one that they do not allow.
"""
import base64
import json
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from support import loopback
from support.sandbox import TESTS, Sandbox, skip

ACCOUNT, COLLABORATOR, PRIVATE_MEMBER, STRANGER = "developer", "collaborator", "private-member", "stranger"
BOT, WORKFLOW = "reviewer[bot]", "github-actions[bot]"


def token_of(login):
    return f"token-{login}"


TOKEN = token_of(ACCOUNT)


class GitHub:
    """The server. Requests reach it at `api_url`, or on a socket from a gh that has `gh_environment`.

    By the address in a request, it is github.com, a ghe.com tenant or (below /api/v3) Enterprise Server.
    """

    _running = None

    @classmethod
    def fresh(cls):
        """The test module's server, with nothing on it."""
        if not cls._running:
            cls._running = cls()
            unittest.addModuleCleanup(cls._running.close)
        cls._running.command("reset")
        return cls._running

    def __init__(self):
        node = shutil.which("node")
        if not node or not (TESTS / "node_modules/@octokit/openapi").exists():
            skip("GitHub's API descriptions are not installed")
        loopback.leave_the_network()
        self.root = Path(tempfile.mkdtemp(prefix="bottega-github-"))
        self._process = subprocess.Popen([node, TESTS / "support/github/main.mjs", self.root / "socket"], env={},
                                         stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")
        addresses = json.loads(self._process.stdout.readline())
        self.api_url, self.storage_url = addresses["api"], addresses["storage"]

    def close(self):
        GitHub._running = None
        self._process.communicate()
        shutil.rmtree(self.root)

    def command(self, command, **arguments):
        self._process.stdin.write(json.dumps({"command": command, **arguments}) + "\n")
        self._process.stdin.flush()
        answer = json.loads(self._process.stdout.readline())
        if "error" in answer:
            raise AssertionError(answer["error"])
        return answer["result"]

    def check(self):
        """Fails after a violation of the descriptions, or an injected fault that no request met."""
        if problems := self.command("take_problems"):
            raise AssertionError("\n".join(problems))

    def gh_environment(self, logins=None):
        """Makes the real gh send everything here. `logins` are its stored tokens, by host."""
        folder = Path(tempfile.mkdtemp(dir=self.root))
        (folder / "gh").symlink_to(shutil.which("gh") or skip("gh is not installed"))
        (folder / "config.yml").write_text(f'version: "1"\nhttp_unix_socket: {self.root}/socket\n')
        if logins:
            (folder / "hosts.yml").write_text("".join(
                f"{host}:\n  user: {ACCOUNT}\n  oauth_token: {token}\n" for host, token in logins.items()))
        return {"PATH": f"{folder}:/usr/bin:/bin", "GH_CONFIG_DIR": str(folder), "XDG_STATE_HOME": str(folder),
                "GH_TELEMETRY": "false"}

    def listen_with_tls(self, host):
        """Gives another port, and the file of its self-signed certificate for `host`."""
        folder = Path(tempfile.mkdtemp(dir=self.root))
        key, certificate = folder / "key.pem", folder / "certificate.pem"
        subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
                        "-subj", f"/CN={host}", "-addext", f"subjectAltName=DNS:{host}",
                        "-keyout", key, "-out", certificate], capture_output=True, check=True)
        return self.command("listen_with_tls", key=key.read_text(), cert=certificate.read_text()), certificate

    def configure(self, **settings):
        """`page_size` caps every page. `unknown_reads` is how often `mergeable` is null after a change.
        With `lagging`, no issue is listed yet. `token_lacks` has the starts of operations that get a 403."""
        self.command("configure", **settings)

    def inject(self, operation, times=1, **fault):
        """Spoils the next requests for `operation`: an operationId, such as "pulls/create", or "graphql".

        `skip` lets that many pass first. With `after`, the request has its effect before the fault, and with
        `late`, that many seconds after. The fault is `drop` (the connection), `stall`, `empty_page`, or a
        reply made of `status`, `headers` and one of `message`, `body` and `text`.
        """
        self.command("inject", operation=operation, times=times, **fault)

    def take_requests(self):
        """Those since the last call: each has `method`, `host`, `path`, `token`, `operation`, `status`, and
        whether it is `counted` against a rate limit."""
        return self.command("take_requests")

    def add_repository(self, name="acme/notes", path=None, trunk="main", parent=None):
        """On the bare repository at `path`, or on a new one that has one commit or is a copy of `parent`."""
        if not path:
            path = tempfile.mkdtemp(suffix=".git", dir=self.root)
            git(path, "init", "-q", "--bare", "-b", trunk)
            if parent:
                git(path, "fetch", "-q", parent.path, f"{trunk}:{trunk}")
            else:
                git(path, "branch", trunk, git(path, "commit-tree", "-m", "Start", git(path, "mktree")))
        self.command("add_repository", name=name, path=str(path), trunk=trunk, parent=parent and parent.name)
        return Repository(self, name, Path(path), trunk)


def git(path, *args, stdin=""):
    identity = ["-c", "user.name=Person", "-c", "user.email=person@example.invalid"]
    return subprocess.run(["git", "--git-dir", path, *identity, *args], input=stdin, stdout=subprocess.PIPE,
                          env={"PATH": "/usr/bin:/bin", "GIT_CONFIG_NOSYSTEM": "1"}, encoding="utf-8",
                          check=True).stdout.strip()


class Repository:
    """What other people do in one repository, and see there. Git reaches it at `path`."""

    def __init__(self, github, name, path, trunk):
        self.github, self.name, self.path, self.trunk = github, name, path, trunk

    def remote(self, host="github.com", **settings):
        """As a plugin's requests name it."""
        return {"url": f"https://{host}/{self.name}.git", "host": host, "path": self.name, **settings}

    def _command(self, command, **arguments):
        return self.github.command(command, repository=self.name, **arguments)

    def _act(self, method, path, who, **request):
        return self.github.command("act", who=who, method=method, path=f"/repos/{self.name}{path}", **request)

    def send(self, method, path, who=COLLABORATOR, /, **body):
        """Any REST request below the repository. It meets no fault, and is not among `take_requests`."""
        return self._act(method, path, who, **{"body": body} if body else {}).get("body")

    def rows(self, path):
        rows, page, has_more = [], 0, True
        while has_more:
            page += 1
            reply = self._act("GET", f"{path}{'&' if '?' in path else '?'}per_page=100&page={page}", COLLABORATOR)
            rows, has_more = rows + reply["body"], reply["has_more"]
        return rows

    # Looking

    def pulls(self):
        """Oldest first."""
        return self.rows("/pulls?state=all")[::-1]

    def issues(self):
        return [row for row in self.rows("/issues?state=all&direction=asc") if "pull_request" not in row]

    def comments(self, number):
        return self.rows(f"/issues/{number}/comments")

    def threads(self, number):
        """Each has `id`, `resolved` and the `bodies` of its comments."""
        return self._command("threads", number=number)

    def tip(self, branch):
        return git(self.path, "rev-parse", f"refs/heads/{branch}")

    # Doing

    def fork(self, name=f"{ACCOUNT}/notes"):
        return self.github.add_repository(name, trunk=self.trunk, parent=self)

    def rename(self, name):
        self._command("rename", name=name)
        self.name = name

    def protect(self, branch, approvals=0, merge_queue=None, up_to_date=None, **ruleset):
        """`merge_queue` and `up_to_date` are "ruleset" or "classic", after what sets them up. "unreadable" is a classic
        `up_to_date`. A ruleset may also have `merge_methods` and `linear_history`."""
        self._command("protect", branch=branch, approvals=approvals, merge_queue=merge_queue, up_to_date=up_to_date,
                      **ruleset)

    def change_settings(self, **settings):
        """As GitHub names them, such as `has_issues`."""
        self._command("change_settings", **settings)

    def transfer(self, number, to):
        self._command("transfer", number=number, to=to.name)

    def add_bystanders(self, issues=0, comments=0):
        """Old issues, and new comments on the first issue."""
        self._command("add_bystanders", issues=issues, comments=comments)

    def push(self, branch, files, start=None):
        """Someone commits these files to `branch`, or to a new one from the branch `start`. Gives the commit."""
        def data(text):
            return f"data {len(text.encode())}\n{text}\n"

        changes = "".join(f"M 644 inline {name}\n{data(text)}" for name, text in files.items())
        git(self.path, "fast-import", "--quiet", "--date-format=now",
            stdin=f"commit refs/heads/{branch}\ncommitter Person <person@example.invalid> now\n"
                  f"{data('Change ' + ', '.join(files))}from refs/heads/{start or branch}^0\n{changes}")
        return self.tip(branch)

    def open_pull(self, head, who=COLLABORATOR):
        """From a new branch, to the trunk. Gives its number."""
        self.push(head, {f"{head}.txt": "New.\n"}, start=self.trunk)
        return self.send("POST", "/pulls", who, title=f"Add {head}", head=head, base=self.trunk)["number"]

    def edit_pull(self, number, **changes):
        self.send("PATCH", f"/pulls/{number}", **changes)

    def merge(self, number, method="squash"):
        """Gives the commit that landed it."""
        return self.send("PUT", f"/pulls/{number}/merge", merge_method=method)["sha"]

    def file_issue(self, title, body, who=COLLABORATOR):
        return self.send("POST", "/issues", who, title=title, body=body)["number"]

    def comment(self, number, body, who=COLLABORATOR):
        return self.send("POST", f"/issues/{number}/comments", who, body=body)["id"]

    def review(self, number, event, body="", who=COLLABORATOR):
        """`event` is APPROVE, REQUEST_CHANGES, COMMENT, or None for one that is left unsubmitted."""
        return self.send("POST", f"/pulls/{number}/reviews", who, body=body, **{"event": event} if event else {})["id"]

    def dismiss_review(self, number, review):
        self.send("PUT", f"/pulls/{number}/reviews/{review}/dismissals", message="No longer so.")

    def line_comment(self, number, path, line, body, who=COLLABORATOR):
        """Starts a thread. Gives its id."""
        comments = [{"path": path, "line": line, "body": body}]
        self.send("POST", f"/pulls/{number}/reviews", who, event="COMMENT", comments=comments)
        return self.threads(number)[-1]["id"]

    def reply(self, number, thread, body, who=COLLABORATOR):
        self.send("POST", f"/pulls/{number}/comments/{thread}/replies", who, body=body)

    def resolve(self, number, thread, resolved=True):
        self._command("set_resolved", number=number, thread=thread, resolved=resolved)

    def check_run(self, commit, name, result, log="", **origin):
        """`result` is a conclusion, or a status such as "in_progress". It is a job of Actions, with the number
        of its `workflow` and of that one's `start`, unless `app` names another. `log` is text or bytes.
        It may have one `annotation`."""
        content = log if isinstance(log, bytes) else log.encode()
        self._command("add_check_run", commit=commit, name=name, result=result,
                      log=base64.b64encode(content).decode(), **origin)

    def workflow_run(self, commit, result, **origin):
        """One that has this result whatever its jobs, of which it may have none."""
        self._command("add_workflow_run", commit=commit, result=result, **origin)

    def status(self, commit, context, state):
        self.send("POST", f"/statuses/{commit}", context=context, state=state, description=f"It is {state}.")


class GitHubSandbox(Sandbox):
    """`origin` is https://github.com/acme/notes.git, which is `self.hosted` on `self.github`."""

    forge = "github"  # Or "gh", which costs a process for each request.

    def setUp(self):
        self.github = GitHub.fresh()
        self.addCleanup(self.github.check)
        super().setUp()
        self.hosted = self.github.add_repository(path=self.origin, trunk=self.trunk)
        self.git("remote", "set-url", "origin", self.url_of(self.hosted))
        self.env["GH_TOKEN"] = TOKEN
        if self.forge == "gh":
            environment = self.github.gh_environment()
            self.env.update(environment, PATH=f"{self.bin}:{environment['PATH']}")

    def configure(self, *args, **profile):
        super().configure(*args, **profile)
        if self.forge == "github":
            self.configure_hosts({"github.com": {"forge": "github", "api_url": self.github.api_url}})

    def configure_hosts(self, hosts):
        self.config.write_text(json.dumps({**json.loads(self.config.read_text()), "hosts": hosts}))

    def url_of(self, repository, host="github.com"):
        """Its address on the web, which git is told to reach by its path."""
        url = repository.remote(host)["url"]
        self.git("config", "--add", f"url.{repository.path}.insteadOf", url)
        return url
