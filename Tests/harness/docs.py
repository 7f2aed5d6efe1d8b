"""Finds and runs the shell examples of a Markdown page. docs/development.md gives the format."""

import os
import re
import shlex
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .server import BINARY, child_environment

DOCUMENTED_ADDRESS = "127.0.0.1:8080"
ELISION = "…"
REDIRECTIONS = {"save": ">", "append": ">>"}
RUNNABLE_BLOCK = re.compile(
    r"^(?:<!-- (save|append) (\S+) -->\n```\w+|```console)\n(.*?)^```$", re.MULTILINE | re.DOTALL
)


@dataclass
class Example:
    command: str
    shown: str = ""

    @property
    def is_unfinished(self) -> bool:
        try:
            shlex.split(self.command, comments=True)
        except ValueError:  # an open quote, or a backslash at the end
            return True
        return self.command.endswith("|")


def blocks(text: str, language: str) -> list[str]:
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)


def examples(text: str) -> list[Example]:
    found: list[Example] = []
    for verb, file, block in RUNNABLE_BLOCK.findall(text):
        if file:
            found.append(Example(f"printf %s {shlex.quote(block)} {REDIRECTIONS[verb]} {shlex.quote(file)}"))
            continue
        assert block.startswith("$ "), f"a console block starts with a command:\n{block}"
        for line in block.splitlines():
            if line.startswith("$ "):
                found.append(Example(line.removeprefix("$ ")))
            elif found[-1].is_unfinished:
                found[-1].command += f"\n{line}"
            else:
                found[-1].shown += f"{line}\n"
    return found


def run_in_one_shell(commands: Sequence[str], folder: Path) -> list[str]:
    """Returns what each command printed, errors included. A command that fails ends the list."""
    script = "".join(f"{command}\nprintf '\\0'\n" for command in commands)
    shell = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script],
        cwd=folder,
        env=child_environment({"no_proxy": "*", "PATH": f"{BINARY.parent}:{os.environ['PATH']}"}),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=60,
    )
    *outputs, rest = shell.stdout.split("\0")
    assert shell.returncode == 0, f"$ {commands[len(outputs)]}\n{rest}exited with {shell.returncode}"
    return outputs


def matches(shown: str, printed: str) -> bool:
    pattern = ".*".join(map(re.escape, shown.rstrip().split(ELISION)))
    return re.fullmatch(pattern, printed.rstrip()) is not None
