"""Nodes on one database behave as one server, whichever of them a request reaches."""

from uuid import uuid4

import pytest

from harness import AppSession, Session, Stream, app_file, at_once, bearer, put_app, wait_until
from harness.access import ADMIN, KEYED
from harness.backend import reply
from harness.cluster import Cluster, move
from harness.webhooks import requests_about, wait_until_delivered

SHOP = """
main:
  start: home
  actions: {buy: [{push: {flow: checkout}, on: {paid: []}}]}
  screens: {home: {title: First}}
checkout: {outcomes: [paid], start: cart, screens: {cart: {actions: {pay: [finish: paid]}}}}
"""
KEY = {"Idempotency-Key": "tap"}


@pytest.fixture(scope="module")
def nodes(tmp_path_factory, postgres, listening):
    with Cluster(tmp_path_factory.mktemp("cluster"), postgres) as cluster:
        yield cluster.nodes(3, "--webhook", listening.url, env=KEYED)


@pytest.fixture
def clients(nodes):
    return [node.client(ADMIN) for node in nodes]


@pytest.fixture
def client(clients):
    return clients[0]


@pytest.fixture
def session(clients):
    """A session that every node has in its cache."""
    created = Session.create(clients[0])
    for client in clients:
        client.post(f"{created.path}/back", {"toRoot": True}).expect()
    return created


def heard(receiver, session):
    return [each.json["data"] for each in requests_about(receiver, session)]


def test_a_command_is_read_at_once_on_every_node(nodes, clients, session):
    for number in range(12):
        move(session, nodes[number % 3]).push(f"screen-{number}")
        for node in nodes:
            move(session, node).check_stored()
    for client in clients:
        assert [item["revision"] for item in client.items(f"{session.path}/history")] == list(range(1, 14))
        assert client.items("/v1/sessions")[0]["stack"] == session.state["stack"]


def test_a_node_neither_refuses_nor_accepts_by_what_it_last_saw(nodes, session):
    home = session.top["id"]
    move(session, nodes[0]).push("detail")
    move(session, nodes[1]).do("back")
    move(session, nodes[0]).refuses("back", None, 409, "at_root")
    move(session, nodes[1]).push("editor", locked=True)
    move(session, nodes[2]).refuses("push", {"screen": "again", "from": home}, 409, "stale")
    move(session, nodes[0]).refuses("back", None, 409, "locked")
    move(session, nodes[1]).do("update", {"locked": False})
    assert move(session, nodes[0]).do("back")["stack"] == ["home"]


def test_preconditions_go_by_the_store(nodes, clients, session):
    session.push("detail")
    move(session, nodes[1]).refuses("back", None, 412, "revision_mismatch", headers={"If-Match": '"1"'})
    move(session, nodes[2]).do("back", None, {"If-Match": '"2"'})
    assert clients[0].get(session.path, {"If-None-Match": '"2"'}).expect()["revision"] == 3
    assert clients[1].get(session.path, {"If-None-Match": '"3"'}).status == 304


def test_of_racing_commands_with_one_if_match_one_wins(nodes, session):
    headers = {**ADMIN, "If-Match": '"1"'}
    answers = at_once(nodes, 9, lambda own, n: own.post(f"{session.path}/push", {"screen": f"s{n}"}, headers))
    assert sorted(answer.status for answer in answers) == [200] + [412] * 8


def test_racing_commands_each_get_a_revision(nodes, session):
    answers = at_once(nodes, 18, lambda own, n: own.post(f"{session.path}/push", {"screen": f"s{n}"}, ADMIN))
    promised = sorted((answer.expect()["revision"], f"s{n}") for n, answer in enumerate(answers))
    assert list(enumerate(session.client.get(session.path).expect()["stack"], 1)) == [(1, "home"), *promised]


def test_a_key_is_known_to_every_node(nodes, clients, session):
    first = session.do("push", {"screen": "detail"}, KEY)
    move(session, nodes[1]).do("back")
    for client in clients:
        again = client.post(f"{session.path}/push", {"screen": "detail"}, KEY)
        assert (again.expect(), again.headers["Idempotency-Replayed"]) == (first, "true")
    move(session, nodes[2]).refuses("push", {"screen": "other"}, 422, "idempotency_mismatch", headers=KEY)


@pytest.mark.parametrize("creating", [False, True])
def test_racing_repeats_happen_once(nodes, session, creating):
    path, status = ("/v1/sessions", 201) if creating else (f"{session.path}/push", 200)
    before = len(session.client.items("/v1/sessions"))
    for _ in range(10):
        headers = {**ADMIN, "Idempotency-Key": uuid4().hex}
        answers = at_once(nodes, 6, lambda own, _, headers=headers: own.post(path, {"screen": "a"}, headers))
        assert len({(answer.expect(status)["id"], answer.json["revision"]) for answer in answers}) == 1
        assert sum("Idempotency-Replayed" in answer.headers for answer in answers) == 5
    made = (len(session.client.items("/v1/sessions")) - before, len(session.history()) - 1)
    assert made == ((10, 0) if creating else (0, 10))


def test_of_racing_creations_with_one_key_and_different_bodies_one_wins(nodes):
    headers = {**ADMIN, "Idempotency-Key": uuid4().hex}
    answers = at_once(nodes, 6, lambda own, n: own.post("/v1/sessions", {"screen": f"s{n}"}, headers))
    assert sorted(answer.status for answer in answers) == [201] + [422] * 5


def test_a_session_is_deleted_once_and_gone_everywhere(nodes, clients, session):
    answers = at_once(nodes, 6, lambda own, _: own.delete(session.path, ADMIN))
    assert sorted(answer.status for answer in answers) == [204] + [404] * 5
    for client in clients:
        for part in ("", "?revision=1", "/history", "/events", "/events?after=0"):
            client.get(session.path + part).problem(404, "session_not_found")
        client.post(f"{session.path}/push", {"screen": "late"}).problem(404, "session_not_found")
        assert session.id not in [item["id"] for item in client.items("/v1/sessions")]


def test_a_token_works_everywhere_until_any_node_revokes_it(nodes, clients, session):
    phone = bearer(clients[1].post(f"{session.path}/tokens").expect(201)["token"])
    for node in nodes:
        node.client(phone).get(session.path).expect()
    with (
        Stream(nodes[2].url, session.path, headers=phone) as revoked,
        Stream(nodes[2].url, session.path, headers=ADMIN) as backend,
    ):
        assert (revoked.next().event, backend.next().event) == ("snapshot", "snapshot")
        assert clients[0].delete(f"{session.path}/tokens").status == 204
        for node in nodes:
            node.client(phone).get(session.path).problem(401, "unauthorized")
            node.client(phone).post(f"{session.path}/push", {"screen": "a"}).problem(401, "unauthorized")
        assert list(revoked) == []
        session.push("private")
        assert backend.next().revision == 2


def test_a_new_app_version_is_the_newest_on_every_node_at_once(nodes, clients, play, app_name):
    old = play(SHOP)
    for client in clients:
        assert AppSession.create(client, {"app": app_name}).state["appVersion"] == 1
    put_app(clients[1], app_name, app_file(app_name, SHOP.replace("First", "Second"))).expect()
    for client in clients:
        assert AppSession.create(client, {"app": app_name}).top["title"] == "Second"
    assert move(old, nodes[2]).act("buy")["appVersion"] == 1
    assert move(old, nodes[0]).do("migrate")["appVersion"] == 2


@pytest.mark.parametrize(("mark", "versions"), [("# {}", [1, 2, 3, 4, 5, 6]), ("", [1] * 6)])
def test_files_published_at_once_get_a_version_for_each_content(nodes, app_name, mark, versions):
    file, path = app_file(app_name, SHOP), f"/v1/apps/{app_name}"
    answers = at_once(nodes, 6, lambda own, n: own.request("PUT", path, (file + mark.format(n)).encode(), ADMIN))
    assert sorted(answer.expect()["version"] for answer in answers) == versions


def test_the_funnel_adds_up_every_nodes_commands(nodes, clients, play, app_name):
    apps = [play(SHOP) for _ in range(12)]
    for action, order in (("buy", nodes), ("pay", nodes[::-1])):
        body = {"action": action}
        answers = at_once(order, 12, lambda own, n, body=body: own.post(f"{apps[n].path}/send", body, ADMIN))
        assert {answer.status for answer in answers} == {200}
    for client in clients:
        items = client.get(f"/v1/apps/{app_name}/funnel").expect()["items"]
        assert {item["flow"]: (item["started"], item["ended"]) for item in items} == {
            "checkout": (12, 12),
            "main": (12, 0),
        }


def test_each_session_expires_once(nodes, clients, receiver, app_name):
    put_app(clients[0], app_name, app_file(app_name, SHOP)).expect()
    apps = [AppSession.create(clients[n % 3], {"app": app_name, "ttl": 1}) for n in range(30)]
    wait_until(lambda: all(heard(receiver, app) for app in apps))
    wait_until_delivered(clients[0])
    assert [[each["reason"] for each in heard(receiver, app)] for app in apps] == [["expired"]] * 30
    (main,) = clients[1].get(f"/v1/apps/{app_name}/funnel").expect()["items"]
    assert (main["started"], main["ended"]) == (30, 30)


def test_webhooks_of_all_nodes_come_once_and_in_each_sessions_order(nodes, clients, receiver):
    sessions = [Session.create(clients[0]) for _ in range(6)]
    flows = [f"flow-{number}" for number in range(15)]
    for number, flow in enumerate(flows):
        visit = [{"command": "push", "screen": "page", "flow": flow}, {"command": "finish"}]
        for session in sessions:
            for step, command in enumerate(visit):
                clients[(number + step) % 3].post(f"{session.path}/batch", {"commands": [command]}).expect()
    wait_until_delivered(clients[0])
    assert [[each["flow"] for each in heard(receiver, session)] for session in sessions] == [flows] * 6


def test_a_failed_webhook_holds_back_those_that_other_nodes_queue(nodes, receiver, session):
    failures = iter([reply(500)])
    receiver.script = lambda _: next(failures, reply())
    with receiver.holding():
        for node, flow in zip(nodes, "abc", strict=True):
            move(session, node).push("page", flow=flow)
            session.do("finish")
    wait_until_delivered(session.client)
    assert [each["flow"] for each in heard(receiver, session)] == ["a", "a", "b", "c"]
