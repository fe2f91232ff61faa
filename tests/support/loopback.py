"""Servers on loopback, and keeping real programs from reaching anything else."""
import ctypes
import fcntl
import functools
import socket
import struct
import threading

CLONE_NEWNET = 0x40000000
SIOCSIFFLAGS = 0x8914
IFF_UP = 1


@functools.cache
def leave_the_network():
    """Gives this process and its children a network with only loopback, where the user may do that."""
    if ctypes.CDLL(None).unshare(CLONE_NEWNET) != 0:
        return
    with socket.socket() as handle:
        fcntl.ioctl(handle, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))


def serve(test, server):
    """Runs `server` until the test ends."""
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    test.addCleanup(server.server_close)
    test.addCleanup(server.shutdown)
