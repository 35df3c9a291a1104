"""Users, TLS and roles, on both ports."""

import base64
import hashlib
import hmac
import http.client
import json
import shutil
import struct
import subprocess
import time
import tomllib
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlencode

import psycopg
import pyarrow as pa
import pytest
from pyiceberg.catalog.rest import RestCatalog
from pyiceberg.exceptions import ForbiddenError, OAuthError, UnauthorizedError

from harness import BINARY, ENVIRONMENT, Lake
from raw_client import RawClient, message, packet, query, startup, string
from secured import PASSWORDS, SecureServer, add_user, make_certificate
from server import Server
from streams import create, lines

SSL_REQUEST = packet(struct.pack("!i", 80877103))


@pytest.fixture(scope="module")
def lake(tmp_path_factory):
    return Lake(tmp_path_factory.mktemp("logins") / "warehouse")


@pytest.fixture(scope="module")
def server(lake):
    lake.sql(f"CREATE TABLE kept (id int); INSERT INTO kept VALUES (1); {create()}")
    with SecureServer(lake, settings='access.hosts = ["Proxy.example"]') as running:
        yield running


def call(server, method, path, body=None, token=None, **headers):
    """The status and the body."""
    headers |= {"Authorization": f"Bearer {token}"} if token else {}
    with closing(http.client.HTTPSConnection(server.http.removeprefix("https://"), context=server.tls)) as connection:
        connection.request(method, path, body, headers)
        reply = connection.getresponse()
        return reply.status, reply.read().decode()


def ask_for_token(server, user, secret):
    form = urlencode({"grant_type": "client_credentials", "client_id": user, "client_secret": secret})
    status, body = call(server, "POST", "/v1/oauth/tokens", form)
    return status, json.loads(body)


def token_of(server, user):
    return ask_for_token(server, user, PASSWORDS[user])[1]["access_token"]


def encrypted_client(server):
    raw = RawClient(server, start=False)
    raw.send(SSL_REQUEST)
    assert raw.input.read(1) == b"S"
    raw.input.close()
    raw.socket = server.tls.wrap_socket(raw.socket, server_hostname="localhost")
    raw.input = raw.socket.makefile("rb")
    return raw


def read_challenge(raw):
    """The kind of the server's next request in a login, and its data."""
    kind, size, step = struct.unpack("!cii", raw.input.read(9))
    assert kind == b"R"
    return step, raw.input.read(size - 8)


def test_psql_and_psycopg_log_in_over_tls_with_channel_binding(server):
    options = f"sslmode=verify-full sslrootcert={server.certificate} channel_binding=require"
    psql = [
        "psql",
        "-XAtwc",
        "SELECT current_user",
        f"host=localhost port={server.port} user=reader dbname=dev {options}",
    ]
    done = subprocess.run(psql, capture_output=True, text=True, env=ENVIRONMENT | {"PGPASSWORD": PASSWORDS["reader"]})
    assert done.stdout == "reader\n", done.stderr
    for user, binding in [("admin", "require"), ("writer", "disable")]:
        with server.connect(user=user, channel_binding=binding, require_auth="scram-sha-256") as connection:
            assert connection.execute("SELECT current_user, session_user, user").fetchone() == (user,) * 3
            assert connection.info.parameter_status("is_superuser") == ("on" if user == "admin" else "off")
            large = "x" * 3_000_000
            assert connection.execute("SELECT %s", [large]).fetchone() == (large,)


def test_the_wire_refuses_wrong_logins_and_plain_text(server):
    for user in ("admin", "nobody"):
        with pytest.raises(psycopg.OperationalError, match=f'password authentication failed for user "{user}"'):
            server.connect(user=user, password="wrong")
    with pytest.raises(psycopg.OperationalError, match="only connections with TLS"):
        server.connect(sslmode="disable")
    with RawClient(server, start=False) as raw:
        assert raw.exchange(SSL_REQUEST + startup()) == ["E 08P01"]
    for answer in [query("SELECT 1"), message("p", string("SCRAM-SHA-256") + b"\0\0\0\x09y,,n=,r=x"), message("p")]:
        with encrypted_client(server) as raw:
            assert raw.exchange(startup(), answer) == ["R", "E 08P01"]


def test_a_challenge_does_not_show_who_exists(server):
    def challenge(user):
        with encrypted_client(server) as raw:
            raw.send(startup(user=user), message("p", string("SCRAM-SHA-256") + b"\0\0\0\x09n,,n=,r=x"))
            read_challenge(raw)
            return read_challenge(raw)[1].split(b",", 1)[1]

    assert challenge("nobody") == challenge("nobody") != challenge("noone")
    assert len(challenge("nobody")) == len(challenge("reader"))


def test_redshifts_drivers_get_md5_and_redshifts_version(server):
    def log_in(password):
        with encrypted_client(server) as raw:
            raw.send(startup(user="writer", client_protocol_version="2", driver_version="any"))
            step, salt = read_challenge(raw)
            assert step == 5
            secret = hashlib.md5(f"{password}writer".encode()).hexdigest().encode()
            return raw.exchange(message("p", string("md5" + hashlib.md5(secret + salt).hexdigest())))

    greeting = log_in(PASSWORDS["writer"])
    assert {"S server_version=8.0.2", "S show_discovery=4", "Z I"} <= set(greeting)
    assert not any("server_protocol_version" in reply for reply in greeting)
    assert log_in("wrong") == ["E 28P01"]


def test_a_statement_is_cancelled_over_tls(server):
    with server.connect() as connection, ThreadPoolExecutor(1) as pool:
        running = pool.submit(connection.execute, "SELECT count(*) FROM range(1000000000000000) WHERE range % 7 = 9")
        while not running.done():
            connection.cancel_safe()
        assert isinstance(running.exception(), psycopg.errors.QueryCanceled)


def test_failed_logins_are_slowed_however_many_come_at_once(server):
    start = time.monotonic()
    assert [ask_for_token(server, "guessed", "wrong")[0] for _ in range(4)] == [401] * 4
    assert time.monotonic() - start >= 0.25 + 0.5 + 1
    with ThreadPoolExecutor(12) as pool:
        assert 429 in pool.map(lambda _: ask_for_token(server, "guessed", "wrong")[0], range(12))
    assert token_of(server, "reader")


FOR_READERS = [
    "SELECT * FROM kept",
    "SHOW TABLES",
    "SET search_path TO public",
    "CREATE TEMP TABLE mine AS SELECT 1 AS id",
    "BEGIN; INSERT INTO mine SELECT id FROM kept; COMMIT",
    "DROP TABLE mine",
]
FOR_WRITERS = [
    "INSERT INTO kept VALUES (2)",
    "UPDATE kept SET id = 3 WHERE id = 2",
    "EXPLAIN ANALYZE DELETE FROM kept WHERE id = 3",
    "BEGIN READ WRITE; MERGE INTO kept USING (SELECT 9 AS id) s ON kept.id = s.id WHEN MATCHED THEN DELETE; COMMIT",
    "OPTIMIZE kept",
    "ALTER TABLE kept CREATE TAG mark",
    "ALTER STREAMING TABLE t SET (freshness = '5 seconds')",
    "CREATE SCHEMA theirs",
    "SELECT 1 AS id INTO theirs.made",
    "TRUNCATE theirs.made",
    "ALTER TABLE theirs.made RENAME TO renamed",
    "CREATE VIEW seen AS SELECT 1 AS id",
    "DROP VIEW seen",
    "DROP TABLE theirs.renamed",
    "DROP SCHEMA theirs",
]
FOR_ADMINS = ["VACUUM kept", "CREATE EXTERNAL SCHEMA outer_one FROM DATA CATALOG DATABASE 'public'"]


@pytest.mark.parametrize(
    ("refused", "allowed", "statements"),
    [(None, "reader", FOR_READERS), ("reader", "writer", FOR_WRITERS), ("writer", "admin", FOR_ADMINS)],
    ids=["reader", "writer", "admin"],
)
def test_a_statement_takes_its_role(server, refused, allowed, statements):
    with server.connect(user=allowed) as connection:
        for statement in statements:
            if refused:
                refusal = pytest.raises(psycopg.errors.InsufficientPrivilege, match=f"takes the role {allowed}")
                with server.connect(user=refused) as lesser, refusal:
                    lesser.execute(statement)
            connection.execute(statement)


def test_a_reader_neither_loads_nor_exports_nor_becomes_another(server):
    with server.connect(user="reader") as connection:
        with (
            pytest.raises(psycopg.errors.InsufficientPrivilege),
            connection.cursor().copy("COPY kept FROM STDIN") as rows,
        ):
            rows.write("5\n")
        for statement in ("COPY kept TO '/tmp/out.csv'", "UNLOAD ('SELECT 1') TO '/tmp/out'"):
            with pytest.raises(psycopg.errors.InsufficientPrivilege, match="takes the role writer"):
                connection.execute(statement)
        for statement in ("SET session_authorization = 'admin'", "SET ROLE admin", "SET is_superuser = on"):
            with pytest.raises(psycopg.Error):
                connection.execute(statement)


def test_only_an_admin_stops_the_sessions_of_other_users(server):
    with server.connect(user="reader") as target, server.connect(user="reader") as same:
        stop = f"SELECT pg_cancel_backend({target.info.backend_pid})"
        assert same.execute(stop).fetchone() == (True,)
        for statement in (stop, stop.replace("cancel", "terminate")):
            refusal = pytest.raises(psycopg.errors.InsufficientPrivilege, match="takes the role admin")
            with server.connect(user="writer") as other, refusal:
                other.execute(statement)
        target.execute("SELECT 1")
        with server.connect() as admin:
            assert admin.execute(stop.replace("cancel", "terminate")).fetchone() == (True,)
        with pytest.raises(psycopg.OperationalError):
            target.execute("SELECT 1")


def test_a_secret_that_a_client_sends_is_neither_repeated_nor_stored(lake, server):
    said = [str(ask_for_token(server, "hunter2", "")), str(call(server, "GET", "/metrics", token="hunter2"))]
    with server.connect() as connection:
        for statement in [
            "COPY kept FROM 's3://bucket/key' CREDENTIALS 'aws_secret_access_key=hunter2'",
            "COPY kept FROM 's3://bucket/key' CREDENTIALS 'aws_secret_access_key=hunter2",
            "UNLOAD ('SELECT 1') TO 's3://bucket/key' ACCESS_KEY_ID 'id' SECRET_ACCESS_KEY 'hunter2'",
            "COPY kept FROM 's3://id:hunter2@bucket/key'",
            "CREATE TABLE placed (id int) LOCATION 's3://id:hunter2@bucket/key'",
            "CREATE USER bob PASSWORD 'hunter2'",
            "ALTER USER bob PASSWORD 'hunter2'",
            "CREATE SECRET (TYPE s3, SECRET 'hunter2')",
            "ATTACH 'postgresql://me:hunter2@127.0.0.1:1/db'",
        ]:
            with pytest.raises(psycopg.Error) as raised:
                connection.execute(statement)
            said.append(f"{raised.value.diag.message_primary} {raised.value.diag.message_hint}")
        assert [text for text in said if "hunter2" in text] == []
        assert not any(b"hunter2" in file.read_bytes() for file in lake.files())

        shown = [server.banner, call(server, "GET", "/metrics", token=token_of(server, "admin"))]
        for statement in ("SHOW ALL", "SHOW DATABASES", "SELECT * FROM pg_user, pg_roles, pg_settings"):
            shown.append(connection.execute(statement).fetchall())
    entry = tomllib.loads(server.config.read_text())["users"]["admin"]
    assert not any(secret in str(shown) for secret in (PASSWORDS["admin"], entry["md5"], entry["scram"]))


def test_a_route_takes_its_role(server):
    tokens = [None, "made-up", *(token_of(server, user) for user in ("reader", "writer", "admin"))]
    register = json.dumps({"name": "r", "metadata-location": "relative"})
    for method, path, body, statuses in [
        ("GET", "/health", None, [200, 200, 200, 200, 200]),
        ("GET", "/metrics", None, [401, 401, 200, 200, 200]),
        ("GET", "/v1/namespaces/public/tables/kept", None, [401, 401, 200, 200, 200]),
        ("POST", "/streams/public.t", lines([1]), [401, 401, 403, 200, 200]),
        ("DELETE", "/v1/namespaces/public/tables/absent", None, [401, 401, 403, 404, 404]),
        ("POST", "/v1/namespaces/public/register", register, [401, 401, 403, 403, 400]),
    ]:
        assert [call(server, method, path, body, token)[0] for token in tokens] == statuses, path


def test_the_http_port_speaks_only_tls_and_to_its_own_names(server):
    assert {call(server, "GET", "/health", Host=host)[0] for host in ("lake.example:1", "proxy.example")} == {200}
    assert call(server, "GET", "/health", Origin=server.http)[0] == 200
    assert {call(server, "GET", "/health", Host=host)[0] for host in ("other.example", ".example")} == {403}
    assert call(server, "GET", "/health", Origin=server.http.replace("https", "http"))[0] == 403
    assert call(server, "POST", "/v1/oauth/tokens", b"", **{"Content-Length": "20000"})[0] == 413
    with closing(http.client.HTTPConnection(server.http.removeprefix("https://"))) as plain, pytest.raises(OSError):
        plain.request("GET", "/health")
        plain.getresponse()


def test_pyiceberg_logs_in_by_oauth2(server, monkeypatch):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(server.certificate))

    def catalog(**login):
        return RestCatalog("lake", uri=server.http, **login, **{"oauth2-server-uri": f"{server.http}/v1/oauth/tokens"})

    rows = pa.table({"id": [1, 2]})
    catalog(credential=f"writer:{PASSWORDS['writer']}").create_table("public.by_oauth", rows.schema).append(rows)
    basic = {"client_id": "reader", "client_secret": PASSWORDS["reader"], "token_url": f"{server.http}/v1/oauth/tokens"}
    reader = catalog(auth={"type": "oauth2", "oauth2": basic})
    assert reader.load_table("public.by_oauth").scan().to_arrow() == rows
    with pytest.raises(ForbiddenError):
        reader.drop_table("public.by_oauth")
    with pytest.raises(OAuthError):
        catalog(credential="writer:wrong")
    with pytest.raises(UnauthorizedError):
        catalog()


def test_a_token_expires_is_renewed_and_cannot_be_altered(server):
    token = token_of(server, "reader")
    _, expiry, signature = token.split("~")
    for altered in (f"admin~{expiry}~{signature}", f"reader~{int(expiry) + 1}~{signature}", f"reader~{expiry}~"):
        assert call(server, "GET", "/metrics", token=altered)[0] == 401

    entry = tomllib.loads(server.config.read_text())["users"]["reader"]
    key = hashlib.sha256(base64.b64decode(entry["scram"].rpartition(":")[2]) + entry["md5"].encode()).digest()
    status, body = call(server, "GET", "/metrics", token="reader~1~" + hmac.digest(key, b"reader~1~", "sha256").hex())
    assert status == 401 and "expired" in body

    exchange = {"grant_type": "urn:ietf:params:oauth:grant-type:token-exchange", "subject_token": token}
    renewed = json.loads(call(server, "POST", "/v1/oauth/tokens", urlencode(exchange))[1])["access_token"]
    assert call(server, "GET", "/metrics", token=renewed)[0] == 200


def test_servers_share_tokens_by_their_config_until_a_password_changes(server, tmp_path):
    config = tmp_path / "secure.toml"
    shutil.copy(server.config, config)
    shutil.copy(server.certificate, tmp_path)
    # Clients normalise this before they hash it.
    unusual = "pa\u0301ss\u00a0\u2168"
    add_user(config, "writer", password=unusual)
    lasting = add_user(config, "robot@example.org", "--token")
    with SecureServer(Lake(tmp_path / "warehouse")) as other:
        assert call(other, "GET", "/metrics", token=token_of(server, "reader"))[0] == 200
        assert call(other, "GET", "/metrics", token=token_of(server, "writer"))[0] == 401
        assert call(other, "GET", "/metrics", token=lasting)[0] == 200
        assert (
            ask_for_token(other, "robot@example.org", lasting)[0] == ask_for_token(other, "writer", unusual)[0] == 200
        )
        with other.connect(user="writer", password=unusual) as connection:
            connection.execute("CREATE TABLE still_a_writer (id int)")
            assert other.stop() == 0
            with pytest.raises(psycopg.OperationalError, match="administrator command"):
                connection.execute("SELECT 1")


def test_frazil_user_writes_hashes_and_leaves_the_rest_of_the_file(tmp_path):
    config = tmp_path / "new.toml"
    add_user(config, "ann", "--role", "admin", password="first")
    assert config.stat().st_mode & 0o777 == 0o600
    config.write_text(f"threads = 2\r\n{config.read_text()}\n# Output\n[sql]\nformat = 'csv'")
    add_user(config, "ann", "--no-md5", password="second")
    text = config.read_text()
    assert "# Output" in text and "first" not in text and "second" not in text
    settings = tomllib.loads(text)
    assert settings["users"]["ann"].pop("scram").startswith("SCRAM-SHA-256$4096:")
    assert settings == {"threads": 2, "users": {"ann": {"role": "admin"}}, "sql": {"format": "csv"}}

    printed = subprocess.run([BINARY, "user", "bob"], input="third\r\n", capture_output=True, text=True).stdout
    assert tomllib.loads(printed)["users"]["bob"]["md5"] == "md5" + hashlib.md5(b"thirdbob").hexdigest()
    for name, password in [("a]\n[b", "x"), ("bob", "")]:
        with pytest.raises(subprocess.CalledProcessError):
            add_user(config, name, password=password)
    assert config.read_text() == text


def test_an_unsafe_or_faulty_config_is_refused_without_its_secrets(tmp_path):
    certificate, key = make_certificate(tmp_path)
    user = f'[users.a]\nmd5 = "md5{"0" * 32}"\n'
    tls = f'[tls]\ncertificate = "{certificate}"\nkey = "{key}"\n'
    config = tmp_path / "frazil.toml"
    for text, host, cause in [
        (user, "0.0.0.0", "Add [tls]"),
        (tls, "::", "Add [users]"),
        ('[users.a]\npassword = "hunter2"', "localhost", "frazil user"),
        ('[users.a]\nscram = "hunter2"', "localhost", "users.a.scram"),
        ('[users.a]\nrole = "admin"', "localhost", "neither a password nor a token"),
        (user + 'role = "root"', "localhost", "admin, writer or reader"),
        (tls.replace(str(key), str(certificate)), "localhost", "tls.key"),
        (tls.replace(".crt", ".absent"), "localhost", "No such file"),
        ('access.import = ["data"]', "localhost", "absolute paths"),
    ]:
        config.write_text(text)
        done = Lake(tmp_path / "warehouse").run("serve", "--host", host, "--port", 0, "--config", config)
        assert done.returncode != 0 and cause in done.stderr and "hunter2" not in done.stderr, done.stderr


def test_users_need_no_tls_on_loopback(tmp_path):
    add_user(tmp_path / "frazil.toml", "ann", password="secret")
    with Server(Lake(tmp_path / "warehouse"), "--config", tmp_path / "frazil.toml") as server:
        server.connect(user="ann", password="secret").close()
        with pytest.raises(psycopg.OperationalError, match="no password supplied"):
            server.connect(user="ann")
