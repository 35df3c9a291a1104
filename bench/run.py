"""What a workload is given: its size, peers and folders, and the way that engines take turns."""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from bench.answers import Rows, WrongAnswer, check
from bench.peers import PEERS, SPARK, Engine
from bench.results import Comparison, Results
from bench.sizes import Size

PATIENCE_SECONDS = 600

# Does the work once. It returns the cost, and the answer unless it does other work than Frazil's.
type Attempt = Callable[[], tuple[float, Rows | None]]


def timed[T](work: Callable[[], T]) -> tuple[float, T]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def asking(engine: Engine, query: str) -> Attempt:
    return lambda: timed(lambda: engine.rows(query))


def wait_until(condition: Callable[[], bool], pause: float = 0.25) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"still waiting after {PATIENCE_SECONDS} s")
        time.sleep(pause)


def summary(error: Exception) -> str:
    return f"{type(error).__name__}: {' '.join(str(error).split())[:300]}"


@dataclass(frozen=True)
class Run:
    size: Size
    peers: frozenset[str]  # chosen and installed
    data: Path  # generated input, which may outlive the run
    scratch: Path  # removed when the workload ends
    results: Results
    warms_up: bool = True

    def folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def with_runs(self, runs: int, warms_up: bool = True) -> Self:
        return replace(self, size=replace(self.size, runs=runs), warms_up=warms_up)

    def without(self, *peers: str) -> Self:
        return replace(self, peers=self.peers.difference(peers))

    def takes_part(self, name: str) -> bool:
        return name in self.peers or name not in PEERS

    def gap(self, text: str) -> None:
        print(f"NOT MEASURED: {text}", file=sys.stderr)
        self.results.gaps.append(text)

    def fault(self, text: str) -> None:
        print(f"FAILED: {text}", file=sys.stderr)
        self.results.faults.append(text)

    @contextmanager
    def sparing_the_others(self, name: str, work: str) -> Iterator[None]:
        """A peer's failure costs only its own figure."""
        try:
            yield
        except Exception as error:
            if name not in PEERS:
                raise
            is_optional = PEERS[name].is_partial and not isinstance(error, WrongAnswer)
            (self.gap if is_optional else self.fault)(f"{work}: {name}: {summary(error)}")

    def open[T](self, work: str, openers: Mapping[str, Callable[[], T]]) -> dict[str, T]:
        engines = {}
        for name in filter(self.takes_part, openers):
            with self.sparing_the_others(name, work):
                engines[name] = openers[name]()
        return engines

    def is_due(self, name: str, turn: int, costs: list[float]) -> bool:
        """Turn 0 warms up. Spark has rehearsed on small data instead, and like any slow peer is timed only once."""
        if name == SPARK:
            return turn == 1
        return name not in PEERS or max(costs, default=0) < PEERS[name].slow_seconds

    def compare(
        self,
        work: str,
        attempts: Mapping[str, Attempt],
        targets: Mapping[str, float],
        expected: Rows | None = None,
        unit: str = "s",
    ) -> Comparison:
        """Every answer must be the expected one, which by default is the first that is given."""
        samples: dict[str, list[float]] = {name: [] for name in attempts if self.takes_part(name)}
        for turn in range(0 if self.warms_up else 1, self.size.runs + 1):
            for name in [name for name in attempts if name in samples and self.is_due(name, turn, samples[name])]:
                costs = samples.pop(name)  # and a peer that fails stays out
                with self.sparing_the_others(name, work):
                    os.sync()  # or Frazil's fsync would wait for what the peers have left unwritten
                    cost, answer = attempts[name]()
                    if answer is not None:
                        expected = answer if expected is None else expected
                        check(answer, expected)
                    samples[name] = [*costs, cost] if turn else costs
        return Comparison(work, {name: samples[name] for name in attempts if name in samples}, dict(targets), unit)
