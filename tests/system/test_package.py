"""What `make install` and `make package` give, away from the checkout and its environment."""

import configparser
import json
import os
import pty
import re
import shlex
import shutil
import ssl
import subprocess
import threading
import urllib.request
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from harness import BINARY, DEPS, ENVIRONMENT, ROOT, Lake
from postgres import ACCOUNT
from secured import make_certificate
from server import Server

BUILD_ENVIRONMENT = DEPS / "env"
C_LIBRARY = re.compile(r"ld-|lib(c|dl|m|pthread|resolv|rt|util|nss_\w+)[.-]")


class Installed(Lake):
    """An ordinary user, with all but no environment, who starts a moved install through a link."""

    def __init__(self, folder):
        super().__init__(folder / "home/lake")
        self.home, self.prefix, self.link = folder / "home", folder / "moved, and renamed", folder / "frazil"
        build = Path(BINARY).parents[1]
        install = [BUILD_ENVIRONMENT / "bin/cmake", "--install", build, "--prefix", folder / "first place"]
        subprocess.run(install, check=True, umask=0o022)
        (folder / "first place").rename(self.prefix)
        self.link.symlink_to(self.prefix / "bin/frazil")
        self.home.mkdir()
        if ACCOUNT:
            shutil.chown(self.home, ACCOUNT)

    @property
    def environment(self):
        return {"AWS_EC2_METADATA_DISABLED": "true"} | self.variables

    @property
    def launch(self):
        return {"env": self.environment, "cwd": self.home, "user": ACCOUNT}

    def command(self, verb, *arguments):
        return [self.link, *super().command(verb, *arguments)[1:]]


def check_layout(prefix):
    assert [path.name for path in [*prefix.glob("bin/*"), *prefix.glob("lib/*")]] == ["frazil", "frazil"]
    for path in (prefix / "lib").rglob("*"):
        assert path.resolve(strict=True).is_relative_to(prefix)
        if path.is_file() and not path.is_symlink():
            assert bytes(BUILD_ENVIRONMENT) not in path.read_bytes(), path
    documents = prefix / "share/doc/frazil"
    assert all((documents / name).is_file() for name in ("LICENSE", "docs/sql.md", "examples/frazil.service"))
    completions = ("bash-completion/completions/frazil", "zsh/site-functions/_frazil", "fish/*/frazil.fish")
    assert all("ingest" in next(prefix.glob("share/" + name)).read_text() for name in completions)


def check_licences(folder):
    def texts(package):
        return "".join(path.read_text() for path in (folder / package).rglob("*") if path.is_file())

    listed = {line.split()[0] for line in (folder / "README").read_text().partition("\n\n")[2].splitlines()}
    assert {"libduckdb", "libarrow", "openssl", "cli11", "tzdata", "ca-certificates"} < listed
    assert [package for package in listed if not texts(package)] == ["libsqlite"]
    for package in ("libgcc", "libstdcxx"):
        assert "GNU GENERAL PUBLIC LICENSE" in texts(package) and "RUNTIME LIBRARY EXCEPTION" in texts(package)
    assert "Apache License" in texts("orc")
    for name in ("libarrow/NOTICE.txt", "librdkafka/LICENSES.txt", "libduckdb/fastpforlib/LICENSE"):
        assert (folder / name).is_file()


def check_shell(installed):
    """Without the terminal database, the line editor complains."""
    screen, terminal = pty.openpty()
    os.write(screen, b"\\q\n")
    launch = installed.launch | {"env": installed.environment | {"TERM": "xterm-256color"}}
    subprocess.run(installed.command("sql"), stdin=terminal, stdout=terminal, stderr=terminal, timeout=120, **launch)
    shown = os.read(screen, 65536).decode()
    assert "frazil=>" in shown and "dumb" not in shown, shown
    os.close(terminal)
    os.close(screen)


def check_service(installed):
    """The example unit's command, on the example config file."""
    examples = installed.prefix / "share/doc/frazil/examples"
    unit = configparser.ConfigParser()
    unit.read(examples / "frazil.service")
    program, verb, option, config = shlex.split(unit["Service"]["ExecStart"])
    assert (program, verb) == ("/usr/local/bin/frazil", "serve")
    with Server(installed, option, examples / Path(config).name) as server, server.connect() as client:
        assert client.execute("SELECT count(*) FROM t").fetchone() == (1,)
        with urllib.request.urlopen(server.http + "/health") as reply:
            assert reply.status == 200
        mapped = Path(f"/proc/{server.process.pid}/maps").read_text()
    libraries = {Path(name) for name in re.findall(r" (/.*\.so[.\d]*)$", mapped, re.MULTILINE)}
    strangers = [path for path in libraries if not path.is_relative_to(installed.prefix)]
    assert len(libraries) > len(strangers) and all(C_LIBRARY.match(path.name) for path in strangers), strangers


def test_an_install_runs_by_itself_wherever_it_is_moved():
    with TemporaryDirectory() as name:  # pytest's own folders are closed to other users
        os.chmod(name, 0o755)
        installed = Installed(Path(name).resolve())
        check_layout(installed.prefix)
        check_licences(installed.prefix / "share/doc/frazil/licenses")
        demo = installed.run("demo")
        assert demo.returncode == 0 and "That is the tour" in demo.stdout, demo.stderr
        assert installed.sql("""
            CREATE TABLE t TABLE PROPERTIES ('format-version'='3') AS SELECT timestamptz '2026-07-01 12:00+00' AS noon;
            SET timezone = 'Asia/Kathmandu'; SELECT * FROM t""") == [("2026-07-01 17:45:00+05:45",)]
        check_shell(installed)
        check_service(installed)


class Aws(BaseHTTPRequestHandler):
    """Hands out credentials, and knows no object."""

    def do_GET(self):
        self.server.signatures.append(self.headers.get("Authorization", ""))
        keys = {"AccessKeyId": "HANDEDOUT", "SecretAccessKey": "s", "Token": "t", "Expiration": "2999-01-01T00:00:00Z"}
        body = json.dumps(keys).encode() if self.path == "/credentials" else b""
        self.send_response(200 if body else 404)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_HEAD = do_GET


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "AWS_CA_BUNDLE"])
def test_the_aws_library_trusts_the_same_authorities_as_frazil(lake, tmp_path, variable):
    certificate, key = make_certificate(tmp_path)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with HTTPServer(("127.0.0.1", 0), Aws) as aws:
        aws.socket, aws.signatures = tls.wrap_socket(aws.socket, server_side=True), []
        threading.Thread(target=aws.serve_forever, daemon=True).start()
        url = f"https://127.0.0.1:{aws.server_port}"
        lake.variables = {"AWS_ENDPOINT_URL": url, "AWS_CONTAINER_CREDENTIALS_FULL_URI": url + "/credentials"}
        lake.variables[variable] = str(certificate)
        lake.error("SELECT * FROM read_csv('s3://bucket/absent.csv')")
        aws.shutdown()
    assert "Credential=HANDEDOUT/" in aws.signatures[-1]


def test_the_example_config_file_holds_with_every_setting_switched_on(tmp_path):
    text, switched = re.subn(r"(?m)^#(?=\S)", "", (ROOT / "examples/frazil.toml").read_text())
    (tmp_path / "frazil.toml").write_text(text)
    command = [BINARY, "--config", tmp_path / "frazil.toml", "completion", "bash"]  # reads it, and connects to nothing
    done = subprocess.run(command, capture_output=True, text=True, env=ENVIRONMENT)
    assert switched > 20 and (done.returncode, done.stderr) == (0, "")
