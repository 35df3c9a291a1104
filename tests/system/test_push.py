"""Records pushed over HTTP, and the metrics of streams."""

import gzip
import json
import shlex
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from pushes import call, connect, push
from server import Server
from streams import create, ids, lines, record

LIMIT = 128 << 20


@pytest.fixture
def served(lake, server):
    """A server with a table whose freshness no push may wait for."""
    lake.sql(create("WITH (freshness = '15 minutes')"))
    return server


def test_every_form_of_body_is_committed_before_the_reply(lake, served):
    many = lines(range(6, 1000)).encode()
    form = {"Content_Type": "application/x-www-form-urlencoded"}
    for body, headers, counts in [
        (lines([0]) + "bad\n\n", {}, (1, 1)),
        (f"[{record(1)}, 7,\n{record(2)}]", {}, (2, 1)),
        (gzip.compress(lines([3]).encode()) + gzip.compress(lines([4]).encode()), {"Content_Encoding": "GZIP"}, (2, 0)),
        (gzip.compress(lines([5]).encode()), {}, (1, 0)),
        ((many[start : start + 999] for start in range(0, len(many), 999)), form, (994, 0)),
        ("", {}, (0, 0)),
    ]:
        status, receipt = push(served, body, **headers)
        assert (status, receipt["accepted"], receipt["dead_letters"]) == (200, *counts)
        assert receipt["snapshot_id"] == lake.metadata("t")["current-snapshot-id"]
    assert ids(lake) == list(range(1000))
    lake.check()


def test_a_refused_request_says_why_and_adds_nothing(lake, served):
    lake.sql("CREATE TABLE ordinary (id int);" + create(name="paused") + "ALTER STREAMING TABLE paused PAUSE")
    good = lines([1]).encode()
    for code, cause, body, options in [
        (404, "absent", good, {"table": "public.absent"}),
        (404, "absent", good, {"table": "absent.t"}),
        (404, "\ufffd", good, {"table": "public.%FF"}),
        (409, "not a streaming table", good, {"table": "public.ordinary"}),
        (409, "paused", good, {"table": "public.paused"}),
        (400, "gzip", gzip.compress(good)[:-4], {"Content_Encoding": "gzip"}),
        (400, "never closed", b"[" + good + b",", {}),
        (400, "never closed", b"[" + good[:-5], {}),
        (400, "UTF-16", good.decode().encode("utf-16"), {}),
        (415, "br", good, {"Content_Encoding": "br"}),
        (415, "multipart", good, {"Content_Type": "multipart/form-data; boundary=x"}),
        (403, "Origin", good, {"Origin": "http://example.test"}),
        (403, "Host", good, {"Host": "example.test"}),
        (413, "128 MiB", b"", {"Content_Length": str(LIMIT + 1)}),
        (413, "128 MiB", b"", {"Content_Length": str(LIMIT + 1), "Expect": "100-continue"}),
        (413, "128 MiB", gzip.compress(good + b"\n" * LIMIT, 1), {"Content_Encoding": "gzip"}),
    ]:
        status, reply = push(served, body, **options)
        assert status == reply["error"]["code"] == code and cause in reply["error"]["message"], (options, reply)
    assert call(served, "GET", "/streams/public.t")[0].status == 405
    assert ids(lake) == ids(lake, "paused") == []


def test_a_body_that_is_cut_short_adds_nothing(lake, served):
    with closing(connect(served)) as connection:
        connection.request("POST", "/streams/public.t", lines([1]), {"Content-Length": "1000"})
        connection.sock.shutdown(1)
        assert b" 200 " not in connection.sock.recv(100)
    assert push(served, lines([2]))[0] == 200 and ids(lake) == [2]


def test_a_key_gets_its_first_answer_across_a_restart(lake):
    lake.sql(create())
    body = lines(range(3)) + "bad"
    first = Server(lake)
    try:
        with ThreadPoolExecutor(4) as pool:
            answers = list(pool.map(lambda _: push(first, body, Idempotency_Key="k"), range(4)))
    finally:
        first.stop(signal.SIGKILL)
    with Server(lake) as second:
        assert push(second, lines([3]), Idempotency_Key="other")[0] == 200
        assert answers == [push(second, body, Idempotency_Key="k")] * 4 and answers[0][0] == 200
        assert push(second, lines([4]), Idempotency_Key="k")[0] == 422
    assert ids(lake) == [0, 1, 2, 3] and lake.sql("SELECT count(*) FROM t_dead_letters") == [(1,)]


def test_many_requests_share_commits_and_hold_up_nothing_else(lake, served):
    connections = [connect(served) for _ in range(100)]
    for n, connection in enumerate(connections):
        connection.request("POST", "/streams/public.t", lines([n]))
    assert call(served, "GET", "/health")[0].status == 200
    snapshots = {json.load(connection.getresponse())["snapshot_id"] for connection in connections}
    for connection in connections:
        connection.close()
    assert ids(lake) == list(range(100)) and len(snapshots) < 100


def test_too_much_waiting_data_gets_429(lake, served):
    stalled = [connect(served) for _ in range(2)]
    for connection in stalled:
        connection.request("POST", "/streams/public.t", b"", {"Content-Length": str(LIMIT)})
    for connection in stalled * 127:
        connection.send(b"\n" * (LIMIT // 128))
    reply, _ = call(served, "POST", "/streams/public.t", b"\n" * (LIMIT // 2))
    assert (reply.status, reply.headers["Retry-After"]) == (429, "1")
    for connection in stalled:
        connection.close()


def test_metrics_count_for_each_table(lake, served):
    lake.sql(create(name='"a""b\\c"'))
    assert push(served, lines(range(3)) + "bad")[0] == push(served, lines([0]), "public.a%22b%5Cc")[0] == 200
    reply, text = call(served, "GET", "/metrics")
    assert reply.headers["Content-Type"].startswith("text/plain; version=0.0.4")
    samples = dict(line.rsplit(" ", 1) for line in text.splitlines() if not line.startswith("#"))
    for name, value in {"rows": 3, "dead_letters": 1, "bytes": 3 * len(record(0)) + 3, "commits": 1}.items():
        assert samples[f'frazil_stream_{name}_total{{table="public.t"}}'] == str(value)
    assert float(samples['frazil_stream_freshness_seconds{table="public.t"}']) >= 0
    assert samples[r'frazil_stream_rows_total{table="public.a\"b\\c"}'] == "1"


def test_the_banner_s_curl_line_works(lake, server, tmp_path):
    lake.sql(create(name="events"))
    (tmp_path / "events.ndjson").write_text(lines(range(3)))
    (line,) = (line for line in server.banner.splitlines() if line.startswith("Push:"))
    done = subprocess.run([*shlex.split(line)[1:], "--noproxy", "*"], cwd=tmp_path, capture_output=True, check=True)
    assert json.loads(done.stdout)["accepted"] == 3
