"""Making things happen together, and waiting for them without guessing how long they take."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from .client import Answer, Client
from .server import PATIENCE_SECONDS, Server

Value = TypeVar("Value")


def at_once(servers: Server | Sequence[Server], count: int, send: Callable[[Client, int], Answer]) -> list[Answer]:
    """Calls `send` on that many connections at the same moment, each with its number. Several servers share them."""
    nodes = [servers] if isinstance(servers, Server) else servers
    all_connected = threading.Barrier(count, timeout=PATIENCE_SECONDS)

    def connect_and_send(number: int) -> Answer:
        with nodes[number % len(nodes)].client() as client:
            client.connection.connect()
            all_connected.wait()
            return send(client, number)

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(connect_and_send, range(count)))


def wait_until(probe: Callable[[], Value | None]) -> Value:
    """Returns the first true value that `probe` gives."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := probe()):
        assert time.monotonic() < deadline, f"still waiting after {PATIENCE_SECONDS} seconds"
        time.sleep(0.005)
    return value
