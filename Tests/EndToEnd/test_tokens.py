"""A session's tokens, and the sessions that strangers make of a public app."""

import sqlite3
import time
from contextlib import closing

import pytest

from harness import Session, Stream, bearer, wait_until
from harness.access import ADMIN, KEYED, PUBLIC_APP, publish_public_app


@pytest.fixture
def server(start_server):
    return start_server(env=KEYED)


@pytest.fixture
def client(server):
    return publish_public_app(server)


def another_token(session):
    return session.client.post(f"{session.path}/tokens").expect(201)["token"]


def revoke(session):
    assert session.client.delete(f"{session.path}/tokens").status == 204


def test_only_creation_answers_the_token(server, session):
    token = session.state["token"]
    assert "token" not in session.push("detail")
    with Stream(server.url, session.path, "?after=0", ADMIN) as stream:
        seen = [stream.until(2), session.history(), session.client.get(f"{session.path}?revision=1").expect()]
    assert token not in repr(seen)


def test_a_server_with_no_key_gives_no_token(start_server):
    assert "token" not in Session.create(start_server().client()).state


def test_a_repeated_creation_answers_a_token_that_works(server, client):
    first, again = (client.post("/v1/sessions", {}, {"Idempotency-Key": "once"}).expect(201) for _ in range(2))
    assert first["id"] == again["id"]
    server.client(bearer(again["token"])).get(f"/v1/sessions/{first['id']}").expect()


def test_revoking_ends_every_token_and_their_streams_and_leaves_the_session_and_a_keys_stream(server, session):
    phones = [bearer(session.state["token"]), bearer(another_token(session))]
    with (
        Stream(server.url, session.path, headers=phones[0]) as first,
        Stream(server.url, session.path, headers=phones[1]) as second,
        Stream(server.url, session.path, headers=ADMIN) as backend,
    ):
        assert [stream.next().event for stream in (first, second, backend)] == ["snapshot"] * 3
        revoke(session)
        session.check_stored()
        session.push("private")
        assert (list(first), list(second), backend.next().revision) == ([], [], 2)
    for phone in phones:
        server.client(phone).get(session.path).problem(401, "unauthorized")


def test_tokens_and_their_revoking_survive_a_crash(server, session):
    revoked = session.state["token"]
    revoke(session)
    current = another_token(session)
    server.kill()
    server.start()
    server.client(bearer(revoked)).get(session.path).problem(401, "unauthorized")
    server.client(bearer(current)).get(session.path).expect()


def test_a_revoked_token_gets_no_replayed_answer(server, session):
    phone = server.client({**bearer(session.state["token"]), "Idempotency-Key": "tap"})
    phone.post(f"{session.path}/push", {"screen": "a"}).expect()
    revoke(session)
    phone.post(f"{session.path}/push", {"screen": "a"}).problem(401, "unauthorized")


def test_a_token_learns_that_its_session_is_gone_and_nothing_of_others(server, session):
    phone = server.client(bearer(session.state["token"]))
    assert phone.delete(session.path).status == 204
    phone.get(session.path).problem(404, "session_not_found")
    phone.get(f"/v1/sessions/{'0' * 26}").problem(401, "unauthorized")
    server.client().get(session.path).problem(401, "unauthorized")


@pytest.mark.sqlite
def test_the_store_and_the_log_hold_no_token(server, client):
    session = Session.create(client, headers={"Idempotency-Key": "kept-for-a-day"})
    tokens = [session.state["token"], another_token(session)]
    server.client(bearer(tokens[0])).get("/v1/apps").problem(403, "forbidden")
    wait_until(lambda: server.logged(status=403))
    server.kill()
    kept = b"".join(file.read_bytes() for file in server.folder.iterdir())
    assert session.id.encode() in kept
    assert [token for token in tokens if token[-20:].encode() in kept] == []


@pytest.mark.sqlite
def test_another_secret_voids_the_tokens_and_is_logged(server, session):
    server.env["BACKSTACK_SECRET"] = "5e" * 32
    server.restart()
    server.client(bearer(session.state["token"])).get(session.path).problem(401, "unauthorized")
    assert "secret" in str(wait_until(lambda: server.logged(level="error"))).lower()


@pytest.mark.parametrize(("creation", "first"), [({}, "change"), (PUBLIC_APP, "snapshot")])
def test_a_tokens_stream_replays_unless_the_session_runs_an_app(server, client, creation, first):
    session = Session.create(client, creation)
    phone = {**bearer(session.state["token"]), "Last-Event-ID": "1"}
    session.do("send", {"action": "next"}) if creation else session.push("detail")
    with Stream(server.url, session.path, headers=phone) as stream:
        message = stream.next()
    assert (message.event, message.revision) == (first, 2)


@pytest.mark.parametrize("field", [{"context": {"paid": True}}, {"user": "u-1"}, {"ttl": 60}])
def test_a_stranger_may_not_pass_what_only_a_backend_knows(server, client, field):
    server.client().post("/v1/sessions", {**PUBLIC_APP, **field}).problem(403, "forbidden", *field)
    assert client.items("/v1/sessions") == []


def test_a_strangers_idempotency_key_finds_nobodys_session(server, client):
    key = {"Idempotency-Key": "guessable"}
    callers = (client, server.client(), server.client())
    assert len({Session.create(caller, PUBLIC_APP, key).id for caller in callers}) == 3


@pytest.mark.sqlite
def test_a_strangers_session_has_an_hour_until_its_first_command(server, client):
    idle, used = (Session.create(server.client(), PUBLIC_APP) for _ in range(2))
    used.do("send", {"action": "next"}, bearer(used.state["token"]))
    server.stop()
    with closing(sqlite3.connect(server.store)) as store:
        expiry = dict(store.execute("SELECT id, expires_at FROM sessions"))
    hours = [round((expiry[session.id] / 1000 - time.time()) / 3600) for session in (idle, used)]
    assert hours == [1, 30 * 24]
