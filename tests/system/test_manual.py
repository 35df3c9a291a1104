"""Runs the manual's examples and follows its links. CONTRIBUTING.md tells how a page marks its blocks."""

import re
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest

from harness import BINARY, ROOT, Lake, eventually, program
from server import Server

PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^(?:<!-- (not run|given): ((?s:(?!-->).)*) -->\n+)? *```(\w*)\n((?s:.*?))^ *```$", re.MULTILINE)
SERVE = re.compile(r"^(frazil serve\b[^&#\n]*).*$", re.MULTILINE)
PORTS = re.compile(r"\b(5439|8181)\b")
ELSEWHERE = re.compile(r"\b(?!file:)\w+://(?!127\.0\.0\.1:8181\b)|\barn:|\.example\.|0\.0\.0\.0|\bsudo\b")


class Reader(Lake):
    """Follows one page in a scratch folder. A server gets free ports, which then stand for the usual ones."""

    def __init__(self, folder, servers):
        super().__init__(folder / "warehouse")
        self.folder, self.servers, self.server, self.serve_line = folder, servers, None, None
        shutil.copytree(ROOT / "examples", folder / "examples")
        path = f"{Path(BINARY).parent}:{program('psql').parent}:/usr/bin:/bin"
        self.variables = {"PATH": path, "HOME": str(folder), "FRAZIL_WAREHOUSE": str(self.path)}

    @property
    def launch(self):
        return super().launch | {"cwd": self.folder}

    def command(self, verb, *arguments):
        if verb == "serve":
            return ["bash", "-c", f'exec {self.serve_line} "$@"', "bash", *map(str, arguments)]
        return super().command(verb, *arguments)

    def serve(self, line):
        self.servers.close()
        self.serve_line = line
        self.server = self.servers.enter_context(Server(self))

    def type(self, commands):
        if PORTS.search(commands):
            if not self.server:
                self.serve("frazil serve")
            ports = {"5439": str(self.server.port), "8181": self.server.http.rpartition(":")[2]}
            commands = PORTS.sub(lambda usual: ports[usual[0]], commands)
        # A target of make's has only to exist.
        prelude = f'set -e; make() {{ grep -q "^${{1:-all}}:" "{ROOT}/Makefile"; }}\n'
        done = subprocess.run(
            ["bash", "-c", prelude + commands], input="", capture_output=True, text=True, timeout=600, **self.launch
        )
        assert done.returncode == 0, done.stderr

    def follow(self, language, text):
        if language == "toml":
            (self.folder / "example.toml").write_text(text)
            self.type("frazil --config example.toml completion bash")  # reads it, and connects to nothing
            return
        if beyond := ELSEWHERE.search(text):
            raise AssertionError(f"{beyond[0]} reaches beyond the scratch folder and its server")
        if language == "sql":
            self.sql(text)
            return
        for index, part in enumerate(SERVE.split(text)):
            (self.serve if index % 2 else self.type)(part)

    def read(self, page):
        source = page.read_text()
        for block in BLOCK.finditer(source):
            mark, given, language, text = block.groups()
            if mark == "not run" or language not in ("sh", "sql", "toml"):
                continue
            try:
                if mark == "given":
                    self.follow("sql", given)
                self.follow(language, text)
            except AssertionError as failure:
                line = source.count("\n", 0, block.start(4))
                pytest.fail(f"{page.name}:{line}: {failure}\nMend it, or put <!-- not run: why --> on the line before.")


@pytest.fixture
def reader(tmp_path):
    with ExitStack() as servers:
        yield Reader(tmp_path, servers)


def test_the_readme_leads_to_a_table_that_fills_by_itself(reader):
    reader.read(ROOT / "README.md")
    eventually(lambda: reader.sql("SELECT visitor, page FROM clicks") == [(1, "/cart")])
    assert reader.sql("SELECT error_code FROM clicks_dead_letters") == [("TYPE_MISMATCH",)]


@pytest.mark.parametrize("page", [page for page in PAGES if page.name != "README.md"], ids=lambda page: page.stem)
def test_the_examples_run(reader, page):
    reader.read(page)


def prose(page):
    return BLOCK.sub("", page.read_text())


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    broken = []
    for page in PAGES:
        for path, anchor in re.findall(
            r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", re.sub(r"`[^`\n]*`", "", prose(page))
        ):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []
