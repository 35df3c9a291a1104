"""Drives the `frazil` program from outside, as a user would."""

import json
import os
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from decimal import Decimal
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DEPS = Path(os.environ.get("FRAZIL_DEPS", ROOT / "build"))
BINARY = os.environ.get("FRAZIL", str(ROOT / "build/bin/frazil"))

# It is bound and never listens, so a call to AWS that no test has provided for is refused on this machine.
NO_AWS = socket.socket()
NO_AWS.bind(("127.0.0.1", 0))
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith(("AWS_", "FRAZIL_CATALOG"))} | {
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_ENDPOINT_URL": f"http://127.0.0.1:{NO_AWS.getsockname()[1]}",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    "TZ": "UTC",
}


def program(name):
    """One that was installed with this Python."""
    return Path(sys.executable).with_name(name)


def table_properties(version):
    return f"TABLE PROPERTIES ('format-version'='{version}')"


def local_path(location):
    return Path(location.removeprefix("file://").removeprefix("file:"))


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Lake:
    """A scratch warehouse."""

    def __init__(self, path, *options):
        self.path = path
        self.options = list(options)
        self.variables = {}
        self.iceberg_properties = {}  # by which another engine reaches the files

    @property
    def environment(self):
        return ENVIRONMENT | self.variables

    @property
    def launch(self):
        """How its processes are started."""
        return {"env": self.environment}

    def command(self, verb, *arguments):
        return [BINARY, verb, "--warehouse", str(self.path), *self.options, *map(str, arguments)]

    def run(self, verb, *arguments, stdin=""):
        command = self.command(verb, *arguments)
        return subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=600, **self.launch)

    def sql(self, script, *arguments):
        """The rows of all statements of a script that must succeed."""
        done = self.run("sql", "--format", "json", *arguments, stdin=script)
        assert done.returncode == 0, done.stderr
        lines = done.stdout.split("\n")[:-1]
        return [tuple(json.loads(line, parse_float=Decimal).values()) for line in lines]

    def error(self, script, *arguments):
        """What a script that must fail prints on standard error."""
        done = self.run("sql", "--format", "json", *arguments, stdin=script)
        assert done.returncode == 1 and "ERROR:" in done.stderr, (done.returncode, done.stdout, done.stderr)
        return done.stderr

    def check(self):
        done = self.run("check")
        assert done.returncode == 0, done.stdout + done.stderr

    def metadata_location(self, name):
        schema, _, table = name.rpartition(".")
        lookup = "SELECT metadata_location FROM iceberg_tables WHERE table_namespace = ? AND table_name = ?"
        with closing(sqlite3.connect(self.path / "catalog.db", timeout=30)) as catalog:
            return catalog.execute(lookup, (schema or "public", table)).fetchone()[0]

    def metadata(self, name):
        return json.loads(local_path(self.metadata_location(name)).read_bytes())

    def files(self):
        """Every file of every table."""
        return {path for path in self.path.rglob("*") if path.is_file() and path.parent != self.path}
