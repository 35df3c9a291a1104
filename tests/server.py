"""Runs `frazil serve` for a test."""

import json
import re
import signal
import subprocess

import psycopg


class Server:
    """A server on free ports, listening from construction until `stop` or the end of a `with` block."""

    def __init__(self, lake, *arguments, access=None):
        """`access` stands for a config file with only that section, such as {"import": [folder]}."""
        if access:
            config = lake.path.parent / "access.toml"
            config.write_text("".join(f"access.{k} = {json.dumps(list(map(str, v)))}\n" for k, v in access.items()))
            arguments += ("--config", config)
        command = lake.command("serve", "--port", 0, "--http-port", 0, *arguments)
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **lake.launch)
        self.banner = ""
        for line in self.process.stdout:
            self.banner += line
            if line.startswith("Ready"):
                break
        assert "Ready" in self.banner, f"the server did not start: {self.banner}"
        self.port = int(re.search(r" -p (\d+)", self.banner)[1])
        self.http = re.search(r"(https?://\S+)/health", self.banner)[1]

    def connect(self, autocommit=True, **options):
        settings = {"host": "127.0.0.1", "port": self.port, "user": "admin", "dbname": "dev"} | options
        return psycopg.connect(autocommit=autocommit, **settings)

    def stop(self, how=signal.SIGTERM):
        """The exit status."""
        self.process.send_signal(how)
        try:
            return self.process.wait(60)
        finally:
            self.process.kill()
            self.process.stdout.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        assert self.stop() == 0
