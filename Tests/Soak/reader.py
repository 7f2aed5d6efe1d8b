"""A stream's reader that resumes on any node."""

from contextlib import closing, suppress
from http.client import HTTPException

from harness.client import connect
from harness.mirror import Mirror
from harness.stream import parse

from .arena import PATIENCE_SECONDS, attempts

HEARTBEAT_SECONDS = 5


class Reader:
    def __init__(self, arena, dice, created):
        self.mirror = Mirror()
        self.mirror.follow(created["events"])
        self.revision = created["revision"]
        self._path = f"/v1/sessions/{created['id']}/events"
        self._arena = arena
        self._dice = dice

    def follow_until(self, screen):
        for _ in attempts(f"{self._path} after revision {self.revision}"):
            node = self._dice.choice(self._arena.nodes)
            with closing(connect(node.url, None)) as connection, suppress(ConnectionError, HTTPException):
                connection.request("GET", self._path, headers={"Last-Event-ID": str(self.revision)})
                response = connection.getresponse()
                if response.status == 503:
                    continue
                assert response.status == 200, response.read()
                self._arena.tally.add("streams opened")
                for message in messages(response):
                    self._apply(message)
                    if message.data["stack"][-1] == screen:
                        self._arena.tally.add("streams read to the end")
                        return

    def _apply(self, message):
        # All of the history is kept, so a snapshot would only hide a gap.
        assert (message.event, message.revision) == ("change", self.revision + 1), self._path
        self.revision = message.revision
        self.mirror.follow(message.data["events"])
        self.mirror.check_matches(message.data)
        self._arena.tally.add("stream messages")


def messages(response):
    """Drops a message that was cut short, as an `EventSource` does."""
    block, heartbeats = b"", 0
    for line in response:
        if line != b"\n":
            block += line
        elif block.startswith(b":"):
            block, heartbeats = b"", heartbeats + 1
            assert heartbeats * HEARTBEAT_SECONDS < PATIENCE_SECONDS, "an open stream has stalled"
        else:
            yield parse(block.decode())
            block, heartbeats = b"", 0
