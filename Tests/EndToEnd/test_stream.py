"""What a session's event stream says, and where it starts."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from harness import Message, Session, Stream
from harness.server import OUTLASTS_A_STALL_SECONDS
from harness.session import at_rest

ASKING = """
main:
  start: home
  screens:
    home:
      actions:
        ask: [{present: {flow: child}, on: {done: [note: answered]}}]
child:
  outcomes: [done]
  start: inner
  screens: {inner: {actions: {end: [finish: {outcome: done, result: {code: hush}}]}}}
"""


def snapshot(answer):
    return Message("snapshot", at_rest(answer))


def changes(answers):
    return [Message("change", answer) for answer in answers]


def retitle(session, times):
    return [session.do("update", {"title": str(session.revision)}) for _ in range(times)]


def wander(session):
    return [
        session.do("reset", {"tabs": [{"tab": "one", "screen": "a"}, {"tab": "two", "screen": "b"}]}),
        session.push("c", flow="C", params={"n": 2**62, "none": None}),
        session.do("select-tab", {"tab": "two"}),
        session.present("d", flow="D", animated=False),
        session.do("batch", {"commands": [{"command": "present", "screen": "e", "flow": "E"}] * 2}),
        session.do("finish", {"result": {"ok": True}}),
        session.do("dismiss", {"all": True}),
    ]


def test_a_snapshot_is_followed_by_each_commands_answer(server, session):
    before = session.push("detail", animated=False)
    with Stream(server.url, session.path) as stream:
        assert stream.headers["Cache-Control"] == "no-store"
        answers = wander(session)
        assert stream.until(session.revision) == [snapshot(before), *changes(answers)]


def test_what_makes_no_revision_of_this_session_makes_no_message(server, client, session):
    key = {"Idempotency-Key": "tap"}
    with Stream(server.url, session.path, "?after=1") as stream:
        first = session.do("push", {"screen": "a"}, key)
        assert session.send("push", {"screen": "a"}, key).headers["Idempotency-Replayed"] == "true"
        session.refuses("dismiss", None, 409, "no_modal")
        session.changes_nothing("update", None, {"Idempotency-Key": "nothing"})
        wander(Session.create(client))
        second = session.push("b")
        assert stream.until(3) == changes([first, second])


@pytest.mark.parametrize("replayed", [False, True])
def test_animated_false_is_repeated(server, session, replayed):
    with Stream(server.url, session.path, "?after=1") as live:
        session.push("a", animated=False)
        session.push("b")
        with Stream(server.url, session.path, "?after=1") as late:
            messages = (late if replayed else live).until(3)
    assert [message.data.get("animated") for message in messages] == [False, None]


def test_no_text_breaks_the_data_line(server, session):
    text = "a\x85b\u2028c\u2029d\r\n\ndata: e"
    with Stream(server.url, session.path, "?after=1") as live:
        answer = session.push(text, flow=text, title=text, params={text: [text]})
        with Stream(server.url, session.path, "?after=1") as late, Stream(server.url, session.path) as fresh:
            assert [live.next(), late.next(), fresh.next()] == [*changes([answer, answer]), snapshot(answer)]
        session.client.delete(session.path)
        assert live.next().data["events"][0]["name"] == text


def test_an_app_sessions_results_stay_out_and_its_hidden_changes_are_revisions(server, play):
    app = play(ASKING)
    with Stream(server.url, app.path, "?after=1") as live:
        answers = [app.act("ask"), app.act("end"), app.set(word="hush")]
        with Stream(server.url, app.path, "?after=1") as late:
            messages = live.until(4)
            assert messages == late.until(4) == changes(answers)
    assert messages[-1].data["events"] == []
    assert "hush" in str(app.history())
    assert "hush" not in str(messages)


def test_the_end_of_an_app_session_leaves_out_a_kept_flows_result(server, play):
    app = play(ASKING.replace("[note: answered]", "{keep: true, do: [note: answered]}"))
    app.walk("ask", "end")
    with Stream(server.url, app.path) as stream:
        app.client.delete(app.path)
        _, end = stream
    assert [event["outcome"] for event in end.data["events"] if event.get("flow") == "child"] == ["done"]
    assert "hush" not in str(end)


@pytest.mark.parametrize("reason", ["deleted", "expired"])
def test_the_last_message_takes_the_session_apart(server, client, reason):
    ttl = OUTLASTS_A_STALL_SECONDS if reason == "expired" else 600
    session = Session.create(client, {"screen": "home", "flow": "mail", "ttl": ttl})
    with Stream(server.url, session.path) as stream:
        if reason == "deleted":
            assert client.delete(session.path).status == 204
        first, end = stream
    events = end.data["events"]
    assert [first, end] == [
        snapshot(session.state),
        Message("end", {"id": session.id, "revision": 2, "events": events}),
    ]
    assert [(event["type"], event["id"], event["reason"]) for event in events] == [
        ("screenRemoved", session.top["id"], reason),
        ("routerRemoved", session.router("home")["id"], reason),
        ("coordinatorEnded", session.coordinator("mail")["id"], reason),
        ("coordinatorEnded", session.coordinator("app")["id"], reason),
    ]
    client.get(f"{session.path}/events", {"Last-Event-ID": "2"}).problem(404, "session_not_found")


@pytest.mark.parametrize(
    ("query", "last_event_id", "first"),
    [("?after=0", None, 1), ("?after=2", None, 3), ("", "2", 3), ("?after=1", "5", 6), ("?after=5", "1", 2)],
)
def test_what_was_missed_is_replayed_and_the_header_beats_the_query(server, session, query, last_event_id, first):
    answers = [session.state, *wander(session)]
    with Stream(server.url, session.path, query, last_event_id and {"Last-Event-ID": last_event_id}) as stream:
        answers.append(session.push("live"))
        assert stream.until(session.revision) == changes(answers[first - 1 :])


def test_an_empty_last_event_id_is_none(server, session):
    with Stream(server.url, session.path, headers={"Last-Event-ID": ""}) as stream:
        assert stream.next() == snapshot(session.state)


@pytest.mark.parametrize("after", [2, 2**63 - 1])
def test_a_revision_that_has_not_happened_gets_a_snapshot(server, session, after):
    created = session.state
    with Stream(server.url, session.path, f"?after={after}") as stream:
        answer = session.push("a")
        assert stream.until(2) == [snapshot(created), *changes([answer])]


def test_replay_reaches_as_far_as_history_across_a_restart(start_server):
    server = start_server()
    session = Session.create(server.client())
    answers = [session.state, *wander(session), *retitle(session, 1010), *wander(session)]
    server.restart()
    oldest = session.revision - 999
    # History is stored in chapters of 64 revisions, the second of which starts at revision 2.
    for after in (oldest - 1, 64, 65, 66, session.revision - 1):
        with Stream(server.url, session.path, headers={"Last-Event-ID": str(after)}) as stream:
            assert stream.until(session.revision) == changes(answers[after:])
    # The creation stays in the store when the revisions that followed it have gone.
    for after in (0, 1, oldest - 2):
        with Stream(server.url, session.path, f"?after={after}") as stream:
            assert stream.next() == snapshot(session.state)


def test_readers_that_join_among_writers_see_no_gap_and_no_repeat(server, session):
    writers, each = 4, 40
    last = 2 + writers * each

    def write(writer):
        """Opens a stream now and then, while the other writers go on."""
        answers, streams = [], []
        with server.client() as own:
            for turn in range(each):
                answers.append(own.post(f"{session.path}/update", {"title": f"{writer}.{turn}"}).expect())
                if turn % 4 == writer:
                    after = answers[turn // 2]["revision"] if turn % 8 < 4 else None
                    query = f"?after={after}" if after else ""
                    streams.append((after, opened.enter_context(Stream(server.url, session.path, query))))
        return answers, streams

    with ExitStack() as opened, ThreadPoolExecutor(writers) as pool:
        written = list(pool.map(write, range(writers)))
        by_revision = {answer["revision"]: answer for answers, _ in written for answer in answers}
        by_revision[last] = session.send("push", {"screen": "last"}).expect()
        for after, stream in (pair for _, streams in written for pair in streams):
            messages = stream.until(last)
            if after is None:
                after = messages[0].revision
                assert messages.pop(0) == snapshot(by_revision[after])
            assert messages == changes(by_revision[revision] for revision in range(after + 1, last + 1))


@pytest.mark.parametrize("session_id", ["0" * 26, "short", "%00"])
def test_an_unknown_session_has_no_stream(client, session_id):
    client.get(f"/v1/sessions/{session_id}/events").problem(404, "session_not_found")


@pytest.mark.parametrize("value", ["latest", "1.5", "-1", "9" * 30])
def test_a_starting_point_that_is_no_revision_is_named(client, session, value):
    client.get(f"{session.path}/events?after={value}").problem(400, "invalid_request", "after")
    client.get(f"{session.path}/events", {"Last-Event-ID": value}).problem(400, "invalid_request", "Last-Event-ID")


def test_a_stream_cannot_be_deleted(client, session):
    answer = client.delete(f"{session.path}/events")
    answer.problem(405, "method_not_allowed")
    assert "GET" in answer.headers["Allow"]
