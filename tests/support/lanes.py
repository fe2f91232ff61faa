"""Holds a lane as another bottega would, so that work queues up and lands as one batch."""
import fcntl
import hashlib
import threading
import time
from contextlib import contextmanager


@contextmanager
def lane_held(sandbox, branch, waiting, meanwhile=lambda: None):
    """It is given up once that many more nodes have come to its queue, after a call of `meanwhile`."""
    def count():
        return sum('"entered"' in line and '/queue"' in line for journal in sandbox.data.rglob("journal.jsonl")
                   for line in journal.read_text().splitlines())

    def give_up():
        with lock:
            while count() < awaited:
                if has_ended.wait(0.1):
                    return
            time.sleep(0.5)  # The last one's turn has yet to end.
            meanwhile()

    file = sandbox.repo / ".git/bottega/lanes" / hashlib.sha256(branch.encode()).hexdigest()
    file.parent.mkdir(parents=True, exist_ok=True)
    lock, has_ended, awaited = file.open("a"), threading.Event(), count() + waiting
    fcntl.lockf(lock, fcntl.LOCK_EX)
    keeper = threading.Thread(target=give_up)
    keeper.start()
    try:
        yield
    finally:
        has_ended.set()
        keeper.join()
