"""Commits of one row each: alone, from many writers, and late in a table's life."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import count
from statistics import mean

from bench.answers import Rows, check
from bench.peers import AHEAD_OF_BOTH, CLICKHOUSE, EXTENSION, FRAZIL, PYICEBERG
from bench.peers.clickhouse import ClickHouse
from bench.peers.duckdb_iceberg import DuckDbIceberg
from bench.peers.frazil import Frazil, new_lake, serve, table_properties
from bench.peers.pyiceberg import PyIceberg
from bench.results import Comparison, Finding
from bench.run import Attempt, Run, timed

WRITERS = 16
NOTE = "a row by itself"
INSERT = f"INSERT INTO {{}} VALUES ({{}}, '{NOTE}')"
TOTALS = "SELECT count(*), sum(id) FROM {}"


def totals_of(commits: int) -> Rows:
    return [(commits, sum(range(commits)))]


class Commits:
    def __init__(self, run: Run, frazil: Frazil) -> None:
        self.run = run
        self.frazil = frazil
        self.keys = range(run.size.commits)
        self.names = (f"t{number}" for number in count())

    def new_table(self, properties: dict[str, str] | None = None) -> str:
        name = next(self.names)
        self.frazil.rows(f"CREATE TABLE {name} (id bigint, note varchar) {table_properties(properties)}")
        return name

    def seconds_for_each(self, commit: Callable[[int], object]) -> float:
        return timed(lambda: list(map(commit, self.keys)))[0] / len(self.keys)

    def writers(self, number: int, commits: int) -> tuple[float, Rows]:
        table = self.new_table()

        def write(connection: Frazil, first: int) -> None:
            for key in range(first, commits, number):
                connection.rows(INSERT.format(table, key))

        with ExitStack() as stack, ThreadPoolExecutor(number) as pool:
            server = self.frazil.server
            clients = [Frazil(self.frazil.lake, server, stack.enter_context(server.connect())) for _ in range(number)]
            seconds, _ = timed(lambda: list(pool.map(write, clients, range(number))))
        return seconds / commits, self.frazil.rows(TOTALS.format(table))

    def pyiceberg(self) -> tuple[float, Rows]:
        peer = PyIceberg(self.run.folder())
        return self.seconds_for_each(lambda key: peer.append(key, NOTE)), peer.totals()

    def clickhouse(self) -> tuple[float, Rows]:
        peer = ClickHouse()
        peer.create("t", "id Int64, note String", self.run.folder())
        return self.seconds_for_each(lambda key: peer.rows(INSERT.format("t", key))), peer.rows(TOTALS.format("t"))

    def extension(self) -> tuple[float, Rows]:
        table = self.new_table()
        peer = DuckDbIceberg(self.run.folder()).attached(self.frazil)
        seconds = self.seconds_for_each(lambda key: peer.rows(INSERT.format(table, key)))
        return seconds, self.frazil.rows(TOTALS.format(table))

    def against_peers(self) -> Comparison:
        ours = partial(self.writers, 1, len(self.keys))
        attempts: dict[str, Attempt] = {
            FRAZIL: ours,
            PYICEBERG: self.pyiceberg,
            CLICKHOUSE: self.clickhouse,
            EXTENSION: self.extension,
        }
        targets = {PYICEBERG: 1 / 10, **AHEAD_OF_BOTH}
        return self.run.compare("One-row commit", attempts, targets, totals_of(len(self.keys)))

    def many_against_one(self) -> Comparison:
        one, commits = "One writer", 5 * len(self.keys)
        attempts = {FRAZIL: partial(self.writers, WRITERS, commits), one: partial(self.writers, 1, commits)}
        return self.run.compare(f"One-row commit, {WRITERS} writers", attempts, {one: 1 / 3}, totals_of(commits))

    def aged_table(self, commits: int) -> str:
        """Its snapshots have been expiring all along, and nothing has compacted it."""
        history = self.run.size.history
        table = self.new_table(
            {
                "frazil.history.max-snapshots": str(history),
                "frazil.history.min-age": "0 seconds",
                "write.metadata.delete-after-commit.enabled": "true",
            }
        )
        for key in range(commits):
            self.frazil.rows(INSERT.format(table, key))
            if (key + 1) % (history // 2) == 0:
                self.frazil.rows(f"VACUUM {table}")
        check(self.frazil.rows(f'SELECT count(*) FROM "{table}$snapshots"'), [(history,)])
        return table

    def late_against_early(self) -> Comparison:
        """Two tables, so that the commits can take turns."""
        history = self.run.size.history
        early, more = f"Commit {history:,}", history // 10
        ages = {FRAZIL: 10 * history, early: history}
        tables = {name: self.aged_table(age) for name, age in ages.items()}

        def commit(table: str, keys: Iterator[int]) -> tuple[float, None]:
            return timed(lambda: self.frazil.rows(INSERT.format(table, next(keys))))[0], None

        attempts = {name: partial(commit, tables[name], count(age)) for name, age in ages.items()}
        turns = self.run.with_runs(more, warms_up=False)
        comparison = turns.compare(f"Commit {10 * history:,}", attempts, {early: 1.5})
        for name, age in ages.items():
            check(self.frazil.rows(TOTALS.format(tables[name])), totals_of(age + more))
        # A median would leave out the commits that merge manifests, whose cost is the one that grows with age.
        return replace(comparison, samples={name: [mean(costs)] for name, costs in comparison.samples.items()})


def measure(run: Run) -> Iterator[Finding]:
    with serve(new_lake(run.folder()), run.data) as frazil:
        commits = Commits(run, frazil)
        yield commits.against_peers()
        yield commits.many_against_one()


def measure_history(run: Run) -> Iterator[Finding]:
    with serve(new_lake(run.folder()), run.data) as frazil:
        yield Commits(run, frazil).late_against_early()
