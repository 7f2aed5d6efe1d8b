"""The sessions that the load works on, made through the API like any others."""

from contextlib import closing

from .client import Client, repeat
from .process import Process

# Each push starts a flow, so each back ends one.
PUSH: dict[str, object] = {"screen": "product", "flow": "product", "params": {"id": 4711}}
SCREENS_ABOVE_HOME: list[dict[str, object]] = [{"screen": "catalog", "flow": "catalog"}, {"screen": "category"}, PUSH]
PUSH_AND_BACK: list[tuple[str, object]] = [("push", PUSH), ("back", {})]
# From a product and back to it: the first starts the review flow, and the last ends it with a result.
SHOP_CYCLE: list[dict[str, object]] = [
    {"action": "review"},
    {"action": "type", "data": {"text": "Survived a week of campfires."}},
    {"action": "post"},
]


def create(server: Process, count: int) -> list[str]:
    """Creates sessions four screens deep and returns their ids."""
    batch = {"commands": [{"command": "push", **screen} for screen in SCREENS_ABOVE_HOME]}
    return _create(server, count, {}, "batch", batch)


def create_shoppers(server: Process, count: int) -> list[str]:
    """Creates sessions of the shop that are looking at a product."""
    return _create(server, count, {"app": "shop"}, "send", {"action": "pick", "data": {"sku": "mug"}})


def sample_answers(server: Process, session: str) -> list[tuple[str | None, bytes]]:
    """The ETag and body of the four answers that push_and_back.lua draws from such a session."""
    with closing(Client(server)) as client:
        answers = []
        for command, body in (*PUSH_AND_BACK, *reversed(PUSH_AND_BACK)):
            answer = client.post(f"/{session}/{command}", body)
            answers.append((client.etag, answer))
        return answers


def _create(server: Process, count: int, creation: object, command: str, body: object) -> list[str]:
    def create_one(client: Client) -> str:
        session = client.create(creation)
        client.post(f"/{session}/{command}", body)
        return session

    return repeat(server, count, create_one)
