"""A person who force-pushes. Mix `Rewriting` into any Sandbox."""
import subprocess
import tempfile

PASSWORDS = {"passwords.txt": "hunter2\n"}
# Takes that file out of every commit of the branch that is checked out.
PURGE = ("FILTER_BRANCH_SQUELCH_WARNING=1 git filter-branch --index-filter"
         " 'git rm -q --cached --ignore-unmatch passwords.txt' HEAD; git push -qf")


class Rewriting:
    def as_person_on(self, branch, script):
        """Runs shell in a clone of their own."""
        clone = tempfile.mkdtemp(dir=self.root)
        self.git("clone", "-q", "-b", branch, self.git("remote", "get-url", "origin"), clone)
        done = subprocess.run(["sh", "-ec", script], cwd=clone, env=self.env, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)

    def purge(self, branch=None):
        self.as_person_on(branch or self.trunk, PURGE)

    def forget_reflogs(self):
        """As the guides to removing a password have people do."""
        self.git("fetch", "-q")
        self.git("reflog", "expire", "--expire=now", "--all")

    def meanwhile(self, act, role, *args, code=0):
        """Runs bottega, and calls `act` while the first turn of `role` waits. Gives what bottega said."""
        first = self.stage / f"turns/{role}.1"
        first.write_text('touch "$STAGE/waits"; until [ -e "$STAGE/goes-on" ]; do sleep 0.05; done\n'
                         + first.read_text())
        run = self.spawn(*args, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        self.wait_until((self.stage / "waits").exists, role)
        act()
        (self.stage / "goes-on").touch()
        said = run.communicate(timeout=300)[0]
        self.assertEqual(run.returncode, code, said)
        return said

    def assert_stays_removed(self, *branches, text="hunter2"):
        """From the history of those branches on the remote, or of all."""
        self.assertNotIn(text, self.git("log", "-m", "--patch", *(branches or ["--branches"]), cwd=self.origin))
