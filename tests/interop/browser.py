"""Drives the console in headless Chromium."""

import os
import shutil
from contextlib import contextmanager
from urllib.parse import quote

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 60_000
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def start_browser():
    names = [os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome"]
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        pytest.fail("The console's tests need Chromium: install it, or set CHROMIUM to its path.", pytrace=False)
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


class Console:
    """A tab. When a `with` block ends, its scripts must have had no fault, and it must have asked only the server."""

    def __init__(self, browser, server, **options):
        self.url, self.faults = server.http + "/", []
        self.page = browser.new_page(ignore_https_errors=True, **options)
        self.page.set_default_timeout(PATIENCE_MS)
        self.page.on("pageerror", lambda error: self.faults.append(error))
        self.page.on("console", lambda line: "Content Security Policy" in line.text and self.faults.append(line.text))
        self.page.on("request", lambda request: request.url.startswith(self.url) or self.faults.append(request.url))
        self.main, self.tree = self.page.get_by_role("main"), self.page.get_by_label("Schemas and tables")
        self.box, self.alert = self.page.get_by_role("textbox", name="SQL"), self.main.get_by_role("alert")
        self.status = self.main.get_by_role("status")

    def open(self, *place):
        self.page.goto(self.url + "#" + "/".join(quote(part, safe="") for part in place))

    def open_table(self, name, tab, schema="public"):
        self.open("table", "dev", schema, name, tab)

    def follow(self, name):
        self.main.get_by_role("link", name=name, exact=True).click()

    def run(self, sql=None, ending="Done"):
        if sql:
            self.box.fill(sql)
        self.box.press("Control+Enter")
        expect(self.status).to_have_text(ending)

    def grid(self, label):
        return self.main.get_by_role("table", name=label, exact=True)

    def rows(self, label):
        """The text of each cell, once the table is there."""
        return self.grid(label).evaluate("t => [...t.tBodies[0].rows].map(r => [...r.cells].map(c => c.textContent))")

    def figure(self, label):
        return self.main.locator(f"dt:text-is('{label}') + dd")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.page.close()
        assert not self.faults
