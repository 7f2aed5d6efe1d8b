"""Fixtures that every test of the running server shares."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from uuid import uuid4

import pytest

pytest.register_assert_rewrite("harness")

from harness import AppSession, Client, Server, Session, app_file, put_app  # noqa: E402


@pytest.fixture(scope="module")
def server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    """One server for a whole test module, on a store of its own."""
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture
def start_server(tmp_path: Path) -> Iterator[Callable[..., Server]]:
    """Starts servers that last for one test, each in a folder of its own."""
    with ExitStack() as servers:
        started: list[Server] = []

        def start(*flags: str, env: Mapping[str, str] | None = None) -> Server:
            folder = tmp_path / f"server-{len(started)}"
            started.append(servers.enter_context(Server(folder, *flags, env=env)))
            return started[-1]

        yield start


@pytest.fixture
def client(server: Server) -> Iterator[Client]:
    with server.client() as connected:
        yield connected


@pytest.fixture
def session(client: Client) -> Session:
    """A new session on its first screen, `home`."""
    return Session.create(client)


@pytest.fixture
def app_name() -> str:
    """A name that no other test publishes under."""
    return f"app{uuid4().hex}"


@pytest.fixture
def play(client: Client, app_name: str) -> Callable[..., Session]:
    """Publishes an `app_file` and starts a session of it, with any other fields of creation."""

    def start(flows: str, links: str = "", defaults: object = None, **fields: object) -> Session:
        put_app(client, app_name, app_file(app_name, flows, links, defaults)).expect()
        return AppSession.create(client, {"app": app_name, **fields})

    return start
