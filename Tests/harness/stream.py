"""Reads a session's Server-Sent Events, and holds them to the format on the way."""

import json
import re
import ssl
from collections.abc import Iterator
from dataclasses import dataclass

from .client import Headers, Json, connect
from .server import PATIENCE_SECONDS

MESSAGE = re.compile(r"id: (\d+)\nevent: (snapshot|change|end)\ndata: (.*)\n")


@dataclass(frozen=True)
class Message:
    event: str
    data: Json

    @property
    def revision(self) -> int:
        return int(self.data["revision"])


class Stream:
    """`GET {session}/events` on a connection of its own. It is open once made, and reads only when asked.

    Iterating gives the messages until the server ends the body, and fails if the connection is cut instead.
    """

    def __init__(
        self, url: str, session_path: str, query: str = "", headers: Headers = None, tls: ssl.SSLContext | None = None
    ) -> None:
        self._connection = connect(url, tls)
        self._connection.request("GET", f"{session_path}/events{query}", headers=dict(headers or {}))
        self._response = self._connection.getresponse()
        self._unread = b""
        self.headers = self._response.headers
        assert self._response.status == 200, self._response.read()[:500]
        assert self.headers.get_content_type() == "text/event-stream"

    def __enter__(self) -> "Stream":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __iter__(self) -> Iterator[Message]:
        comments = 0
        while block := self.block():
            if block.startswith(":"):
                # Heartbeats keep the socket from ever timing out.
                comments += 1
                assert comments * 5 < PATIENCE_SECONDS, "still waiting for a message"
            else:
                comments = 0
                yield parse(block)

    def close(self) -> None:
        self._response.close()
        self._connection.close()

    def next(self) -> Message:
        message = next(iter(self), None)
        assert message, "the stream ended"
        return message

    def until(self, revision: int) -> list[Message]:
        """The next messages, up to and with that revision's."""
        messages = [self.next()]
        while messages[-1].revision < revision:
            messages.append(self.next())
        return messages

    def block(self) -> str:
        """The next message or comment as it was sent, without its blank line. Empty at the end."""
        while b"\n\n" not in self._unread:
            # Unlike `readline`, this raises when a chunked body lacks its last chunk.
            if not (piece := self._response.read1(1 << 20)):
                assert self._unread == b"", "the stream ended within a message"
                return ""
            self._unread += piece
        block, _, self._unread = self._unread.partition(b"\n\n")
        return block.decode() + "\n"


def parse(block: str) -> Message:
    fields = MESSAGE.fullmatch(block)
    assert fields, block[:500]
    # Some clients split lines as Python does, at U+0085, U+2028 and U+2029 too.
    assert len(block.splitlines()) == 3, block[:500]
    message = Message(fields[2], json.loads(fields[3]))
    assert message.revision == int(fields[1])
    return message
