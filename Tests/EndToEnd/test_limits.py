"""Each limit admits its last value and refuses the next."""

import pytest

from harness import Session

BODY_LIMIT = 256 * 1024


def steps(count, command, **fields):
    return {"commands": [{"command": command, **fields}] * count}


def tabs(count):
    return {"tabs": [{"tab": f"tab{number}", "screen": "x"} for number in range(count)]}


def nested(depth):
    """A push whose JSON is that deep. The body and its params are the first two levels."""
    return b'{"screen":"x","params":{"a":' + b"[" * (depth - 2) + b"]" * (depth - 2) + b"}}"


def test_a_body_may_be_256_kibibytes(session):
    session.do("push", b'{"screen":"x"}'.ljust(BODY_LIMIT))
    session.refuses("push", b'{"screen":"x"}'.ljust(BODY_LIMIT + 1), 413, "too_large")


def test_a_chunked_body_has_the_same_limit(session):
    def push_in_chunks(size):
        body = b'{"screen":"x"}'.ljust(size)
        return session.send("push", (body[start : start + 50_000] for start in range(0, size, 50_000)))

    session.accept(push_in_chunks(BODY_LIMIT))
    push_in_chunks(BODY_LIMIT + 1).problem(413, "too_large")
    session.check_stored()


def test_json_may_nest_32_deep(session):
    session.do("push", nested(32))
    session.refuses("push", nested(33), 400, "invalid_json")
    session.refuses("push", nested(100_000), 400, "invalid_json")


@pytest.mark.parametrize(
    ("command", "field", "rest"),
    [
        ("push", "screen", {}),
        ("push", "flow", {"screen": "x"}),
        ("push", "transition", {"screen": "x"}),
        ("finish", "outcome", {}),
    ],
)
def test_a_name_is_1_to_200_bytes(session, command, field, rest):
    session.push("start", flow="start")
    for name in ("", "a" * 201, "é" * 101):
        session.refuses(command, {**rest, field: name}, 422, "invalid_command", field)
    assert "é" * 100 in str(session.do(command, {**rest, field: "é" * 100}))


def test_a_session_may_have_a_thousand_screens_over_all_its_routers(session):
    session.present("modal")
    for count in [100] * 9 + [98]:
        session.do("batch", steps(count, "push", screen="x"))
    session.refuses("push", {"screen": "x"}, 422, "limit")
    session.refuses("present", {"screen": "x"}, 422, "limit")
    session.do("replace", {"screen": "y"})
    session.do("back")
    assert len(session.push("z")["stack"]) == 999


def test_coordinators_may_nest_a_hundred_deep_counting_the_root(session):
    session.do("batch", steps(99, "push", screen="x", flow="deep"))
    for command in ("push", "present", "replace"):
        session.refuses(command, {"screen": "x", "flow": "deeper"}, 422, "limit")
    session.push("x", flow="sibling", owner=session.coordinator("app")["id"])
    session.do("back", {"toRoot": True})
    assert len(session.ended) == 100


def test_sixteen_modals_may_be_open(session):
    session.do("batch", steps(16, "present", screen="x"))
    session.refuses("present", {"screen": "x"}, 422, "limit")


def test_a_batch_may_not_pass_a_limit_even_for_a_moment(session):
    commands = [*steps(17, "present", screen="x")["commands"], {"command": "dismiss", "all": True}]
    assert session.refuses("batch", {"commands": commands}, 422, "limit")["index"] == 16


def test_there_may_be_sixteen_tabs(client):
    session = Session.create(client, tabs(16))
    session.refuses("reset", tabs(17), 422, "limit")
    client.post("/v1/sessions", tabs(17)).problem(422, "limit")


def test_a_batch_may_hold_a_hundred_commands(session):
    session.do("batch", steps(100, "push", screen="x"))
    session.refuses("batch", steps(101, "push", screen="x"), 422, "limit")


def test_a_session_may_hold_a_mebibyte(session):
    large = {"text": "x" * 205_000}
    for _ in range(5):
        session.push("x", params=large)
    session.refuses("push", {"screen": "x", "params": large}, 422, "limit")
    session.refuses("update", {"params": {"more": "x" * 30_000}}, 422, "limit")
    session.refuses("update", {"target": session.screen("home")["id"], "params": large}, 422, "limit")
    session.do("back")
    assert len(session.push("x", params=large)["stack"]) == 6
