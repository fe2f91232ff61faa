"""As much of GitHub's REST API as opening a pull request needs, for one repository."""
import json
from http.server import BaseHTTPRequestHandler
from socketserver import UnixStreamServer
from urllib.parse import parse_qs, urlsplit

REPOSITORY = "/repos/acme/notes"
TOKEN = "dummy-token"


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def read_body(self):
        if self.headers.get("transfer-encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("content-length", 0)))
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size)
            self.rfile.readline()
        self.rfile.readline()
        return body

    def serve(self):
        raw = self.read_body()
        token = self.headers.get("authorization")
        # The repository is public: anyone may read it.
        if token == f"token {TOKEN}" or (not token and self.command == "GET"):
            status, reply = self.server.answer(self.command, urlsplit(self.path), json.loads(raw or "{}"))
        else:
            status, reply = 401, {"message": "Bad credentials"}
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    do_GET = do_POST = do_PATCH = serve


class SmallGitHub(UnixStreamServer):
    """gh sends every request here, as plain HTTP, when its `http_unix_socket` names this socket."""

    def __init__(self, socket_path):
        super().__init__(str(socket_path), Handler)
        self.pulls = []
        self.refusal = None

    def answer(self, method, url, body):
        if url.path == REPOSITORY:
            return 200, {"full_name": "acme/notes"}
        if url.path == f"{REPOSITORY}/pulls" and method == "POST":
            return self.refusal or (201, self.open(body))
        if url.path == f"{REPOSITORY}/pulls":
            head = parse_qs(url.query)["head"][0]
            return 200, [pull for pull in self.pulls if pull["head"]["label"] == head]
        for pull in self.pulls:
            if url.path == f"{REPOSITORY}/pulls/{pull['number']}":
                pull.update(body)
                return 200, pull
        return 404, {"message": "Not Found"}

    def open(self, body):
        number = len(self.pulls) + 1
        self.pulls.append({**body, "number": number, "state": "open", "merged_at": None,
                           "html_url": f"https://github.com/acme/notes/pull/{number}",
                           "head": {"ref": body["head"], "label": f"acme:{body['head']}"},
                           "base": {"ref": body["base"]}})
        return self.pulls[-1]
