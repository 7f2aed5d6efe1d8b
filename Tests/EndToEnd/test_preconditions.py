"""from, locks and If-Match, and which refusal wins when several apply."""

import pytest

from harness import Session


def test_a_double_tap_pushes_once(session):
    tap = {"screen": "detail", "from": session.top["id"]}
    session.do("push", tap)
    session.refuses("push", tap, 409, "stale")


@pytest.mark.parametrize(
    ("command", "body"),
    [
        ("push", {"screen": "x"}),
        ("present", {"screen": "x"}),
        ("back", {}),
        ("dismiss", {}),
        ("finish", {}),
        ("replace", {"screen": "x"}),
        ("set-root", {"screen": "x"}),
        ("reset", {"screen": "x"}),
        ("select-tab", {"tab": "main"}),
        ("update", {"title": "x"}),
        ("batch", {"commands": [{"command": "back"}]}),
    ],
)
def test_every_command_takes_from_force_animated_and_if_match(client, command, body):
    session = Session.create(client, {"tabs": [{"tab": "main", "screen": "home"}]})
    session.present("form", flow="edit")
    session.refuses(command, {**body, "from": session.screen("home")["id"]}, 409, "stale")
    session.refuses(command, body, 412, "revision_mismatch", headers={"If-Match": '"1"'})
    options = {"from": session.top["id"], "force": True, "animated": False}
    answer = session.do(command, {**body, **options}, {"If-Match": '"2"'})
    assert (answer["revision"], answer["animated"]) == (3, False)


def test_a_transition_stays_on_its_screen_but_animated_is_for_one_answer(session):
    assert session.push("photo", transition="zoom", animated=False)["animated"] is False
    session.check_stored()
    assert "animated" not in session.push("comments")
    assert session.screen("photo")["transition"] == "zoom"


@pytest.mark.parametrize(
    ("command", "body"),
    [
        ("back", {}),
        ("back", {"toScreen": "home"}),
        ("dismiss", {}),
        ("dismiss", {"all": True}),
        ("replace", {"screen": "x"}),
        ("set-root", {"screen": "x"}),
        ("reset", {"screen": "x"}),
        ("select-tab", {"tab": "main"}),
    ],
)
def test_a_locked_screen_is_removed_only_by_force(client, command, body):
    session = Session.create(client, {"tabs": [{"tab": "main", "screen": "home"}]})
    session.present("editor", locked=True)
    session.refuses(command, body, 409, "locked")
    session.refuses(command, {**body, "force": False}, 409, "locked")
    session.do(command, {**body, "force": True})
    assert "editor" not in session.layout


def test_a_lock_holds_from_under_other_screens_until_it_is_lifted(session):
    session.push("editor", flow="edit", locked=True)
    session.push("preview")
    session.refuses("back", {"toRoot": True}, 409, "locked")
    session.do("back")
    session.do("update", {"locked": False})
    session.do("back")
    assert session.layout == "home"


def test_a_lock_does_not_stop_finish(session):
    session.push("editor", flow="edit", locked=True)
    assert session.do("finish")["stack"] == ["home"]


def test_if_match_takes_the_weak_form(session):
    session.do("push", {"screen": "a"}, {"If-Match": 'W/"1"'})
    session.refuses("back", None, 412, "revision_mismatch", headers={"If-Match": 'W/"1"'})


def test_if_match_refuses_a_revision_from_the_future(session):
    session.refuses("push", {"screen": "a"}, 412, "revision_mismatch", headers={"If-Match": '"2"'})


def test_an_if_match_that_is_no_entity_tag_is_named(session):
    session.refuses("push", {"screen": "a"}, 400, "invalid_request", "If-Match", {"If-Match": "latest"})


def test_access_is_checked_before_the_session_and_the_session_before_the_json(client):
    path = f"/v1/sessions/{'0' * 26}/push"
    client.post(path, b"{", {"Origin": "https://elsewhere.example"}).problem(403, "forbidden")
    client.post(path, b"{").problem(404, "session_not_found")


def test_mending_one_fault_at_a_time_meets_the_other_refusals_in_order(session):
    session.do("push", {"screen": "editor", "locked": True}, {"Idempotency-Key": "used"})
    headers = {"Idempotency-Key": "used", "If-Match": '"1"'}
    body = {"screen": "x", "colour": "red", "from": session.screen("home")["id"], "target": "gone"}
    session.refuses("replace", b"{", 400, "invalid_json", headers=headers)
    for faulty, field, status, code in [
        (headers, "Idempotency-Key", 422, "idempotency_mismatch"),
        (headers, "If-Match", 412, "revision_mismatch"),
        (body, "colour", 422, "invalid_command"),
        (body, "from", 409, "stale"),
        (body, "target", 409, "unknown_target"),
    ]:
        session.refuses("replace", body, status, code, headers=headers)
        del faulty[field]
    session.refuses("replace", body, 409, "locked")


def test_a_lock_is_reported_before_a_limit(session):
    session.do("update", {"locked": True})
    body = {"tabs": [{"tab": f"tab{number}", "screen": "x"} for number in range(17)]}
    session.refuses("reset", body, 409, "locked")
    session.refuses("reset", {**body, "force": True}, 422, "limit")
