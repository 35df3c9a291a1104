"""Runs each script in this folder against a server, and compares what it answers with the lines under each statement.

A statement ends with a semicolon at the end of a line. It must succeed, with no rows, unless these follow it:

    --> 1 | a | NULL            a row, in PostgreSQL's text form, in order
    --> columns: a | b          the result's names
    --> tag: INSERT 0 1         the command tag
    --> notice: text            part of a notice
    --> error 42P01: text       the SQLSTATE, and part of the message or the hint

`-- @name` sends the statements after it through the connection of that name. A script runs on both format versions,
with `$VERSION` standing for the number and `$PROPERTIES` for the clause, unless its name ends in `.v3.sql`.
"""

from collections import defaultdict
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

import psycopg
import pytest

from harness import table_properties

SCRIPTS = sorted(Path(__file__).parent.glob("*.sql"))
CASES = [(script, version) for script in SCRIPTS for version in ([3] if script.name.endswith(".v3.sql") else [2, 3])]


@dataclass
class Step:
    line: int
    connection: str
    sql: str = ""
    rows: list = field(default_factory=list)
    expected: dict = field(default_factory=dict)


def read_steps(text):
    steps, connection = [], "first"
    for number, line in enumerate(text.splitlines(), 1):
        if line.startswith("--> "):
            kind, _, value = line[4:].partition(": ")
            if kind in ("columns", "tag", "notice"):
                steps[-1].expected[kind] = value
            elif kind.startswith("error "):
                steps[-1].expected["error"] = (kind.removeprefix("error "), value)
            else:
                steps[-1].rows.append(line[4:])
        elif line.startswith("-- @"):
            connection = line[4:]
        elif line and not line.startswith("--"):
            if not steps or steps[-1].sql.endswith(";\n"):
                steps.append(Step(number, connection))
            steps[-1].sql += line + "\n"
    return steps


def text_rows(result):
    values = [[result.get_value(row, i) for i in range(result.nfields)] for row in range(result.ntuples)]
    return [" | ".join("NULL" if value is None else value.decode() for value in row) for row in values]


def answer(connection, step):
    """What the step does, in the form of what it expects."""
    notices = []

    def note(notice):
        notices.append(notice.message_primary)

    connection.add_notice_handler(note)
    try:
        cursor = connection.execute(step.sql, prepare=False)
    except psycopg.Error as error:
        text = f"{error.diag.message_primary} {error.diag.message_hint}"
        part = step.expected.get("error", ("", text))[1]
        return [], {"error": (error.sqlstate, part if part in text else text)}
    finally:
        connection.remove_notice_handler(note)
    while cursor.nextset():
        pass
    notice = step.expected.get("notice", "")
    facts = {
        "columns": " | ".join(column.name for column in cursor.description or []),
        "tag": cursor.statusmessage,
        "notice": notice if any(notice in text for text in notices) else notices,
    }
    return text_rows(cursor.pgresult), {kind: fact for kind, fact in facts.items() if kind in step.expected}


def run_script(lake, server, script, version, adapt=list):
    text = script.read_text().replace("$PROPERTIES", table_properties(version)).replace("$VERSION", str(version))
    failures = []
    with ExitStack() as stack:
        connections = defaultdict(lambda: stack.enter_context(server.connect()))
        for step in adapt(read_steps(text)):
            got, wanted = answer(connections[step.connection], step), (step.rows, step.expected)
            if got != wanted:
                failures.append(f"{script.name}:{step.line}: {step.sql}  wanted {wanted}\n  got    {got}")
    assert not failures, "\n".join(failures)
    lake.check()


@pytest.mark.parametrize(("script", "version"), CASES, ids=[f"{script.stem}-v{version}" for script, version in CASES])
def test_script(lake, server, script, version):
    run_script(lake, server, script, version)


@pytest.mark.parametrize("lake", ["postgres"], indirect=True)
@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
def test_script_on_s3_with_postgres(lake, server, script):
    run_script(lake, server, script, 3)
