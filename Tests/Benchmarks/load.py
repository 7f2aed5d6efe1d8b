"""One round of wrk against one server."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from .figure import Figure
from .process import BenchmarkError, Process


@dataclass(frozen=True)
class Load:
    script: str
    arguments: tuple[str, ...]
    connections: int = 64


@dataclass(frozen=True)
class Measurement:
    per_second: float
    p50_ms: float
    p99_ms: float
    cpu_microseconds: float
    megabytes: float
    answer_bytes: float
    failures: int
    figures: tuple[Figure, ...] = ()

    @staticmethod
    def median_of(rounds: "list[Measurement]") -> "Measurement":
        """Failures are added up, so that none is hidden."""
        return Measurement(
            per_second=median(each.per_second for each in rounds),
            p50_ms=median(each.p50_ms for each in rounds),
            p99_ms=median(each.p99_ms for each in rounds),
            cpu_microseconds=median(each.cpu_microseconds for each in rounds),
            megabytes=median(each.megabytes for each in rounds),
            answer_bytes=median(each.answer_bytes for each in rounds),
            failures=sum(each.failures for each in rounds),
        )


def measure(server: Process, load: Load, seconds: int) -> Measurement:
    """Only accepted requests count towards the rate, and they bear the CPU time of the refused ones."""
    options = ["--threads=1", f"--connections={load.connections}", f"--duration={seconds}s", f"--script={load.script}"]
    cpu_before = server.cpu_seconds()
    wrk = subprocess.run(
        ["wrk", *options, f"http://{server.address}", "--", *load.arguments],
        cwd=Path(__file__).parent,
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    cpu = server.cpu_seconds() - cpu_before
    summary = json.loads(wrk.stdout.splitlines()[-1])
    accepted = summary["answers"] - summary["refused"]
    if accepted == 0:
        raise BenchmarkError(f"the server accepted no request of {load.script}")
    return Measurement(
        per_second=accepted / summary["microseconds"] * 1e6,
        p50_ms=summary["p50"] / 1e3,
        p99_ms=summary["p99"] / 1e3,
        cpu_microseconds=cpu / accepted * 1e6,
        megabytes=server.peak_megabytes(),
        answer_bytes=summary["bytes"] / summary["answers"],
        failures=summary["refused"] + summary["broken"],
    )
