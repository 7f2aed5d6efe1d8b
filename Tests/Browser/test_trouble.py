"""Empty, loading, refused and disconnected states each say what to do."""

from playwright.sync_api import expect

from Browser.viewer import paste_into_shell
from harness import Session


def test_an_empty_server_offers_a_curl_line_whose_session_then_appears(viewer, start_server):
    viewer.url = start_server().url
    viewer.open_list()
    expect(viewer.page.get_by_role("heading", name="No sessions yet")).to_be_visible()
    assert viewer.serious_axe_findings() == []

    paste_into_shell(viewer.page.locator(".snippet").inner_text())
    expect(viewer.page.locator(".session-list .crumbs")).to_have_text(["home"])


def test_a_slow_answer_shows_as_loading(viewer, session):
    shown_meanwhile = []

    def hold(route):
        shown_meanwhile.append(viewer.page.get_by_role("main").inner_text())
        route.continue_()

    viewer.page.route(f"**{session.path}/events", hold)
    viewer.open_session(session)
    assert shown_meanwhile[0] == "Loading the session…"


def test_a_refused_command_shows_its_problem_until_one_succeeds(viewer, session):
    viewer.expect_failed_requests("409")
    detail = session.refuses("back", {}, 409, "at_root")["detail"]
    viewer.open_session(session)

    viewer.send("back")
    expect(viewer.console.get_by_role("alert")).to_have_text(f"409 at_root {detail}")

    session.push("profile")
    viewer.send("back")
    expect(viewer.console).to_contain_text("revision 3")
    expect(viewer.console.get_by_role("alert")).to_have_count(0)


def test_a_target_that_has_gone_is_not_swapped_for_the_default(viewer, session):
    viewer.expect_failed_requests("409")
    session.push("cart")
    viewer.open_session(session)
    viewer.compose("replace", screen="pay", target=session.top["id"])
    session.do("back")
    expect(viewer.screens).to_have_text(["home"])

    viewer.submit()
    expect(viewer.console.get_by_role("alert")).to_contain_text("unknown_target")


def test_a_field_that_is_not_json_is_named_and_nothing_is_sent(viewer, session):
    viewer.open_session(session)
    viewer.compose("push", screen="profile", params="{id: 7}")
    viewer.submit()

    expect(viewer.console.get_by_role("alert")).to_contain_text("params is not JSON")
    expect(viewer.console.get_by_role("button", name="Copy as curl")).to_be_disabled()
    session.check_stored()


def test_a_refused_creation_shows_its_problem(viewer):
    viewer.expect_failed_requests("422")
    viewer.open_list()
    viewer.page.get_by_role("radio", name="Tabs").check()
    viewer.page.get_by_label("Tab names").fill("twice, twice")
    viewer.page.get_by_role("button", name="Create session").click()

    expect(viewer.page.get_by_role("alert")).to_contain_text("invalid_command")
    expect(viewer.page.get_by_role("button", name="Create session")).to_be_enabled()


def test_a_refused_listing_says_why(viewer):
    viewer.expect_failed_requests("400")
    viewer.open("/?cursor=!")
    expect(viewer.page.get_by_role("alert")).to_contain_text("cursor")
    expect(viewer.page.get_by_text("Loading")).to_have_count(0)


def test_a_deleted_session_and_a_wrong_address_lead_back_to_the_list(viewer, client, session):
    viewer.expect_failed_requests("404")
    viewer.open_session(session)
    client.delete(session.path)
    expect(viewer.page.get_by_role("heading", name="This session is not here")).to_be_visible()

    viewer.open("/sessions/%")
    expect(viewer.page.get_by_role("heading", name="There is no such page")).to_be_visible()
    viewer.page.get_by_role("link", name="See all sessions").click()
    expect(viewer.page.get_by_role("heading", name="Sessions", exact=True)).to_be_visible()


def test_the_page_keeps_its_drawing_while_the_server_is_down_then_catches_up(viewer, start_server):
    viewer.expect_failed_requests("net::ERR_")
    server = start_server()
    session = Session.create(server.client())
    viewer.url = server.url
    viewer.open_session(session)

    server.kill()
    expect(viewer.connection).to_have_text("Reconnecting")
    expect(viewer.page.get_by_role("alert")).to_contain_text("Check that it is running")
    expect(viewer.screens).to_have_text(["home"])

    server.start()
    expect(viewer.connection).to_have_text("Live")
    expect(viewer.page.get_by_role("alert")).to_have_count(0)
    session.push("profile")
    expect(viewer.screens).to_have_text(["home", "profile"])


def test_a_hidden_tab_gives_up_its_connection_and_catches_up_when_shown(viewer, session):
    set_hidden = """(value) => {
        Object.defineProperty(document, "hidden", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    viewer.open_session(session)
    with viewer.page.expect_event("requestfailed", lambda request: request.url.endswith("/events")):
        viewer.page.evaluate(set_hidden, True)
    session.push("profile")
    viewer.page.evaluate(set_hidden, False)
    expect(viewer.title).to_have_text("profile")
