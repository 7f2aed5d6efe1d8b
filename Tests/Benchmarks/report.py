"""The results, as a Markdown table."""

from statistics import median

from .load import Measurement
from .rows import Row

HEADINGS = ("row", "requests/s", "range", "p50 ms", "p99 ms", "CPU µs", "peak MB", "bytes", "failed", "ratio")


def table(results: dict[Row, list[Measurement]]) -> str:
    rates = {row.name: median(each.per_second for each in rounds) for row, rounds in results.items()}
    body = [(row.name, *_figures(rounds), _ratio(row, rates)) for row, rounds in results.items()]
    widths = [max(map(len, column)) for column in zip(HEADINGS, *body, strict=True)]
    rule = tuple("-" * width for width in widths)
    return "\n".join(f"| {' | '.join(map(str.ljust, cells, widths))} |" for cells in (HEADINGS, rule, *body))


def _figures(rounds: list[Measurement]) -> tuple[str, ...]:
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
