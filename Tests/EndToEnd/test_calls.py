"""What a call sends to a service, and which handler the answer takes."""

import json
import time
from urllib.parse import parse_qs, unquote

import pytest

from harness import wait_until
from harness.backend import Backend, LastWords, dead_url, documented, reply

SIGNING_SECRET = "5a" * 32
MEBIBYTE = 1 << 20
HANDLERS = {
    verdict: [{"set": {"context.got": [verdict, "${status}", "${result}"]}}] for verdict in ("ok", "rejected", "failed")
}


def step(**call):
    return json.dumps({"call": {"service": "bank", "path": "/pay", **call}, "on": HANDLERS})


def flows(steps):
    action = f"{{data: {{text: {{type: string, optional: true}}}}, do: [{steps}]}}"
    return f"main: {{start: home, screens: {{home: {{actions: {{go: {action}}}}}}}}}"


def outcome(app, **data):
    """The handler that ran, and the `status` and `result` that it saw."""
    app.act("go", **data)
    return app.context["got"]


@pytest.fixture
def bank(listening):
    listening.reset()
    return listening


@pytest.fixture(scope="module")
def server(start_module_server, listening):
    # A call that timed out may be read at any later time, so it has a backend that no test counts the requests of.
    with dead_url() as dead, Backend() as slow, slow.holding():
        services = {"bank": listening.url, "nested": f"{listening.url}/api/v2/", "down": dead, "slow": slow.url}
        flags = [f"--service={name}={url}" for name, url in services.items()]
        yield start_module_server(*flags, env={"BACKSTACK_SIGNING_SECRET": SIGNING_SECRET})


@pytest.fixture
def calling(play, bank):
    """Starts a session whose action `go` makes that call."""
    return lambda **call: play(flows(step(**call)))


def test_a_call_posts_json_and_says_whose_it_is(calling, bank):
    app = calling(body={"to": "${data.text}", "cents": 2**62}, headers={"X-Reason": "for ${data.text}"})
    bank.script = reply(201, {"id": 2**62, "note": "søt 🍩"})
    assert outcome(app, text="Zoë") == ["ok", 201, {"id": 2**62, "note": "søt 🍩"}]
    (request,) = bank.requests
    assert (request.method, request.target, request.json) == ("POST", "/pay", {"to": "Zoë", "cents": 2**62})
    assert request.headers["X-Reason"].encode("latin-1").decode() == "for Zoë"
    assert request.headers["Backstack-Session"] == app.id
    assert (request.headers["Content-Type"], request.headers["User-Agent"]) == ("application/json", "Backstack")


@pytest.mark.parametrize("method", ["GET", "POST", "PUT", "PATCH", "DELETE"])
def test_a_call_with_no_body_sends_none(calling, bank, method):
    assert outcome(calling(method=method, service="nested", path="/pay?at=once")) == ["ok", 200, None]
    (request,) = bank.requests
    assert (request.method, request.target, request.body) == (method, "/api/v2/pay?at=once", b"")
    assert "Content-Type" not in request.headers


def test_a_large_body_is_sent_without_asking_first(play, bank):
    app = play(flows(step(body=["${data.text}"] * 4)))
    app.act("go", text="x" * 200_000)
    assert bank.requests[0].json == ["x" * 200_000] * 4
    assert "Expect" not in bank.requests[0].headers


@pytest.mark.parametrize("call", [{"method": "GET"}, {"body": {"to": "Zoë\n"}, "key": "order-7"}])
def test_the_documented_check_accepts_a_call_and_nothing_altered(calling, bank, monkeypatch, call):
    calling(service="nested", path="/pay/${data.text}?q=${data.text}", **call).act("go", text="a b/é")
    (request,) = bank.requests
    is_genuine = documented("is_genuine")
    headers = dict(request.headers)
    sent = {"method": request.method, "target": request.target, "headers": headers, "body": request.body}
    sent["secret"] = SIGNING_SECRET
    assert is_genuine(**sent)
    alterations = [{"method": "PUT"}, {"target": "/pay"}, {"body": b"{}"}, {"secret": "00" * 32}, {"headers": {}}]
    for name in ("Backstack-Session", "Idempotency-Key", "Backstack-Signature"):
        alterations.append({"headers": {**headers, name: "öther"}})
    assert [altered for altered in alterations if is_genuine(**{**sent, **altered})] == []
    later = time.time() + 600
    monkeypatch.setattr(time, "time", lambda: later)
    assert not is_genuine(**sent)


@pytest.mark.parametrize("key", [" 7", "7 ", " ", "søt"])
def test_the_key_that_is_signed_is_the_one_that_arrives(calling, bank, key):
    calling(key="${data.text}").act("go", text=key)
    (request,) = bank.requests
    # HTTP says that the spaces around a value are no part of it.
    headers = {name: value.strip(" ") for name, value in request.headers.items()}
    assert headers.get("Idempotency-Key")
    assert documented("is_genuine")(SIGNING_SECRET, request.method, request.target, headers, request.body)


CHUNKED = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"
ANSWERS = {
    "empty": (reply(204), ["ok", 204, None]),
    "a list": (reply(200, [1]), ["ok", 200, [1]]),
    "plain text": (reply(200, b"OK", {"Content-Type": "text/plain; charset=utf-8"}), ["ok", 200, None]),
    "chunks": (CHUNKED + b"2\r\n[1\r\n1\r\n]\r\n0\r\n\r\n", ["ok", 200, [1]]),
    "after early hints": (b"HTTP/1.1 103 Early Hints\r\n\r\n" + reply(200, 1), ["ok", 200, 1]),
    "as much as allowed": (reply(200, b"1".ljust(MEBIBYTE)), ["ok", 200, 1]),
    "declined": (reply(402, {"why": "funds"}), ["rejected", 402, {"why": "funds"}]),
    "a page for a 404": (reply(404, b"<h1>No</h1>", {"Content-Type": "text/html"}), ["rejected", 404, None]),
    "broken": (reply(503, {"why": "upgrade"}), ["failed", 503, {"why": "upgrade"}]),
}
UNUSABLE = {
    "a page for a 200": reply(200, b"<h1>Log in to the Wi-Fi</h1>", {"Content-Type": "text/html"}),
    "half of some JSON": reply(200, b'{"paid": tr'),
    "not UTF-8": reply(200, b'"\xff"'),
    "endless nesting": reply(200, b"[" * 100_000),
    "not HTTP": LastWords(b"\x00\xffSSH-2.0\r\n\r\n"),
    "silence": LastWords(b""),
    "cut short": LastWords(reply(200, b"12345")[:-2]),
    "a byte too much": reply(200, b"1".ljust(MEBIBYTE + 1)),
    "too many chunks": CHUNKED + (b"10000\r\n" + b" " * 0x10000 + b"\r\n") * 32 + b"1\r\n1\r\n0\r\n\r\n",
    "a huge header": reply(200, 1, {"X-Padding": "x" * 2 * MEBIBYTE}),
}


@pytest.mark.parametrize("name", ANSWERS)
def test_the_status_picks_the_handler(calling, bank, name):
    bank.script, expected = ANSWERS[name]
    assert outcome(calling()) == expected


@pytest.mark.parametrize("name", UNUSABLE)
def test_an_unusable_answer_fails_and_does_not_spoil_the_next(calling, bank, name):
    app = calling()
    bank.script = UNUSABLE[name]
    assert outcome(app) == ["failed", None, None]
    bank.script = reply(200, "fine")
    assert outcome(app) == ["ok", 200, "fine"]


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_a_redirect_fails_and_is_not_followed(calling, bank, status):
    bank.script = reply(status, headers={"Location": f"{bank.url}/elsewhere"})
    assert outcome(calling()) == ["failed", status, None]
    assert [request.target for request in bank.requests] == ["/pay"]


@pytest.mark.parametrize("service", ["down", "unheard-of"])
def test_a_service_that_is_not_there_fails_and_is_logged(calling, server, service):
    app = calling(service=service)
    assert outcome(app) == ["failed", None, None]
    wait_until(lambda: [line for line in server.log.splitlines() if "a call failed" in line and service in line])


def test_a_slow_service_fails_at_the_timeout(calling):
    app = calling(service="slow", timeout=0.2)
    assert outcome(app) == ["failed", None, None]
    (call,) = app.history()[-1]["calls"]
    assert "status" not in call
    assert call["durationMs"] >= 190


def test_calls_share_a_connection_and_no_cookies(calling, bank):
    bank.script = reply(headers={"Set-Cookie": "user=first"})
    for _ in range(5):
        calling().act("go")
    assert len({request.connection for request in bank.requests}) == 1
    assert [request.headers["Cookie"] for request in bank.requests] == [None] * 5


@pytest.mark.parametrize(
    "text", ["a/../b", "?admin=1&x=#y", "%2e%2e", "a b\r\nX-Admin: 1", "\\..\\", "@other/", "é\x00🍩", "...", "a+b;c"]
)
def test_a_value_stays_within_its_segment_or_parameter(calling, bank, text):
    calling(path="/users/${data.text}/cards?q=${data.text}&n=1").act("go", text=text)
    path, query = bank.requests[0].target.split("?")
    assert [unquote(segment) for segment in path.split("/")] == ["", "users", text, "cards"]
    assert parse_qs(query) == {"q": [text], "n": ["1"]}


@pytest.mark.parametrize(
    ("call", "text"),
    [
        ({"path": "/users/${data.text}/cards"}, ".."),
        ({"path": "/users/${data.text}"}, "."),
        ({"path": "/users/${data.text}${data.text}/cards"}, "."),
        ({"headers": {"X-Name": "${data.text}"}}, "a\r\nX-Admin: 1"),
        ({"headers": {"X-Name": "${data.text}"}}, "a\nX-Admin: 1"),
        ({"headers": {"X-Name": "${data.text}"}}, "a\x00b"),
        ({"key": "${data.text}"}, "a\r\nX-Admin: 1"),
    ],
)
def test_a_value_that_would_break_out_is_refused_before_anything_is_sent(calling, bank, call, text):
    calling(**call).refuses_action("go", 422, "flow_error", {"text": text})
    assert bank.requests == []


def test_a_path_is_escaped_where_the_file_itself_has_spaces_or_accents(calling, bank):
    assert outcome(calling(path="/café au lait?size=très grand"))[0] == "ok"
    assert bank.requests[0].target == "/caf%C3%A9%20au%20lait?size=tr%C3%A8s%20grand"


def test_an_empty_value_cannot_turn_a_member_into_its_collection(calling, bank):
    calling(path="/cards/${data.text}").refuses_action("go", 422, "flow_error", {"text": ""})
    calling(path="/cards/x${data.text}/?q=${data.text}").act("go", text="")
    assert [request.target for request in bank.requests] == ["/cards/x/?q="]


def test_an_empty_header_is_left_out(calling, bank):
    calling(headers={"X-Name": "${data.text}"}).act("go", text="")
    assert "X-Name" not in bank.requests[0].headers


@pytest.mark.parametrize("status", [402, 500])
def test_an_answer_with_no_handler_undoes_the_command_but_not_the_call(play, bank, status):
    app = play(flows("note: before, {call: {service: bank, path: /pay}, on: {ok: []}}"))
    bank.script = reply(status)
    assert "call:" in app.source_line(app.refuses_action("go", 422, "flow_error"))
    assert len(bank.requests) == 1


def test_a_command_that_only_called_is_a_revision_whose_history_has_no_body(play, bank):
    call = "{call: {service: %s, path: /hush, body: hush}, on: {ok: [], rejected: [], failed: []}}"
    app = play(flows(", ".join(call % service for service in ("bank", "down", "nested"))))
    bank.script = lambda request: reply(200 if request.target == "/hush" else 409, "hush")
    assert (app.act("go")["revision"], app.events) == (2, [])
    created, sent = app.history()
    assert "calls" not in created
    assert all(call.pop("durationMs") >= 0 for call in sent["calls"])
    assert sent["calls"] == [
        {"service": "bank", "status": 200},
        {"service": "down"},
        {"service": "nested", "status": 409},
    ]
    assert "hush" not in json.dumps(sent)


def test_each_call_is_made_once_in_order_and_can_use_the_one_before(play, bank):
    app = play(flows(", ".join([step(body="${context.got[2]}")] * 10)), defaults={"got": [0, 0, 0]})
    bank.script = lambda request: reply(200, request.json + 1)
    assert outcome(app) == ["ok", 200, 10]
    assert [request.json for request in bank.requests] == list(range(10))


def test_an_eleventh_call_is_not_made(play, bank):
    play(flows(", ".join([step()] * 11))).refuses_action("go", 422, "flow_error")
    assert len(bank.requests) == 10


def keys(bank):
    return [request.headers["Idempotency-Key"] for request in bank.requests]


def test_a_calls_own_key_beats_the_clients(calling, bank):
    app = calling(key="order-${data.text}")
    app.do("send", {"action": "go", "data": {"text": "7"}}, {"Idempotency-Key": "tap"})
    app.act("go", text="7")
    assert keys(bank) == ["order-7", "order-7"]


def test_a_key_is_particular_to_the_session_the_place_and_the_clients_key(play, bank):
    twice = flows(f"{step()}, {step()}")
    for app in (play(twice), play(twice)):
        for headers in ({"Idempotency-Key": "a"}, {"Idempotency-Key": "b"}, {}, {}):
            app.do("send", {"action": "go"}, headers)
    assert all(keys(bank))
    assert len(set(keys(bank))) == 16


def test_a_refused_command_calls_again_with_the_same_key_and_an_accepted_one_does_not(play, bank):
    app = play(
        flows("{call: {service: bank, path: /pay}, on: {ok: [], failed: [reject: {field: text, message: No.}]}}")
    )
    statuses = []
    for status in (500, 200, 200):
        bank.script = reply(status)
        statuses.append(app.send("send", {"action": "go"}, {"Idempotency-Key": "tap"}).status)
    first, second = keys(bank)
    assert (statuses, first) == ([422, 200, 200], second)


ROUNDABOUT = f"""
main:
  start: home
  screens:
    home:
      actions:
        post: [{step()}]
        get: [{step(method="GET")}]
        show: [push: loading]
    loading:
      onShow: [{step(path="/shown")}]
      onPop: [{step(path="/popped")}]
"""
LINKS = "{/post: {send: [post: {}]}, /get: {send: [get: {}]}, /show: {send: [show: {}]}}"


def batch(action, *more):
    return {"commands": [{"command": "send", "action": action}, *more]}


def test_an_action_makes_no_call_in_a_batch_and_only_gets_in_a_link(play, bank):
    app = play(ROUNDABOUT, LINKS)
    app.refuses("batch", batch("get"), 422, "flow_error")
    app.refuses("open", {"url": "/post"}, 422, "flow_error")
    app.open("/get")
    assert [request.method for request in bank.requests] == ["GET"]


def test_showing_and_popping_may_post_in_a_batch_or_a_link(play, bank):
    app = play(ROUNDABOUT, LINKS)
    app.do("batch", batch("show", {"command": "back"}))
    app.open("/show")
    assert [request.target for request in bank.requests] == ["/shown", "/popped", "/shown"]


def test_creation_can_call(play, bank):
    bank.script = reply(200, "hello")
    app = play(f"main: {{start: [{step()}, push: home], screens: {{home: {{}}}}}}")
    assert app.context["got"] == ["ok", 200, "hello"]
    assert bank.requests[0].headers["Backstack-Session"] == app.id
    assert [call["status"] for call in app.history()[0]["calls"]] == [200]
