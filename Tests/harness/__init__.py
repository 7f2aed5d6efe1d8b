"""Drives the real Backstack binary from outside, as a user would."""

from .apps import AppSession, app_file, put_app
from .client import Answer, Client, bearer
from .server import Server, complaint, run
from .session import Session
from .stream import Message, Stream
from .timing import at_once, wait_until

__all__ = [
    "Answer",
    "AppSession",
    "Client",
    "Message",
    "Server",
    "Session",
    "Stream",
    "app_file",
    "at_once",
    "bearer",
    "complaint",
    "put_app",
    "run",
    "wait_until",
]
