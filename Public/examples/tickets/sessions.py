"""The backend's way into a user's session."""

import json
import time
import uuid
from dataclasses import dataclass
from http import HTTPStatus
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

RETRY_SECONDS = (1, 2, 4, 8)


@dataclass(frozen=True)
class Sessions:
    url: str
    key: str  # BACKSTACK_SESSIONS_KEY, which cannot publish apps or inspect a session

    def set_context(self, session: str, **context: str) -> None:
        """Raises OSError if it was refused, or if Backstack stayed away."""
        request = Request(
            f"{self.url}/v1/sessions/{session}/set",
            json.dumps({"context": context}).encode(),
            # Every attempt has the same key, so it takes effect once.
            {"Authorization": f"Bearer {self.key}", "Idempotency-Key": str(uuid.uuid4())},
        )
        for pause in RETRY_SECONDS:
            try:
                return send(request)
            except OSError as error:
                if isinstance(error, HTTPError) and error.code < HTTPStatus.INTERNAL_SERVER_ERROR:
                    raise
            time.sleep(pause)
        send(request)


def send(request: Request) -> None:
    without_proxy = build_opener(ProxyHandler({}))
    without_proxy.open(request, timeout=10).close()
