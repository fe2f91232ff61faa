"""Lets bd use MySQL as if it were Dolt, whose protocol is the same. Dolt's history is not imitated."""
import contextlib
import re
import socket
import socketserver
import threading

STATEMENT_PACKETS = (b"\x03", b"\x16")  # A query, and a statement to prepare.
ABOUT_HISTORY = re.compile(r"\s*(CALL DOLT_|(REPLACE|INSERT( IGNORE)?) INTO dolt_ignore)", re.I)
REWRITES = {
    r"CREATE INDEX IF NOT EXISTS": "CREATE INDEX",
    r"(?<=TEXT)( NOT NULL)? DEFAULT ''": r"\1 DEFAULT ('')",
    r"(?<=FROM |JOIN )dolt_status(?! s\b)": "dolt_status s",
    r"(?<=FROM |JOIN )dolt_status": "(SELECT '' table_name, 0 staged, '' status LIMIT 0)",
    r"(?<=FROM )dolt_remotes": "(SELECT '' name, '' url LIMIT 0) remotes",
    r"DOLT_HASHOF\('HEAD'\)": "'0'",
}


def for_mysql(statement):
    if ABOUT_HISTORY.match(statement):
        # It does nothing, but takes as many arguments.
        return "DO 0" + ", ?" * re.sub(r"'[^']*'", "", statement).count("?")
    # A statement that stores a value may hold any text.
    if re.match(r"\s*(INSERT|UPDATE)\b", statement):
        return statement
    for pattern, replacement in REWRITES.items():
        statement = re.sub(pattern, replacement, statement)
    return statement


class Connection(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        with socket.socket(socket.AF_UNIX) as mysql, contextlib.suppress(OSError):
            mysql.connect(str(self.server.mysql_socket))
            threading.Thread(target=self.pass_replies, args=(mysql,), daemon=True).start()
            while header := self.rfile.read(4):
                packet = self.rfile.read(int.from_bytes(header[:3], "little"))
                if header[3] == 0 and packet[:1] in STATEMENT_PACKETS:
                    packet = packet[:1] + for_mysql(packet[1:].decode("latin-1")).encode("latin-1")
                mysql.sendall(len(packet).to_bytes(3, "little") + header[3:] + packet)
            mysql.shutdown(socket.SHUT_RDWR)

    def pass_replies(self, mysql):
        with contextlib.suppress(OSError):
            while reply := mysql.recv(65536):
                self.connection.sendall(reply)


class DoltProxy(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, mysql_socket):
        super().__init__(("127.0.0.1", 0), Connection)
        self.mysql_socket, self.port = mysql_socket, self.server_address[1]
