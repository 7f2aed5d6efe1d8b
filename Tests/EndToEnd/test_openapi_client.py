"""A client that a public generator makes from the document does the main job."""

import subprocess
import sys
from importlib import import_module

import pytest

from harness import put_app
from harness.access import ADMIN, API_KEY, KEYED
from harness.server import PROJECT

pytestmark = pytest.mark.sqlite


@pytest.fixture
def generated(tmp_path, monkeypatch):
    """Imports a module of the generated package."""
    (tmp_path / "config.yaml").write_text("post_hooks: []\n")
    generate = [sys.executable, "-m", "openapi_python_client", "generate", "--meta", "none", "--config", "config.yaml"]
    subprocess.run([*generate, "--path", PROJECT / "Public/openapi.json"], cwd=tmp_path, check=True)
    monkeypatch.syspath_prepend(tmp_path)
    return lambda name: import_module(f"backstack_client.{name}")


def test_the_main_job(start_server, generated):
    server = start_server(env=KEYED)
    put_app(server.client(ADMIN), "signup", (PROJECT / "Public/examples/signup.yaml").read_bytes()).expect()
    models, connect = generated("models"), generated("client").AuthenticatedClient
    create, push, back, send = (
        generated(f"api.{name}").sync
        for name in ("sessions.create_session", "navigation.push", "navigation.back", "actions.send")
    )

    with connect(server.url, API_KEY) as backend:
        session = create(client=backend, body=models.NewSession(screen="inbox"))
        pushed = push(session.id, client=backend, body=models.PushCommand(screen="thread", flow="mail"))
        assert pushed.stack == ["inbox", "thread"]
        assert pushed.coordinator_tree.children[0].flow == "mail"

        removed, ended = back(session.id, client=backend, body=models.BackCommand(from_=pushed.top)).events
        assert (type(removed), type(ended)) == (models.ScreenRemoved, models.CoordinatorEnded)
        assert (removed.name, ended.outcome) == ("thread", "cancelled")

        refusal = back(session.id, client=backend, body=models.BackCommand())
        assert (refusal.code, refusal.session.stack) == (models.ProblemCode.AT_ROOT, ["inbox"])

        session = create(client=backend, body=models.NewSession(app="signup"), preview=True)

    with connect(server.url, session.token) as phone:
        answer = send(session.id, client=phone, body=models.SendCommand(action="signUp"), idempotency_key="tap-1")
        assert answer.stack == ["credentials"]
        assert answer.events == session.previews[0].events
