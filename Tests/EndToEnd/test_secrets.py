"""Passwords and secrets reach the services that need them, and nothing else."""

import base64
import hashlib
import json
import re

import pytest

from harness import AppSession, Stream, app_file, complaint, put_app, run, wait_until
from harness.backend import Backend, reply

FLOWS = """
main:
  start: [push: home, present: {flow: signIn}]
  screens: {home: {}}
signIn:
  start: login
  outcomes: [done]
  screens:
    login:
      actions:
        submit:
          data: {password: {type: string, format: password}}
          do:
            - call: {service: accounts, path: "/logins/${data.password}", body: "${data.password}"}
              on:
                ok:
                  - set: {context.secret.token: "${result.token}", state.secret.password: "${data.password}"}
                  - push: code
                rejected: [reject: {field: password, message: Wrong.}]
    code:
      actions:
        prove:
          - call: {service: accounts, path: /proofs, body: ["${context.secret}", "${state.secret}"]}
            on: {ok: []}
        done: [finish: {outcome: done, result: {all: ["${context}", "${state}"]}}]
"""
GIVEN, PASSWORD, TOKEN, LATER = (f"hush-hush-{name}" for name in ("given", "password", "token", "later"))
ALL_SECRETS = [{"given": GIVEN, "token": TOKEN, "later": LATER}, {"password": PASSWORD}]


@pytest.fixture
def accounts():
    with Backend() as backend:
        backend.script = reply(200, {"token": TOKEN})
        yield backend


@pytest.fixture
def receiver():
    with Backend() as backend:
        yield backend


@pytest.fixture
def server(start_server, accounts, receiver):
    flags = (f"--service=accounts={accounts.url}", "--webhook", receiver.url, "--log-commands")
    env = {"BACKSTACK_SECRET": "11" * 32, "BACKSTACK_SERVICE_ACCOUNTS_HEADERS": "X-Key: hush-hush-header"}
    return start_server(*flags, env=env)


@pytest.fixture
def app(client):
    put_app(client, "door", app_file("door", FLOWS)).expect()
    body = {"app": "door", "user": "plain-user", "context": {"secret": {"given": GIVEN}}}
    return AppSession.create(client, body, {"Idempotency-Key": "create"})


def submission(password):
    return {"action": "submit", "data": {"password": password}}


def sign_in(app):
    """Gives the session secrets in each remaining way, and returns the answers."""
    return [
        app.do("send", submission(PASSWORD), {"Idempotency-Key": "submit"}),
        app.do("set", {"context": {"secret": {"later": LATER}}}, {"Idempotency-Key": "set"}),
    ]


def secrets_held(app, accounts):
    app.act("prove")
    return accounts.requests[-1].json


def test_nothing_that_the_server_says_holds_a_secret(server, client, app, accounts, receiver):
    said = [app.state]
    with Stream(server.url, app.path) as stream:
        for status, code in ((401, "invalid_data"), (500, "flow_error")):
            accounts.script = reply(status, {"echo": PASSWORD})
            said.append(app.refuses("send", submission(PASSWORD), 422, code))
        said.append(app.refuses("send", submission([PASSWORD]), 422, "invalid_data"))
        said.append(app.send("send", json.dumps(submission(PASSWORD)).encode()[:-3]).problem(400, "invalid_json"))
        accounts.script = reply(200, {"token": TOKEN})
        said += sign_in(app)
        assert secrets_held(app, accounts) == ALL_SECRETS
        said += [app.inspect(), app.act("done"), app.history(), client.items("/v1/sessions")]
        said += [message.data for message in stream.until(app.revision)]
    said += [client.get(f"{app.path}?revision={past + 1}&inspect=true").expect() for past in range(app.revision)]
    said += [receiver.received(1)[0].json, client.get("/metrics").body.decode()]
    server.stop()
    assert all(word in server.log for word in (app.id, "a call failed", "refused"))
    # With its hyphen, since a request id in the log may spell the word alone.
    assert "hush-" not in json.dumps([said, server.log, server.output])


def test_secrets_outlast_a_crash(server, app, accounts):
    sign_in(app)
    server.kill()
    server.start()
    assert secrets_held(app, accounts) == ALL_SECRETS


def test_secrets_are_merged_removed_and_migrated_like_other_values(client, app, accounts):
    sign_in(app)
    app.set(secret={"given": None, "token": "new"})
    put_app(client, "door", app_file("door", FLOWS, defaults={"added": 1})).expect()
    assert app.do("migrate")["appVersion"] == 2
    assert secrets_held(app, accounts) == [{"token": "new", "later": LATER}, {"password": PASSWORD}]


def test_a_command_that_changes_nothing_is_no_revision_though_secrets_are_sealed_afresh(app):
    sign_in(app)
    app.changes_nothing("set", {"context": {"secret": {"later": LATER}}})


@pytest.mark.sqlite
def test_the_wrong_server_secret_is_reported_and_destroys_nothing(server, app, accounts):
    sign_in(app)
    right, server.env["BACKSTACK_SECRET"] = server.env["BACKSTACK_SECRET"], "22" * 32
    server.restart()
    wait_until(lambda: "first used with another secret" in server.log)
    app.refuses("send", {"action": "prove"}, 500, "internal")
    server.env["BACKSTACK_SECRET"] = right
    server.restart()
    assert secrets_held(app, accounts) == ALL_SECRETS


@pytest.mark.parametrize("secret", ["hush", "1" * 63, "1" * 66, "g" * 64])
def test_a_malformed_server_secret_stops_the_start(tmp_path, secret):
    line = complaint(run(tmp_path, "serve", "--port", "0", env={"BACKSTACK_SECRET": secret}))
    assert "BACKSTACK_SECRET" in line
    assert secret not in line


def spellings(secret):
    """As it is, in hex, and in base64 at each alignment."""
    return [secret, secret.hex().encode(), *(base64.b64encode(secret[skip:][:6]) for skip in range(3))]


@pytest.mark.sqlite
def test_sqlite_files_hold_no_secret_and_no_plain_hash_of_one(server, app, receiver):
    sign_in(app)
    with receiver.holding():
        app.act("done")
        server.kill()
    stored = b"".join(file.read_bytes() for file in server.folder.glob(f"{server.store.name}*"))
    assert b"plain-user" in stored
    guesses = [PASSWORD, json.dumps(submission(PASSWORD), separators=(",", ":"))]
    hashes = [hashlib.sha256(guess.encode()).digest() for guess in guesses]
    for secret in (b"hush-hush", *hashes):
        assert [spelling for spelling in spellings(secret) if spelling in stored] == []


@pytest.mark.sqlite
def test_sqlite_gets_a_private_secret_beside_it_which_lasts(server, app, accounts):
    del server.env["BACKSTACK_SECRET"]
    server.flags += ("--store", "fresh.db")
    server.restart()
    put_app(app.client, "door", app_file("door", FLOWS)).expect()
    fresh = AppSession.create(app.client, {"app": "door", "context": {"secret": {"given": GIVEN}}})
    sign_in(fresh)
    server.restart()
    assert secrets_held(fresh, accounts) == ALL_SECRETS
    file = server.folder / "fresh.db.secret"
    assert re.fullmatch(r"[0-9a-f]{64}\n?", file.read_text())
    assert file.stat().st_mode & 0o777 == 0o600
