"""Reads the Dockerfile's last stage, which is the one list of what the binary needs at run time."""

import re

from harness.server import PROJECT


def runtime_instruction(name: str) -> str:
    """The arguments of the last stage's only instruction of that name."""
    text = (PROJECT / "Dockerfile").read_text().replace("\\\n", "")
    stage = text[text.rindex("\nFROM ") :]
    (arguments,) = re.findall(rf"^{name} (.*)", stage, re.MULTILINE)
    return str(arguments)


def runtime_packages() -> set[str]:
    (words,) = re.findall(r"apt-get install ([^&]*)", runtime_instruction("RUN"))
    return {word for word in words.split() if not word.startswith("-")}
