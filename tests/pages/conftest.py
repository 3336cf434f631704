"""Headless Chromium with no network, and lehr in a folder of its own."""

import json
import shutil
import subprocess

import pytest
from playwright.sync_api import sync_playwright

#: The text that is drawn outside its figure, where it would be cut off.
CLIPPED = """() => [...document.querySelectorAll('figure > svg text')].filter(text => {
    const [inner, outer] = [text, text.closest('figure > svg')].map(node => node.getBoundingClientRect());
    return inner.left < outer.left || inner.right > outer.right
        || inner.top < outer.top || inner.bottom > outer.bottom;
}).map(text => text.textContent)"""


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "chromium is not on PATH; scripts/setup-tests installs it"
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic"]
        browser = playwright.chromium.launch(executable_path=chromium, args=flags)
        yield browser.new_context(offline=True)
        browser.close()


@pytest.fixture
def look(browser):
    """Opens a page, and checks that it fetches nothing, runs nothing, and draws without errors."""
    page = browser.new_page()
    events = []
    page.on("request", lambda request: events.append(request.url))
    page.on("console", lambda message: events.append(message.text))
    page.on("pageerror", events.append)

    def look(path):
        events.clear()
        page.goto(path.as_uri())
        assert page.locator("script, img, iframe, [onerror], [onload]").count() == 0
        assert page.evaluate(CLIPPED) == []
        assert events == [path.as_uri()]
        return page

    yield look
    page.close()


@pytest.fixture
def lehr(tmp_path):
    """Runs a command. One that would draw a seed is given one, so that a failure can be repeated."""

    def run(*arguments, code=0):
        seed = [] if "--seed" in arguments else ["--seed", "1"]
        command = ["lehr", *map(str, arguments), *seed, "--json"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=600)
        assert done.returncode == code, done.stderr
        return json.loads(done.stdout) if done.stdout else done.stderr

    return run


@pytest.fixture
def report(lehr, look, tmp_path):
    """Runs a command, and gives its result and its page."""

    def report(*arguments, code=0):
        return lehr(*arguments, "--report", "page.html", code=code), look(tmp_path / "page.html")

    return report
