"""The limit on open files, which is the limit on connections."""

import os
import resource
import select
import socket
from contextlib import ExitStack
from pathlib import Path

import pytest

from harness import Session, wait_until
from harness.server import PATIENCE_SECONDS

pytestmark = pytest.mark.sqlite

LIMIT = 100


def processor_seconds(server):
    user, system = Path(f"/proc/{server.process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def test_the_soft_limit_is_raised_to_the_hard_one(start_server):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard - 1, hard))
    try:
        server = start_server()
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
    assert resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE) == (hard, hard)


def test_at_the_limit_new_clients_wait_without_spinning_the_server_and_old_ones_are_served(start_server):
    server = start_server()
    session = Session.create(server.client())
    resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (LIMIT, LIMIT))
    address = (server.host, server.port)

    with ExitStack() as crowd:
        for _ in range(2 * LIMIT):
            crowd.enter_context(socket.create_connection(address, PATIENCE_SECONDS))
        last = socket.create_connection(address, PATIENCE_SECONDS)
        last.sendall(b"GET /healthz HTTP/1.0\r\nHost: localhost\r\n\r\n")
        wait_until(lambda: len(list(Path(f"/proc/{server.process.pid}/fd").iterdir())) >= LIMIT)

        before = processor_seconds(server)
        assert select.select([last], [], [], 1)[0] == []
        assert processor_seconds(server) - before < 0.25
        session.push("served")

    with last, last.makefile("rb") as reply:
        assert reply.readline().split()[1] == b"200"
