"""`backstack check` on a generated app file, again and again. One run counts as one request."""

import os
import subprocess
import time
from pathlib import Path
from statistics import median

from .load import Measurement
from .process import BenchmarkError

SCREENS_PER_FLOW = 20


def app_file(screens: int) -> str:
    """A chain of flows. Each screen has a title, a form, a branch and a step to the next."""
    flows = screens // SCREENS_PER_FLOW
    lines = ["app: large", "root: flow0", "flows:"]
    for flow in range(flows):
        lines += [f"  flow{flow}:", "    start: screen0", "    screens:"]
        for screen in range(SCREENS_PER_FLOW):
            is_last = screen + 1 == SCREENS_PER_FLOW
            following = f"{{flow: flow{(flow + 1) % flows}}}" if is_last else f"screen{screen + 1}"
            lines += [
                f"      screen{screen}:",
                f'        title: "Step {screen} for ${{context.name}}"',
                "        actions:",
                "          next:",
                "            data: {answer: string}",
                "            do:",
                "              - if: size(data.answer) > 0",
                f'                then: [set: {{state.answer{screen}: "${{data.answer}}"}}]',
                f"              - push: {following}",
            ]
    return "\n".join(lines) + "\n"


def measure(binary: Path, directory: Path, screens: int, seconds: int) -> Measurement:
    """The times include starting the process."""
    path = directory / f"screens-{screens}.yaml"
    path.write_text(app_file(screens))
    runs: list[float] = []
    cpu = 0.0
    while sum(runs) < seconds:
        started = time.perf_counter()
        with subprocess.Popen([binary, "check", path], stdout=subprocess.DEVNULL) as check:
            _, status, usage = os.wait4(check.pid, 0)
        runs.append(time.perf_counter() - started)
        if status != 0:
            raise BenchmarkError(f"backstack check refused the file of {screens} screens")
        cpu += usage.ru_utime + usage.ru_stime
    return Measurement(
        per_second=len(runs) / sum(runs),
        p50_ms=median(runs) * 1e3,
        p99_ms=sorted(runs)[len(runs) * 99 // 100] * 1e3,
        cpu_microseconds=cpu / len(runs) * 1e6,
        # A child's peak starts from that of the process which forked it, so it says nothing here.
        megabytes=0,
        answer_bytes=0,
        failures=0,
    )
