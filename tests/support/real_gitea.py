"""A real Gitea on loopback, and a Sandbox whose origin is on it. `./dev test` installs the program."""
import atexit
import base64
import functools
import itertools
import json
import os
import pwd
import re
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import urllib.error
import urllib.parse
import urllib.request
from pathlib import Path

from support.sandbox import TESTS, Sandbox, skip

PROGRAM = TESTS.parent / "build-gitea/bin/gitea"

# The owner has the repositories, and the colleague and the bot may write to them. The stranger may only read.
# The API does not say that an account is a bot's; it does of an Actions job (gitea_runner.py).
OWNER, COLLEAGUE, BOT, STRANGER = "owner", "colleague", "robot", "stranger"
ADMINISTRATOR = "administrator"
PAGE_SIZE = 3

# What slows the start is off or cheap. Pages are short, so that every list has several.
SETTINGS = """\
WORK_PATH = {work}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 30000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2$1$32
[api]
MAX_RESPONSE_ITEMS = {page_size}
[oauth2]
ENABLED = false
[queue]
TYPE = channel
; A channel can mark an item as queued after it was taken, and that pull request is then never tested again.
[queue.pr_patch_checker]
TYPE = level
[indexer]
ISSUE_INDEXER_TYPE = db
[picture]
DISABLE_GRAVATAR = true
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
"""


@functools.cache
def gitea():
    """This process's server: started at the first call, and stopped at exit."""
    if not PROGRAM.exists():
        skip("Gitea is not installed; `./dev test` installs it where micromamba is on PATH")
    server = Gitea()
    atexit.register(server.stop)
    server.start()
    return server


def eventually(look, what, seconds=120):
    """The first true result of `look`. Gitea does much of its work after it has answered."""
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, f"still waiting for {what}"
        time.sleep(0.05)
    return found


def browser():
    return urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())


class Gitea:
    def __init__(self):
        self.work = Path(tempfile.mkdtemp(prefix="bottega-gitea-"))
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.host = f"127.0.0.1:{self.port}"
        self.url = f"http://{self.host}"
        self.tokens = {}
        self._password = secrets.token_hex(12)
        self._process = None
        self._numbers = itertools.count(1)

    def start(self):
        (self.work / "app.ini").write_text(SETTINGS.format(work=self.work, port=self.port, page_size=PAGE_SIZE))
        # Its own user may be unable to reach the checkout.
        try:
            os.link(PROGRAM, self.work / "gitea")
        except OSError:
            shutil.copy(PROGRAM, self.work / "gitea")
        with open(self.work / "log", "w") as log:
            self._process = self._spawn("web", stdout=log, stderr=log)
        eventually(self._is_up, "Gitea to start")
        self._add_users()

    def stop(self):
        if self._process and self._process.poll() is None:
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
        shutil.rmtree(self.work, ignore_errors=True)

    def call(self, method, path, body=None, by=OWNER):
        """One request to the API. Gives the reply's JSON, if it has any."""
        return self.request(method, f"api/v1/{path}", body, {"Authorization": f"token {self.tokens[by]}"})

    def request(self, method, path, body, headers):
        request = urllib.request.Request(f"{self.url}/{path}", None if body is None else json.dumps(body).encode(),
                                         {"Content-Type": "application/json", **headers}, method=method)
        try:
            with browser().open(request, timeout=120) as reply:
                return json.loads(reply.read() or "null")
        except urllib.error.HTTPError as error:
            raise AssertionError(f"{method} {path}: {error.code} {error.read().decode()}") from None

    def click(self, path, form, by):
        """Signs in and posts a form, for what the API cannot do."""
        session = browser()
        page = self._post(session, "user/login", {"user_name": by, "password": self._password})
        self._post(session, path, {**form, "_csrf": re.search(r"csrfToken: '(.*?)'", page)[1]})

    def new_token(self, user, scopes):
        login = base64.b64encode(f"{user}:{self._password}".encode()).decode()
        return self.request("POST", f"api/v1/users/{user}/tokens", {"name": self.new_name("token"), "scopes": scopes},
                            {"Authorization": f"Basic {login}"})["sha1"]

    def new_name(self, stem):
        return f"{stem}-{next(self._numbers)}"

    def repository(self, organization=None):
        """A new, public one with no commit yet."""
        path = f"orgs/{organization}/repos" if organization else "user/repos"
        made = self.call("POST", path, {"name": self.new_name("notes"), "default_branch": "main"})
        repository = Repository(self, made["full_name"])
        for user in () if organization else (COLLEAGUE, BOT):
            repository.call("PUT", f"collaborators/{user}", {"permission": "write"})
        return repository

    def _spawn(self, *args, **options):
        """Gitea refuses to run as root. It dies with this process, however that ends."""
        account = pwd.getpwnam("nobody") if os.getuid() == 0 else pwd.getpwuid(os.getuid())
        argv = ["setpriv", "--pdeathsig=KILL"]
        if os.getuid() == 0:
            for path in (self.work, self.work / "app.ini"):
                os.chown(path, account.pw_uid, account.pw_gid)
            argv += [f"--reuid={account.pw_uid}", f"--regid={account.pw_gid}", "--clear-groups"]
        # It gives times in its own zone, and a client must not take them for UTC.
        env = {"HOME": str(self.work), "USER": account.pw_name, "PATH": "/usr/bin:/bin", "TZ": "Asia/Kolkata"}
        return subprocess.Popen([*argv, self.work / "gitea", "-c", self.work / "app.ini", *args], cwd=self.work,
                                env=env, stdin=subprocess.DEVNULL, start_new_session=True, **options)

    def _is_up(self):
        assert self._process.poll() is None, (self.work / "log").read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def _post(self, session, path, form):
        with session.open(f"{self.url}/{path}", urllib.parse.urlencode(form).encode(), timeout=120) as reply:
            return reply.read().decode()

    def _add_users(self):
        # The form saves starting the program once for each. The first to sign up is the administrator.
        for user in (ADMINISTRATOR, OWNER, COLLEAGUE, STRANGER):
            self._post(browser(), "user/sign_up", {"user_name": user, "email": f"{user}@example.invalid",
                                                   "password": self._password, "retype": self._password})
            self.tokens[user] = self.new_token(user, ["all"])
        with self._spawn("admin", "user", "create", "--username", BOT, "--email", f"{BOT}@example.invalid",
                         "--user-type", "bot", "--access-token", stdout=subprocess.PIPE, text=True) as command:
            self.tokens[BOT] = command.stdout.read().split()[-1]
        self.call("PATCH", f"admin/users/{BOT}", {"login_name": BOT, "must_change_password": False}, ADMINISTRATOR)


class Repository:
    """What people do to one repository. `number` is an issue's or a pull request's."""

    def __init__(self, server, name):
        self.server, self.name = server, name
        self.url = f"{server.url}/{name}.git"
        self.directory = server.work / f"data/gitea-repositories/{name}.git"

    def call(self, method, path="", body=None, by=OWNER):
        return self.server.call(method, f"repos/{self.name}/{path}".rstrip("/"), body, by)

    def all(self, path, by=OWNER):
        """Every page of a list."""
        rows = []
        for page in itertools.count(1):
            found = self.call("GET", f"{path}{'&' if '?' in path else '?'}page={page}&limit={PAGE_SIZE}", by=by)
            rows += found
            if len(found) != PAGE_SIZE:
                return rows

    def remote(self, by=OWNER):
        """As a plugin is given it."""
        return {"url": self.url, "host": self.server.host, "path": self.name, "token": self.server.tokens[by]}

    def push_url(self, by=OWNER):
        return self.url.replace("//", f"//{by}:{self.server.tokens[by]}@")

    def fork(self, by):
        return Repository(self.server, self.call("POST", "forks", {}, by)["full_name"])

    def fork_to_organization(self):
        """One that the owner can push to."""
        organization = self.server.call("POST", "orgs", {"username": self.server.new_name("team")})["name"]
        return Repository(self.server, self.call("POST", "forks", {"organization": organization})["full_name"])

    def wait_for_first_push(self):
        eventually(lambda: not self.call("GET")["empty"], "the first push to be noticed")

    def push(self, branch, files, start=None, by=COLLEAGUE):
        """Commits `files` to `branch`, which is first cut from `start` if that is given. Gives the commit."""
        changes = [{"operation": "upload", "path": name, "content": base64.b64encode(text.encode()).decode()}
                   for name, text in files.items()]
        commit = {"branch": start or branch, "new_branch": branch, "message": "Change " + ", ".join(files),
                  "files": changes}
        return self.call("POST", "contents", commit, by)["commit"]["sha"]

    def issue(self, title, body="", by=COLLEAGUE):
        """Gives its number."""
        return self.call("POST", "issues", {"title": title, "body": body}, by)["number"]

    def pull(self, number):
        return self.call("GET", f"pulls/{number}")

    def comment(self, number, body, by=COLLEAGUE):
        return self.call("POST", f"issues/{number}/comments", {"body": body}, by)

    def comments(self, number):
        return self.call("GET", f"issues/{number}/comments")

    def review(self, number, event="COMMENT", body="", lines=(), by=COLLEAGUE):
        """`event` may also be APPROVED, REQUEST_CHANGES or PENDING. `lines` holds (path, line, text)."""
        comments = [{"path": path, "new_position": line, "body": text} for path, line, text in lines]
        return self.call("POST", f"pulls/{number}/reviews", {"event": event, "body": body, "comments": comments}, by)

    def resolve(self, number, review, by=COLLEAGUE):
        """Resolves each thread that a review started."""
        for comment in self.call("GET", f"pulls/{number}/reviews/{review['id']}/comments"):
            self.server.click(f"{self.name}/issues/resolve_conversation",
                              {"origin": "timeline", "action": "Resolve", "comment_id": comment["id"]}, by)

    def status(self, commit, name, state, description="", by=BOT):
        """`state` is pending, success, failure, error, warning or skipped."""
        self.call("POST", f"statuses/{commit}", {"context": name, "state": state, "description": description}, by)

    def merge(self, number, method="squash", by=COLLEAGUE):
        eventually(lambda: self.pull(number)["mergeable"], "the merge to be tested")
        self.call("POST", f"pulls/{number}/merge", {"Do": method}, by)


class GiteaSandbox(Sandbox):
    """Its origin is `self.forge`, a new repository, and bottega and git are signed in as `account`."""

    account = OWNER

    def setUp(self):
        self.server = gitea()
        super().setUp()
        self.forge = self.server.repository()
        self.token = self.env["FORGE_TOKEN"] = self.server.new_token(
            self.account, ["write:repository", "write:issue", "read:user"])
        self.git("push", "-q", self.forge.push_url(), self.trunk)
        (self.home / ".git-credentials").write_text(self.forge.push_url(self.account) + "\n")
        self.git("config", "--global", "credential.helper", "store")
        # The server's own copy, to look at.
        self.git("config", "--global", "safe.directory", "*")
        self.origin = self.forge.directory
        self.git("remote", "set-url", "origin", self.forge.url)
        self.forge.wait_for_first_push()

    def configure(self, *args, **profile):
        super().configure(*args, **profile)
        self.configure_hosts({self.server.host: {"forge": "gitea", "token": "${FORGE_TOKEN}"}})

    def configure_hosts(self, hosts):
        self.config.write_text(json.dumps({**json.loads(self.config.read_text()), "hosts": hosts}))
