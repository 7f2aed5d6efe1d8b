"""A real Chromium, in which any console error that a test did not expect fails that test."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest
from playwright.sync_api import Browser, expect, sync_playwright

pytest.register_assert_rewrite("Browser.viewer")

from Browser.viewer import Viewer  # noqa: E402
from harness import Client, Server, put_app  # noqa: E402
from harness.server import PATIENCE_SECONDS  # noqa: E402

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    """`CHROMIUM` if it is set, else the `chromium` on the path, else Playwright's own."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium"))


@pytest.fixture
def viewer(browser: Browser, server: Server) -> Iterator[Viewer]:
    clipboard = ["clipboard-read", "clipboard-write"]
    with browser.new_context(permissions=clipboard, reduced_motion="reduce", locale="en-US") as context:
        viewer = Viewer(context.new_page(), server.url)
        yield viewer
        assert viewer.errors == []


@pytest.fixture
def examples(client: Client) -> Path:
    """Publishes the example apps, and gives their folder."""
    folder = Path(__file__).resolve().parents[2] / "Public/examples"
    for name in ("shop", "signup"):
        put_app(client, name, (folder / f"{name}.yaml").read_bytes()).expect()
    return folder
