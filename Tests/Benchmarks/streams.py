"""What an idle event stream costs, and how soon a stream hears of a command."""

import json
import select
import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection

from . import database, sessions
from .bench import Bench
from .figure import Figure
from .process import BenchmarkError, Process

PATIENCE_SECONDS = 30


def idle_memory(bench: Bench) -> list[Figure]:
    """One stream to a session. The sessions are made first, so that their memory is not counted."""
    with bench.backstack() as server:
        ids = sessions.create(server, bench.stream_count)
        before = server.resident_kilobytes()
        with held_open(server, ids) as streams:
            # A heartbeat on each shows that all are still open, and takes in whatever sending one costs.
            for stream in streams:
                _read_past(stream, b"\n\n")
            growth = server.resident_kilobytes() - before
    return [Figure(f"memory of each of {len(ids):,} idle streams", growth / len(ids), "KB", at_most=32)]


def delay_on_one_node(bench: Bench) -> list[Figure]:
    with bench.backstack() as server:
        return _delay(server, server, bench.seconds, median_target_ms=5)


def delay_across_nodes(bench: Bench) -> list[Figure]:
    with database.fresh(bench.directory) as env, bench.serve(env=env) as one, bench.serve(env=env) as other:
        return _delay(one, other, bench.seconds, median_target_ms=50)


@contextmanager
def held_open(server: Process, ids: list[str]) -> Iterator[list[socket.socket]]:
    with ExitStack() as opened:
        yield [opened.enter_context(open_stream(server, session)) for session in ids]


def drain(stream: socket.socket) -> bool:
    """Reads what has arrived, without waiting, and tells whether the stream goes on."""
    stream.setblocking(False)
    try:
        while (piece := stream.recv(65536)) and b"event: end" not in piece:
            pass
    except BlockingIOError:
        return True
    except ConnectionError:
        pass
    return False


def _delay(server: Process, streamer: Process, seconds: int, median_target_ms: int) -> list[Figure]:
    """One command at a time, on a session with one reader. `streamer` is `server`, or another node."""
    [session] = sessions.create(server, 1)
    delays: list[float] = []
    client = HTTPConnection(server.address, timeout=PATIENCE_SECONDS)
    with open_stream(streamer, session) as stream, closing(client):
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            for command, body in sessions.PUSH_AND_BACK:
                client.request("POST", f"/v1/sessions/{session}/{command}", json.dumps(body).encode())
                delays.append(_time_between_answer_and_message(client, stream) * 1e3)
    delays.sort()
    return [
        Figure(f"from an answer to its message, p{rank}", delays[len(delays) * rank // 100], "ms", target)
        for rank, target in ((50, median_target_ms), (99, None))
    ]


def _time_between_answer_and_message(client: HTTPConnection, stream: socket.socket) -> float:
    """Reads neither until both have begun to arrive, so that reading one does not make the other look late."""
    arrivals: dict[socket.socket, float] = {}
    while waiting := [each for each in (client.sock, stream) if each not in arrivals]:
        ready, _, _ = select.select(waiting, [], [], PATIENCE_SECONDS)
        now = time.perf_counter()
        if not ready:
            raise BenchmarkError("a command's answer or message did not come")
        if stream in ready and b"id: " not in (peeked := stream.recv(4096, socket.MSG_PEEK)):
            stream.recv(len(peeked))  # a heartbeat
            ready.remove(stream)
        arrivals.update(dict.fromkeys(ready, now))
    seconds = arrivals[stream] - arrivals[client.sock]
    if client.getresponse().read().strip() not in _read_past(stream, b"}\n\n"):
        raise BenchmarkError("a message differs from its command's answer")
    return seconds


def open_stream(server: Process, session: str) -> socket.socket:
    """A stream whose snapshot has been read."""
    host, _, port = server.address.partition(":")
    stream = socket.create_connection((host, int(port)), PATIENCE_SECONDS)
    stream.sendall(f"GET /v1/sessions/{session}/events HTTP/1.1\r\nHost: {server.address}\r\n\r\n".encode())
    if b"event: snapshot" not in _read_past(stream, b"}\n\n", b"problem+json"):
        raise BenchmarkError("the server refused a stream")
    return stream


def _read_past(stream: socket.socket, *marks: bytes) -> bytes:
    received = b""
    while not any(mark in received for mark in marks):
        if not (piece := stream.recv(65536)):
            raise BenchmarkError("the server closed a stream")
        received += piece
    return received
