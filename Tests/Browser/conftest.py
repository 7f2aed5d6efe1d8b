"""A real Chromium, in which any console error that a test did not expect fails that test."""

import os
import shutil
from collections.abc import Iterator

import pytest
from playwright.sync_api import Browser, expect, sync_playwright

pytest.register_assert_rewrite("Browser.viewer")

from Browser.viewer import Viewer  # noqa: E402
from harness import Server  # noqa: E402

expect.set_options(timeout=15_000)


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    """`CHROMIUM` if it is set, else the `chromium` on the path, else Playwright's own."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium"))


@pytest.fixture
def viewer(browser: Browser, server: Server) -> Iterator[Viewer]:
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        viewer = Viewer(context.new_page(), server.url)
        yield viewer
        assert viewer.errors == []
