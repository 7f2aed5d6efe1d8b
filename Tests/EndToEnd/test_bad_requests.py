"""Bad input gets a problem that names the cause, and changes nothing."""

import pytest

TAB = {"tab": "one", "screen": "a"}


@pytest.mark.parametrize(
    "body",
    [
        b"{",
        b"screen=home",
        b"{'screen': 'a'}",
        b'{"screen": "a",}',
        b'{"screen": "a"} {}',
        b'{"screen" "a"}',
        b'{"screen": "unclosed',
        b'{"screen": "line\nbreak"}',
        rb'{"screen": "\q"}',
        rb'{"screen": "\u12"}',
        rb'{"screen": "\ud83d"}',
        b'{"screen": "\xff"}',
        b'{"screen": "\xc0\xaf"}',
        b'{"screen": "a"}\0',
        *(b'{"screen": "a", "params": {"n": %s}}' % n for n in (b"NaN", b"01", b"1.", b"-", b"+1", b"1e", b"tru")),
    ],
)
def test_malformed_json_is_refused(client, session, body):
    session.refuses("push", body, 400, "invalid_json")
    client.post("/v1/sessions", body).problem(400, "invalid_json")


@pytest.mark.parametrize("body", [b"[]", b'"home"', b"7", b"true", b"null"])
def test_a_body_must_be_an_object(client, session, body):
    session.refuses("update", body, 422, "invalid_command", "object")
    client.post("/v1/sessions", body).problem(422, "invalid_command", "object")


@pytest.mark.parametrize(
    ("command", "body", "field"),
    [
        *((command, {}, "screen") for command in ("push", "present", "replace", "set-root", "reset")),
        ("push", {"screen": None}, "screen"),
        ("select-tab", {}, "tab"),
        ("batch", {}, "commands"),
        ("reset", {"tabs": [{"screen": "a"}]}, "tab"),
        ("reset", {"tabs": [{"tab": "one"}]}, "screen"),
    ],
)
def test_a_missing_field_is_named(session, command, body, field):
    session.refuses(command, body, 422, "invalid_command", field)


@pytest.mark.parametrize(
    ("command", "body", "field"),
    [
        ("push", {"scren": "a"}, "scren"),
        ("push", {"screen": "a", "hidebar": True}, "hidebar"),
        ("push", {"screen": "a", "style": "sheet"}, "style"),
        ("back", {"screen": "a"}, "screen"),
        ("dismiss", {"count": 1}, "count"),
        ("replace", {"screen": "a", "owner": "c1"}, "owner"),
        ("update", {"transition": "fade"}, "transition"),
        ("reset", {"screen": "a", "ttl": 60}, "ttl"),
        ("reset", {"tabs": [{**TAB, "icon": "star"}]}, "icon"),
    ],
)
def test_an_unknown_field_is_named(session, command, body, field):
    session.refuses(command, body, 422, "invalid_command", field)


@pytest.mark.parametrize(
    ("command", "field", "value"),
    [
        ("push", "screen", 7),
        ("push", "flow", True),
        ("push", "params", [1]),
        ("push", "title", {}),
        ("push", "hideBar", "true"),
        ("push", "locked", 1),
        ("push", "transition", 1),
        ("push", "owner", 1),
        ("push", "from", 1),
        ("push", "force", "yes"),
        ("push", "animated", 0),
        ("present", "style", "Sheet"),
        *(("back", "count", count) for count in (0, -1, -(2**63), 1.5, "2", True)),
        ("back", "to", 1),
        ("back", "toScreen", []),
        ("back", "toRoot", "yes"),
        ("dismiss", "router", 1),
        ("dismiss", "all", 1),
        ("finish", "coordinator", 1),
        ("finish", "outcome", False),
        ("finish", "result", "picked"),
        ("select-tab", "tab", 0),
        ("update", "target", 1),
        ("update", "params", "a=1"),
        *(("reset", "tabs", tabs) for tabs in ([], TAB, ["one"])),
        ("batch", "commands", {}),
    ],
)
def test_a_field_with_a_wrong_value_is_named(session, command, field, value):
    required = {"screen": "a"} if command in ("push", "present") else {}
    session.refuses(command, {**required, field: value}, 422, "invalid_command", field)


@pytest.mark.parametrize(
    ("command", "body", "named"),
    [
        ("back", {"count": 1, "toRoot": True}, "toRoot"),
        ("back", {"to": "s1", "toScreen": "home"}, "toScreen"),
        ("dismiss", {"router": "r2", "all": True}, "router"),
        ("reset", {"screen": "a", "tabs": [TAB]}, "screen"),
        ("reset", {"tabs": [TAB, TAB]}, "one"),
    ],
)
def test_fields_that_contradict_each_other_are_named(session, command, body, named):
    session.refuses(command, body, 422, "invalid_command", named)


@pytest.mark.parametrize(
    ("field", "value"),
    [("ttl", 0), ("ttl", -1), ("ttl", "60"), ("user", 7), ("user", ""), ("screen", 7), ("tabs", []), ("usr", "a")],
)
def test_a_bad_creation_names_the_field_and_makes_no_session(client, field, value):
    before = client.items("/v1/sessions")
    client.post("/v1/sessions", {field: value}).problem(422, "invalid_command", field)
    assert client.items("/v1/sessions") == before


@pytest.mark.parametrize("ttl", [2**63 - 1, 2**64, 1e300])
def test_an_enormous_ttl_is_refused_by_name_and_does_not_overflow(client, ttl):
    client.post("/v1/sessions", {"ttl": ttl}).problem(422, "invalid_command", "ttl")


@pytest.mark.parametrize("session_id", ["0" * 26, "x", "x" * 2000, "%00", "..%2F..%2Fhealthz", "%27"])
def test_an_unknown_session_is_not_found_however_it_is_spelled(client, session_id):
    client.get(f"/v1/sessions/{session_id}").problem(404, "session_not_found")


def test_a_path_that_is_not_utf8_is_refused(client):
    client.get("/v1/sessions/%FF").problem(400, "invalid_request", "UTF-8")


def test_a_refusal_leaves_the_connection_open_for_the_next_request(client, session):
    connection = client.connection.sock
    session.refuses("push", b"{", 400, "invalid_json")
    session.refuses("back", None, 409, "at_root")
    session.push("detail")
    assert connection is not None
    assert client.connection.sock is connection


def test_an_escape_in_a_path_neither_ends_nor_splits_it(client, session):
    client.get(f"{session.path}%00suffix").problem(404, "session_not_found")
    client.get(f"{session.path}%2Fhistory").problem(404, "session_not_found")


def test_an_unknown_route_or_command_is_not_found(client, session):
    for path in ("/nothing", "/v1", "/v2/sessions", f"{session.path}/history/1"):
        client.get(path).problem(404, "not_found")
    for command in ("jump", "Push"):
        session.refuses(command, {"screen": "a"}, 404, "not_found")


@pytest.mark.parametrize(
    ("method", "path", "allowed"),
    [
        ("DELETE", "/v1/sessions", {"GET", "POST"}),
        ("PUT", "{session}", {"GET", "DELETE"}),
        ("GET", "{session}/back", {"POST"}),
        ("POST", "{session}/history", {"GET"}),
        ("POST", "/healthz", {"GET"}),
    ],
)
def test_a_wrong_method_is_told_the_right_ones(client, session, method, path, allowed):
    answer = client.request(method, path.format(session=session.path))
    answer.problem(405, "method_not_allowed")
    assert set(answer.headers["Allow"].split(", ")) - {"HEAD", "OPTIONS"} == allowed
