"""--version, --help and shell completion, against the options that there are."""

import os
import pty
import re
import select
import shlex
import subprocess

import pytest

from harness import BINARY, ENVIRONMENT, ROOT, program

# What is typed, with a tab at each gap, and what that comes to beside a folder `lake` and a file `lakes.sql`.
TYPED = {
    "ing\t": "ingest",
    "sql --form\tj\t": "sql --format json",
    "sql --format=c\t": "sql --format csv",
    "sql -f lakes\t": "sql -f lakes.sql",
    "--threads 2 serve --http\t0": "--threads 2 serve --http-port 0",
    "check --wareh\tla\t": "check --warehouse lake",
    "ingest t lakes\t": "ingest t lakes.sql",
    "user ann --ro\tw\t": "user ann --role writer",
    "completion z\t": "completion zsh",
}


def output(*arguments):
    return subprocess.run([BINARY, *arguments], check=True, capture_output=True, text=True, env=ENVIRONMENT).stdout


def options_in(text):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z0-9-]*", text))


def test_the_version_is_the_projects():
    version = re.search(r"project\(frazil VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
    assert output("--version") == f"frazil {version}\n"


def test_each_command_has_examples_and_each_option_is_in_the_manual():
    manual = (ROOT / "docs/command-line.md").read_text()
    listed = output("--help").split("SUBCOMMANDS:")[1].split("Examples:")[0]
    verbs = re.findall(r"(?m)^  ([a-z]+) ", listed)
    assert {"sql", "serve", "demo"} < set(verbs)
    for verb in verbs:
        described, examples = output(verb, "--help").split("Examples:")
        options = options_in(described)
        assert f"frazil {verb}" in examples and options_in(examples) <= options
        assert f"`frazil {verb}" in manual and options <= options_in(manual)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "lake").mkdir()
    (tmp_path / "lakes.sql").touch()
    return tmp_path


@pytest.mark.parametrize(
    ("shell", "setup"),
    [(["bash", "--norc"], ""), ([program("zsh"), "-f"], "autoload compinit; compinit -u -D;")],
    ids=["bash", "zsh"],
)
def test_tab_completes(folder, shell, setup):
    (folder / "script").write_text(output("completion", os.path.basename(shell[0])))
    screen, terminal = pty.openpty()
    streams = {"stdin": terminal, "stdout": terminal, "stderr": terminal, "start_new_session": True}
    process = subprocess.Popen(shell, cwd=folder, env={"TERM": "xterm", "HOME": str(folder)}, **streams)

    def enter(line):
        os.write(screen, line.encode() + b"\n")
        shown = b""
        while not (ran := re.search(rb"ran<([^%>]*)>.*ready>", shown, re.DOTALL)):
            assert select.select([screen], [], [], 120)[0], shown
            shown += os.read(screen, 65536)
        return " ".join(ran[1].decode().replace("=", " ").split()).rstrip("/")

    try:
        enter(f"""{setup} source ./script; PS1=ready'>'; frazil() {{ printf 'ran<%s>' "$*"; }}; frazil""")
        assert {typed: enter("frazil " + typed) for typed in TYPED} == TYPED
    finally:
        process.kill()
        process.wait()
        os.close(terminal)
        os.close(screen)


def test_fish_completes(folder):
    (folder / "script").write_text(output("completion", "fish"))
    offers = {
        "s": ["serve", "spark", "sql"],
        "sql --format ": ["csv", "json", "table"],
        "sql -f lakes": ["lakes.sql"],
        "serve --http": ["--http-port"],
        "check --warehouse la": ["lake/"],
        "user ann --role w": ["writer"],
    }
    script = "source script;" + "".join(f"complete -C {shlex.quote('frazil ' + typed)}; echo;" for typed in offers)
    command = [program("fish"), "--no-config", "-c", script]
    done = subprocess.run(command, cwd=folder, env={"HOME": str(folder)}, capture_output=True, text=True)
    answers = [sorted(re.findall(r"(?m)^[^\t\n]+", answer)) for answer in done.stdout.rstrip().split("\n\n")]
    assert (answers, done.stderr) == (list(offers.values()), "")
