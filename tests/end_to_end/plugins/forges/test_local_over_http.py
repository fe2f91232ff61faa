"""The `local` forge on a remote that is behind a web server and a password."""
import base64
import json
import subprocess
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support.loopback import serve
from support.plugin_client import PluginClient
from support.sandbox import Sandbox

READER, WRITER = "reader:dummy-read", "writer:dummy-write"


class GitOverHttp(BaseHTTPRequestHandler):
    """`git http-backend`, which takes a push only from a user that it is told of."""

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        login = base64.b64decode(self.headers.get("Authorization", "").removeprefix("Basic ")).decode()
        if login not in (READER, WRITER):
            self.wfile.write(b"HTTP/1.0 401 Unauthorized\r\nWWW-Authenticate: Basic\r\n\r\n")
            return
        path, _, query = self.path.partition("?")
        env = {**self.server.env, "REQUEST_METHOD": self.command, "PATH_INFO": path, "QUERY_STRING": query,
               "CONTENT_TYPE": self.headers.get("Content-Type", ""),
               "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
               "REMOTE_USER": "writer" if login == WRITER else ""}
        reply = subprocess.run(["git", "http-backend"], input=body, env=env, capture_output=True).stdout
        self.wfile.write(b"HTTP/1.0 " + (reply.removeprefix(b"Status: ") if reply.startswith(b"Status: ")
                                         else b"200 OK\r\n" + reply))

    do_POST = do_GET


class OverHttp(Sandbox):
    def setUp(self):
        super().setUp()
        server = ThreadingHTTPServer(("127.0.0.1", 0), GitOverHttp)
        server.env = {**self.env, "GIT_PROJECT_ROOT": str(self.root), "GIT_HTTP_EXPORT_ALL": "1"}
        serve(self, server)
        self.host = f"127.0.0.1:{server.server_port}"
        self.commit({"bottega.json": json.dumps({"forge": "local"})})

    def test_a_token_in_place_of_the_urls_user_is_in_no_message(self):
        self.git("remote", "set-url", "origin", f"http://dummy-token@{self.host}/origin.git")
        done = self.bottega("-v", "doctor", code=2)
        self.assertIn(f"could not read Password for 'http://{self.host}'", done.stdout)
        self.assertNotIn("dummy-token", done.stdout + done.stderr)

    def test_it_reads_with_the_urls_password_and_merges_through_the_push_url(self):
        host = self.host
        self.git("remote", "set-url", "origin", f"http://{READER}@{host}/origin.git")
        self.git("remote", "set-url", "--push", "origin", f"http://{WRITER}@{host}/origin.git")

        task = self.json("new", "--request", "List notes")
        for verb in ("plan", "approve", "run", "pr"):
            self.bottega(verb, task["id"])

        plugin = PluginClient("local", self.env)
        self.addCleanup(plugin.close)
        remote = {"url": f"http://{host}/origin.git", "host": host, "name": "origin",
                  "git_dir": str(self.repo / ".git")}
        pull = plugin.call("get_pull", repository=remote, number=1)
        refs = self.git("for-each-ref")
        merged = plugin.call("merge_pull", repository=remote, number=1, expected_head=pull["head_commit"],
                             expected_base="main")
        self.assertEqual(self.git("rev-parse", "main", cwd=self.origin), merged["merge_commit"])
        self.assertEqual(self.git("for-each-ref"), refs)
        self.assertEqual([found["state"] for found in self.json("pulls")], ["merged"])
        self.assertIn("ls-remote", plugin.log())
        self.assertNotIn("dummy-", plugin.log() + json.dumps(merged))
        self.assertNotIn(b"dummy-", (self.repo / ".git/bottega/local.db").read_bytes())
