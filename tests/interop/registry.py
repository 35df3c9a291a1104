"""A stand-in for the parts of Confluent's Schema Registry that a consumer uses."""

import base64
import json
import threading
import time
import uuid
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, quote, unquote, urlsplit

from interop.loopback import HOST

PAGE = 2


class Registry(ThreadingHTTPServer):
    def __init__(self):
        super().__init__((HOST, 0), Handler)
        self.url = f"http://{HOST}:{self.server_port}"
        self.versions = []
        self.requests = []  # time and path
        self.outage = None  # a status to answer everything with
        self.login = None  # "user:password" to insist on

    def register(self, subject, schema, schema_type="JSON"):
        """The subject's new version, with its `id` and `guid`."""
        number = 1 + sum(version["subject"] == subject for version in self.versions)
        ids = {"id": len(self.versions) + 1, "guid": str(uuid.uuid4())}
        self.versions.append({"subject": subject, "version": number, "schema": schema, "schemaType": schema_type} | ids)
        return self.versions[-1]

    def subject_url(self, subject):
        return f"{self.url}/subjects/{quote(subject, safe='')}"

    def answer(self, path, offset):
        match [unquote(part) for part in path.split("/")[1:]]:
            case ["contexts", context, "subjects", subject, *more]:
                return self.answer("/".join(["", "subjects", f":{context}:{subject}", *more]), offset)
            case ["contexts", _, *more]:
                return self.answer("/".join(["", *more]), offset)
            case ["subjects", subject, "versions", number]:
                found = [
                    v for v in self.versions if v["subject"] == subject and number in ("latest", str(v["version"]))
                ]
                return (200, found[-1]) if found else (404, {"error_code": 40401})
            case ["schemas", "ids" | "guids" as kind, key, *more]:
                found = [version for version in self.versions if str(version[kind[:-1]]) == key]
                return (
                    (200, found[offset : offset + PAGE] if more else found[0])
                    if found
                    else (404, {"error_code": 40403})
                )
        return 404, {"error_code": 404}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        registry = self.server
        registry.requests.append((time.monotonic(), self.path))
        login = base64.b64decode(self.headers.get("Authorization", "").removeprefix("Basic ")).decode()
        if registry.outage:
            status, reply = registry.outage, "out of service"
        elif registry.login and login != registry.login:
            status, reply = 401, {"error_code": 401}
        else:
            url = urlsplit(self.path)
            status, reply = registry.answer(url.path, int(parse_qs(url.query).get("offset", [0])[0]))
        self.send_response(status)
        if status == 429:
            self.send_header("Retry-After", "2")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass


@contextmanager
def start_registry():
    with Registry() as registry:
        threading.Thread(target=registry.serve_forever, args=[0.02]).start()
        try:
            yield registry
        finally:
            registry.shutdown()


def id_prefix(version):
    return b"\x00" + version["id"].to_bytes(4)


def guid_prefix(version):
    """Also the value of the Kafka header."""
    return b"\x01" + uuid.UUID(version["guid"]).bytes
