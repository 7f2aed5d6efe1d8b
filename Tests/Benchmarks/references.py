"""What Backstack is compared with: the ceiling in C, and the baseline in Node."""

import subprocess
import sys
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import mean

from . import sessions
from .bench import SESSION_COUNT, Bench
from .client import Client
from .load import Load, Measurement, measure
from .process import BenchmarkError, serving

CEILING_MODES = ("epoll", "poll", "reuseport")


@dataclass(frozen=True)
class Sample:
    """What Backstack answers, so that the others read and write as many bytes."""

    session: str
    read: bytes
    answers: list[tuple[str | None, bytes]]


def ceiling(bench: Bench) -> Measurement:
    return _ceiling_in(_fastest_mode(bench), bench)


def ceiling_of_get(bench: Bench) -> Measurement:
    sample = _sample(bench)
    with serving(_ceiling_binary(bench), _fastest_mode(bench), str(len(sample.read))) as server:
        return measure(server, Load("cycle.lua", (bench.listing([sample.session] * SESSION_COUNT),)), bench.seconds)


def node(bench: Bench) -> Measurement:
    sample = _sample(bench)
    with serving("node", Path(__file__).with_name("baseline.mjs")) as server:
        [session] = sessions.create(server, 1)
        answers = [
            (etag, body.replace(session.encode(), sample.session.encode()))
            for etag, body in sessions.sample_answers(server, session)
        ]
        if answers != sample.answers:
            raise BenchmarkError(f"Node answered {answers}, and Backstack {sample.answers}")
        return measure(server, bench.push_and_back(sessions.create(server, SESSION_COUNT)), bench.seconds)


def _ceiling_in(mode: str, bench: Bench) -> Measurement:
    sample = _sample(bench)
    size = round(mean(len(body) for _, body in sample.answers))
    with serving(_ceiling_binary(bench), mode, str(size)) as server:
        return measure(server, bench.push_and_back([sample.session] * SESSION_COUNT), bench.seconds)


@cache
def _sample(bench: Bench) -> Sample:
    with bench.backstack() as server, closing(Client(server)) as client:
        [session] = sessions.create(server, 1)
        return Sample(session, client.get(f"/{session}"), sessions.sample_answers(server, session))


@cache
def _ceiling_binary(bench: Bench) -> Path:
    binary = bench.directory / "ceiling"
    source = Path(__file__).with_name("ceiling.c")
    subprocess.run(["gcc", "-O2", "-Wall", "-Werror", "-o", binary, source, "-lmicrohttpd"], check=True)
    return binary


@cache
def _fastest_mode(bench: Bench) -> str:
    rates = {mode: _ceiling_in(mode, bench).per_second for mode in CEILING_MODES}
    fastest = max(rates, key=rates.__getitem__)
    trials = ", ".join(f"{mode} {rate:,.0f}/s" for mode, rate in rates.items())
    print(f"ceiling modes: {trials}; using {fastest}", file=sys.stderr)
    return fastest
