"""Clients work on three nodes while nodes are killed and PostgreSQL is restarted. Nothing may be lost or doubled."""

import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count
from random import Random

from harness import wait_until

from .arena import Arena
from .visit import Visit

SECONDS = int(os.environ.get("SOAK_SECONDS", "12"))
SEED = os.environ.get("SOAK_SEED", "1")
SESSIONS_AT_ONCE = 4
# A run proves nothing without these, so it goes on for up to this long until it has seen them all.
OVERTIME_SECONDS = 120
WITNESSES = (
    "nodes killed",
    "PostgreSQL restarts, fast",
    "PostgreSQL restarts, immediate",
    "retries, node down",
    "retries, connection cut",
    "retries, 503",
    "commits whose answer was lost",
)


def play_visits(arena, lane, stopping):
    visits = []
    for number in count():
        if stopping.is_set():
            return visits
        visits.append(Visit(arena, f"{SEED}-{lane}-{number}"))
        visits[-1].play()


def faults(arena, dice):
    """Every kind comes once before any comes again."""
    kinds = [partial(arena.kill_nodes, dice, victims) for victims in (1, 1, 2, 3)]
    kinds += [partial(arena.restart_postgres, dice, mode) for mode in ("fast", "immediate")]
    while True:
        yield from dice.sample(kinds, len(kinds))


def inflict_faults(arena, lanes):
    dice, tally, end = Random(SEED), arena.tally, time.monotonic() + SECONDS

    def a_client_failed():
        return any(lane.done() for lane in lanes)

    for fault in faults(arena, dice):
        # Each fault strikes a cluster that is at work again.
        goal = tally["commands acknowledged"] + dice.randint(50, 250)
        wait_until(lambda goal=goal: tally["commands acknowledged"] >= goal or a_client_failed())
        unseen = [name for name in WITNESSES if not tally[name]]
        if a_client_failed() or (time.monotonic() > end and not unseen):
            return
        assert time.monotonic() < end + OVERTIME_SECONDS, f"never seen: {unseen}"
        fault()
        arena.wait_until_ready()


def test_nothing_is_lost_or_doubled_while_nodes_and_the_database_fail(postgres, cluster, capsys):
    nodes = cluster.nodes(3)
    arena, stopping = Arena(postgres, nodes), threading.Event()
    with ThreadPoolExecutor(SESSIONS_AT_ONCE) as pool:
        lanes = [pool.submit(play_visits, arena, lane, stopping) for lane in range(SESSIONS_AT_ONCE)]
        try:
            inflict_faults(arena, lanes)
        finally:
            stopping.set()
    visits = [visit for lane in lanes for visit in lane.result()]

    dice, clients, tally = Random(SEED), [node.client() for node in nodes], arena.tally
    # A creation that ran twice leaves a session that nobody was told of.
    assert sorted(item["id"] for item in clients[0].items("/v1/sessions")) == sorted(visit.id for visit in visits)
    for visit in visits:
        visit.audit(dice.choice(clients), dice.choice(nodes))
    tally["sessions"] = len(visits)
    tally["streams resumed"] = tally.pop("streams opened") - tally["streams read to the end"]
    assert tally["streams resumed"] > 0

    with capsys.disabled():
        print(f"\nseed {SEED}", *(f"{number:>10,}  {name}" for name, number in sorted(tally.items())), sep="\n")
