"""What a token or a stranger may use up, and what happens when the store falls behind."""

import sqlite3
import time
from contextlib import ExitStack, closing

import pytest

from harness import Session, Stream, at_once, bearer, wait_until
from harness.access import ADMIN, KEYED, PUBLIC_APP, publish_public_app

NOTHING = {"toRoot": True}


def until_limited(send):
    """How many requests got through, in how many seconds, before the first 429."""
    start = time.monotonic()
    for passed in range(2000):
        answer = send()
        if answer.status >= 400:
            answer.problem(429, "rate_limited")
            assert int(answer.headers["Retry-After"]) >= 1
            return passed, time.monotonic() - start
    pytest.fail("nothing was limited")


@pytest.mark.parametrize(
    ("flags", "rate", "burst"), [((), 50, 200), (("--token-rate", "1", "--token-burst", "3"), 1, 3)]
)
@pytest.mark.sqlite
def test_a_token_has_a_burst_and_then_a_rate_and_slows_nobody_else(start_server, flags, rate, burst):
    server = start_server("--store", "memory", *flags, env=KEYED)
    session, other = (Session.create(server.client(ADMIN)) for _ in range(2))
    phone = server.client(bearer(session.state["token"]))
    passed, seconds = until_limited(lambda: phone.post(f"{session.path}/back", NOTHING))
    assert burst <= passed <= burst + rate * seconds + 1
    other.do("back", NOTHING, bearer(other.state["token"]))
    for _ in range(burst + 10):
        session.do("back", NOTHING)
    wait_until(lambda: phone.post(f"{session.path}/back", NOTHING).status == 200)


@pytest.mark.parametrize(("flags", "most"), [((), 20), (("--token-streams", "2"), 2)])
def test_a_token_has_so_many_streams_and_gets_a_closed_one_back(start_server, flags, most):
    server = start_server(*flags, env=KEYED)
    session = Session.create(server.client(ADMIN))
    phone = bearer(session.state["token"])
    tablet = bearer(session.client.post(f"{session.path}/tokens").expect(201)["token"])

    def opens():
        with server.client() as client:
            client.connection.request("GET", f"{session.path}/events", headers=phone)
            with client.connection.getresponse() as response:
                return response.status == 200

    with ExitStack() as streams:
        readers = [phone] * most + [tablet] + [ADMIN] * (most + 1)
        first, *_ = [streams.enter_context(Stream(server.url, session.path, headers=each)) for each in readers]
        server.client(phone).get(f"{session.path}/events").problem(429, "rate_limited")
        first.close()
        wait_until(opens)


@pytest.mark.parametrize(("env", "most"), [({}, 60), ({"BACKSTACK_PUBLIC_RATE": "2"}, 2)])
@pytest.mark.sqlite
def test_an_address_creates_so_many_public_sessions_a_minute_with_or_without_a_token(start_server, env, most):
    server = start_server("--store", "memory", env={**KEYED, **env})
    admin, stranger = publish_public_app(server), server.client()
    token = bearer(Session.create(admin).state["token"])
    callers = iter([{}, token] * 1000)
    passed, seconds = until_limited(lambda: stranger.post("/v1/sessions", PUBLIC_APP, next(callers)))
    assert most <= passed <= most + most / 60 * seconds
    assert len(admin.items("/v1/sessions", app="open")) == passed
    Session.create(admin, PUBLIC_APP)


@pytest.mark.parametrize(
    ("trust", "first", "second", "same"),
    [
        (None, "192.0.2.1", "192.0.2.2", True),
        ((), "192.0.2.1", "192.0.2.2", False),
        ((), "192.0.2.1, 192.0.2.9", "192.0.2.2, 192.0.2.9", True),
        ((), "2001:db8::1", "2001:db8::2", True),
        ((), "2001:db8:0:1::1", "2001:db8:0:2::1", False),
        ((), "::ffff:192.0.2.1", "::ffff:192.0.2.2", False),
        ((), "nonsense", "other nonsense", True),
        (("10.0.0.0/8",), "192.0.2.1", "192.0.2.2", True),
        (("127.0.0.1,10.0.0.0/8",), "192.0.2.1, 10.0.0.7", "192.0.2.2, 10.0.0.7", False),
        (("127.0.0.1,10.0.0.0/8",), "192.0.2.1, 192.0.2.9, 10.0.0.7", "192.0.2.2, 192.0.2.9, 10.0.0.8", True),
    ],
)
@pytest.mark.sqlite
def test_forwarded_addresses_count_only_as_far_as_the_proxies_are_trusted(start_server, trust, first, second, same):
    flags = () if trust is None else ("--trust-proxy", *trust)
    server = start_server(*flags, "--public-rate", "1", "--store", "memory", env=KEYED)
    publish_public_app(server)
    answers = [server.client().post("/v1/sessions", PUBLIC_APP, {"X-Forwarded-For": via}) for via in (first, second)]
    assert [answer.status for answer in answers] == [201, 429 if same else 201]


@pytest.mark.sqlite
def test_a_store_that_is_behind_answers_503_and_recovers(start_server):
    server = start_server()
    sessions = [Session.create(server.client()) for _ in range(4)]
    key = {"Idempotency-Key": "tap"}
    with closing(sqlite3.connect(server.store, timeout=30)) as holder:
        holder.execute("BEGIN IMMEDIATE")
        answers = at_once(server, 4, lambda client, n: client.post(f"{sessions[n].path}/push", {"screen": "a"}, key))
        assert server.client().get("/healthz").status == 200
    for session, answer in zip(sessions, answers, strict=True):
        answer.problem(503, "unavailable")
        assert int(answer.headers["Retry-After"]) >= 1
        assert session.do("push", {"screen": "a"}, key)["stack"] == ["home", "a"]
    assert wait_until(lambda: server.logged(level="error"))[0]["cause"]
