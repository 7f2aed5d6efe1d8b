"""Drives the real Backstack binary from outside, as a user would."""

from .client import Answer, Client
from .server import Server, run
from .session import Session

__all__ = ["Answer", "Client", "Server", "Session", "run"]
