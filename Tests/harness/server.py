"""Starts and stops the binary that `BACKSTACK_BINARY` names."""

import json
import os
import re
import subprocess
import time
from collections.abc import Mapping
from pathlib import Path

from .client import Client, Json
from .postgres import reserve_port

PROJECT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("BACKSTACK_BINARY", PROJECT / ".build/debug/backstack")).absolute()
PATIENCE_SECONDS = 30
# For a `ttl` or `timeout` that must not run out before a test's next step, though the machine stalls.
OUTLASTS_A_STALL_SECONDS = 6
READY_LINE = re.compile(r"http://(\S+):(\d+)\b.*\n")


def child_environment(extra: Mapping[str, str] | None) -> dict[str, str]:
    """The developer's own `BACKSTACK_*` and `PG*` settings must not reach a server under test."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("BACKSTACK_", "PG"))}
    return {**kept, **(extra or {})}


def run(folder: Path, *arguments: str, env: Mapping[str, str] | None = None) -> subprocess.CompletedProcess[str]:
    """Runs a command line that is expected to end by itself."""
    return subprocess.run(
        [BINARY, *arguments],
        cwd=folder,
        env=child_environment(env),
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
        check=False,
    )


def complaint(ended: subprocess.CompletedProcess[str]) -> str:
    """Checks that a run failed with one line on standard error, and no crash, and returns the line."""
    assert ended.returncode > 0
    assert ended.stdout == ""
    assert len(ended.stderr.splitlines()) == 1, ended.stderr
    return ended.stderr


class Server:
    """`backstack serve`, run in `folder`, where its default store then lies.

    It keeps one port for all its runs, unless `flags` or `env` name one.
    """

    process: subprocess.Popen[bytes]

    def __init__(self, folder: Path, *flags: str, env: Mapping[str, str] | None = None) -> None:
        self.folder = folder
        self.flags = flags
        self.env = dict(env or {})
        self.host = "127.0.0.1"
        self._reservation = reserve_port()
        self.port: int = self._reservation.getsockname()[1]
        self._clients: list[Client] = []

    def __enter__(self) -> "Server":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        for client in self._clients:
            client.close()
        self.kill()
        self._reservation.close()
        print(self.log, end="")  # pytest shows it beside a failure

    @property
    def url(self) -> str:
        return f"http://{self.host}:{self.port}"

    @property
    def store(self) -> Path:
        """Where the store is when no flag says otherwise."""
        return self.folder / "backstack.db"

    @property
    def output(self) -> str:
        """Standard output of the latest start."""
        return (self.folder / "stdout.txt").read_text()

    @property
    def log(self) -> str:
        """Standard error of every start."""
        return (self.folder / "stderr.txt").read_text()

    def logged(self, **fields: Json) -> list[Json]:
        """The log's lines that have those fields. The log trails the answers, so wait for a line."""
        lines = map(json.loads, self.log.split("\n")[:-1])
        return [line for line in lines if fields.items() <= line.items()]

    def client(self, headers: Mapping[str, str] | None = None) -> Client:
        """A connection of its own, which sends `headers` with every request."""
        client = Client(self.url, headers)
        self._clients.append(client)
        return client

    def start(self) -> None:
        """Returns once the server has printed its address."""
        self.folder.mkdir(parents=True, exist_ok=True)
        names_port = "--port" in self.flags or "BACKSTACK_PORT" in self.env
        port = () if names_port else ("--port", str(self.port))
        with (
            (self.folder / "stdout.txt").open("wb") as stdout,
            (self.folder / "stderr.txt").open("ab") as stderr,
        ):
            self.process = subprocess.Popen(
                [BINARY, "serve", *port, *self.flags],
                cwd=self.folder,
                env=child_environment(self.env),
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
            )
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (ready := READY_LINE.search(self.output)):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise RuntimeError(f"the server did not start:\n{self.output}{self.log}")
            time.sleep(0.005)
        self.host = "127.0.0.1" if ready[1] == "0.0.0.0" else ready[1]
        self.port = int(ready[2])

    def stop(self) -> int:
        """Sends SIGTERM and returns the exit code."""
        self.process.terminate()
        return self.process.wait(PATIENCE_SECONDS)

    def kill(self) -> None:
        """Sends SIGKILL, which leaves the server no time to save anything."""
        self.process.kill()
        self.process.wait(PATIENCE_SECONDS)

    def restart(self) -> None:
        """Stops the server if it is running, and starts it on the same port and store."""
        self.stop()
        self.start()
