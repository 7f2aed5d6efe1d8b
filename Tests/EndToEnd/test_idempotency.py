"""Idempotency-Key: a retry gets the first answer and does nothing."""

import sqlite3
from contextlib import closing

import pytest

from harness import Session, at_once

PUSH = {"screen": "detail", "flow": "detail", "animated": False}


def key(name):
    return {"Idempotency-Key": name}


def check_replay(repeat, first):
    assert (repeat.status, repeat.json) == (first.status, first.json)
    assert repeat.headers["Idempotency-Replayed"] == "true"
    for header in ("ETag", "Location"):
        assert repeat.headers[header] == first.headers[header]


def test_a_repeat_gets_the_first_answer_even_after_later_commands(session):
    session.do("push", PUSH, key("tap"))
    first = session.answer
    check_replay(session.send("push", PUSH, key("tap")), first)
    session.do("reset", {"screen": "signin"})
    check_replay(session.send("push", PUSH, key("tap")), first)
    session.check_stored()


def test_a_key_is_the_same_quoted_or_bare(session):
    first = session.send("push", PUSH, key('"tap"'))
    check_replay(session.send("push", PUSH, key("tap")), first)


def test_a_repeat_is_not_refused_for_preconditions_that_its_first_run_outdated(session):
    body, headers = {**PUSH, "from": session.top["id"]}, {**key("tap"), "If-Match": '"1"'}
    session.do("push", body, headers)
    check_replay(session.send("push", body, headers), session.answer)


def test_a_key_cannot_be_used_for_another_body_or_command(session):
    session.do("push", PUSH, key("tap"))
    session.refuses("push", {**PUSH, "screen": "other"}, 422, "idempotency_mismatch", headers=key("tap"))
    session.refuses("present", PUSH, 422, "idempotency_mismatch", headers=key("tap"))


def test_a_refusal_does_not_use_up_its_key(session):
    session.refuses("back", None, 409, "at_root", headers=key("tap"))
    session.push("detail")
    assert session.do("back", None, key("tap"))["stack"] == ["home"]


def test_keys_belong_to_their_session(client):
    for session in (Session.create(client), Session.create(client)):
        assert session.do("push", PUSH, key("tap"))["revision"] == 2


def test_a_command_that_changed_nothing_still_does_nothing_when_repeated_later(session):
    session.push("list")
    session.changes_nothing("dismiss", {"all": True}, key("close"))
    first = session.answer
    session.present("signin")
    check_replay(session.send("dismiss", {"all": True}, key("close")), first)
    session.check_stored()


def test_a_session_remembers_its_last_hundred_keys(session):
    session.do("push", PUSH, key("oldest"))
    first = session.answer
    for number in range(99):
        session.do("update", {"title": str(number // 2)}, key(f"later-{number}"))  # every other one changes nothing
    check_replay(session.send("push", PUSH, key("oldest")), first)
    for number in range(100):
        session.do("update", None, key(f"latest-{number}"))
    assert session.do("push", PUSH, key("oldest"))["stack"] == ["home", "detail", "detail"]


def test_keys_survive_a_kill(start_server):
    server = start_server()
    client = server.client()
    session = Session.create(client, None, key("launch"))
    requests = [("/v1/sessions", None, key("launch"))]
    answers = [session.answer]
    for command, body in [("push", PUSH), ("back", None), ("dismiss", {"all": True})]:
        session.do(command, body, key(command))
        requests.append((f"{session.path}/{command}", body, key(command)))
        answers.append(session.answer)
    server.kill()
    server.restart()
    for request, first in zip(requests, answers, strict=True):
        check_replay(client.post(*request), first)
    session.refuses("push", {"screen": "other"}, 422, "idempotency_mismatch", headers=key("push"))


def test_a_key_outlasts_the_history_of_its_revision(start_server):
    server = start_server()
    session = Session.create(server.client(), None, key("launch"))
    created = session.answer
    session.do("push", PUSH, key("tap"))
    pushed = session.answer
    for letter in "ab" * 22:
        session.do("update", {"params": {"text": letter * 200_000}})
    session.client.get(f"{session.path}?revision=2").problem(404, "not_found")
    check_replay(session.send("push", PUSH, key("tap")), pushed)
    server.restart()
    check_replay(session.send("push", PUSH, key("tap")), pushed)
    check_replay(session.client.post("/v1/sessions", None, key("launch")), created)


def test_repeats_that_arrive_together_run_once_and_all_get_the_answer(server, session):
    answers = at_once(server, 16, lambda client, _: client.post(f"{session.path}/push", PUSH, key("tap")))
    (first,) = (answer for answer in answers if "Idempotency-Replayed" not in answer.headers)
    assert [answer.expect() for answer in answers] == [first.json] * 16
    session.accept(first)
    session.check_stored()


def test_a_repeated_creation_gives_the_same_session_as_it_first_was(client):
    session = Session.create(client, {"user": "repeated"}, key("first-launch"))
    first = session.answer
    session.push("detail")
    check_replay(client.post("/v1/sessions", {"user": "repeated"}, key("first-launch")), first)
    client.post("/v1/sessions", {"user": "other"}, key("first-launch")).problem(422, "idempotency_mismatch")
    assert len(client.items("/v1/sessions", user="repeated")) == 1


def test_creations_that_arrive_together_make_one_session(server, client):
    answers = at_once(server, 16, lambda own, _: own.post("/v1/sessions", {"user": "racing"}, key("race")))
    (listed,) = client.items("/v1/sessions", user="racing")
    assert {answer.expect(201)["id"] for answer in answers} == {listed["id"]}


def test_deleting_a_session_erases_the_answers_kept_for_its_keys(client):
    body = {"screen": "home", "params": {"private": True}}
    session = Session.create(client, body, key("erased"))
    session.do("push", PUSH, key("tap"))
    assert client.delete(session.path).status == 204
    session.send("push", PUSH, key("tap")).problem(404, "session_not_found")
    assert client.post("/v1/sessions", body, key("erased")).json.get("id") != session.id


@pytest.mark.sqlite
def test_a_repeat_whose_history_is_missing_is_told_of_damage_and_not_to_retry(start_server):
    server = start_server()
    creation, tap = {"Idempotency-Key": "first"}, {"Idempotency-Key": "tap"}
    push = f"/v1/sessions/{server.client().post('/v1/sessions', None, creation).expect(201)['id']}/push"
    server.client().post(push, {"screen": "a"}, tap).expect()
    server.stop()
    with closing(sqlite3.connect(server.store)) as store, store:
        store.execute("DELETE FROM entries")
    server.start()

    server.client().post("/v1/sessions", None, creation).problem(500, "internal")
    server.client().post(push, {"screen": "a"}, tap).problem(500, "internal")
    server.stop()
    assert [line["cause"] for line in server.logged(level="error")] == [
        f"a stored record is damaged: revision {revision} is missing from its history" for revision in (1, 2)
    ]
