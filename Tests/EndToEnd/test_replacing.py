"""replace, set-root, reset and update: changing what is already there."""

import pytest


def test_a_flow_outlives_a_change_of_its_first_screen_and_still_hears_the_pop(session):
    spinner = session.push("spinner", flow="order")["top"]
    session.do("replace", {"screen": "receipt"})
    assert (session.layout, session.ended) == ("home receipt", [])
    assert session.top["id"] != spinner
    assert session.events[0]["reason"] == "replace"
    session.do("back")
    assert session.ended == ["order:cancelled:back"]


def test_a_parent_changes_its_part_of_the_stack_under_a_child(session):
    session.push("table")
    session.push("item", flow="item")
    session.do("replace", {"target": session.screen("table")["id"], "screen": "map"})
    assert (session.layout, session.ended) == ("home map item", [])
    assert session.screen("map")["coordinator"] == session.coordinator("app")["id"]
    session.do("back")
    assert session.ended == ["item:cancelled:back"]


def test_a_replacing_flow_is_a_pushed_child_of_the_old_screens_owner(session):
    session.push("spinner", flow="order")
    session.do("replace", {"screen": "card", "flow": "payment"})
    assert (session.tree, session.ended) == ("app(order(payment))", [])
    assert session.coordinator("payment")["kind"] == "pushed"


def test_a_screen_under_a_modal_can_be_replaced(session):
    session.present("signin")
    session.do("replace", {"target": session.screen("home")["id"], "screen": "feed"})
    assert session.layout == "feed | signin"


@pytest.mark.parametrize(("command", "fields"), [("replace", {"screen": "x"}), ("update", {"title": "x"})])
def test_a_screen_that_has_gone_is_no_target(session, command, fields):
    gone = session.push("detail")["top"]
    session.do("back")
    session.refuses(command, {"target": gone, **fields}, 409, "unknown_target", gone)


def test_a_new_root_ends_the_flows_it_covers(session):
    session.push("a", flow="A")
    session.push("b", flow="B")
    router = session.router("home")["id"]
    session.do("set-root", {"screen": "feed", "hideBar": True})
    assert (session.layout, session.ended) == ("feed", ["B:cancelled:set-root", "A:cancelled:set-root"])
    assert session.top["hideBar"] is True
    assert session.router("feed")["id"] == router


def test_a_new_root_in_a_modal_belongs_to_the_modals_owner(session):
    session.present("signin", flow="auth")
    session.push("forgot", flow="recovery")
    session.do("set-root", {"screen": "sent"})
    assert (session.layout, session.ended) == ("home | sent", ["recovery:cancelled:set-root"])
    assert session.top["coordinator"] == session.coordinator("auth")["id"]
    session.do("set-root", {"screen": "details", "flow": "signup"})
    assert session.tree == "app(auth(signup))"


def test_reset_replaces_every_router_and_keeps_only_the_root_coordinator(session):
    app, router = session.coordinator("app")["id"], session.router("home")["id"]
    session.push("a", flow="A")
    session.present("b", flow="B")
    session.do("reset", {"screen": "welcome", "flow": "onboarding"})
    assert (session.layout, session.tree) == ("welcome", "app(onboarding)")
    assert session.ended == ["B:cancelled:reset", "A:cancelled:reset"]
    assert session.router("welcome")["coordinator"] == app
    assert session.router("welcome")["id"] != router


def test_update_changes_the_named_fields_in_place(session):
    session.push("editor", title="Draft", params={"id": 1}, transition="fade")
    before = session.top
    session.do("update", {"title": "Saved", "hideBar": True, "locked": True})
    assert session.top == {**before, "title": "Saved", "hideBar": True, "locked": True}
    assert session.events == [{"type": "screenUpdated", "id": before["id"], "screen": session.top}]


def test_update_reaches_a_covered_screen(session):
    session.present("signin")
    session.do("update", {"target": session.screen("home")["id"], "title": "Inbox"})
    assert (session.screen("home").get("title"), session.top.get("title")) == ("Inbox", None)


def test_fields_that_update_clears_are_left_out(session):
    session.push("editor", title="Draft", hideBar=True, locked=True, params={"id": 1})
    session.do("update", {"title": "", "hideBar": False, "locked": False, "params": {"id": None}})
    assert set(session.top) == {"id", "name", "coordinator"}


@pytest.mark.parametrize(
    ("before", "patch", "after"),
    [
        ({"a": 1}, {"b": 2}, {"a": 1, "b": 2}),
        ({"a": 1, "b": [2]}, {"b": None}, {"a": 1}),
        ({"a": {"x": 1, "y": 2}}, {"a": {"x": 5}}, {"a": {"x": 5, "y": 2}}),
        ({"a": [1, 2]}, {"a": [None]}, {"a": [None]}),
        ({"a": [1]}, {"a": {"x": 1, "y": None}}, {"a": {"x": 1}}),
        ({"a": {"x": 1}}, {"a": "text"}, {"a": "text"}),
        ({"kept": None}, {"a": {"b": {"c": None}}}, {"kept": None, "a": {"b": {}}}),
    ],
)
def test_params_are_updated_by_merge_patch(session, before, patch, after):
    session.push("form", params=before)
    session.do("update", {"params": patch})
    assert session.top["params"] == after


def test_an_update_to_the_same_values_changes_nothing(session):
    session.push("form", title="Edit", params={"a": 1, "b": 2})
    session.changes_nothing("update")
    session.changes_nothing("update", {"title": "Edit", "locked": False, "params": {"b": 2, "a": 1, "absent": None}})
    session.changes_nothing("update", {"title": None, "params": None})
