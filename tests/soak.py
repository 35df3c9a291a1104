"""Kills servers while they write, stream and maintain, and checks the tables against a model after each kill.

A seed fixes every statement and record, and which server dies: work that a kill undid is done again, so the model never
depends on where the kill fell. That moment alone is left to the machine's timing.
"""

import argparse
import random
import shutil
import signal
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

from crashes import SCHEMA
from harness import Lake, local_path
from soak_workers import LEDGERS, TABLES, WRITERS, Maintainer, Node, Producer, Writer

SERVERS, KILLS_PER_CHECK = 2, 100
# Clean-up spares nothing, so that a file which it wrongly takes for garbage is gone at once.
RUTHLESS = """'history.expire.max-snapshot-age-ms' = '0', 'frazil.unreferenced-file-age' = '0 seconds',
    'write.metadata.previous-versions-max' = '2'"""


class Soak:
    def __init__(self, folder, seed):
        self.lake, self.chance = Lake(folder / "warehouse", "--threads", "1"), random.Random(seed)
        self.writers = [Writer(number, self.chance) for number in range(WRITERS)]
        self.producer = Producer(folder / "events.log")
        self.maintainers = [Maintainer(self.chance), Maintainer(self.chance)]
        self.workers = [*self.writers, self.producer, *self.maintainers]
        self.nodes = []
        self.window = 0.1  # the longest wait for a kill, in seconds
        self.tally = Counter()

    def create_tables(self):
        ledgers = "".join(
            f"""CREATE TABLE {table} (id int, zone int, n int) PARTITIONED BY (zone)
                TABLE PROPERTIES ('format-version' = '{version}', {RUTHLESS});"""
            for table, version in LEDGERS.items()
        )
        self.lake.sql(f"""{ledgers} CREATE STREAMING TABLE events JSON SCHEMA '{SCHEMA}' FROM '{self.producer.log.as_uri()}'
            TABLE PROPERTIES ({RUTHLESS}) WITH (freshness = '100 ms');
            ALTER TABLE events_dead_letters SET TABLE PROPERTIES ({RUTHLESS})""")

    def wait_for_a_moment(self, work):
        """A random one, or every other time the next write to the catalog: a commit is too brief to hit by chance."""
        wait(work, self.chance.random() * self.window)
        if self.chance.random() < 0.5:
            log = self.lake.path / "catalog.db-wal"
            written = log.stat().st_mtime_ns
            while wait(work, 0.0005).not_done and log.stat().st_mtime_ns == written:
                pass

    def work_and_kill(self, pool):
        """The outcome of each worker's turn. Most are at the server that dies."""
        place = self.chance.randrange(SERVERS)
        victim, attempts = self.nodes[place], {}
        for worker in self.workers:
            worker.plan()
            node = victim if self.chance.random() < 0.5 else self.chance.choice(self.nodes)
            attempts[worker] = (node, pool.submit(worker.attempt, node))
        self.wait_for_a_moment([future for node, future in attempts.values() if node is victim])
        assert victim.stop(signal.SIGKILL) == -signal.SIGKILL, "a server died by itself"
        outcomes = {worker: future.result() for worker, (_, future) in attempts.items()}
        victim.hang_up()
        self.nodes[place] = Node(self.lake)

        # On a machine of any speed, the window settles where about one kill in five comes after all the work.
        interrupted = "cut off" in outcomes.values()
        self.window *= 1.06 if interrupted else 0.8
        self.tally.update({"kills": 1, "kills that cut work off": int(interrupted)})
        return outcomes

    def landed(self, node):
        ledgers = {table: node.rows(f"SELECT id, n, _row_id FROM {table}") for table in LEDGERS}
        writers = {writer: writer.has_landed(ledgers) for writer in self.writers}
        return writers | {self.producer: self.producer.has_landed(node)}

    def settle(self, outcomes):
        """Checks what the turn left, and does again what it left undone. The next turn's check covers that."""
        self.tally.update(f"compactions and clean-ups {outcomes[each]}" for each in self.maintainers)
        node = self.chance.choice(self.nodes)
        for worker, has_landed in self.landed(node).items():
            outcome = outcomes[worker]
            assert outcome == "cut off" or has_landed == (outcome == "done"), f"{outcome}, but landed is {has_landed}"
            self.tally[
                f"writes {outcome}" + (" after their commit" if outcome == "cut off" and has_landed else "")
            ] += 1
            # A producer cannot look, and so sends again whatever got no answer.
            if not has_landed or (worker is self.producer and outcome != "done"):
                assert any(worker.attempt(node) == "done" for _ in range(20)), "a write is refused for good"

    def check_the_end(self):
        self.producer.records.assert_each_is_there_once(self.lake)
        self.lake.sql("VACUUM")
        self.lake.check()
        live = self.lake.sql("".join(f'SELECT file_path FROM "{table}$files";' for table in TABLES))
        stored = {path for path in self.lake.files() if "data" in path.relative_to(self.lake.path).parts}
        assert stored == {local_path(path) for (path,) in live}, "clean-up left files of the killed"

    def run(self, kills, on_check=lambda tally: None):
        self.create_tables()
        try:
            self.nodes += (Node(self.lake) for _ in range(SERVERS))
            with ThreadPoolExecutor(len(self.workers)) as pool:
                for kill in range(1, kills + 1):
                    self.settle(self.work_and_kill(pool))
                    if kill % KILLS_PER_CHECK == 0:
                        self.lake.check()
                        on_check(self.tally)
            assert all(self.landed(self.nodes[0]).values())
            self.producer.records.wait_for_delivery(self.lake)
        finally:
            for node in self.nodes:
                node.hang_up()
            statuses = [node.stop() for node in self.nodes]
        assert statuses == [0] * SERVERS
        assert self.tally["compactions and clean-ups done"] > self.tally["compactions and clean-ups refused"]
        self.check_the_end()
        return self.tally


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    arguments = parser.parse_args()
    folder = Path(tempfile.mkdtemp(prefix="frazil-soak-")).resolve()
    print(f"Seed {arguments.seed}. After a failure, the warehouse stays in {folder}", flush=True)
    tally = Soak(folder, arguments.seed).run(arguments.kills, lambda now: print(now["kills"], "kills", flush=True))
    for what, count in sorted(tally.items()):
        print(f"{count:6} {what}")
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
