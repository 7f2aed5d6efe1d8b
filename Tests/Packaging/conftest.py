"""The tests in `Release` need release builds, so they run only when named, as `make test-packaging` does."""

from pathlib import Path

import pytest

pytest.register_assert_rewrite("Packaging.using")

from Packaging.using import repository_of_working_tree  # noqa: E402

collect_ignore = ["Release"]


@pytest.fixture
def git_url(tmp_path: Path) -> str:
    return repository_of_working_tree(tmp_path / "published" / "backstack").as_uri()
