"""finish: a flow ends by its own choice, with an outcome."""

import pytest


@pytest.mark.parametrize("entrance", ["push", "present"])
def test_finish_removes_all_of_a_flow_however_it_came(session, entrance):
    session.do(entrance, {"screen": "library", "flow": "photo"})
    session.push("crop")
    session.do("finish")
    assert (session.layout, session.ended) == ("home", ["photo:done:finish"])


def test_the_outcome_and_result_go_to_the_named_flow_and_its_descendants_are_cancelled(session):
    session.push("library", flow="photo")
    session.present("permission", flow="access")
    photo, access = session.coordinator("photo")["id"], session.coordinator("access")["id"]
    session.do("finish", {"coordinator": photo, "outcome": "picked", "result": {"file": "dog.heic"}})
    ended = {"type": "coordinatorEnded", "reason": "finish"}
    app = session.coordinator("app")["id"]
    assert session.events[-2:] == [
        {**ended, "id": access, "flow": "access", "parent": photo, "outcome": "cancelled"},
        {**ended, "id": photo, "flow": "photo", "parent": app, "outcome": "picked", "result": {"file": "dog.heic"}},
    ]


def test_an_empty_result_is_left_out(session):
    session.push("library", flow="photo")
    assert "result" not in session.do("finish", {"result": {}})["events"][-1]


def test_a_flow_is_finished_from_under_its_sibling(session):
    session.push("a", flow="A")
    session.push("b", flow="B", owner=session.coordinator("app")["id"])
    session.do("finish", {"coordinator": session.coordinator("A")["id"]})
    assert (session.layout, session.tree, session.ended) == ("home b", "app(B)", ["A:done:finish"])


def test_a_parent_left_with_nothing_ends_with_its_child(session):
    session.push("loading", flow="outer")
    session.do("replace", {"screen": "form", "flow": "inner"})
    session.do("finish")
    assert session.ended == ["inner:done:finish", "outer:cancelled:finish"]


def test_a_finished_modal_takes_the_modals_over_it(session):
    session.present("a", flow="A")
    session.present("b", flow="B", owner=session.coordinator("app")["id"])
    session.do("finish", {"coordinator": session.coordinator("A")["id"]})
    assert (session.layout, session.ended) == ("home", ["B:cancelled:finish", "A:done:finish"])


def test_a_modal_left_empty_closes_and_takes_the_modals_over_it(session):
    session.present("placeholder")
    session.do("set-root", {"screen": "form", "flow": "form"})
    session.present("toast", owner=session.coordinator("app")["id"])
    session.do("finish", {"coordinator": session.coordinator("form")["id"]})
    assert (session.layout, session.tree) == ("home", "app")


def test_a_modal_that_another_owns_outlasts_a_flow_finished_beneath_it(session):
    session.push("a", flow="A")
    session.present("toast", owner=session.coordinator("app")["id"])
    session.do("finish", {"coordinator": session.coordinator("A")["id"]})
    assert session.layout == "home | toast"


def test_finish_never_empties_the_base(session):
    session.do("set-root", {"screen": "welcome", "flow": "onboarding"})
    session.refuses("finish", None, 409, "at_root")
    session.refuses("finish", {"coordinator": session.coordinator("app")["id"]}, 409, "at_root")


def test_a_flow_cannot_be_finished_twice(session):
    session.push("library", flow="photo")
    body = {"coordinator": session.coordinator("photo")["id"]}
    session.do("finish", body)
    session.refuses("finish", body, 409, "unknown_target")
