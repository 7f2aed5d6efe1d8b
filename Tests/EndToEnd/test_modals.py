"""present and dismiss: flows with a router of their own."""

import pytest


@pytest.fixture
def three_modals(session):
    for name in ("a", "b", "c"):
        session.present(name, flow=name.upper())
    return session


def test_a_presented_flow_owns_a_new_router_which_its_pushed_child_shares(session):
    session.present("signin", flow="auth")
    session.push("forgot", flow="recovery")
    assert (session.layout, session.tree) == ("home | signin forgot", "app(auth(recovery))")
    assert session.state["stack"] == ["signin", "forgot"]
    assert session.router("forgot")["coordinator"] == session.coordinator("auth")["id"]
    assert [session.coordinator(flow)["kind"] for flow in ("auth", "recovery")] == ["presented", "pushed"]
    session.do("dismiss")
    assert (session.layout, session.ended) == ("home", ["recovery:cancelled:dismiss", "auth:cancelled:dismiss"])


def test_a_screen_presented_without_a_flow_belongs_to_its_presenter(session):
    session.push("article", flow="reading")
    session.present("share", style="popover")
    assert (session.layout, session.tree) == ("home article | share", "app(reading)")
    assert session.router("share")["coordinator"] == session.top["coordinator"] == session.coordinator("reading")["id"]
    session.do("finish", {"outcome": "sent"})
    assert (session.layout, session.ended) == ("home", ["reading:sent:finish"])


def test_an_ancestor_may_do_the_presenting(session):
    app = session.coordinator("app")["id"]
    session.push("article", flow="reading")
    session.present("offline", owner=app)
    assert session.router("offline")["coordinator"] == session.top["coordinator"] == app


def test_a_modal_is_a_sheet_unless_told_otherwise(session):
    session.present("default")
    for style in ("sheet", "fullScreen", "popover", "alert"):
        session.present(style, style=style)
    styles = [router.get("style") for router in session.state["routers"]]
    assert styles == [None, "sheet", "sheet", "fullScreen", "popover", "alert"]


def test_back_stops_at_a_modals_first_screen_and_from_there_cancels_it(session):
    session.present("signin", flow="auth")
    session.push("code")
    session.do("back", {"count": 5})
    assert session.layout == "home | signin"
    session.do("back")
    assert (session.layout, session.ended) == ("home", ["auth:cancelled:back"])


def test_a_count_on_a_modals_first_screen_closes_that_modal_alone(three_modals):
    three_modals.do("back", {"count": 5})
    assert three_modals.layout == "home | a | b"


def test_popping_to_the_root_stays_inside_the_modal(session):
    session.push("list")
    session.present("signin")
    session.push("code")
    session.do("back", {"toRoot": True})
    assert session.layout == "home list | signin"
    session.changes_nothing("back", {"toRoot": True})


def test_dismiss_closes_the_front_modal(three_modals):
    three_modals.do("dismiss")
    assert (three_modals.layout, three_modals.ended) == ("home | a | b", ["C:cancelled:dismiss"])


def test_dismissing_a_lower_modal_closes_those_over_it(three_modals):
    three_modals.do("dismiss", {"router": three_modals.router("b")["id"]})
    assert (three_modals.layout, three_modals.ended) == ("home | a", ["C:cancelled:dismiss", "B:cancelled:dismiss"])


def test_dismissing_all_leaves_the_base_and_is_harmless_twice(three_modals):
    three_modals.do("dismiss", {"all": True})
    assert (three_modals.layout, three_modals.tree) == ("home", "app")
    three_modals.changes_nothing("dismiss", {"all": True})


def test_only_a_live_modal_can_be_dismissed_by_id(three_modals):
    closed = three_modals.router("c")["id"]
    three_modals.do("dismiss")
    three_modals.refuses("dismiss", {"router": closed}, 409, "unknown_target", closed)
    three_modals.refuses("dismiss", {"router": three_modals.router("home")["id"]}, 409, "unknown_target")
