"""The main job: make a session, move through it, and see what happened."""

import json
import re

from playwright.sync_api import expect

from harness import Session


def style(locator, name):
    return locator.evaluate("(element, name) => getComputedStyle(element).getPropertyValue(name)", name)


def test_a_user_creates_a_session_then_pushes_presents_dismisses_and_goes_back(viewer):
    viewer.open_list()
    viewer.page.get_by_role("button", name="Create session").click()
    expect(viewer.screens).to_have_text(["home"])

    viewer.send("push", screen="profile", flow="account")
    viewer.send("present", screen="login", flow="auth", style="fullScreen")
    expect(viewer.screens).to_have_text(["home", "profile", "login"])
    expect(viewer.flows).to_have_text(["app", "account", "auth"])
    expect(viewer.page.locator(".router-header")).to_contain_text(["root", re.compile("fullScreen.*front")])

    viewer.send("dismiss")
    expect(viewer.ended).to_have_text([re.compile("auth.*cancelled by dismiss")])

    viewer.send("back")
    expect(viewer.ended).to_have_text([re.compile("account.*cancelled by back")])
    expect(viewer.screens).to_have_text(["home"])
    expect(viewer.flows).to_have_text(["app"])


def test_a_user_creates_a_session_with_tabs_and_switches_between_them(viewer):
    viewer.open_list()
    viewer.page.get_by_role("radio", name="Tabs").check()
    viewer.page.get_by_label("Tab names").fill("inbox, sent mail,")
    viewer.page.get_by_role("button", name="Create session").click()
    expect(viewer.flows).to_have_text(["app", "inbox", "sent mail"])

    viewer.send("select-tab", tab="sent mail")
    expect(viewer.page.locator(".card.top .name")).to_have_text("sent mail")


def test_the_console_sends_the_other_commands(viewer, session):
    viewer.open_session(session)
    viewer.send("batch", commands='[{"command": "push", "screen": "cart", "flow": "checkout"}]')
    expect(viewer.screens).to_have_text(["home", "cart"])
    viewer.send("replace", screen="pay")
    viewer.send("update", title="Pay now", locked="true")
    expect(viewer.card("pay")).to_contain_text(re.compile("Pay now.*locked"))
    viewer.send("finish", outcome="paid")
    expect(viewer.ended).to_contain_text("paid by finish")
    viewer.send("set-root", screen="welcome")
    expect(viewer.screens).to_have_text(["welcome"])
    viewer.send("reset", tabs='[{"tab": "a", "screen": "one"}, {"tab": "b", "screen": "two"}]')
    expect(viewer.screens).to_have_text(["one", "two"])


def test_another_clients_changes_appear_and_leave_typing_alone(viewer, session):
    viewer.open_session(session)
    viewer.compose("push", screen="half typ")

    session.present("login", flow="auth")
    expect(viewer.flows).to_have_text(["app", "auth"])
    session.do("finish", {"outcome": "signedIn", "result": {"user": 7}})
    expect(viewer.ended).to_contain_text("signedIn by finish")

    viewer.page.keyboard.type("ed\n")
    expect(viewer.screens).to_have_text(["home", "half typed"])


def test_sessions_are_started_from_an_app_and_found_by_it(viewer, examples, session):
    viewer.open_list()
    viewer.page.get_by_role("combobox", name="App").select_option("shop")
    viewer.page.get_by_label("Link to open").fill("/products/lamp")
    viewer.page.get_by_role("button", name="Run app").click()
    expect(viewer.title).to_have_text("Storm lamp")
    created = viewer.page.url.split("/")[-1]
    link = viewer.page.get_by_role("link", name="shop, version 1")
    expect(link).to_have_attribute("href", f"#/apps/shop?session={created}")

    viewer.open_list()
    viewer.find("shop")
    expect(viewer.page).to_have_url(re.compile(r"#/\?app=shop$"))
    expect(viewer.page.locator(".session-list code")).to_have_text([created])


def test_an_ending_is_found_beyond_the_first_page_of_history(viewer, session):
    for step in range(110):
        session.do("update", {"params": {"step": step}})
    session.push("cart", flow="checkout")
    viewer.open_session(session)
    session.do("back")
    expect(viewer.ended).to_contain_text("cancelled by back, revision 113")


def test_a_flow_keeps_one_colour_for_all_that_it_owns(viewer, session):
    session.push("cart", flow="checkout")
    session.present("login", flow="auth", owner=session.coordinator("app")["id"])
    viewer.open_session(session)

    owned = {"app": "home", "checkout": "cart", "auth": "login"}
    colours = {flow: style(viewer.node(flow), "--solid") for flow in owned}
    assert len(set(colours.values())) == 3
    assert {flow: style(viewer.card(screen), "--solid") for flow, screen in owned.items()} == colours
    assert [style(viewer.node(flow), "border-top-style") for flow in ("checkout", "auth")] == ["solid", "dashed"]

    session.do("finish", {"coordinator": session.coordinator("checkout")["id"]})
    expect(viewer.ended).to_contain_text("checkout")
    assert style(viewer.card("login"), "--solid") == colours["auth"]


def test_clicking_anything_shows_its_json_and_follows_changes(viewer, session):
    session.present("login", flow="auth")
    viewer.open_session(session)

    for target, value in [
        (viewer.subject("Session"), {**session.state, "events": []}),
        (viewer.subject("Revision 2"), session.history()[1]),
        (viewer.subject(f"Router {session.router('login')['id']}"), session.router("login")),
        (viewer.node("auth"), session.coordinator("auth")),
        (viewer.card("login"), session.top),
    ]:
        target.click()
        assert json.loads(viewer.json.inner_text()) == value

    session.do("update", {"title": "Sign in"})
    expect(viewer.json).to_contain_text('"title": "Sign in"')


def test_numbers_keep_every_digit_on_the_way_there_and_back(viewer, client, session):
    params = {"most": 2**63 - 1, "least": -(2**63), "odd": 2**53 + 1, "price": 19.99}
    viewer.open_session(session)
    viewer.send("push", screen="order", params=json.dumps(params))
    viewer.card("order").click()

    assert client.get(session.path).json["routers"][0]["screens"][1]["params"] == params
    assert json.loads(viewer.json.inner_text())["params"] == params


def test_sessions_are_listed_and_found_by_user_or_id(viewer, client):
    viewer.expect_failed_requests("404")
    wanted = Session.create(client, {"screen": "wanted", "user": "a&b=c?d #7"})
    other = Session.create(client, {"screen": "other"})
    rows = viewer.page.locator(".session-list a")
    viewer.open_list()
    expect(rows).to_contain_text([other.id, wanted.id])

    viewer.find("a&b=c?d #7")
    expect(rows).to_have_count(1)
    rows.click()
    expect(viewer.screens).to_have_text(["wanted"])

    viewer.page.go_back()
    viewer.find("nobody")
    expect(viewer.page.get_by_role("heading", name="Nothing found")).to_be_visible()

    viewer.find(f" {other.id} ")
    expect(viewer.screens).to_have_text(["other"])


def test_older_sessions_are_a_page_away(viewer, client):
    oldest, *_ = [Session.create(client, {"user": "many"}) for _ in range(101)]
    viewer.open_list("?q=many")
    viewer.page.get_by_role("link", name="Older", exact=True).click()
    expect(viewer.page.locator(".session-list a")).to_have_text([re.compile(oldest.id)])


def test_the_viewer_works_behind_a_path_prefix(viewer, session):
    prefixed = f"{viewer.url}/tools/backstack"
    requested = []

    def proxy(route):
        requested.append(route.request.url)
        route.fallback(url=route.request.url.replace(prefixed, viewer.url))

    viewer.page.route("**", proxy)
    viewer.page.goto(f"{prefixed}/#/sessions/{session.id}")
    viewer.send("push", screen="profile")

    expect(viewer.screens).to_have_text(["home", "profile"])
    expect(viewer.console).to_contain_text(f"curl '{prefixed}{session.path}/push'")
    assert [url for url in requested if not url.startswith(f"{prefixed}/")] == []
