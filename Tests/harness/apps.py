"""Writes small app files, publishes them and drives their sessions."""

import json
import re
from textwrap import dedent, indent

from .client import Answer, Client, Json
from .session import Session

NOTE = re.compile(r"\bnote: (\w+)")


def app_file(name: str, flows: str, links: str = "", defaults: Json = None) -> str:
    """A whole file around `flows`, whose root is `main`.

    The made-up step `note: word` adds the word to `context.notes`, so a test can see what ran, and in what order.
    """
    text = f"app: {name}\nroot: main\ncontext: {json.dumps({'notes': [], **(defaults or {})})}\n"
    for key, body in (("links", links), ("flows", flows)):
        if body:
            text += f"{key}:\n{indent(dedent(body).strip(), '  ')}\n"
    return NOTE.sub(r"""set: {context.notes: "${context.notes + ['\1']}"}""", text)


def put_app(client: Client, name: str, file: str | bytes, query: str = "") -> Answer:
    return client.request("PUT", f"/v1/apps/{name}{query}", file.encode() if isinstance(file, str) else file)


class AppSession(Session):
    def act(self, action: str, /, **data: Json) -> Json:
        return self.do("send", {"action": action, "data": data})

    def walk(self, *actions: str) -> None:
        for action in actions:
            self.act(action)

    def open(self, url: str) -> Json:
        return self.do("open", {"url": url})

    def set(self, **context: Json) -> Json:
        return self.do("set", {"context": context})

    def refuses_action(self, action: str, status: int, code: str, data: Json = None) -> Json:
        """As `refuses`, and what clients cannot see must not change either."""
        before = self.inspect()
        problem = self.refuses("send", {"action": action, "data": data}, status, code)
        assert self.inspect() == before
        return problem

    def inspect(self) -> Json:
        return self.client.get(f"{self.path}?inspect=true").expect()

    def storage(self, flow: str) -> Json:
        """The `state` of the one live coordinator of that flow."""
        return self.inspect()["coordinators"].get(self.coordinator(flow)["id"], {}).get("state", {})

    def source_line(self, problem: Json) -> str:
        """The line of the app file that a `flow_error` points at."""
        file = self.client.get(f"/v1/apps/{self.state['app']}?version={self.state['appVersion']}")
        return str(file.body.decode().splitlines()[problem["line"] - 1])

    @property
    def context(self) -> Json:
        return self.inspect()["context"]

    @property
    def notes(self) -> str:
        """The words of the `note` steps that have run."""
        return " ".join(self.context["notes"])

    @property
    def offers(self) -> list[str]:
        return [action["name"] for action in self.top.get("actions", [])]

    @property
    def held(self) -> Json:
        return self.state.get("held")
