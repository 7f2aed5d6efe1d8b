"""The tarball that `make dist` left."""

from pathlib import Path

import pytest

from harness.server import PROJECT
from Packaging.using import output_of


@pytest.fixture(scope="session")
def tarball() -> Path:
    (only,) = (PROJECT / ".build/dist").glob("*.tar.gz")
    return only


@pytest.fixture(scope="session")
def unpacked(tarball: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The tarball's one folder, outside the checkout."""
    folder = tmp_path_factory.mktemp("unpacked")
    output_of("tar", "-xzf", tarball, cwd=folder)
    (only,) = folder.iterdir()
    return only
