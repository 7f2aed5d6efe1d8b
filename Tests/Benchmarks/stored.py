"""The rows on a store that is far larger than the cache."""

import json
import random
import sys
import time
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from . import seeding, sessions
from .bench import Bench
from .client import Client
from .figure import Figure
from .load import Load, Measurement, measure


@dataclass(frozen=True)
class Seeded:
    store: Path
    load: Load
    some_session: str


def at_random(bench: Bench, count: int) -> Measurement:
    seeded = _seeded(bench, count)
    with bench.serve("--store", seeded.store) as server:
        return measure(server, seeded.load, bench.seconds)


def start_to_ready(bench: Bench) -> list[Figure]:
    seeded = _seeded(bench, bench.stored_count)
    started = time.perf_counter()
    with bench.serve("--store", seeded.store) as server, closing(Client(server)) as client:
        client.get(f"/{seeded.some_session}")
        elapsed = time.perf_counter() - started
    return [Figure(f"to the first answer, with {bench.stored_count:,} sessions", elapsed * 1e3, "ms", at_most=1000)]


@cache
def _seeded(bench: Bench, count: int) -> Seeded:
    store, listing, away = (bench.directory / f"stored-{count}.{ending}" for ending in ("db", "ids", "away"))
    started = time.perf_counter()
    ids = seeding.seed(bench, store, count)
    listing.write_text("\n".join(ids) + "\n")
    away.touch()
    megabytes, seconds = store.stat().st_size / 2**20, time.perf_counter() - started
    print(f"stored {len(ids):,} sessions in {megabytes:,.0f} MB, in {seconds:.1f} s", file=sys.stderr)
    load = Load("at_random.lua", (str(listing), json.dumps(sessions.PUSH), str(away)))
    return Seeded(store, load, random.choice(ids))
