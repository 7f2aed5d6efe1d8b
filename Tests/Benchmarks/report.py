"""The results, as Markdown tables."""

from collections.abc import Sequence
from statistics import median

from .figure import Figure
from .load import Measurement
from .rows import FigureRow, Row

RATE_HEADINGS = ("row", "requests/s", "range", "p50 ms", "p99 ms", "CPU µs", "peak MB", "bytes", "failed", "ratio")
FIGURE_HEADINGS = ("row", "name", "figure", "unit")


def rate_table(results: dict[Row, list[Measurement]]) -> str:
    rates = {row.name: median(each.per_second for each in rounds) for row, rounds in results.items()}
    body = [(row.name, *_rate_cells(rounds), _ratio(row, rates)) for row, rounds in results.items()]
    return _table(RATE_HEADINGS, body)


def figure_table(results: dict[FigureRow, list[list[Figure]]]) -> str:
    body = [
        (row.name, same[0].name, f"{median(each.value for each in same):,.2f}", same[0].unit)
        for row, rounds in results.items()
        for same in zip(*rounds, strict=True)
    ]
    return _table(FIGURE_HEADINGS, body)


def _table(headings: tuple[str, ...], body: Sequence[tuple[str, ...]]) -> str:
    widths = [max(map(len, column)) for column in zip(headings, *body, strict=True)]
    rule = tuple("-" * width for width in widths)
    return "\n".join(f"| {' | '.join(map(str.ljust, cells, widths))} |" for cells in (headings, rule, *body))


def _rate_cells(rounds: list[Measurement]) -> tuple[str, ...]:
    rates = [each.per_second for each in rounds]
    return (
        f"{median(rates):,.0f}",
        f"{min(rates):,.0f} to {max(rates):,.0f}",
        f"{median(each.p50_ms for each in rounds):.2f}",
        f"{median(each.p99_ms for each in rounds):.2f}",
        f"{median(each.cpu_microseconds for each in rounds):.1f}",
        f"{median(each.megabytes for each in rounds):.0f}",
        f"{median(each.answer_bytes for each in rounds):,.0f}",
        f"{sum(each.failures for each in rounds):,}",
    )


def _ratio(row: Row, rates: dict[str, float]) -> str:
    if row.relative_to is None or row.relative_to not in rates:
        return ""
    return f"{rates[row.name] / rates[row.relative_to]:.3f} of {row.relative_to}"
