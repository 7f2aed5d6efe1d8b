"""Fixtures that every test of the running server shares."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from uuid import uuid4

import pytest

pytest.register_assert_rewrite("harness")

from harness import AppSession, Client, Server, Session, app_file, put_app  # noqa: E402
from harness.backend import Backend  # noqa: E402
from harness.cluster import Cluster, node_environment  # noqa: E402
from harness.postgres import Postgres  # noqa: E402
from harness.webhooks import wait_until_delivered  # noqa: E402

NewStore = Callable[[], dict[str, str]]


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--store", choices=["sqlite", "postgres"], default="sqlite", help="what the servers store in")


def pytest_configure() -> None:
    """Other people's HTTP clients would send their requests for loopback to this machine's proxy."""
    others = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
    if others != "*":
        os.environ["no_proxy"] = ",".join(filter(None, ["127.0.0.1", "localhost", others]))


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Function]) -> None:
    """The run on PostgreSQL leaves out the tests that `--store` makes no difference to."""
    if config.getoption("store") == "postgres":
        left_out = {item for item in items if "new_store" not in item.fixturenames or item.get_closest_marker("sqlite")}
        config.hook.pytest_deselected(items=list(left_out))
        items[:] = [item for item in items if item not in left_out]


@pytest.fixture(scope="session")
def postgres() -> Iterator[Postgres]:
    """One instance for the whole run. A test that stops it must start it again."""
    with Postgres() as instance:
        yield instance


@pytest.fixture(scope="session")
def new_store(request: pytest.FixtureRequest) -> NewStore:
    """Gives the environment that puts a server on an empty store of the kind that `--store` names."""
    if request.config.getoption("store") == "sqlite":
        return dict
    instance = request.getfixturevalue("postgres")
    return lambda: node_environment(instance.create_database())


@contextmanager
def server_starter(parent: Path, new_store: NewStore) -> Iterator[Callable[..., Server]]:
    with ExitStack() as servers:
        folders = (parent / f"server-{number}" for number in count())

        def start(*flags: str, env: Mapping[str, str] | None = None) -> Server:
            return servers.enter_context(Server(next(folders), *flags, env={**new_store(), **(env or {})}))

        yield start


@pytest.fixture
def start_server(tmp_path: Path, new_store: NewStore) -> Iterator[Callable[..., Server]]:
    """Starts servers that last for one test, each in a folder and on a store of its own."""
    with server_starter(tmp_path, new_store) as start:
        yield start


@pytest.fixture(scope="module")
def start_module_server(
    tmp_path_factory: pytest.TempPathFactory, new_store: NewStore
) -> Iterator[Callable[..., Server]]:
    """As `start_server`, for servers that last for a whole test module."""
    with server_starter(tmp_path_factory.mktemp("module"), new_store) as start:
        yield start


@pytest.fixture(scope="module")
def server(start_module_server: Callable[..., Server]) -> Server:
    return start_module_server()


@pytest.fixture
def cluster(tmp_path: Path, postgres: Postgres) -> Iterator[Cluster]:
    """An empty PostgreSQL database, on which a test starts its nodes."""
    with Cluster(tmp_path, postgres) as nodes:
        yield nodes


@pytest.fixture
def client(server: Server) -> Iterator[Client]:
    with server.client() as connected:
        yield connected


@pytest.fixture
def session(client: Client) -> Session:
    """A new session on its first screen, `home`."""
    return Session.create(client)


@pytest.fixture
def bank() -> Iterator[Backend]:
    """A service for one test's calls."""
    with Backend() as backend:
        yield backend


@pytest.fixture(scope="module")
def listening() -> Iterator[Backend]:
    """A backend that lasts as long as a module's server, which is started with its address."""
    with Backend() as backend:
        yield backend


@pytest.fixture
def receiver(listening: Backend, client: Client) -> Iterator[Backend]:
    """`listening` as the server's webhook receiver, once the earlier tests' webhooks have all come."""
    wait_until_delivered(client)
    listening.reset()
    yield listening
    listening.reset()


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
