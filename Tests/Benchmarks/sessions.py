"""The sessions that the load works on, made through the API like any others."""

import json
from contextlib import closing
from http.client import HTTPConnection
from statistics import mean

from .process import BenchmarkError, Process

# Each push starts a flow, so each back ends one.
PUSH: dict[str, object] = {"screen": "product", "flow": "product", "params": {"id": 4711}}
SCREENS_ABOVE_HOME: list[dict[str, object]] = [{"screen": "catalog", "flow": "catalog"}, {"screen": "category"}, PUSH]


def create(server: Process, count: int) -> list[str]:
    """Creates sessions four screens deep and returns their ids."""
    batch = {"commands": [{"command": "push", **screen} for screen in SCREENS_ABOVE_HOME]}
    with closing(HTTPConnection(server.address, timeout=30)) as connection:
        ids = [json.loads(_post(connection, "/v1/sessions", {}))["id"] for _ in range(count)]
        for session in ids:
            _post(connection, f"/v1/sessions/{session}/batch", batch)
    return ids


def mean_answer_size(server: Process, session: str) -> int:
    """The mean body of the four answers that push_and_back.lua draws from such a session."""
    steps = [("push", PUSH), ("back", {}), ("back", {}), ("push", PUSH)]
    with closing(HTTPConnection(server.address, timeout=30)) as connection:
        return round(mean(len(_post(connection, f"/v1/sessions/{session}/{name}", body)) for name, body in steps))


def _post(connection: HTTPConnection, path: str, body: object) -> bytes:
    connection.request("POST", path, json.dumps(body).encode())
    response = connection.getresponse()
    answer = response.read()
    if response.status >= 400:
        raise BenchmarkError(f"POST {path} answered {response.status}: {answer.decode()}")
    return answer
