"""batch: several commands as one revision."""

import pytest


def batch(*commands, **fields):
    return {"commands": list(commands), **fields}


def step(command, **fields):
    return {"command": command, **fields}


def test_a_batch_is_one_revision_and_each_removal_names_its_step(session):
    session.push("list", flow="browse")
    session.present("form", flow="edit")
    session.do("batch", batch(step("dismiss"), step("back"), step("push", screen="saved")))
    assert (session.layout, session.revision) == ("home saved", 4)
    assert session.ended == ["edit:cancelled:dismiss", "browse:cancelled:back"]


def test_one_failure_undoes_the_batch_and_gives_its_index(session):
    session.push("list")
    problem = session.refuses("batch", batch(step("back"), step("dismiss"), step("back")), 409, "no_modal")
    assert problem["index"] == 1


@pytest.mark.parametrize(
    ("bad", "named"),
    [
        (step("push"), "screen"),
        (step("push", screen="a", colour="red"), "colour"),
        (step("jump"), "jump"),
        ({"screen": "a"}, "command"),
        (step("batch", commands=[]), "batch"),
        ("back", ""),
    ],
)
def test_a_badly_written_step_is_named_with_its_index(session, bad, named):
    problem = session.refuses("batch", batch(step("push", screen="a"), bad), 422, "invalid_command", named)
    assert problem["index"] == 1


def test_an_empty_batch_changes_nothing(session):
    session.changes_nothing("batch", batch())


def test_what_comes_and_goes_within_a_batch_is_in_no_event(session):
    session.do("batch", batch(step("present", screen="a", flow="A"), step("finish"), step("push", screen="b")))
    assert [event["type"] for event in session.events] == ["screenAdded"]


def test_a_screen_added_and_updated_in_a_batch_is_added_as_updated(session):
    session.do("batch", batch(step("push", screen="a"), step("update", title="Hello")))
    assert [(event["type"], event["screen"]["title"]) for event in session.events] == [("screenAdded", "Hello")]


def test_an_update_undone_within_a_batch_is_in_no_event(session):
    session.do("batch", batch(step("update", title="Hello"), step("update", title="")))
    assert session.events == []


def test_two_flows_finished_in_a_batch_keep_their_own_outcomes(session):
    session.push("a", flow="A")
    session.push("b", flow="B")
    session.do("batch", batch(step("finish", outcome="first"), step("finish", outcome="second")))
    assert session.ended == ["B:first:finish", "A:second:finish"]


def test_a_step_is_checked_against_what_the_steps_before_it_left(session):
    home = session.top["id"]
    twice = batch(*[step("push", screen="a", **{"from": home})] * 2)
    assert session.refuses("batch", twice, 409, "stale")["index"] == 1
    lock_then_leave = batch(step("push", screen="a", locked=True), step("back"))
    assert session.refuses("batch", lock_then_leave, 409, "locked")["index"] == 1


def test_a_batch_may_unlock_and_leave(session):
    session.push("editor", locked=True)
    session.do("batch", batch(step("update", locked=False), step("back")))
    assert session.layout == "home"


def test_force_passes_from_a_batch_to_its_steps_but_not_from_one_step_to_the_next(session):
    session.push("a", locked=True)
    session.push("b", locked=True)
    assert session.refuses("batch", batch(step("back", force=True), step("back")), 409, "locked")["index"] == 1
    session.do("batch", batch(step("back"), step("back"), force=True))
    assert session.layout == "home"
