"""HTTP clients that send too slowly, or too long a head."""

import http.client
import select
import socket
import ssl
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from harness import Lake
from secured import SecureServer
from streams import create, ids, lines

HEAD = b"POST /streams/public.t HTTP/1.1\r\nHost: localhost\r\n"


def connect(server):
    return socket.create_connection(("127.0.0.1", int(server.http.rpartition(":")[2])), timeout=120)


def drip(connection, pieces):
    """Sends one each second, until the server has something to say. Returns whether it has."""
    for piece in pieces:
        connection.sendall(piece)
        if select.select([connection], [], [], 1)[0]:
            return True
    return False


def one_by_one(data):
    return (bytes([byte]) for byte in data)


def reply_to(server, start, pieces):
    """The status and the body."""
    with connect(server) as connection:
        connection.sendall(start)
        drip(connection, pieces)
        with closing(http.client.HTTPResponse(connection)) as reply:
            reply.begin()
            return reply.status, reply.read().decode()


def is_cut_off_within_a_tls_record(server, after_handshake):
    incoming, outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
    session = server.tls.wrap_bio(incoming, outgoing, server_hostname="localhost")
    with connect(server) as connection:
        while True:
            try:
                session.do_handshake()
                connection.sendall(outgoing.read())
                session.write(HEAD)
                break
            except ssl.SSLWantReadError:
                if not after_handshake:
                    break
                connection.sendall(outgoing.read())
                incoming.write(connection.recv(1 << 16))
        return drip(connection, one_by_one(outgoing.read()[:60]))


def test_a_request_must_keep_up_a_pace(lake, server, tmp_path):
    lake.sql(create())
    record = lines([1]).encode()
    steady = [b"\n" * 100_000] * 12 + [lines([2]).encode()]
    with SecureServer(Lake(tmp_path / "other")) as secure, ThreadPoolExecutor(8) as pool:
        cut_off = [pool.submit(is_cut_off_within_a_tls_record, secure, late) for late in (False, True)]
        refused = [
            pool.submit(reply_to, server, start, one_by_one(rest))
            for start, rest in [
                (b"GET /", b"x" * 60),
                (HEAD, b"Accept: " + b"x" * 60),
                (HEAD, b""),
                (HEAD + b"Content-Length: 1000\r\n\r\n" + record, b"\n" * 60),
                (HEAD + b"Transfer-Encoding: chunked\r\n\r\n", b"1\r\n\n\r\n" * 10),
            ]
        ]
        start = time.monotonic()
        assert reply_to(server, HEAD + b"Content-Length: %d\r\n\r\n" % sum(map(len, steady)), steady)[0] == 200
        assert time.monotonic() - start > 10
        for status, body in (future.result() for future in refused):
            assert status == 408 and "too slowly" in body
        assert all(future.result() for future in cut_off)
    assert ids(lake) == [2]


def test_an_oversized_head_is_refused(server):
    assert reply_to(server, b"GET /" + b"x" * 9000 + b" HTTP/1.1\r\n\r\n", [])[0] == 414
    assert reply_to(server, HEAD + b"Accept: " + b"x" * 9000 + b"\r\n\r\n", [])[0] == 400
