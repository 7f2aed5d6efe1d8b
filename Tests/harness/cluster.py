"""Several servers on one PostgreSQL database."""

from collections.abc import Mapping
from contextlib import ExitStack
from itertools import count
from pathlib import Path

from .postgres import Postgres
from .server import Server
from .session import Session

SECRET = "c1" * 32


def node_environment(url: str) -> dict[str, str]:
    return {"BACKSTACK_STORE": url, "BACKSTACK_SECRET": SECRET}


class Cluster(ExitStack):
    """A new database. Its nodes are killed when the block ends."""

    def __init__(self, folder: Path, postgres: Postgres) -> None:
        super().__init__()
        self.postgres = postgres
        self.url = postgres.create_database()
        self._folder = folder
        self._numbers = count()

    def node(self, *flags: str, env: Mapping[str, str] | None = None, url: str | None = None) -> Server:
        """Starts a node. `url` is another way to the database, such as a proxy's."""
        settings = {**node_environment(url or self.url), **(env or {})}
        return self.enter_context(Server(self._folder / f"node-{next(self._numbers)}", *flags, env=settings))

    def nodes(self, number: int, *flags: str, env: Mapping[str, str] | None = None) -> list[Server]:
        return [self.node(*flags, env=env) for _ in range(number)]

    def sql(self, statement: str) -> str:
        return self.postgres.sql(self.url, statement)


def move(session: Session, node: Server) -> Session:
    """Sends the session's requests to that node from now on, as a load balancer may."""
    session.client = node.client(session.client.headers)
    return session
