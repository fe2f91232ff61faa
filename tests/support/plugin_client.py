"""Calls a forge's or a tracker's methods from Python, through plugin_driver."""
import json
import subprocess
import tempfile
from pathlib import Path

from support.sandbox import BOTTEGA
from support.schemas import validate

BUILD = BOTTEGA.parent.parent
FORGE, TRACKER = "bottega.forge/1", "bottega.tracker/1"
TRACKER_METHODS = {"describe_tracker", "create_issue", "list_issues", "get_issue", "edit_issue",
                   "list_issue_comments", "comment_on_issue", "put_document", "get_documents"}
KINDS = ("ok", "failed", "unavailable", "unauthorized", "rate_limited", "not_found", "conflict", "invalid",
         "unsupported")
UNKNOWN_KEY = "of_the_future"  # Sent on purpose, as a later version would send it.


class PluginError(Exception):
    """`kind` is one of KINDS."""

    def __init__(self, kind, problem):
        self.kind, self.message = kind, problem.get("message") or ""
        self.hint, self.retry_at = problem.get("hint") or "", problem.get("retry_at")
        super().__init__(f"{kind}: {self.message} (hint: {self.hint})")


class PluginClient:
    """One loaded plugin, which lives until `close`. `plugin` is a bundled one's name, or a Path.

    `env` is its whole environment. With `own_group`, a test may kill its process group.
    """

    def __init__(self, plugin, env, cwd=None, own_group=False):
        file = plugin if isinstance(plugin, Path) else BUILD / f"lib/bottega/plugins/{plugin}.so"
        self._log = tempfile.NamedTemporaryFile(prefix="bottega-driver-")
        self.process = subprocess.Popen([BUILD / "tests/plugin_driver", file], env=env, cwd=cwd, encoding="utf-8",
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._log,
                                        start_new_session=own_group)

    def close(self):
        try:
            self.process.communicate(timeout=60)
        finally:
            self.process.kill()
            self._log.close()

    def log(self):
        """Its warnings and debug lines so far."""
        return Path(self._log.name).read_text(errors="replace")

    def call(self, method, /, **request):
        """Gives the reply, or raises PluginError."""
        [reply] = self.call_together([(method, request)])
        if isinstance(reply, PluginError):
            raise reply
        return reply

    def call_together(self, calls):
        """Makes each (method, request) on a thread of its own. Gives a reply or a PluginError for each."""
        sent = [{"interface": TRACKER if method in TRACKER_METHODS else FORGE, "method": method, "request": request}
                for method, request in calls]
        # A lone call stays on the main thread, where a signal finds it.
        answers = [self._send(sent[0])] if len(sent) == 1 else self._send(sent)
        return [self._outcome(**call, **answer) for call, answer in zip(sent, answers)]

    def _outcome(self, interface, method, request, status, reply):
        """Every request and its reply pass through here, and are held to the published schemas."""
        if KINDS[status] not in ("invalid", "unsupported"):  # Those may be wrong on purpose.
            validate(interface, f"{method}.request", {key: request[key] for key in request.keys() - {UNKNOWN_KEY}})
        validate(interface, f"{method}.reply" if KINDS[status] == "ok" else "error", reply)
        return reply if KINDS[status] == "ok" else PluginError(KINDS[status], reply)

    def _send(self, value):
        self.process.stdin.write(json.dumps(value) + "\n")
        self.process.stdin.flush()
        line = self.process.stdout.readline()
        if not line:
            raise EOFError(f"the driver ended with {self.process.wait()}:\n{self.log()[-4000:]}")
        return json.loads(line)
