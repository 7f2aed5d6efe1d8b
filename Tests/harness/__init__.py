"""Drives the real Backstack binary from outside, as a user would."""

from .client import Answer, Client
from .server import Server, complaint, run
from .session import Session
from .timing import at_once, wait_until

__all__ = ["Answer", "Client", "Server", "Session", "at_once", "complaint", "run", "wait_until"]
