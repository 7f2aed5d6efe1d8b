"""Runs the rows in turns, so that a slow spell of the machine falls on all of them."""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from .load import Measurement
from .process import BenchmarkError
from .report import table
from .rows import ROWS, Bench, Row


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> argparse.Namespace:
    names = [row.name for row in ROWS]
    parser = argparse.ArgumentParser(prog="make bench", formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--binary", type=Path, default=".build/release/backstack", help="the server to measure")
    parser.add_argument("--seconds", type=positive, default=10, help="the length of a round")
    parser.add_argument("--rounds", type=positive, default=3, help="how often each row runs")
    parser.add_argument("--rows", nargs="+", choices=names, default=names, help="the rows to run")
    # Not the system's temporary folder: that is often in memory, where a sync costs nothing.
    parser.add_argument("--directory", type=Path, default=".build", help="a folder on the disk to measure")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    results: dict[Row, list[Measurement]] = {row: [] for row in ROWS if row.name in arguments.rows}
    with TemporaryDirectory(prefix="bench-", dir=arguments.directory) as directory:
        bench = Bench(arguments.binary.resolve(), Path(directory).resolve(), arguments.seconds)
        for number in range(1, arguments.rounds + 1):
            for row, rounds in results.items():
                rounds.append(row.run_round(bench))
                print(f"round {number}: {row.name} {rounds[-1].per_second:,.0f}/s", file=sys.stderr)
    print(table(results))


if __name__ == "__main__":
    try:
        main()
    except (BenchmarkError, OSError) as error:
        sys.exit(f"bench: {error}")
