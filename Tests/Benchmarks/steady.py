"""Sessions come, are used and expire at a fixed rate. Whatever the server holds should stop growing."""

import selectors
import socket
import sys
import time
from contextlib import closing
from pathlib import Path
from typing import cast

from . import sessions, streams
from .bench import Bench
from .client import Client
from .figure import Figure
from .process import Process

SESSIONS_PER_SECOND = 50
COMMANDS_PER_SESSION = 10
TTL_SECONDS = 5
LEVEL_PERCENT = 10
GAUGES = (("resident memory", "MB"), ("open files", "files"), ("store", "MB"), ("WAL", "MB"))


def run(bench: Bench) -> list[Figure]:
    samples: list[tuple[float, ...]] = []
    expired = 0
    with (
        bench.new_store() as store,
        bench.serve("--store", store) as server,
        closing(Client(server)) as client,
        selectors.DefaultSelector() as readers,
    ):
        started = time.monotonic()
        count = bench.steady_seconds * SESSIONS_PER_SECOND
        for number in range(count):
            time.sleep(max(0, started + number / SESSIONS_PER_SECOND - time.monotonic()))
            stream = _visit(server, client)
            # Half of the readers leave, and half stay until the session expires.
            if number % 2:
                stream.close()
            else:
                readers.register(stream, selectors.EVENT_READ)
            expired += _close_ended(readers)
            if number % (SESSIONS_PER_SECOND // 5) == 0:
                samples.append(_sample(server, store))
            if number % (SESSIONS_PER_SECOND * 30) == 0:
                values = (f"{name} {value:,.1f}" for (name, _), value in zip(GAUGES, samples[-1], strict=True))
                print(f"steady at {number // SESSIONS_PER_SECOND} s: {', '.join(values)}", file=sys.stderr)
        rate = count / (time.monotonic() - started)
        for key in list(readers.get_map().values()):
            cast(socket.socket, key.fileobj).close()
    return [
        Figure(f"sessions created, for {bench.steady_seconds} s", rate, "a second"),
        Figure("streams ended by the server", expired, "streams"),
        *_levels(samples),
    ]


def _visit(server: Process, client: Client) -> socket.socket:
    session = client.create({"ttl": TTL_SECONDS})
    stream = streams.open_stream(server, session)
    for command, body in sessions.PUSH_AND_BACK * (COMMANDS_PER_SESSION // 2):
        client.post(f"/{session}/{command}", body)
    return stream


def _close_ended(readers: selectors.BaseSelector) -> int:
    ready = [cast(socket.socket, key.fileobj) for key, _ in readers.select(0)]
    ended = [stream for stream in ready if not streams.drain(stream)]
    for stream in ended:
        readers.unregister(stream)
        stream.close()
    return len(ended)


def _sample(server: Process, store: Path) -> tuple[float, ...]:
    sizes = (file.stat().st_size / 2**20 for file in (store, Path(f"{store}-wal")))
    return (server.resident_kilobytes() / 1024, server.open_files(), *sizes)


def _levels(samples: list[tuple[float, ...]]) -> list[Figure]:
    """Compares peaks, because sweeps and checkpoints make some of the gauges rise and fall."""
    third = len(samples) // 3
    figures = []
    for (name, unit), values in zip(GAUGES, zip(*samples, strict=True), strict=True):
        middle, last = max(values[third:-third]), max(values[-third:])
        figures += [
            Figure(f"{name}, peak of the middle third", middle, unit),
            Figure(f"{name}, peak of the last third", last, unit),
            Figure(f"{name} levels off: growth", (last / middle - 1) * 100, "%", LEVEL_PERCENT),
        ]
    return figures
