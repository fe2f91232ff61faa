"""Hooks and remotes that hang, and kills inside git."""
import os
import signal
from pathlib import Path

from support.promises import InTask, in_every_process
from support.sandbox import is_running, write_script

HANG = 'echo $$ > "$STAGE/pid"; exec sleep 300'
# Counts the places inside git where it has been called, and kills bottega's whole group at one.
TRIPWIRE = """echo "{0}" >> "$STAGE/places"
[ "$(wc -l < "$STAGE/places")" != "$KILL_AT" ] || kill -9 0"""


@in_every_process
class Hangs:
    def assert_ended_and_named(self, hook, *words):
        self.change_settings(git_timeout=2)
        self.begin()
        write_script(hook, HANG)
        said = self.try_to_deliver()
        for word in ("git_timeout", *words):
            self.assertIn(word, said)
        self.wait_until(lambda: not is_running(self.wait_for_pid("pid")), "the hook's end")
        hook.unlink()
        self.lift_stop()
        self.deliver()
        self.assertIn("src/add-note", self.delivered())

    def test_a_commit_hook(self):
        self.assert_ended_and_named(self.repo / ".git/hooks/pre-commit", "the hook pre-commit")

    def test_a_push(self):
        self.assert_ended_and_named(self.origin / "hooks/pre-receive", "the remote origin")


class Locks(InTask):
    def test_other_commands_do_not_wait_for_a_hook(self):
        self.begin()
        self.go_on()
        for name, words in (("post-checkout", ("new", "--request", "Slow")), ("pre-push", ("pr", self.task))):
            hook = self.repo / ".git/hooks" / name
            write_script(hook, f'rm "$0"; {HANG}')
            slow = self.spawn(*words)
            pid = self.wait_for_pid("pid")
            for command in (("list",), ("status",), ("pulls",), ("diff", self.task), ("new", "--request", "Quick")):
                self.bottega(*command)
            self.assertIsNone(slow.poll())
            os.kill(pid, signal.SIGKILL)
            slow.wait()
            (self.stage / "pid").unlink()


@in_every_process
class KilledInsideGit:
    def lay_tripwires(self):
        """In the gits that `worktree add` starts, in a checkout's filter, and while a ref is locked."""
        real, helpers = Path(self.git("--exec-path")), self.root / "git-core"
        write_script(helpers / "git",
                     f'case $1 in symbolic-ref | update-ref) {TRIPWIRE.format("worktree add")};; esac\n'
                     f'exec "{real}/git" "$@"')
        for helper in real.iterdir():
            if helper.name != "git":
                (helpers / helper.name).symlink_to(helper)
        write_script(self.bin / "smudge", TRIPWIRE.format("checkout") + "\nexec cat")
        write_script(self.repo / ".git/hooks/reference-transaction",
                     f'[ "$1" = prepared ] && [ "$KILL_AT" ] || exit 0\n{TRIPWIRE.format("ref")}')
        write_script(self.repo / ".git/hooks/pre-commit", TRIPWIRE.format("commit"))
        self.git("config", "filter.trip.smudge", "smudge")
        self.env["GIT_EXEC_PATH"] = str(helpers)

    def killed_at(self, place):
        """Goes on with the work until the kill. Gives the places that were reached."""
        (self.stage / "places").write_text("")
        self.env["KILL_AT"] = str(place)
        if self.spawn(*self.command()).wait() == 0 and isinstance(self, InTask):
            self.spawn("pr", self.task).wait()
        del self.env["KILL_AT"]
        return (self.stage / "places").read_text().splitlines()

    def test_the_work_ends_the_same_and_your_fetch_works(self):
        self.commit({".gitattributes": "bottega.json filter=trip\n"})
        self.begin()
        if isinstance(self, InTask):
            self.git("worktree", "remove", "--force", self.worktree)
        self.lay_tripwires()
        restore = self.save_world()
        places = self.killed_at(0)
        # Debian 13's `worktree add` starts no git for that.
        has_helpers = self.git("version").startswith("git version 2.39")
        self.assertEqual(set(places), {"checkout", "ref", "commit", *["worktree add"] * has_helpers})
        expected = self.delivered()
        for number, place in enumerate(places, 1):
            is_thinned = place == "ref" and number % 3 and not os.environ.get("BOTTEGA_TEST_EVERY_POINT")
            if is_thinned:
                continue
            with self.subTest(place=place, number=number):
                restore()
                self.killed_at(number)
                self.deliver()
                self.assertEqual(self.delivered(), expected)
                self.git("fetch")
                self.git("fsck", "--connectivity-only")
                self.assertEqual(list((self.repo / ".git/refs").rglob("*.lock")), [])
