"""Runs bottega on a pseudo-terminal. Mix it into any Sandbox."""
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

    def expect(self, text):
        """Reads the screen up to `text`."""
        def is_shown():
            try:
                self.screen += os.read(self.terminal, 65536)
            except BlockingIOError:
                pass
            return text.encode() in self.screen
        self.wait_until(is_shown, text)
        self.screen = self.screen.partition(text.encode())[2]

    def reply(self, prompt, keys):
        self.expect(prompt)
        os.write(self.terminal, keys.encode())
