"""Fixtures for the tests that drive pages in headless Chromium.

    def test_a_page_has_a_heading(open_page):
        page = open_page(address_or_path)
        expect(page.get_by_role("heading", level=1)).to_have_text("count")

A test fails if its page reports an error, or asks for anything from another address.
"""

import os
import shutil
import textwrap
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import pages
import pytest
from harness.chromium import chromium
from playwright.sync_api import expect

TIMEOUT_MS = 120_000
expect.set_options(timeout=TIMEOUT_MS)


@pytest.fixture(scope="session")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("chromium is not on PATH")
    with chromium() as browser:
        yield browser


@pytest.fixture
def open_page(browser):
    """Opens an address or a `Path`, and gives Playwright's page. `outlives` lets the server go."""
    contexts = []
    faults = []

    def open_one(place, width=1280, height=800, scheme="light", outlives=False):
        address = place.as_uri() if isinstance(place, Path) else place
        context = browser.new_context(
            viewport={"width": width, "height": height}, color_scheme=scheme, locale="en-GB"
        )
        contexts.append(context)
        context.set_default_timeout(TIMEOUT_MS)

        def check_message(message):
            is_excused = outlives and message.text.startswith("Failed to load resource")
            if message.type in ("error", "warning") and not is_excused:
                faults.append(message.text)

        def check_request(request):
            own, asked = urlsplit(address), urlsplit(request.url)
            parts = 3 if own.scheme == "file" else 2
            if asked[:parts] != own[:parts]:
                faults.append(f"a request for {request.url}")

        page = context.new_page()
        page.on("console", check_message)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", check_request)
        page.goto(address)
        return page

    yield open_one
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def report(hibana, open_page, root, tmp_path):
    """Runs a command with --report, where the samples are. Gives its output and the page."""
    shutil.copytree(root / "datasets" / "samples", tmp_path, dirs_exist_ok=True)

    def run(line, *words, status=0):
        output = hibana(line, *words, "--report", "report.html", status=status)
        assert "left out" not in output.stderr
        return output, open_page(tmp_path / "report.html")

    return run


@pytest.fixture
def serve(build, tmp_path):
    """Starts a built program that serves a page, in the test's folder."""
    where = {"cwd": tmp_path, "env": os.environ | {"TMPDIR": str(tmp_path)}}
    with ExitStack() as stack:
        yield lambda name, *words: stack.enter_context(
            pages.serving([build / "bin" / name, *words], **where)
        )


@pytest.fixture
def drive(serve, tmp_path):
    """Starts a Python driver that logs to `events`. It has `run(code)`, and `hold(tasks)`, which
    begins a job whose tasks last until the file `go` exists."""

    def start(master, name="lesson"):
        settings = [f"spark.master={master}", f"spark.app.name={name}", "hibana.events.dir=events"]
        driver = serve("hibana-python", "-c", pages.DRIVER, *settings)
        driver.run = lambda code: driver.do(f"exec({textwrap.dedent(code)!r})")
        driver.run(f"""
            import os, time
            def wait(_):
                while not os.path.exists({str(tmp_path / "go")!r}):
                    time.sleep(0.01)
        """)
        driver.hold = lambda tasks: print(
            f"sc.range(0, {tasks}, 1, {tasks}).foreach(wait)", file=driver.process.stdin, flush=True
        )
        return driver

    yield start
    (tmp_path / "go").touch()
