"""What a user does with a copy of Backstack, however it reached them."""

import os
import signal
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from harness.docs import DOCUMENTED_ADDRESS, examples, matches, run_in_one_shell
from harness.server import PATIENCE_SECONDS, PROJECT, READY_LINE, child_environment

# A make or a git hook that started the tests must not steer the ones that the tests start.
ENVIRONMENT = {name: value for name, value in child_environment({}).items() if not name.startswith(("MAKE", "GIT_"))}


def output_of(*command: str | Path, cwd: Path | None = None) -> str:
    """Runs a command that must succeed, and returns all that it printed."""
    ended = subprocess.run(
        command, cwd=cwd, env=ENVIRONMENT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False
    )
    assert ended.returncode == 0, ended.stdout
    return ended.stdout


def repository_of_working_tree(folder: Path) -> Path:
    """Commits all that .gitignore lets through to a new repository, so the project needs no history of its own."""
    output_of("git", "init", "--bare", "--initial-branch=main", folder)
    settings = ("-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=false")
    git = ("git", *settings, "--git-dir", folder, "--work-tree", PROJECT)
    output_of(*git, "add", "--all", cwd=PROJECT)
    output_of(*git, "commit", "--no-verify", "--message", "The working tree", cwd=PROJECT)
    return folder


@contextmanager
def serving(*command: str | Path, cwd: Path) -> Iterator[str]:
    """Runs a command that builds or starts a server, and gives its address once it is ready."""
    with subprocess.Popen(
        command,
        cwd=cwd,
        env=ENVIRONMENT,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        assert process.stdout
        try:
            output = ""
            for line in process.stdout:
                output += line
                if ready := READY_LINE.search(line):
                    break
            else:
                raise AssertionError(f"the server did not start:\n{output}")
            yield f"127.0.0.1:{ready[2]}"
        finally:
            os.killpg(process.pid, signal.SIGTERM)
            process.wait(PATIENCE_SECONDS)


def check_main_job(address: str, folder: Path, prelude: Sequence[str] = ()) -> None:
    """Runs the README's examples after the shell commands of `prelude`, and compares what they print."""
    steps = examples((PROJECT / "README.md").read_text().replace(DOCUMENTED_ADDRESS, address))
    assert any(step.shown for step in steps)
    outputs = run_in_one_shell([*prelude, *(step.command for step in steps)], folder)
    for step, printed in zip(steps, outputs[len(prelude) :], strict=True):
        assert matches(step.shown, printed), f"$ {step.command}\nshown:\n{step.shown}printed:\n{printed}"
