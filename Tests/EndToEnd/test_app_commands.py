"""The commands of an app session, and the bounds on what one of them may cost."""

import json

import pytest

from harness.session import at_rest

OFFICE = """
main:
  start: home
  screens:
    home:
      title: "${client.locale}"
      actions:
        count: [note: counted]
        nothing: []
        ask: [{present: {flow: survey}, on: {answered: [set: {context.score: "${result.score}"}]}}]
        post: [{call: {service: mail, path: /send}, on: {ok: [note: ok], rejected: [note: no], failed: [note: failed]}}]
        fetch: [{call: {service: mail, path: /box, method: GET}, on: {ok: [], rejected: [], failed: [note: failed]}}]
survey:
  outcomes: [answered]
  start: [set: {state.step: 1}, push: question]
  screens: {question: {title: "${input.topic}"}}
members:
  guards: [{if: context.member, else: survey}]
  start: lounge
  screens: {lounge: {}}
"""


@pytest.fixture
def app(play):
    return play(OFFICE, "/post: {send: [post: {}]}\n/fetch: {send: [fetch: {}]}")


@pytest.mark.parametrize(
    ("command", "body"),
    [
        ("push", {"screen": "home"}),
        ("present", {"screen": "question", "flow": "survey"}),
        ("replace", {"screen": "home"}),
        ("set-root", {"screen": "home"}),
        ("reset", {"screen": "home"}),
        ("update", {"title": "Mine"}),
        ("batch", {"commands": [{"command": "reset", "screen": "home"}]}),
        ("send", {}),
        ("send", {"action": "count", "data": []}),
        ("open", {}),
        ("set", {"state": {}}),
        ("set", {"context": 1}),
    ],
)
def test_other_commands_are_invalid_on_an_app_session(app, command, body):
    app.refuses(command, body, 422, "invalid_command")


@pytest.mark.parametrize(("command", "body"), [("send", {"action": "a"}), ("open", {"url": "/"}), ("migrate", {})])
def test_app_commands_are_invalid_on_a_plain_session(session, command, body):
    session.refuses(command, body, 422, "invalid_command")


@pytest.mark.parametrize(("command", "layout"), [("push", "home question"), ("present", "home | question")])
def test_a_backend_starts_a_flow_and_only_inspect_shows_its_values(app, command, layout):
    app.do(command, {"flow": "survey", "params": {"topic": "Tea"}})
    assert (app.layout, app.top["title"]) == (layout, "Tea")
    assert app.inspect()["coordinators"][app.top["coordinator"]] == {"input": {"topic": "Tea"}, "state": {"step": 1}}
    for word in ("context", "input", "state", "client"):
        assert f'"{word}"' not in json.dumps([app.state, app.history(), app.client.get(app.path).json])


def test_a_backend_meets_the_guards_too(app):
    assert app.do("push", {"flow": "members"})["stack"] == ["question"]


def test_a_backend_finishes_a_flow_with_a_declared_outcome_only(app):
    app.act("ask")
    app.refuses("finish", {"outcome": "invented"}, 422, "invalid_command", "invented")
    app.do("finish", {"outcome": "answered", "result": {"score": 5}})
    assert (app.ended, app.context["score"]) == (["survey:answered:finish"], 5)
    app.refuses("finish", {"outcome": "cancelled"}, 409, "at_root")


def test_a_batch_is_one_revision_or_none(app):
    count, ask = ({"command": "send", "action": action} for action in ("count", "ask"))
    assert app.refuses("batch", {"commands": [count, ask, count]}, 409, "unknown_action")["index"] == 2
    app.do("batch", {"commands": [count, ask, {"command": "dismiss"}, count]})
    assert (app.revision, app.notes) == (2, "counted counted")


def test_set_merges_into_the_context_and_the_client(play):
    app = play(OFFICE, defaults={"a": {"x": 1}, "b": 2}, context={"c": 3}, client={"os": "ios"})
    app.do("set", {"context": {"a": {"y": 2}, "b": None}, "client": {"locale": "nb"}, "user": "set-user"})
    assert app.context == {"notes": [], "a": {"x": 1, "y": 2}, "c": 3}
    assert (app.inspect()["client"], app.top["title"]) == ({"os": "ios", "locale": "nb"}, "nb")
    assert [item["id"] for item in app.client.items("/v1/sessions", user="set-user")] == [app.id]


def test_the_client_cannot_grow_past_4_kib(app):
    app.do("set", {"client": {"a": "x" * 3000}})
    assert app.send("set", {"client": {"b": "x" * 3000}}).status == 422
    app.check_stored()


def test_a_hidden_change_is_a_revision_and_no_change_is_none(app):
    assert (app.act("count")["revision"], app.events) == (2, [])
    app.changes_nothing("send", {"action": "nothing"})
    app.changes_nothing("set", {"context": {"absent": None}})
    app.changes_nothing("migrate")


def test_a_repeated_send_runs_once(app):
    request = ("send", {"action": "count"}, {"Idempotency-Key": "once"})
    first = app.do(*request)
    app.act("ask")
    again = app.send(*request)
    assert (again.expect(), again.headers["Idempotency-Replayed"], app.notes) == (first, "true", "counted")


def test_a_repeated_finish_still_hides_its_result(app):
    app.act("ask")
    request = ("finish", {"outcome": "answered", "result": {"score": 5}}, {"Idempotency-Key": "once"})
    assert app.do(*request) == app.send(*request).expect()


def test_a_double_tap_is_stale(app):
    tap = {"action": "ask", "from": app.top["id"]}
    app.do("send", tap)
    app.refuses("send", tap, 409, "stale")


def test_past_revisions_are_as_they_were_answered(app):
    answers = [app.state, app.do("set", {"client": {"locale": "nb"}}), app.act("ask"), app.do("back")]
    for answer in answers:
        assert app.client.get(f"{app.path}?revision={answer['revision']}").expect() == at_rest(answer)


def test_a_call_that_reaches_no_service_has_failed(app):
    app.act("post")
    app.open("/fetch")
    assert app.notes == "failed failed"


def test_a_batch_makes_no_call_and_a_link_only_gets(app):
    app.refuses("batch", {"commands": [{"command": "send", "action": "fetch"}]}, 422, "flow_error")
    app.refuses("open", {"url": "/post"}, 422, "flow_error")


RUNAWAY = """
main:
  start: home
  watch:
    - {if: context.mode == "count", then: [set: {context.n: "${context.n + 1}"}]}
    - {if: context.mode == "text", then: [set: {context.text: "${context.text + context.text}"}]}
    - {if: context.mode == "list", then: [set: {context.list: ["${context.list}", "${context.list}"]}]}
    - {if: context.mode == "deep", then: [set: {context.list: ["${context.list}"]}]}
  screens:
    home:
      actions:
        count: [set: {context.mode: count}]
        text: [set: {context.mode: text}]
        list: [set: {context.mode: list}]
        deep: [set: {context.mode: deep}]
        overflow: [note: before, set: {context.n: "${9223372036854775807 + context.n}"}]
        recurse: [push: {flow: recursive}]
        restart: [push: {flow: restless}]
        bounce: [push: bouncing]
        loop: [open: /loop]
        unhandled: [{call: {service: mail, path: /send}, on: {ok: []}}]
    bouncing: {onShow: [replace: bouncing]}
recursive: {start: [push: {flow: recursive}]}
restless: {start: [restart]}
"""


@pytest.mark.parametrize(
    "action", ["count", "text", "list", "deep", "overflow", "recurse", "restart", "bounce", "loop", "unhandled"]
)
def test_a_runaway_or_failing_action_is_undone_with_a_line(play, action):
    app = play(RUNAWAY, "/loop: {send: [loop: {}]}", {"n": 1, "text": "ab", "list": []})
    assert app.refuses_action(action, 422, "flow_error")["line"] > 3


def test_a_start_that_shows_nothing_creates_no_session(play, client, app_name):
    flows = "main: {start: [{if: context.show, then: [push: home]}], screens: {home: {}}}"
    assert play(flows, context={"show": True}).layout == "home"
    assert client.post("/v1/sessions", {"app": app_name}).problem(422, "flow_error")["line"] > 0


def test_a_user_that_differs_only_in_its_bytes_is_a_new_user(play, client, app_name):
    app = play("main: {start: home, screens: {home: {}}}", user="\u00e9")
    assert client.post(f"{app.path}/set", {"user": "e\u0301"}).expect()["revision"] == 2
    assert [item["id"] for item in client.items("/v1/sessions", app=app_name, user="e\u0301")] == [app.state["id"]]


def test_only_an_actions_own_password_is_left_out_when_a_retry_is_compared(play, client):
    app = play(
        "main: {start: home, screens: {home: {actions: {go: {data: {p: {type: string, format: password}}, do: []}}}}}"
    )
    key = {"Idempotency-Key": "k"}
    client.post(f"{app.path}/set", {"context": {"data": {"p": 1}}}, key).expect()
    client.post(f"{app.path}/set", {"context": {"data": {"p": 2}}}, key).problem(422, "idempotency_mismatch")
