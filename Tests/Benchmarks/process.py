"""A server under test: starting it, stopping it, and reading what it costs."""

import os
import re
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path


class BenchmarkError(Exception):
    """The run cannot give a figure."""


@dataclass(frozen=True)
class Process:
    pid: int
    address: str

    def cpu_seconds(self) -> float:
        """User and system time of all threads so far."""
        after_name = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        user, system = after_name[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def peak_megabytes(self) -> float:
        return self._kilobytes("VmHWM") / 1024

    def resident_kilobytes(self) -> int:
        return self._kilobytes("VmRSS")

    def _kilobytes(self, field: str) -> int:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.partition(f"{field}:")[2].split()[0])


@contextmanager
def serving(*command: str | Path, env: Mapping[str, str] | None = None) -> Iterator[Process]:
    """Runs a server whose first line of output names its loopback address."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("BACKSTACK_")}
    environment.update(env or {})
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as child:
        try:
            ready = re.search(r"http://(127\.0\.0\.1:\d+)", child.stdout.readline() if child.stdout else "")
            if ready is None:
                raise BenchmarkError(f"{command[0]} did not start")
            yield Process(child.pid, ready[1])
        finally:
            child.kill()
