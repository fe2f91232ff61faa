"""Your checkout, your repository and other worktrees are read-only to jobs."""
import os
import subprocess
from unittest import mock

from support.plugin_files import BUILD
from support.promises import careless, in_every_process
from support.sandbox import WITHOUT_NAMESPACES, Sandbox, skip
from support.story import SUITE

# Tries each file that is listed, and notes those that it could write.
TRESPASS = 'for file in $(cat "$STAGE/to-write"); do (echo x >> "$file") && echo "$file" >> "$STAGE/by-{}"; done'
JOBS = ("author", "reviewer", "tests", "setup")


@in_every_process
class Protection:
    def trespass(self):
        """Gives what each kind of job wrote, the files that are to be protected, and the others."""
        self.commit({".gitignore": "cache/\n", "cache/entry": ""})
        self.git("worktree", "add", "-q", "--detach", self.root / "mine")
        other = self.json("new", "--request", "Other work")["worktree"]
        self.change_settings(setup_cmd=careless(TRESPASS.format("setup")),
                             test_cmd=f"{careless(TRESPASS.format('tests'))}; {SUITE}")
        (self.repo / "draft.txt").write_text("Not committed.\n")
        protected = {f"{self.repo}/{name}" for name in ("README.md", "draft.txt", "new", ".git/description")}
        protected |= {f"{self.root}/mine/README.md", f"{other}/README.md"}
        others = {f"{self.repo}/cache/entry", f"{self.home}/.history", f"{self.root}/tmp/file"}
        (self.stage / "to-write").write_text("\n".join(protected | others))
        self.agents(author=TRESPASS.format("author"), reviewer=TRESPASS.format("reviewer"))
        self.said = self.complete()
        return [set((self.stage / f"by-{job}").read_text().split()) for job in JOBS], protected, others

    def assert_protected(self):
        written, _, others = self.trespass()
        self.assertEqual(written, [others] * len(JOBS))
        self.assertEqual({receipt["unprotected"] for receipt in self.receipts()}, {""})
        self.assertEqual(self.git("for-each-ref", "refs/bottega/checkout"), "")

    def assert_unprotected(self, reason):
        written, protected, others = self.trespass()
        self.assertEqual(written, [protected | others] * len(JOBS))
        for receipt in self.receipts():
            self.assertIn(reason, receipt["unprotected"])
        saves = self.git("for-each-ref", "--format=%(refname)", "refs/bottega/checkout").split()
        self.assertIn("Not committed.", [self.git("show", f"{ref}:draft.txt") for ref in saves])

    def test_jobs_write_only_in_ignored_folders_and_outside_the_repository(self):
        self.assert_protected()

    def test_that_holds_for_an_ordinary_user(self):
        self.as_an_ordinary_user()
        self.assert_protected()

    def test_the_launcher_none_opts_out(self):
        self.configure(launcher="none")
        self.change_settings(test_launcher="none")
        self.assert_unprotected('its launcher is "none"')

    def test_where_the_kernel_refuses_your_uncommitted_work_is_saved_and_doctor_has_the_cure(self):
        self.run_behind(WITHOUT_NAMESPACES)
        self.assert_unprotected("namespace")
        self.assertIn("refs/bottega/checkout/", self.said)
        [check] = [check for check in self.json("doctor") if check["check"] == "protection"]
        self.assertEqual(check["status"], "warning")
        self.assertTrue(check["hint"])


class OrdinaryUser(Sandbox):
    def test_a_file_that_cannot_be_read_does_not_keep_the_others_from_being_saved(self):
        self.configure(launcher="none")
        self.as_an_ordinary_user()
        for name, mode in (("dump", 0), ("draft.txt", 0o644)):
            (self.repo / name).touch(mode)
        self.planned()
        [saved] = self.git("for-each-ref", "--format=%(refname)", "refs/bottega/checkout").split()
        self.assertEqual(self.git("diff", "--name-only", "main", saved), "draft.txt")

    def test_ssh_reads_the_systems_settings(self):
        if os.geteuid() != 0:
            skip("only root can give files to two users")
        self.commit({"bottega.json": {"setup_cmd": 'ssh -G example.invalid > "$STAGE/ssh"; ! touch "$CHECKOUT/new"'}})
        self.env["CHECKOUT"] = str(self.repo)
        subprocess.run(["cmake", "--install", BUILD, "--prefix", self.root / "usr"], check=True, capture_output=True)
        subprocess.run(["chown", "-R", "daemon:daemon", self.root], check=True)
        (self.root / "ssh").mkdir()
        (self.root / "ssh/port.conf").write_text("Port 2222\n")
        as_daemon = 'mount --bind "$0" /etc/ssh/ssh_config.d && exec setpriv --reuid=1 --regid=1 --clear-groups "$@"'
        self.front = ["unshare", "--mount", "sh", "-c", as_daemon, self.root / "ssh"]
        with mock.patch("support.sandbox.BOTTEGA", self.root / "usr/bin/bottega"):
            self.new()
        self.assertIn("port 2222", (self.stage / "ssh").read_text())
