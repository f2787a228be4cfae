"""Fixtures for the tests that drive pages in headless Chromium.

    def test_a_page_has_a_heading(open_page):
        page = open_page(address_or_path)
        expect(page.get_by_role("heading", level=1)).to_have_text("count")

A test fails if its page reports an error, or asks for anything from another address.
"""

import shutil
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

TIMEOUT_MS = 120_000
expect.set_options(timeout=TIMEOUT_MS)


@pytest.fixture(scope="session")
def browser():
    program = shutil.which("chromium")
    if not program:
        pytest.skip("chromium is not on PATH")
    no_names = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program, args=["--disable-gpu", "--disable-quic", no_names]
        )
        yield browser
        browser.close()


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
