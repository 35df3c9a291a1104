"""SQL on the HTTP port."""

import http.client
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlencode

from harness import eventually
from secured import PASSWORDS, SecureServer
from server import Server

ENDLESS = "SELECT count(*) FROM range(1000000000000000) WHERE range % 7 = 9"


class Caller:
    def __init__(self, server, user=None):
        self.server, self.headers = server, {"Content-Type": "application/sql"}
        if user:
            form = {"grant_type": "client_credentials", "client_id": user, "client_secret": PASSWORDS[user]}
            _, granted = self.call("POST", "/v1/oauth/tokens", urlencode(form))
            self.headers["Authorization"] = "Bearer " + granted["access_token"]

    def send(self, method, path, body=b"", **headers):
        scheme, address = self.server.http.split("://")
        if scheme == "https":
            connection = http.client.HTTPSConnection(address, timeout=120, context=self.server.tls)
        else:
            connection = http.client.HTTPConnection(address, timeout=120)
        connection.request(method, path, body.encode() if isinstance(body, str) else body, self.headers | headers)
        return connection

    def call(self, *request, **headers):
        with closing(self.send(*request, **headers)) as connection:
            reply = connection.getresponse()
            return reply.status, json.loads(reply.read() or "null")

    def results(self, text, options=""):
        status, reply = self.call("POST", "/sql" + options, text)
        assert status == 200 and "error" not in reply, reply
        return reply["results"]

    def rows(self, text):
        return self.results(text)[-1]["rows"]

    def failure(self, text, options=""):
        status, reply = self.call("POST", "/sql" + options, text)
        return status, reply["error"].get("sqlstate")


def test_values_are_exact_and_rows_are_capped(server):
    caller = Caller(server)
    (result,) = (
        caller.results("""SELECT 9007199254740993 AS "a""b", 12345678901234567890.123456789::decimal(38, 9) AS d,
        'nan'::float8 AS f, NULL::int AS n, 'é"\\' || chr(10) AS s, 'hi'::varbyte AS b, [9007199254740993] AS l""")
    )
    assert result["rows"] == [
        ["9007199254740993", "12345678901234567890.123456789", "NaN", None, 'é"\\\n', "\\x6869", "[9007199254740993]"]
    ]
    assert result["columns"][:2] == [{"name": 'a"b', "type": "bigint"}, {"name": "d", "type": "numeric"}]

    def sizes(text, options=""):
        return [(len(result["rows"]), result["truncated"]) for result in caller.results(text, options)]

    assert sizes("SELECT * FROM range(1000000000000000); SELECT 1") == [(1000, True), (1, False)]
    assert sizes("SELECT * FROM range(3); SELECT * FROM range(4)", "?max_rows=3") == [(3, False), (3, True)]
    assert sizes("SELECT repeat('x', 12000000) FROM range(3)") == [(2, True)]
    assert sizes(" -- nothing") == []
    for rows in ("100001", "-1", "many"):
        assert caller.failure("SELECT 1", "?max_rows=" + rows) == (400, None)


def test_a_script_commits_statement_by_statement(server):
    caller = Caller(server)
    script = "CREATE TABLE t (n int) DISTSTYLE EVEN; INSERT INTO t VALUES (1); SELECT 'é', nope FROM t; DROP TABLE t"
    status, reply = caller.call("POST", "/sql", script)
    assert (status, reply["error"]["sqlstate"], reply["error"]["position"]) == (400, "42703", script.index("nope") + 1)
    assert [result["command"] for result in reply["results"]] == ["CREATE TABLE", "INSERT 0 1"]
    assert "DISTSTYLE" in reply["results"][0]["notices"][0]

    assert caller.failure("INSERT INTO t VALUES (2); 'unclosed") == (400, "42601")
    assert caller.failure("BEGIN; INSERT INTO t VALUES (3)") == (400, "25001")
    assert caller.failure("BEGIN; INSERT INTO t VALUES (4); SELECT nope; COMMIT") == (400, "42703")
    assert caller.failure(b"INSERT INTO t VALUES (5); SELECT '\xff'") == (400, "22021")
    assert caller.failure("INSERT INTO t VALUES (7)" + " " * (32 << 20)) == (400, "54000")
    assert caller.failure("COPY t FROM STDIN") == caller.failure("COPY t TO STDOUT") == (400, "0A000")
    caller.results("BEGIN; INSERT INTO t VALUES (6); SELECT * FROM range(5000); COMMIT")
    assert caller.rows("\ufeffSELECT n\r\nFROM t ORDER BY n;\r\n") == [["1"], ["6"]]


def test_a_page_of_another_site_cannot_call(server):
    caller, create = Caller(server), "CREATE TABLE t (n int)"
    for header in ({"Origin": "http://other.example"}, {"Origin": "null"}, {"Host": "other.example"}):
        assert caller.call("POST", "/sql", create, **header)[0] == 403
    for kind in ("text/plain", "application/x-www-form-urlencoded", "text/plain; application/sql"):
        assert caller.call("POST", "/sql", create, **{"Content-Type": kind})[0] == 415
    assert caller.call("GET", "/sql")[0] == caller.call("OPTIONS", "/sql")[0] == 405
    assert caller.call("POST", "/sql", create, Origin=server.http)[0] == 200


def test_roles_reach_and_cancel_go_by_the_user(lake, tmp_path):
    (tmp_path / "outside.csv").write_text("a\n1\n")
    with SecureServer(lake) as server, ThreadPoolExecutor() as pool:
        reader, writer, admin = (Caller(server, user) for user in ("reader", "writer", "admin"))
        assert Caller(server).failure("SELECT 1") == (401, None)
        writer.results("CREATE TABLE t (n int)")
        assert reader.rows("SELECT current_user, count(*) FROM t") == [["reader", "0"]]
        assert reader.failure("INSERT INTO t VALUES (1)") == writer.failure("VACUUM t") == (403, "42501")
        assert admin.failure(f"SELECT * FROM read_csv('{tmp_path}/outside.csv')") == (403, "42501")

        running = pool.submit(
            writer.call, "POST", "/sql?id=a%2Fb", f"INSERT INTO t VALUES (1); {ENDLESS}; DROP TABLE t"
        )
        eventually(lambda: reader.rows("SELECT n FROM t"))
        assert reader.call("DELETE", "/sql/a%2Fb")[0] == 404
        assert writer.call("DELETE", "/sql/a%2Fb")[0] == 204
        _, reply = running.result()
        assert (reply["error"]["sqlstate"], reply["results"][0]["command"]) == ("57014", "INSERT 0 1")
        assert reader.rows("SELECT n FROM t") == [["1"]]


def test_a_statement_ends_with_its_client_its_time_or_the_server(lake):
    with Server(lake, "--max-connections", 1, "--statement-timeout", "10min") as server:
        caller = Caller(server)

        def is_there(table):
            return caller.call("GET", f"/v1/namespaces/public/tables/{table}")[0] == 200

        assert caller.failure(f"SET statement_timeout TO 50; {ENDLESS}") == (400, "57014")
        assert caller.rows("SHOW statement_timeout") in ([["600000"]], [["10min"]])
        with closing(caller.send("POST", "/sql", f"CREATE TABLE a (n int); {ENDLESS}")):
            eventually(lambda: is_there("a"))
            assert caller.failure("SELECT 1") == (429, None)
        eventually(lambda: caller.call("POST", "/sql", "SELECT 1")[0] == 200)
        last = caller.send("POST", "/sql", f"CREATE TABLE b (n int); {ENDLESS}")
        eventually(lambda: is_there("b"))
    with closing(last):
        assert json.load(last.getresponse())["error"]["sqlstate"] == "57014"
