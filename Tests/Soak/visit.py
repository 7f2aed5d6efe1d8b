"""One session's life: two writers race each other while two readers follow, and all that they were told is kept."""

import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from random import Random

from harness import Stream
from harness.mirror import Mirror
from harness.rules import check_rules

from .arena import Caller
from .reader import Reader

WRITERS = READERS = 2
# A session remembers 100 keys, so however late a retry comes, its key and the whole history are still there.
COMMANDS_EACH = 45
LAST_SCREEN = "farewell"
REFUSALS = ("at_root", "no_modal")


def random_command(dice, key):
    """One that is either refused or makes a revision."""
    destination = {"screen": key, **dice.choice([{}, {"flow": key}])}
    leaving = [("back", {}), ("back", {"count": 2}), ("dismiss", {}), ("finish", {"result": {"key": key}})]
    entering = [(command, destination) for command in ("push", "push", "push", "present", "replace", "set-root")]
    return dice.choice([*leaving, *entering, ("update", {"title": key})])


def digest(events):
    return sha256(json.dumps(events, sort_keys=True).encode()).hexdigest()[:16]


class Visit:
    def __init__(self, arena, seed):
        self.arena = arena
        self.seed = seed
        self.acknowledged = []

    def play(self):
        with Caller(self.arena, self._dice("host")) as caller, ThreadPoolExecutor(WRITERS + READERS) as pool:
            created = caller.post("/v1/sessions", {}, self.seed).expect(201)
            self.id = created["id"]
            self.path = f"/v1/sessions/{self.id}"
            self.acknowledged.append((1, "create", digest(created["events"])))
            self.readers = [Reader(self.arena, self._dice(f"reader{n}"), created) for n in range(READERS)]
            reading = [pool.submit(reader.follow_until, LAST_SCREEN) for reader in self.readers]
            try:
                list(pool.map(self._write, range(WRITERS)))
            finally:
                self._send(caller, "push", {"screen": LAST_SCREEN}, "last")
            for each in reading:
                each.result()

    def audit(self, client, node):
        """Holds what the clients were told against the store, and then deletes the session."""
        state, history = client.get(self.path).expect(), client.items(f"{self.path}/history")
        check_rules(state)
        assert [entry["revision"] for entry in history] == list(range(1, state["revision"] + 1)), self.path
        # A command that ran twice leaves a revision that nobody was told of.
        stored = [(entry["revision"], entry["command"], digest(entry["events"])) for entry in history]
        assert stored == sorted(self.acknowledged), self.path

        replayed = Mirror()
        for entry in history:
            replayed.follow(entry["events"])
        for mirror in (replayed, *(reader.mirror for reader in self.readers)):
            mirror.check_matches(state)
        assert {reader.revision for reader in self.readers} == {state["revision"]}

        with Stream(node.url, self.path) as stream:
            assert stream.next().data == state
            assert client.delete(self.path).status == 204
            (end,) = stream
        events = [event for each in (*history, end.data) for event in each["events"]]
        started, ended = (
            Counter(event["id"] for event in events if event["type"] == kind)
            for kind in ("coordinatorStarted", "coordinatorEnded")
        )
        assert started == ended == Counter(set(started)), self.path
        self.arena.tally.add("coordinators ended", len(ended))

    def _write(self, writer):
        dice = self._dice(f"writer{writer}")
        # Retries have dice of their own, so that a seed gives the same commands whatever the faults do.
        with Caller(self.arena, self._dice(f"caller{writer}")) as caller:
            for number in range(COMMANDS_EACH):
                key = f"w{writer}n{number}"
                self._send(caller, *random_command(dice, key), key)

    def _send(self, caller, command, body, key):
        answer = caller.post(f"{self.path}/{command}", body, key)
        if answer.status == 409:
            assert answer.json["code"] in REFUSALS
            self.arena.tally.add("commands refused")
            return
        state = answer.expect()
        self.acknowledged.append((state["revision"], command, digest(state["events"])))
        self.arena.tally.add("commands acknowledged")
        if "Idempotency-Replayed" in answer.headers:
            self.arena.tally.add("commits whose answer was lost")

    def _dice(self, role):
        return Random(f"{self.seed}/{role}")
