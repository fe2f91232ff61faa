"""Servers on loopback, and keeping real programs from reaching anything else."""
import contextlib
import ctypes
import fcntl
import functools
import select
import socket
import socketserver
import struct
import threading

CLONE_NEWNET = 0x40000000
SIOCSIFFLAGS = 0x8914
IFF_UP = 1


@functools.cache
def leave_the_network() -> bool:
    """Gives this process and its children a network with only loopback, where the user may do that."""
    if ctypes.CDLL(None).unshare(CLONE_NEWNET) != 0:
        return False
    with socket.socket() as handle:
        fcntl.ioctl(handle, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    return True


def serve(test, server):
    """Runs `server` until the test ends."""
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    test.addCleanup(server.server_close)
    test.addCleanup(server.shutdown)


class Tunnel(socketserver.StreamRequestHandler):
    def handle(self):
        head = b""
        while (line := self.rfile.readline()).strip():
            head += line
        self.server.heads.append(head.decode())
        with socket.create_connection(("127.0.0.1", self.server.target)) as target:
            self.wfile.write(b"HTTP/1.1 200 Connected\r\n\r\n")
            other_end = {self.connection: target, target: self.connection}
            with contextlib.suppress(ConnectionError):
                while True:
                    source = select.select(list(other_end), [], [])[0][0]
                    if not (data := source.recv(65536)):
                        return
                    other_end[source].sendall(data)


class Proxy(socketserver.ThreadingTCPServer):
    """Leads every CONNECT to the loopback port `target`, whatever host it names. It keeps their `heads`."""

    daemon_threads = True

    def __init__(self, target):
        super().__init__(("127.0.0.1", 0), Tunnel)
        self.target, self.port, self.heads = target, self.server_address[1], []
