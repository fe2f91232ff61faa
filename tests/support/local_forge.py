"""A bare origin and a clone of it, served by the `local` plugin."""
import os
import pwd
import subprocess
import tempfile
from pathlib import Path

from support.conformance import Clone, Traits
from support.plugin_client import PluginClient


class LocalTraits(Traits):
    """`cleanup` is the test's or the class's way to add a cleanup. `person` works in a clone of their own."""

    account = pwd.getpwuid(os.geteuid()).pw_name
    abilities = dict.fromkeys(Traits.abilities, False)
    page_size = 3

    def __init__(self, cleanup, scheme="", init_flags=(), clone_flags=()):
        scratch = tempfile.TemporaryDirectory(prefix="bottega-local-")
        self.cleanup, self.root = cleanup, Path(scratch.name)
        cleanup(scratch.cleanup)
        self.origin, self.checkout = self.root / "origin é.git", self.root / "clone"
        self.database = self.checkout / ".git/bottega/local.db"
        self.env = {"HOME": str(self.root), "PATH": f"{self.root}/bin:/usr/bin:/bin", "GIT_CONFIG_NOSYSTEM": "1"}
        (self.root / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.invalid\n"
                                              "[uploadpack]\nallowFilter = true\n")
        self.git("init", "-q", "-b", "main", *init_flags, "seed")
        for text in ("Notes.\n", "Notes, revised.\n"):
            (self.root / "seed/README.md").write_text(text)
            self.git("-C", "seed", "add", "-A")
            self.git("-C", "seed", "commit", "-qm", text)
        self.git("clone", "-q", "--bare", "seed", self.origin)
        self.push_url = f"{scheme}{self.origin}"
        self.git("clone", "-q", *clone_flags, self.push_url, self.checkout)
        self.repository = self.remote(self.push_url)
        self.person = Clone(self.push_url)
        cleanup(self.person.close)
        self.plugin = self.start_plugin()

    def git(self, *args):
        return subprocess.run(["git", *map(str, args)], cwd=self.root, env=self.env, check=True,
                              stdout=subprocess.PIPE, encoding="utf-8").stdout.strip()

    def remote(self, url):
        return {"url": url, "host": "", "path": url, "git_dir": str(self.checkout / ".git")}

    def start_plugin(self, **options):
        plugin = PluginClient("local", self.env, cwd=self.root, **options)
        self.cleanup(plugin.close)
        return plugin

    def make_fork(self):
        fork = str(self.root / "fork.git")
        self.git("clone", "-q", "--bare", "--single-branch", self.origin, fork)
        return self.remote(fork), fork

    def merge_by_hand(self, pull):
        head = self.person.fetch(pull["head"])
        self.person.git("checkout", "-q", "--detach", self.person.fetch(pull["base"]))
        self.person.git("merge", "-q", "--squash", head)
        self.person.git("commit", "-qm", "Squashed")
        self.person.git("push", "-q", "origin", f"HEAD:refs/heads/{pull['base']}")

    def close_by_hand(self, pull):
        self.person.git("push", "-q", "origin", "--delete", pull["head"])
