"""`backstack backup`, and starting from what it wrote."""

import shutil
import stat
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import Server, Session, bearer, complaint, run, wait_until
from harness.access import ADMIN, KEYED, PUBLIC_APP, publish_public_app

pytestmark = pytest.mark.sqlite


def test_a_backup_under_writes_restores_all_that_was_answered_before_it(start_server, tmp_path):
    live = start_server(env=KEYED)
    shopper = Session.create(publish_public_app(live), PUBLIC_APP)
    busy = Session.create(live.client(ADMIN))
    enough = threading.Event()

    def write():
        while not enough.is_set():
            busy.do("update", {"title": str(busy.revision + 1)})

    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(write)
        try:
            wait_until(lambda: busy.revision > 20)
            answered = busy.revision
            done = run(live.folder, "backup", str(tmp_path / "copy.db"))
        finally:
            enough.set()
        writing.result()
    assert done.returncode == 0, done.stderr
    assert "secret" in done.stdout.lower()
    (copy,) = tmp_path.glob("copy.db*")
    assert stat.S_IMODE(copy.stat().st_mode) == 0o600

    shutil.copy(live.folder / "backstack.db.secret", tmp_path / "copy.db.secret")
    with Server(tmp_path / "restored", "--store", str(copy), env=KEYED) as restored:
        admin = restored.client(ADMIN)
        state = admin.get(busy.path).expect()
        assert state["revision"] >= answered
        assert state["routers"][0]["screens"][0]["title"] == str(state["revision"])
        assert admin.items(f"{busy.path}/history")[-1]["revision"] == state["revision"]
        phone = restored.client(bearer(shopper.state["token"]))
        assert phone.post(f"{shopper.path}/send", {"action": "next"}).expect()["stack"] == ["home", "detail"]


def test_a_backup_overwrites_nothing(server, session, tmp_path):
    (tmp_path / "old.db").write_text("last week")
    for target in (tmp_path / "old.db", server.store):
        assert target.name in complaint(run(tmp_path, "backup", str(target), "--store", str(server.store)))
    assert (tmp_path / "old.db").read_text() == "last week"
    session.push("detail")


def test_a_backup_that_fails_names_the_cause_and_leaves_no_file(server, tmp_path):
    (tmp_path / "notes.txt").write_text("Buy milk.\n" * 100)
    for store, named in (("missing.db", "missing.db"), ("notes.txt", "notes.txt"), ("memory", "SQLite file")):
        assert named in complaint(run(tmp_path, "backup", "copy.db", env={"BACKSTACK_STORE": store}))
    assert "missing/copy.db" in complaint(run(tmp_path, "backup", "missing/copy.db", "--store", str(server.store)))
    assert "FILE" in complaint(run(tmp_path, "backup"))
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]
