"""A real terminal, whose screen a test can read. Mix it into any Sandbox."""
import re
import shutil
import subprocess

from support.sandbox import BOTTEGA, skip


class Tmux:
    def open_terminal(self, shell="bash --norc", columns=100, rows=30):
        for program in ("tmux", shell.split()[0]):
            shutil.which(program) or skip(f"{program} is not installed")
        self.env.update(PATH=f"{BOTTEGA.parent}:{self.env['PATH']}", PS1="$ ", SHELL="/bin/sh")
        self.tmux("-f", "/dev/null", "new-session", "-d", "-x", str(columns), "-y", str(rows), shell)
        self.addCleanup(self.tmux, "kill-server")
        self.wait_until(lambda: self.screen().strip(), "a prompt")

    def tmux(self, *words):
        return subprocess.run(["tmux", "-u", "-S", self.root / "tmux", *words], cwd=self.repo, env=self.env,
                              check=True, capture_output=True, encoding="utf-8").stdout

    def type(self, text, key="Enter"):
        self.tmux("send-keys", "-l", text)
        self.tmux("send-keys", key)

    def screen(self, *flags):
        return self.tmux("capture-pane", "-p", *flags)

    def see(self, pattern):
        """Waits until the screen matches, and gives it."""
        seen = [""]

        def matches():
            seen[0] = self.screen()
            return re.search(pattern, seen[0], re.M)
        try:
            self.wait_until(matches, pattern)
        except AssertionError as error:
            raise AssertionError(f"no {pattern} on this screen:\n{seen[0]}") from error
        return seen[0]
