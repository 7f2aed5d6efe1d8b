"""What `?preview=true` says that each action would do."""

import pytest

from harness import AppSession, put_app
from harness.backend import Backend
from harness.server import PROJECT

FLOWS = """
main:
  start: home
  screens:
    home:
      actions:
        go: [note: went, push: next]
        stay: [note: stayed]
        typed: {data: {text: string}, do: [push: next]}
        maybe: {data: {text: {type: string, optional: true}}, do: [push: next]}
        hidden: {if: "false", do: [push: next]}
        pay: [{call: {service: bank, path: /pay}, on: {ok: [push: next]}}]
        shown: [push: calling]
        refused: [reject: {message: No.}]
        broken: [set: {state.x: "${1 / 0}"}]
        child: [{push: {flow: child}, on: {done: []}}]
    next: {}
    calling:
      onShow: [{call: {service: bank, path: /seen}, on: {ok: []}}]
child:
  outcomes: [done]
  start: inner
  screens:
    inner:
      actions:
        done: [finish: {outcome: done, result: {price: 7}}]
"""


def previews(answer, status=200):
    return {preview["action"]: preview["events"] for preview in answer.expect(status).get("previews", [])}


@pytest.fixture(scope="module")
def bank():
    with Backend() as backend:
        yield backend


@pytest.fixture
def client(start_server, bank):
    return start_server("--service", f"bank={bank.url}").client()


def test_only_actions_that_need_no_data_and_no_call_have_one_and_nothing_happens(play, client, bank, app_name):
    app = play(FLOWS)
    before = app.inspect(), client.get(f"/v1/apps/{app_name}/funnel").json
    shown = previews(client.get(f"{app.path}?preview=true"))
    assert list(shown) == ["go", "stay", "maybe", "child"]
    assert shown["stay"] == []
    assert (app.inspect(), client.get(f"/v1/apps/{app_name}/funnel").json) == before
    assert bank.requests == []
    assert app.act("go")["events"] == shown["go"]


def test_a_creation_and_a_command_have_them_and_keep_results_back(play, client, app_name):
    app = play(FLOWS)
    assert "go" in previews(client.post("/v1/sessions?preview=true", {"app": app_name}), 201)
    [(action, events)] = previews(client.post(f"{app.path}/send?preview=true", {"action": "child"})).items()
    assert (action, events[-1]["outcome"], "result" in events[-1]) == ("done", "done", False)


def test_they_are_only_of_the_present_of_an_app_and_only_when_asked(play, client, session):
    app = play(FLOWS)
    first = (f"{app.path}/send?preview=true", {"action": "stay"}, {"Idempotency-Key": "tap"})
    assert previews(client.post(*first)) == previews(client.post(*first)) != {}
    client.post(f"{app.path}/send", {"action": "child"}).expect()
    assert previews(client.post(*first)) == {}
    for path in (app.path, f"{app.path}?preview=true&revision=1", f"{session.path}?preview=true"):
        assert "previews" not in client.get(path).expect()


def test_a_mistyped_preview_changes_nothing(play, client):
    app = play(FLOWS)
    client.post(f"{app.path}/send?preview=yes", {"action": "go"}).problem(400, "invalid_request", "preview")
    assert app.notes == ""


def test_every_preview_on_a_way_through_the_shop_comes_true(client):
    put_app(client, "shop", (PROJECT / "Public/examples/shop.yaml").read_bytes()).expect()
    app = AppSession.create(client, {"app": "shop", "url": "/products/mug", "context": {"signedIn": True}})
    for action in ("seller", "followers", None, None, "review", None, "buy"):
        if action is None:
            app.do("back")
        else:
            shown = previews(client.get(f"{app.path}?preview=true"))
            assert app.act(action)["events"] == shown[action]


def test_a_client_that_has_the_revision_still_gets_its_previews(play, client):
    app = play(FLOWS)
    assert "go" in previews(client.get(f"{app.path}?preview=true", {"If-None-Match": '"1"'}))
