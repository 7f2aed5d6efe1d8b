"""What users write stays text, in the page and in a shell."""

import json

from playwright.sync_api import expect

from Browser.viewer import paste_into_shell
from harness import Session

MARKUP = '"><img src=x onerror=alert(1)><b>bold</b>'


def test_markup_stays_text_wherever_it_is_shown(viewer, client):
    viewer.expect_failed_requests("409")
    elements = viewer.page.locator("main img, main b")
    session = Session.create(client, {"user": MARKUP, "tabs": [{"tab": MARKUP, "screen": "first"}]})
    session.push("second", flow=MARKUP)
    session.do("finish", {"outcome": MARKUP})
    session.push(MARKUP, flow=MARKUP, title=MARKUP, transition=MARKUP, params={MARKUP: MARKUP})

    viewer.open_list()
    viewer.find(MARKUP)
    expect(viewer.page.locator(".session-list bdi")).to_have_text(["first", MARKUP, MARKUP])
    expect(elements).to_have_count(0)

    viewer.open_session(session)
    viewer.card(MARKUP).click()
    viewer.send("back", toScreen=f"{MARKUP}?")
    expect(viewer.console.get_by_role("alert")).to_contain_text("<b>bold</b>")
    expect(viewer.card(MARKUP).locator("bdi")).to_have_text([MARKUP] * 4)
    expect(viewer.flows).to_have_text(["app", MARKUP, MARKUP])
    expect(viewer.ended).to_contain_text(f"{MARKUP} by finish")
    assert json.loads(viewer.json.inner_text()) == session.top
    expect(elements).to_have_count(0)


def test_a_copied_curl_line_sends_exactly_what_was_typed(viewer, session, tmp_path):
    title = "it's $(touch x) `touch y` '; touch z; ' \\ \"é\" !! \u009b\u202e\U000e0041"
    viewer.open_session(session)
    viewer.compose("push", screen="note", title=title, params='{"id": 9007199254740993}')
    viewer.console.get_by_role("button", name="Copy as curl").click()
    expect(viewer.console.get_by_role("button", name="Copied")).to_be_visible()
    line = viewer.page.evaluate("navigator.clipboard.readText()")
    assert line.isprintable()

    answer = paste_into_shell(line, tmp_path)

    screen = json.loads(answer)["routers"][0]["screens"][-1]
    assert (screen["title"], screen["params"]) == (title, {"id": 9007199254740993})
    assert list(tmp_path.iterdir()) == []
    expect(viewer.screens).to_have_text(["home", "note"])
