"""Runs bottega on a pseudo-terminal. Mix it into any Sandbox."""
import contextlib
import os
import pty


class Terminal:
    def spawn_on_terminal(self, *args):
        self.terminal, far_end = pty.openpty()
        self.addCleanup(os.close, self.terminal)
        os.set_blocking(self.terminal, False)
        self.screen = b""
        child = self.spawn(*args, stdin=far_end, stdout=far_end, stderr=far_end)
        self.addCleanup(os.close, far_end)
        return child

    def read_screen(self):
        with contextlib.suppress(BlockingIOError):
            self.screen += os.read(self.terminal, 65536)
        return self.screen

    def has_ended(self, child):
        """Reads on, since a full terminal would hold the child up."""
        self.read_screen()
        return child.poll() is not None

    def expect(self, text):
        """Reads the screen up to `text`."""
        self.wait_until(lambda: text.encode() in self.read_screen(), text)
        self.screen = self.screen.partition(text.encode())[2]

    def reply(self, prompt, keys):
        self.expect(prompt)
        os.write(self.terminal, keys.encode())
