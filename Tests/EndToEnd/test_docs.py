"""Runs the examples of the README and docs/ against a real server. docs/development.md gives the format."""

import os
import re
import shlex
import subprocess
from dataclasses import dataclass

import pytest

from harness.server import BINARY, PROJECT, child_environment

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").rglob("*.md"))]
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
    def is_unfinished(self):
        try:
            shlex.split(self.command, comments=True)
        except ValueError:  # an open quote, or a backslash at the end
            return True
        return self.command.endswith("|")


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)


def examples(text):
    found = []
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


def run_in_one_shell(commands, folder):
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


def matches(shown, printed):
    pattern = ".*".join(map(re.escape, shown.rstrip().split(ELISION)))
    return re.fullmatch(pattern, printed.rstrip()) is not None


def page_name(page):
    return str(page.relative_to(PROJECT))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page.read_text(), "console")], ids=page_name)
@pytest.mark.sqlite
def test_examples_print_what_the_page_shows(page, start_server, tmp_path):
    text = page.read_text()
    flags = " ".join(re.findall(r"^<!-- serve (.*) -->$", text, re.MULTILINE))
    server = start_server(*(flag.replace("$PWD", str(PROJECT)) for flag in shlex.split(flags)))
    (tmp_path / "Public").symlink_to(PROJECT / "Public")
    steps = examples(text.replace(DOCUMENTED_ADDRESS, f"{server.host}:{server.port}"))

    outputs = run_in_one_shell([step.command for step in steps], tmp_path)

    for step, printed in zip(steps, outputs, strict=True):
        assert matches(step.shown, printed), f"$ {step.command}\nshown:\n{step.shown}printed:\n{printed}"


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_no_curl_example_escapes_being_run(page):
    assert [block for block in blocks(page.read_text(), "(?:sh|bash|shell)") if "curl " in block] == []


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_links_within_the_project_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), f"{path} is missing"
        assert not anchor or anchor in anchors(target), f"{target.name} has no heading {anchor}"


@pytest.mark.parametrize(
    ("shown", "printed", "expected"),
    [
        ('["home"]\n', '["home"]', True),
        ('["home"]\n', '["h"]', False),
        ("", "a warning\n", False),
        ("id: …\n", "id: 7\n", True),
        ("id: …\n", "id: 7\nanother line\n", False),
    ],
)
def test_only_an_elision_may_differ(shown, printed, expected):
    assert matches(shown, printed) is expected
