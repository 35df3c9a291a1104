"""Speaks the PostgreSQL protocol message by message, to check what drivers hide."""

import socket
import struct

VERSION_3 = 3 << 16
SYNC = b"S\0\0\0\4"
FLUSH = b"H\0\0\0\4"
NULL = struct.pack("!i", -1)
COPY_DONE = b"c\0\0\0\4"


def string(text):
    return (text if isinstance(text, bytes) else text.encode()) + b"\0"


def packet(body):
    return struct.pack("!i", len(body) + 4) + body


def message(kind, body=b""):
    return kind.encode() + packet(body)


def startup(version=VERSION_3, **parameters):
    pairs = ({"user": "admin", "database": "dev"} | parameters).items()
    return packet(struct.pack("!i", version) + b"".join(string(k) + string(v) for k, v in pairs) + b"\0")


def query(text):
    return message("Q", string(text))


def parse(text, name="", types=()):
    return message("P", string(name) + string(text) + struct.pack(f"!H{len(types)}I", len(types), *types))


def bind(values=(), statement="", portal="", binary=False, binary_results=False):
    body = string(portal) + string(statement) + struct.pack("!hhH", 1, binary, len(values))
    body += b"".join(NULL if value is None else struct.pack("!i", len(value)) + value for value in values)
    return message("B", body + struct.pack("!hh", 1, binary_results))


def describe(kind, name=""):
    return message("D", kind.encode() + string(name))


def execute(portal="", limit=0):
    return message("E", string(portal) + struct.pack("!i", limit))


def close(kind, name=""):
    return message("C", kind.encode() + string(name))


def run(text):
    """A statement in the extended protocol, without its Sync."""
    return parse(text) + bind() + execute()


def summary(kind, body):
    """A reply as its type, with the tag, status, SQLSTATE or values that it carries."""
    if kind in "CZ":
        return f"{kind} {body.rstrip(b'\0').decode()}"
    if kind == "E":
        return "E " + next(field[1:].decode() for field in body.split(b"\0") if field.startswith(b"C"))
    if kind == "S":
        return "S " + body[:-1].replace(b"\0", b"=").decode()
    if kind == "t":
        return " ".join(["t", *map(str, struct.unpack(f"!{len(body) // 4}I", body[2:]))])
    if kind == "D":
        values, rest = [], body[2:]
        while rest:
            size = struct.unpack_from("!i", rest)[0]
            values.append("NULL" if size < 0 else rest[4 : 4 + size].decode("latin-1"))
            rest = rest[4 + max(size, 0) :]
        return "D " + ",".join(values)
    return kind


class RawClient:
    def __init__(self, server, start=True):
        """`server` may also be a socket that is connected already."""
        is_socket = isinstance(server, socket.socket)
        self.socket = server if is_socket else socket.create_connection(("127.0.0.1", server.port))
        self.socket.settimeout(120)
        self.input = self.socket.makefile("rb")
        self.key = None
        self.greeting = self.exchange(startup()) if start else None

    def send(self, *messages):
        self.socket.sendall(b"".join(messages))

    def receive(self):
        """The summary of the next reply, or None once the server has hung up."""
        try:
            header = self.input.read(5)
        except ConnectionResetError:
            return None
        if not header:
            return None
        kind, body = chr(header[0]), self.input.read(struct.unpack("!i", header[1:])[0] - 4)
        if kind == "K":
            self.key = body
        return summary(kind, body)

    def exchange(self, *messages, until="Z"):
        """The replies up to one of the type `until`, or to the end of the connection."""
        self.send(*messages)
        replies = []
        while (reply := self.receive()) is not None:
            replies.append(reply)
            if reply[0] == until:
                break
        return replies

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.input.close()
        self.socket.close()


def cancel(server, key):
    with RawClient(server, start=False) as raw:
        assert raw.exchange(packet(struct.pack("!i", 80877102) + key)) == []
