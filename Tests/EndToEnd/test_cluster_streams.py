"""A stream on one node hears what happens on another, with or without notifications."""

import pytest

from harness import Session, Stream, at_once, bearer, wait_until
from harness.access import ADMIN, KEYED
from harness.cluster import Cluster, move
from harness.proxy import Proxy
from harness.server import OUTLASTS_A_STALL_SECONDS

LISTENING = "FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'LISTEN%'"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, postgres):
    with Cluster(tmp_path_factory.mktemp("cluster"), postgres) as shared:
        yield shared


@pytest.fixture(scope="module")
def proxy(cluster):
    with Proxy(cluster.url) as listening:
        yield listening


@pytest.fixture(scope="module")
def writer(cluster):
    return cluster.node(env=KEYED)


@pytest.fixture(scope="module")
def listener(cluster, proxy):
    return cluster.node(env=KEYED, url=proxy.url)


@pytest.fixture(params=["notified", "notifications lost"])
def reader(request, listener, proxy):
    proxy.drops_notifications = request.param == "notifications lost"
    return listener


@pytest.fixture
def client(writer):
    return writer.client(ADMIN)


def opened(node, session, headers=ADMIN):
    stream = Stream(node.url, session.path, headers=headers)
    assert stream.next().event == "snapshot"
    return stream


def wait_until_both_listen(cluster):
    """A node is ready before it listens."""
    wait_until(lambda: cluster.sql(f"SELECT count(*) {LISTENING} AND state = 'idle'") == "2")


def test_changes_are_the_other_nodes_answers(cluster, reader, session, proxy):
    wait_until_both_listen(cluster)
    before = proxy.notifications
    with opened(reader, session) as stream:
        answers = [session.push("a", flow="f", animated=False), session.present("b"), session.do("finish")]
        assert [(each.event, each.data) for each in stream.until(4)] == [("change", each) for each in answers]
    wait_until(lambda: proxy.notifications > before)


def test_racing_commands_on_both_nodes_come_in_order(writer, reader, session):
    with opened(reader, session) as far, opened(writer, session) as near:
        sent = at_once([writer, reader], 16, lambda own, n: own.post(f"{session.path}/push", {"screen": "a"}, ADMIN))
        answers = sorted((answer.expect() for answer in sent), key=lambda answer: answer["revision"])
        for stream in (far, near):
            assert [message.data for message in stream.until(17)] == answers


@pytest.mark.parametrize("deleted_nearby", [False, True])
def test_a_command_followed_at_once_by_a_delete_comes_before_the_end(writer, reader, session, deleted_nearby):
    with opened(reader, session) as far, opened(writer, session) as near:
        last = session.push("last", flow="leaving")
        assert move(session, reader if deleted_nearby else writer).client.delete(session.path).status == 204
        change, end = messages = list(far)
        assert messages == list(near)
    assert (change.data, end.event) == (last, "end")
    assert [event["flow"] for event in end.data["events"] if event["type"] == "coordinatorEnded"] == ["leaving", "app"]


def test_expiry_ends_the_streams_of_every_node(writer, reader, client):
    session = Session.create(client, {"screen": "home", "ttl": OUTLASTS_A_STALL_SECONDS})
    with opened(reader, session) as far, opened(writer, session) as near:
        (end,) = messages = list(far)
        assert messages == list(near)
    assert (end.event, {event["reason"] for event in end.data["events"]}) == ("end", {"expired"})


def test_a_revoked_stream_hears_nothing_that_follows(reader, session):
    with opened(reader, session, bearer(session.state["token"])) as stream:
        assert session.client.delete(f"{session.path}/tokens").status == 204
        session.push("private")
        assert list(stream) == []


def test_a_stream_resumes_on_another_node(reader, session):
    answers = [session.push(name) for name in "abc"]
    with Stream(reader.url, session.path, headers={**ADMIN, "Last-Event-ID": "2"}) as stream:
        answers.append(session.push("d"))
        assert [message.data for message in stream.until(5)] == answers[1:]


def test_a_node_listens_again_after_losing_that_connection(cluster, listener, session):
    wait_until_both_listen(cluster)
    with opened(listener, session) as stream:
        assert cluster.sql(f"SELECT pg_terminate_backend(pid, 10000) {LISTENING}") == "t\nt"
        assert session.push("detail") == stream.next().data
    wait_until_both_listen(cluster)


def test_once_streams_have_had_their_time_a_deleted_sessions_rows_are_erased(cluster, client, session):
    kept = Session.create(client)
    assert client.delete(session.path).status == 204
    cluster.sql(f"UPDATE backstack_sessions SET review_at = 0 WHERE id IN ('{session.id}', '{kept.id}')")
    rows = "SELECT id FROM backstack_sessions UNION SELECT session FROM backstack_entries"
    wait_until(lambda: session.id not in cluster.sql(rows))
    assert len(kept.history()) == 1
