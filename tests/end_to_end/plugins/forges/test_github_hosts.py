"""Where the requests of `github` and `gh` go, and where their tokens do not."""
import tempfile
from pathlib import Path

from support import loopback
from support.github_plugins import SERVER, GhTest, PluginTest
from support.github_stand_in import ACCOUNT, TOKEN, WORKFLOW, token_of

EVERY_TOKEN = dict.fromkeys(("GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"), TOKEN)


class EitherTransport:
    def seen(self, *keys):
        return {tuple(request[key] for key in keys) for request in self.github.take_requests()}

    def test_a_host_that_only_the_repository_names_gets_no_request(self):
        self.load(**EVERY_TOKEN)
        self.remote = self.hosted.remote(SERVER, api_url=self.github.api_url + "/api/v3")
        self.assertIn(SERVER, self.refuses("unauthorized", "describe_forge").hint)
        self.remote = self.hosted.remote("other.ghe.com", api_url=self.github.api_url)
        self.refuses("unauthorized", "describe_forge")
        self.remote = self.hosted.remote(f"{SERVER}#.ghe.com", api_url=self.github.api_url, token=TOKEN)
        self.refuses("invalid", "describe_forge")
        self.assertEqual(self.github.take_requests(), [])

    def test_the_hosts_own_token_comes_before_the_environments(self):
        self.load(GH_TOKEN="token-expired")
        self.assertIn("Bad credentials", self.refuses("unauthorized", "describe_forge").message)
        self.remote["token"] = TOKEN
        self.assertEqual(self.call("describe_forge")["account"], ACCOUNT)

    def fetch_a_log(self):
        """Gives its text, and the tokens that the host which stores it saw."""
        commit = self.hosted.tip("main")
        self.hosted.check_run(commit, "test", "failure", "1 failed\n")
        [check] = self.call("list_checks", commit=commit)["checks"]
        text = self.call("get_check_log", check=check["id"])["text"]
        return text, {token for operation, token in self.seen("operation", "token") if operation == "storage"}

    def test_the_host_that_stores_a_log_gets_no_token(self):
        self.assertEqual(self.fetch_a_log(), ("1 failed\n", {None}))
        self.assertNotIn(TOKEN, self.plugin.log())
        self.assertNotIn("signature", self.plugin.log())

    def test_a_link_to_another_host_is_not_followed_there(self):
        link = f'<{self.github.storage_url}/issues?state=all&page=2>; rel="next"'
        self.github.inject("issues/list-for-repo", body=[], headers={"link": link})
        self.call("list_issues")
        self.assertEqual([request["operation"] for request in self.github.take_requests()],
                         ["repos/get", "issues/list-for-repo", "issues/list-for-repo"])

    def behind_a_proxy(self, trusted=True):
        """Enterprise Server, which speaks TLS and is reached only through the proxy that this gives."""
        port, certificate = self.github.listen_with_tls(SERVER)
        proxy = loopback.Proxy(port)
        loopback.serve(self, proxy)
        self.remote = self.hosted.remote(SERVER)
        # With no configuration, gh does not know the stand-in's socket.
        self.load(GH_CONFIG_DIR=tempfile.mkdtemp(dir=self.github.root), GH_HOST=SERVER, GH_ENTERPRISE_TOKEN=TOKEN,
                  GH_TOKEN="token-for-github.com", HTTPS_PROXY=f"http://me:proxy-password@127.0.0.1:{proxy.port}",
                  **{"SSL_CERT_FILE": str(certificate)} if trusted else {})
        return proxy

    def test_enterprise_server_is_reached_through_a_proxy_that_sees_no_token(self):
        proxy = self.behind_a_proxy()
        self.assertTrue(self.call("edit_pull", number=self.hosted.open_pull("topic"), draft=True)["draft"])
        self.assertEqual(self.seen("host", "path", "token"), {
            (SERVER, path, TOKEN)
            for path in ("/api/v3/repos/acme/notes", "/api/v3/repos/acme/notes/pulls/1", "/api/graphql")})
        self.assertEqual({head.split()[1] for head in proxy.heads}, {f"{SERVER}:443"})
        self.assertNotIn(TOKEN, "".join(proxy.heads))


class OverHttp(EitherTransport, PluginTest):
    def test_a_server_with_an_unknown_certificate_gets_no_token(self):
        self.behind_a_proxy(trusted=False)
        error = self.refuses("unavailable", "describe_forge")
        self.assertIn("SSL_CERT_FILE", error.hint)
        self.assertNotIn("proxy-password", error.message + self.plugin.log())
        self.assertEqual(self.github.take_requests(), [])

    def test_a_workflows_token_knows_its_account(self):
        self.load(GITHUB_TOKEN=token_of(WORKFLOW))
        self.assertEqual(self.call("describe_forge")["account"], WORKFLOW)


class OverGh(EitherTransport, GhTest):
    def test_each_edition_has_its_address_and_its_stored_login(self):
        self.load(logins={"github.com": TOKEN, "acme.ghe.com": token_of("collaborator"), SERVER: token_of("stranger")})
        for host, expected in (("ssh.github.com", ("api.github.com", "/repos/acme/notes", TOKEN)),
                               ("acme.ghe.com", ("api.acme.ghe.com", "/repos/acme/notes", token_of("collaborator"))),
                               (SERVER, (SERVER, "/api/v3/repos/acme/notes", token_of("stranger")))):
            self.remote = self.hosted.remote(host)
            self.call("describe_forge")
            self.assertIn(expected, self.seen("host", "path", "token"))

    def test_a_gh_that_would_pass_an_enterprise_token_on_is_not_sent_for_a_log(self):
        self.remote = self.hosted.remote(SERVER, token=TOKEN)
        fetched = self.fetch_a_log()
        is_old = "upgrade gh" in self.plugin.log()
        self.assertEqual(fetched, ("", set()) if is_old else ("1 failed\n", {None}))

    def test_neither_a_token_nor_a_text_is_in_its_arguments(self):
        environment = self.github.gh_environment()
        folder = Path(tempfile.mkdtemp(dir=self.github.root))
        (folder / "gh").write_text(f'#!/bin/sh\necho "$@" >> {folder}/arguments\n'
                                   f'exec {environment["GH_CONFIG_DIR"]}/gh "$@"\n')
        (folder / "gh").chmod(0o755)
        self.load(PATH=f"{folder}:{environment['PATH']}")
        self.remote["token"] = TOKEN
        self.call("create_issue", title="Private words")
        arguments = (folder / "arguments").read_text()
        self.assertIn("--method POST", arguments)
        self.assertNotIn(TOKEN, arguments + self.plugin.log())
        self.assertNotIn("Private words", arguments)
