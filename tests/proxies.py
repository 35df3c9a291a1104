"""Proxies that delay, refuse and cut what passes between Frazil and a server."""

import select
import socket
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from enum import Enum, auto
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Thread
from urllib.parse import urlsplit

from interop.loopback import HOST


class Fault(Enum):
    BUSY = auto()  # 503, and the server sees nothing
    DROP = auto()  # the connection ends, and the server sees nothing
    STALL = auto()  # no answer until the client gives up, and the server sees nothing
    APPLIED_BUT_BUSY = auto()  # the server applies it, and the client gets 503
    APPLIED_BUT_DROPPED = auto()  # the server applies it, and the connection ends
    APPLIED_BUT_STALLED = auto()  # the server applies it, and no answer comes
    CUT_SHORT = auto()  # the server applies it, and half of the reply comes


UNSEEN = (Fault.BUSY, Fault.DROP, Fault.STALL)


@dataclass
class Reply:
    status: int
    body: bytes = b""
    headers: tuple = ()
    pause: float = 0.0  # between the headers and the body


@dataclass
class Request:
    method: str
    path: str  # with its query
    headers: dict
    body: bytes
    began: float
    ended: float = float("inf")  # when its reply was about to be sent
    fault: Fault | Reply | None = None


def round_trips(requests):
    """The length of the longest chain of requests in which each began after the one before had ended."""
    trips, free = 0, 0.0
    for request in sorted(requests, key=lambda request: request.ended):
        if request.began >= free:
            trips, free = trips + 1, request.ended
    return trips


class Serving:
    """Listens on a free port for the length of a `with` block."""

    daemon_threads = True
    request_queue_size = 256

    def __enter__(self):
        Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """Clients hang up when they give up on a reply."""


class HttpProxy(Serving, ThreadingHTTPServer):
    """`decide` is given each Request, and returns a Fault, a Reply to give in the server's place, or None.

    Headers pass unchanged, the host's too, so signatures hold.
    """

    def __init__(self, upstream, decide=lambda request: None, delay=0.0):
        super().__init__((HOST, 0), HttpRelay)
        self.upstream = urlsplit(upstream).netloc
        self.url = f"http://{HOST}:{self.server_port}"
        self.decide = decide
        self.delay = delay
        self.requests = []

    def forward(self, request):
        with closing(HTTPConnection(self.upstream, timeout=120)) as upstream:
            upstream.request(request.method, request.path, request.body or None, request.headers)
            reply = upstream.getresponse()
            return Reply(reply.status, reply.read(), tuple(reply.getheaders()))

    def take_requests(self):
        taken, self.requests = self.requests, []
        return taken


class HttpRelay(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def relay(self):
        began = time.monotonic()
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, self.path, dict(self.headers), body, began)
        self.server.requests.append(request)
        fault = request.fault = self.server.decide(request)
        time.sleep(self.server.delay)
        reply = fault if isinstance(fault, Reply) else None if fault in UNSEEN else self.server.forward(request)
        request.ended = time.monotonic()
        if fault in (Fault.BUSY, Fault.APPLIED_BUT_BUSY):
            self.answer(Reply(503))
        elif fault in (Fault.STALL, Fault.APPLIED_BUT_STALLED):
            self.rfile.read()
            self.close_connection = True
        elif fault in (Fault.DROP, Fault.APPLIED_BUT_DROPPED):
            self.close_connection = True
        else:
            self.answer(reply, is_cut=fault is Fault.CUT_SHORT)

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = relay

    def answer(self, reply, is_cut=False):
        self.send_response_only(reply.status)
        for name, value in reply.headers:
            if name.lower() not in ("content-length", "transfer-encoding", "connection"):
                self.send_header(name, value)
        self.send_header("Content-Length", str(len(reply.body)))
        self.end_headers()
        time.sleep(reply.pause)
        self.wfile.write(reply.body[: len(reply.body) // 2] if is_cut else reply.body)
        self.close_connection |= is_cut


class TcpProxy(Serving, ThreadingTCPServer):
    """For a protocol of requests and replies. `decide` is given what a client sends, and returns a Fault or None.

    BUSY has no meaning here, so any fault but a stall ends the connection.
    """

    def __init__(self, upstream_port, decide=lambda sent: None):
        super().__init__((HOST, 0), TcpRelay)
        self.upstream = (HOST, upstream_port)
        self.port = self.server_address[1]
        self.decide = decide


class TcpRelay(BaseRequestHandler):
    def handle(self):
        client = self.request
        with socket.create_connection(self.server.upstream) as upstream, suppress(ConnectionError):
            for side in (client, upstream):
                side.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := (source := select.select([client, upstream], [], [])[0][0]).recv(65536):
                if source is client and (fault := self.server.decide(data)):
                    return self.break_off(fault, data, upstream)
                (upstream if source is client else client).sendall(data)

    def break_off(self, fault, data, upstream):
        if fault not in UNSEEN:
            upstream.sendall(data)
            upstream.recv(65536)
        if fault in (Fault.STALL, Fault.APPLIED_BUT_STALLED):
            self.request.recv(65536)
