"""A measurement that is not a rate of requests."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str
    at_most: float | None = None
    """Its target, if it has one."""
