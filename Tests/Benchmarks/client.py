"""Requests from Python, for setting up and for the rows that send one at a time."""

import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from typing import TypeVar

from .process import BenchmarkError, Process

SETUP_CONNECTIONS = 8
Result = TypeVar("Result")


class Client:
    """One keep-alive connection. Paths follow /v1/sessions, and a refusal ends the run."""

    def __init__(self, server: Process) -> None:
        self._connection = HTTPConnection(server.address, timeout=30)
        self.etag: str | None = None

    def get(self, path: str) -> bytes:
        return self._request("GET", path, None)

    def post(self, path: str, body: object) -> bytes:
        return self._request("POST", path, json.dumps(body).encode())

    def create(self, body: object) -> str:
        return str(json.loads(self.post("", body))["id"])

    def close(self) -> None:
        self._connection.close()

    def _request(self, method: str, path: str, body: bytes | None) -> bytes:
        self._connection.request(method, f"/v1/sessions{path}", body)
        response = self._connection.getresponse()
        answer = response.read()
        if response.status >= 400:
            raise BenchmarkError(f"{method} /v1/sessions{path} answered {response.status}: {answer.decode()}")
        self.etag = response.getheader("ETag")
        return answer


def repeat(server: Process, count: int, work: Callable[[Client], Result]) -> list[Result]:
    """Does `work` that often over several connections, so that they share their syncs."""

    def share(first: int) -> list[Result]:
        with closing(Client(server)) as client:
            return [work(client) for _ in range(first, count, SETUP_CONNECTIONS)]

    with ThreadPoolExecutor(SETUP_CONNECTIONS) as pool:
        return [result for results in pool.map(share, range(SETUP_CONNECTIONS)) for result in results]
