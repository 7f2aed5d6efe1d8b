"""Runs the rows in turns, so that a slow spell of the machine falls on all of them."""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from .figure import Figure
from .load import Measurement
from .process import BenchmarkError
from .report import figure_table, rate_table
from .rows import FIGURE_ROWS, ROWS, Bench, FigureRow, Row


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> argparse.Namespace:
    names = [row.name for row in ROWS] + [row.name for row in FIGURE_ROWS]
    parser = argparse.ArgumentParser(prog="make bench", formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--binary", type=Path, default=".build/release/backstack", help="the server to measure")
    parser.add_argument("--seconds", type=positive, default=10, help="the length of a round")
    parser.add_argument("--rounds", type=positive, default=3, help="how often each row runs")
    parser.add_argument("--streams", type=positive, default=10_000, help="how many idle streams to open")
    parser.add_argument("--rows", nargs="+", choices=names, default=names, help="the rows to run")
    # Not the system's temporary folder: that is often in memory, where a sync costs nothing.
    parser.add_argument("--directory", type=Path, default=".build", help="a folder on the disk to measure")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    rates: dict[Row, list[Measurement]] = {row: [] for row in ROWS if row.name in arguments.rows}
    figures: dict[FigureRow, list[list[Figure]]] = {row: [] for row in FIGURE_ROWS if row.name in arguments.rows}
    with TemporaryDirectory(prefix="bench-", dir=arguments.directory) as directory:
        bench = Bench(arguments.binary.resolve(), Path(directory).resolve(), arguments.seconds, arguments.streams)
        for number in range(1, arguments.rounds + 1):
            for row, rounds in rates.items():
                rounds.append(row.run_round(bench))
                print(f"round {number}: {row.name} {rounds[-1].per_second:,.0f}/s", file=sys.stderr)
            for figure_row, figure_rounds in figures.items():
                figure_rounds.append(figure_row.run_round(bench))
                values = ", ".join(f"{figure.value:,.2f} {figure.unit}" for figure in figure_rounds[-1])
                print(f"round {number}: {figure_row.name} {values}", file=sys.stderr)
    if rates:
        print(rate_table(rates), end="\n\n")
    if figures:
        print(figure_table(figures))


if __name__ == "__main__":
    try:
        main()
    except (BenchmarkError, OSError) as error:
        sys.exit(f"bench: {error}")
