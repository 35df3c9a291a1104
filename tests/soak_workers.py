"""The servers of a soak, and those who keep them busy. Each plans a turn, attempts it, and knows what it should leave."""

import json
import signal
from http.client import HTTPException

import psycopg

from crashes import Records, is_bad
from pushes import push
from server import Server
from upkeep import NOTICED, persistently

WRITERS, BATCH = 2, 10
LEDGERS = {"v2": 2, "v3": 3}
TABLES = [*LEDGERS, "events", "events_dead_letters"]


class Node(Server):
    """A server with a connection for each who asks."""

    def __init__(self, lake):
        super().__init__(lake)
        self.connections = {}
        self.is_doomed = False

    def execute(self, user, script):
        if user not in self.connections:
            self.connections[user] = self.connect(options="-c multi_table_transactions=on", sslmode="disable")
        return self.connections[user].execute(script, prepare=False)

    def rows(self, query):
        return persistently(lambda: self.execute("checker", query).fetchall())

    def outcome_of(self, user, script):
        """'done'; 'refused', which promises that nothing changed; or 'cut off' by a kill."""
        try:
            self.execute(user, script)
        except psycopg.Error as error:
            if error.sqlstate in NOTICED:
                return "refused"
            if error.sqlstate is None and self.is_doomed:
                return "cut off"
            raise
        return "done"

    def stop(self, how=signal.SIGTERM):
        self.is_doomed = True
        return super().stop(how)

    def hang_up(self):
        for connection in self.connections.values():
            connection.close()


class Writer:
    """Runs transactions on rows of its own, which share their files with the other writers' once compacted."""

    def __init__(self, number, chance):
        self.number, self.chance = number, chance
        self.next_id = number
        self.after = {table: {} for table in LEDGERS}  # n by id
        self.row_ids = {}

    def plan(self):
        self.before, self.after = self.after, {table: dict(rows) for table, rows in self.after.items()}
        tables = self.chance.choice([["v2"], ["v3"], ["v2", "v3"]])
        self.script = ";".join(self.change(table, self.after[table]) for table in tables)

    def change(self, table, rows):
        kind = "insert" if len(rows) < 4 else "delete" if len(rows) > 12 else self.chance.choice(["update", "merge"])
        old = self.chance.sample(sorted(rows), min(len(rows), 2))
        if kind == "delete":
            doomed = self.chance.sample(sorted(rows), self.chance.randint(1, len(rows)))
            for id in doomed:
                del rows[id]
            return f"DELETE FROM {table} WHERE id IN ({', '.join(map(str, doomed))})"
        if kind != "insert":
            rows |= {id: rows[id] + 1 for id in old}
        if kind == "update":
            return f"UPDATE {table} SET n = n + 1, zone = 1 - zone WHERE id IN {tuple(old)}"
        new = [self.next_id, self.next_id + WRITERS]
        self.next_id += 2 * WRITERS
        rows |= dict.fromkeys(new, 0)
        if kind == "insert":
            return f"INSERT INTO {table} VALUES ({new[0]}, 0, 0), ({new[1]}, 0, 0)"
        return f"""MERGE INTO {table} t USING (SELECT unnest({old + new}) AS id) s ON t.id = s.id
            WHEN MATCHED THEN UPDATE SET n = n + 1 WHEN NOT MATCHED THEN INSERT VALUES (s.id, 1, 0)"""

    def attempt(self, node):
        return node.outcome_of(self, self.script)

    def has_landed(self, ledgers):
        found = {table: [row for row in rows if row[0] % WRITERS == self.number] for table, rows in ledgers.items()}
        state = {table: sorted(row[:2] for row in rows) for table, rows in found.items()}
        old, new = ({table: sorted(rows.items()) for table, rows in each.items()} for each in (self.before, self.after))
        assert state in (old, new), f"{self.script} made {state} of {old}"
        for id, _, row_id in found["v3"]:
            assert self.row_ids.setdefault(id, row_id) == row_id, f"row {id} has a new _row_id"
        return state == new


class Producer:
    """Sends one half of each turn's records in a request with a key, and appends the other to a followed file."""

    def __init__(self, log):
        self.log, self.records = log, Records()
        self.after = 0  # how many good records it has pushed

    def plan(self):
        self.body = b"\n".join(self.records.take(BATCH))
        self.before, self.after = self.after, self.after + sum(not is_bad(n) for n in self.records.taken[-BATCH:])
        with self.log.open("ab") as log:
            log.write(b"\n".join(self.records.take(BATCH)) + b"\n")

    def attempt(self, node):
        try:
            status, reply = push(node, self.body, "public.events", Idempotency_Key=str(len(self.records.taken)))
        except (OSError, HTTPException):
            if node.is_doomed:
                return "cut off"
            raise
        assert status in (200, 409, 503) or "No such file" in json.dumps(reply), reply
        return "done" if status == 200 else "refused"

    def has_landed(self, node):
        [(rows, distinct, pushed)] = node.rows(
            f"SELECT count(*), count(DISTINCT id), count(*) FILTER (id % {2 * BATCH} < {BATCH}) FROM events"
        )
        assert rows == distinct, "a record was delivered twice"
        assert pushed in (self.before, self.after), f"{pushed} pushed records, not {self.before} or {self.after}"
        return pushed == self.after


class Maintainer:
    def __init__(self, chance):
        self.chance = chance

    def plan(self):
        self.script = f"{self.chance.choice(['OPTIMIZE', 'VACUUM'])} {self.chance.choice(TABLES)}"

    def attempt(self, node):
        return node.outcome_of(self, self.script)
