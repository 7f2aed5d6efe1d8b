"""Two nodes never make one call at a time."""

import time
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from harness import AppSession, app_file, put_app
from harness.backend import reply
from harness.server import OUTLASTS_A_STALL_SECONDS

PAY = "[{call: {service: bank, path: /pay, timeout: %d}, on: {ok: [push: receipt]}}]"
KEY = {"Idempotency-Key": "tap"}
LEASE_MARGIN_SECONDS = 5


@pytest.fixture
def nodes(cluster, bank):
    return cluster.nodes(2, "--service", f"bank={bank.url}")


@pytest.fixture
def post():
    """Posts on a connection of its own, and returns the future answer."""
    with ThreadPoolExecutor(8) as pool:
        yield lambda node, *request: pool.submit(node.client().post, *request)


def payment(node, creating, timeout=30):
    """The path and body of a request that calls the bank: a creation, or a command to a new session."""
    pay = PAY % timeout
    start, cart = (pay, "{}") if creating else ("cart", f"{{actions: {{pay: {pay}}}}}")
    unused = "" if creating else f"cart: {cart}, "
    flows = f"main: {{start: {start}, screens: {{{unused}receipt: {{}}}}}}"
    put_app(node.client(), "till", app_file("till", flows)).expect()
    if creating:
        return "/v1/sessions", {"app": "till"}
    return f"{AppSession.create(node.client(), {'app': 'till'}).path}/send", {"action": "pay"}


def test_another_node_reads_turns_a_command_away_and_lets_a_repeat_wait(nodes, bank, post):
    path, body = payment(nodes[0], creating=False)
    session_path = path.removesuffix("/send")
    with bank.holding():
        first = post(nodes[0], path, body, KEY)
        bank.received(1)
        repeat = post(nodes[1], path, body, KEY)
        assert nodes[1].client().get(session_path).expect()["revision"] == 1
        post(nodes[1], path, body).result().problem(503, "unavailable")
        assert not wait([repeat], timeout=0.5).done
    assert repeat.result().expect() == first.result().expect()
    assert (repeat.result().headers["Idempotency-Replayed"], len(bank.requests)) == ("true", 1)


def test_a_command_on_another_node_follows_the_call(nodes, bank, post):
    path, body = payment(nodes[0], creating=False)
    with bank.holding():
        first = post(nodes[0], path, body)
        bank.received(1)
        second = post(nodes[1], path.replace("/send", "/back"))
        assert not wait([second], timeout=0.3).done
    assert [each.result().expect()["stack"] for each in (first, second)] == [["cart", "receipt"], ["cart"]]


@pytest.mark.parametrize("creating", [False, True])
def test_racing_repeats_make_one_call(nodes, bank, post, creating):
    request = payment(nodes[0], creating)
    with bank.holding():
        repeats = [post(node, *request, KEY) for node in nodes * 3]
        bank.received(1)
        assert not wait(repeats, timeout=0.3).done
    answers = [repeat.result().expect(201 if creating else 200) for repeat in repeats]
    assert (answers, len(bank.requests)) == ([answers[0]] * 6, 1)


@pytest.mark.parametrize("creating", [False, True])
def test_after_the_caller_is_killed_another_node_calls_once_the_first_call_is_surely_over(nodes, bank, post, creating):
    request = payment(nodes[0], creating, timeout=OUTLASTS_A_STALL_SECONDS)
    began = time.monotonic()
    with bank.holding():
        lost = post(nodes[0], *request, KEY)
        bank.received(1)
        nodes[0].kill()
    assert isinstance(lost.exception(), OSError)
    retry = post(nodes[1], *request, KEY)
    first, second = bank.received(2)
    assert time.monotonic() - began >= OUTLASTS_A_STALL_SECONDS + LEASE_MARGIN_SECONDS
    assert first.headers["Idempotency-Key"] == second.headers["Idempotency-Key"]
    assert retry.result().expect(201 if creating else 200)["revision"] == (1 if creating else 2)
    assert len(nodes[1].client().items("/v1/sessions")) == 1


@pytest.mark.parametrize("creating", [False, True])
def test_a_refusal_after_a_call_leaves_no_lease(nodes, bank, creating):
    # A lease of this length would outlast the client's patience.
    request = payment(nodes[0], creating, timeout=30)
    bank.script = reply(500)
    nodes[0].client().post(*request, KEY).problem(422, "flow_error")
    bank.script = reply()
    assert nodes[1].client().post(*request, KEY).expect(201 if creating else 200)["stack"][-1] == "receipt"
