"""What happens to everything else while a service has not answered."""

import socket
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import AppSession, Session, app_file, put_app, wait_until

FLOWS = """
main:
  start: cart
  screens:
    cart:
      actions:
        pay: [{call: {service: bank, path: /pay, timeout: 30}, on: {ok: [push: receipt], failed: [push: sorry]}}]
    receipt: {}
    sorry: {}
"""
KEY = {"Idempotency-Key": "tap"}
CROWD = 200


@pytest.fixture
def server(start_server, bank):
    running = start_server("--service", f"bank={bank.url}")
    put_app(running.client(), "till", app_file("till", FLOWS)).expect()
    return running


@pytest.fixture
def app(client):
    return AppSession.create(client, {"app": "till"})


@pytest.fixture
def pay(server):
    """Sends `pay` on a connection of its own, and returns the future answer."""
    with ThreadPoolExecutor(CROWD) as pool:
        yield lambda app, headers=None: pool.submit(
            server.client().post, f"{app.path}/send", {"action": "pay"}, headers
        )


def test_a_crowd_of_slow_calls_holds_up_no_other_session(client, bank, pay):
    apps = [AppSession.create(client, {"app": "till"}) for _ in range(CROWD)]
    with bank.holding():
        payments = [pay(app) for app in apps]
        bank.received(CROWD)
        for _ in range(20):
            Session.create(client).push("detail")
        apps[0].check_stored()
        assert not any(payment.done() for payment in payments)
    assert [payment.result().expect()["stack"] for payment in payments] == [["cart", "receipt"]] * CROWD


def test_a_session_outlives_its_ttl_while_it_waits_and_is_renewed_from_the_answer(client, bank, pay):
    ttl = 6
    app = AppSession.create(client, {"app": "till", "ttl": ttl})
    with bank.holding():
        payment = pay(app)
        bank.received(1)
        time.sleep(ttl)
        assert client.get(app.path).expect()["stack"] == ["cart"]
    payment.result().expect()
    assert client.get(app.path).expect()["stack"] == ["cart", "receipt"]


def test_a_repeat_waits_for_the_call_while_another_command_is_turned_away(app, bank, pay):
    with bank.holding():
        first = pay(app, KEY)
        bank.received(1)
        repeat = pay(app, KEY)
        # Twice, so that the repeat has surely waited longer than others may.
        for headers in ({"Idempotency-Key": "other"}, None):
            turned_away = app.send("set", {"user": "robin"}, headers)
            turned_away.problem(503, "unavailable")
            assert turned_away.headers["Retry-After"]
        assert not repeat.done()
    app.accept(first.result())
    assert (repeat.result().expect(), repeat.result().headers["Idempotency-Replayed"]) == (app.state, "true")
    assert len(bank.requests) == 1
    app.check_stored()


@pytest.mark.sqlite  # On PostgreSQL the retry waits out the call's lease: see test_cluster_calls.py.
def test_a_crash_before_the_commit_repeats_the_call_with_its_key_and_moves_once(server, app, bank, pay):
    with bank.holding():
        lost = pay(app, KEY)
        bank.received(1)
        server.kill()
    assert isinstance(lost.exception(), OSError)
    server.start()
    app.check_stored()

    app.accept(pay(app, KEY).result())
    assert pay(app, KEY).result().expect() == app.state
    first, second = (request.headers["Idempotency-Key"] for request in bank.requests)
    assert first == second
    assert (app.revision, app.layout) == (2, "cart receipt")


def test_a_client_that_hangs_up_finds_its_payment_made_on_retrying(server, app, bank, pay):
    with bank.holding(), server.client() as impatient:
        impatient.connection.request("POST", f"{app.path}/send", b'{"action":"pay"}', KEY)
        bank.received(1)
    assert pay(app, KEY).result().expect()["stack"] == ["cart", "receipt"]
    assert len(bank.requests) == 1


def refuses_connections(server):
    with socket.socket() as probe:
        probe.settimeout(1)
        return probe.connect_ex((server.host, server.port)) != 0


def test_sigterm_waits_for_a_call_and_commits_its_command(server, app, bank, pay):
    with bank.holding():
        payment = pay(app)
        bank.received(1)
        server.process.terminate()
        wait_until(lambda: refuses_connections(server))
        assert server.process.poll() is None
    app.accept(payment.result())
    assert (app.layout, server.process.wait(30)) == ("cart receipt", 0)
    server.start()
    app.check_stored()
