"""PostgreSQL for one round, on the disk that SQLite is measured on."""

import os
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest.mock import patch

from harness.postgres import Postgres

from .process import BenchmarkError


@contextmanager
def fresh(directory: Path) -> Iterator[dict[str, str]]:
    """Gives the environment that puts a node on a new instance in `directory`."""
    directory.chmod(0o711)  # Under root, the instance runs as the user postgres.
    with ExitStack() as running:
        try:
            with patch("tempfile.tempdir", str(directory)):
                postgres = running.enter_context(Postgres())
        except RuntimeError as error:
            raise BenchmarkError(f"PostgreSQL did not start in {directory} (see --directory): {error}") from error
        url = postgres.create_database()
        os.sync()  # or the round would pay for writing out the new instance's files
        yield {"BACKSTACK_STORE": url, "BACKSTACK_SECRET": secrets.token_hex(32)}
