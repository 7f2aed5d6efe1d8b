"""What is measured. To add a row, write a method that runs one round of it and list it in `ROWS`.

A row that measures no rate of requests returns its own figures, and goes in `FIGURE_ROWS`.
"""

import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from . import checking, database, sessions, streams
from .figure import Figure
from .load import Load, Measurement, measure
from .process import Process, serving

SESSION_COUNT = 2000
CEILING_MODES = ("epoll", "poll", "reuseport")


@dataclass
class Bench:
    binary: Path
    directory: Path
    seconds: int
    stream_count: int

    def ceiling(self) -> Measurement:
        return self._measure_ceiling(self._fastest_ceiling_mode)

    def durable(self) -> Measurement:
        with self._backstack() as server:
            return measure(server, self._push_and_back(sessions.create(server, SESSION_COUNT)), self.seconds)

    def postgres(self) -> Measurement:
        with database.fresh(self.directory) as settings, self._node(settings) as node:
            return measure(node, self._push_and_back(sessions.create(node, SESSION_COUNT)), self.seconds)

    def check(self, screens: int) -> Measurement:
        return checking.measure(self.binary, self.directory, screens, self.seconds)

    def idle_streams(self) -> list[Figure]:
        with self._backstack() as server:
            return streams.idle_memory(server, self.stream_count)

    def stream_delay(self) -> list[Figure]:
        with self._backstack() as server:
            return streams.delay(server, server, self.seconds)

    def cross_node_delay(self) -> list[Figure]:
        with database.fresh(self.directory) as settings, self._node(settings) as one, self._node(settings) as other:
            return streams.delay(one, other, self.seconds)

    def _node(self, settings: dict[str, str]) -> AbstractContextManager[Process]:
        return serving(self.binary, "serve", "--port", "0", env=settings)

    @contextmanager
    def _backstack(self) -> Iterator[Process]:
        """A server with its default settings on a new store."""
        with (
            TemporaryDirectory(dir=self.directory) as folder,
            serving(self.binary, "serve", "--port", "0", "--store", Path(folder, "backstack.db")) as server,
        ):
            yield server

    def _push_and_back(self, ids: list[str]) -> Load:
        listing = self.directory / "sessions.txt"
        listing.write_text("\n".join(ids))
        return Load("push_and_back.lua", (str(listing), json.dumps(sessions.PUSH)))

    def _measure_ceiling(self, mode: str) -> Measurement:
        session, answer_size = self._sample
        with serving(self._ceiling_binary, mode, str(answer_size)) as server:
            return measure(server, self._push_and_back([session] * SESSION_COUNT), self.seconds)

    @cached_property
    def _sample(self) -> tuple[str, int]:
        """A real session id and answer size, so the ceiling reads and writes as many bytes as Backstack."""
        with self._backstack() as server:
            [session] = sessions.create(server, 1)
            return session, sessions.mean_answer_size(server, session)

    @cached_property
    def _ceiling_binary(self) -> Path:
        binary = self.directory / "ceiling"
        source = Path(__file__).with_name("ceiling.c")
        subprocess.run(["gcc", "-O2", "-Wall", "-Werror", "-o", binary, source, "-lmicrohttpd"], check=True)
        return binary

    @cached_property
    def _fastest_ceiling_mode(self) -> str:
        rates = {mode: self._measure_ceiling(mode).per_second for mode in CEILING_MODES}
        fastest = max(rates, key=rates.__getitem__)
        trials = ", ".join(f"{mode} {rate:,.0f}/s" for mode, rate in rates.items())
        print(f"ceiling modes: {trials}; using {fastest}", file=sys.stderr)
        return fastest


@dataclass(frozen=True)
class Row:
    name: str
    run_round: Callable[[Bench], Measurement]
    relative_to: str | None = None


@dataclass(frozen=True)
class FigureRow:
    name: str
    run_round: Callable[[Bench], list[Figure]]


ROWS = (
    Row("ceiling", Bench.ceiling),
    Row("durable", Bench.durable, relative_to="ceiling"),
    Row("postgres", Bench.postgres, relative_to="durable"),
    Row("check-2000", lambda bench: bench.check(2000)),
    Row("check-200", lambda bench: bench.check(200), relative_to="check-2000"),
)
FIGURE_ROWS = (
    FigureRow("idle-streams", Bench.idle_streams),
    FigureRow("stream-delay", Bench.stream_delay),
    FigureRow("cross-node-delay", Bench.cross_node_delay),
)
