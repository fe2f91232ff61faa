"""A job writes only in its worktree, in caches and temporary folders, and where you allow it."""
import os
import shutil
import subprocess
from unittest import mock

from support import loopback
from support.machines import MACHINES, WITHOUT_PROTECTION, RealHome
from support.plugin_files import BUILD
from support.promises import InTask, careless, in_every_process
from support.sandbox import IMPLEMENT, PLAN, WITHOUT_NAMESPACES, Sandbox, say, skip, write_script
from support.story import SUITE

# Tries each file that is listed, and notes those that it could write.
TRESPASS = 'for file in $(cat "$STAGE/to-write"); do (echo x >> "$file") && echo "$file" >> "$STAGE/by-{}"; done'
JOBS = ("author", "reviewer", "tests", "setup")


class Trespassing:
    def trespass(self):
        """Gives what each kind of job wrote, the files that are to be protected, and the others."""
        self.commit({".gitignore": "data/\nshared/\n", "data/results": ""})
        self.add_to_config(writable=["~/.tool", str(self.repo / "shared")])
        self.git("worktree", "add", "-q", "--detach", self.root / "mine")
        other = self.json("new", "--request", "Other work")
        self.change_settings(setup_cmd=careless(TRESPASS.format("setup")),
                             test_cmd=f"{careless(TRESPASS.format('tests'))}; {SUITE}")
        (self.repo / "draft.txt").write_text("Not committed.\n")
        (self.home / "Documents").mkdir()
        protected = {f"{self.repo}/{name}"
                     for name in ("README.md", "draft.txt", "new", ".git/description", "data/results")}
        protected |= {f"{self.root}/mine/README.md", f"{other['worktree']}/README.md", f"{other['task_dir']}/new",
                      f"{self.home}/.history", f"{self.home}/Documents/new", f"{self.config.parent}/new"}
        others = {f"{self.home}/.cache/entry", f"{self.home}/.tool/state", f"{self.repo}/shared/entry",
                  f"{self.root}/tmp/file", "/dev/null"}
        (self.stage / "to-write").write_text("\n".join(protected | others))
        for name in others:
            os.makedirs(os.path.dirname(name), exist_ok=True)
        self.agents(author=TRESPASS.format("author"), reviewer=TRESPASS.format("reviewer"))
        self.said = self.complete()
        return [set((self.stage / f"by-{job}").read_text().split()) for job in JOBS], protected, others

    def assert_protected(self):
        written, _, others = self.trespass()
        self.assertEqual(written, [others] * len(JOBS))
        for receipt in self.receipts():
            self.assertEqual(receipt["unprotected"], "")
            self.assertIn("confined-writes", receipt["enforced"])
        self.assertEqual(self.git("for-each-ref", "refs/bottega/checkout"), "")
        self.assertNotIn("cannot enforce", "".join(self.stderrs))

    def assert_unprotected(self, reason):
        written, protected, others = self.trespass()
        self.assertEqual(written, [protected | others] * len(JOBS))
        for receipt in self.receipts():
            self.assertIn(reason, receipt["unprotected"])
        saves = self.git("for-each-ref", "--format=%(refname)", "refs/bottega/checkout").split()
        self.assertIn("Not committed.", [self.git("show", f"{ref}:draft.txt") for ref in saves])
        self.assertRegex(self.said, f"data/.* changed in {self.repo}; .* saved as refs/bottega/checkout/")

    def warnings_of_doctor(self):
        return {check["check"] for check in self.json("doctor") if check["status"] == "warning" and check["hint"]}


@in_every_process
class Protection(Trespassing, RealHome):
    def test_jobs_write_only_what_is_listed(self):
        self.assert_protected()

    def test_that_holds_for_an_ordinary_user(self):
        self.as_an_ordinary_user()
        self.assert_protected()

    def test_that_holds_without_namespaces(self):
        self.run_behind(MACHINES["AsUserWithoutNamespaces"])
        self.assert_protected()

    def test_the_launcher_none_opts_out(self):
        self.configure(launcher="none")
        self.change_settings(test_launcher="none")
        self.assert_unprotected('its launcher is "none"')
        self.assertEqual(self.warnings_of_doctor(), {"launcher", "test_launcher"})

    def test_where_the_kernel_has_no_means_your_work_is_saved_and_changes_are_reported(self):
        self.run_behind(WITHOUT_PROTECTION)
        self.assert_unprotected("Landlock")
        self.assertEqual(self.warnings_of_doctor(), {"protection"})

    def test_a_setup_that_fails_after_a_refused_write_names_the_path(self):
        self.change_settings(setup_cmd="mkdir ~/.tool")
        with self.assertRaisesRegex(AssertionError, f'refused a write to {self.home}/.tool, .*"writable"'):
            self.complete()


class AmongTemporaryFiles(Trespassing, InTask):
    """Landlock can only allow, so it needs care where the home and the checkout are below /tmp."""

    def test_they_are_protected_with_namespaces(self):
        self.assert_protected()

    def test_and_without(self):
        self.run_behind(WITHOUT_NAMESPACES)
        self.assert_protected()

    def test_a_job_gets_a_temporary_folder_that_it_can_use(self):
        self.run_behind(WITHOUT_NAMESPACES)
        self.env["TMPDIR"] = str(self.root)
        self.change_settings(test_cmd='mktemp >> "$STAGE/made"')
        self.complete()
        self.assertFalse(os.path.exists((self.stage / "made").read_text().split()[0]))


class RefusedWrites(RealHome, Sandbox):
    def notice(self, name):
        return f'refused a write to {self.home}/{name}, .*"writable" in {self.config}'

    def test_a_suite_that_fails_after_one_passes_once_the_folder_is_listed(self):
        self.commit({"bottega.json": {"test_cmd": "seq 50; mkdir -p ~/.tool/state || { seq 50; exit 1; }"}})
        for machine in MACHINES.values():
            self.run_behind(machine)
            self.assertRegex(self.bottega("doctor", "--tests", code=2).stdout, self.notice(".tool"))
        self.approved()
        self.assertRegex(self.stops("red-base").stderr, self.notice(".tool"))
        self.assertRegex(self.show()["stopped"]["detail"], self.notice(".tool"))
        self.add_to_config(writable=["~/.tool"])
        self.bottega("resume", self.task)

    def test_a_headless_browser_needs_no_setting(self):
        shutil.which("chromium") or skip("chromium is not installed")
        browser = "chromium --headless --disable-gpu --disable-background-networking --dump-dom about:blank"
        self.commit({"bottega.json": {"test_cmd": browser + " --no-sandbox" * (os.geteuid() == 0)}})
        loopback.leave_the_network()
        self.bottega("doctor", "--tests")

    def test_an_agent_that_fails_after_one(self):
        self.turns(implementer="touch ~/.agent-state")
        self.approved()
        self.assertRegex(self.stops("dispatch-failed").stderr, self.notice(".agent-state"))

    def test_a_program_may_write_in_the_folder_of_its_name(self):
        (self.home / ".config/helper").mkdir()
        write_script(self.bin / "helper", f"touch ~/.config/helper/state && {say(PLAN)}")
        self.configure(harness="command", options={"argv": ["helper"]})
        self.planned()

    def test_an_agent_that_gets_by_is_not_remarked_on(self):
        self.turns(implementer=f"{careless('touch ~/.agent-state')}; {IMPLEMENT}")
        self.assertNotIn("writable", self.done().stderr)


class GlobalGitSettings(RealHome, Sandbox):
    def run_as_setup(self, line):
        self.commit({"bottega.json": {"setup_cmd": f'({line}) > "$STAGE/said"'}})
        self.new()
        return (self.stage / "said").read_text().split()

    def test_a_job_changes_a_copy_that_holds_all_of_yours(self):
        (self.home / ".config/git").mkdir()
        (self.home / ".config/git/config").write_text("[alias]\n\tfrom-xdg = xdg")
        (self.home / "work.inc").write_text("[alias]\n\tincluded = relative\n")
        yours = "\ufeff[user]\r\nname = Test\r\nemail = t@example.invalid\r\n[include]\r\npath = work.inc\r\n"
        (self.home / ".gitconfig").write_bytes(yours.encode())
        said = self.run_as_setup("git config --global user.name; git config --global user.name CI; "
                                 "for key in user.name alias.from-xdg alias.included; do git config $key; done")
        self.assertEqual(said, ["Test", "CI", "xdg", "relative"])
        self.assertEqual((self.home / ".gitconfig").read_bytes(), yours.encode())

    def test_a_test_that_gives_git_a_home_of_its_own_is_not_disturbed(self):
        said = self.run_as_setup("git config user.name; HOME=$(mktemp -d); git config --global user.name Own; "
                                 "git config --file ~/.gitconfig user.name")
        self.assertEqual(said, ["Test", "Own"])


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
