"""The packages that the docs tell people to install are those of the Dockerfile."""

import re

from harness.server import PROJECT
from Packaging.dockerfile import runtime_packages


def documented(system):
    page = (PROJECT / "docs/installing.md").read_text()
    (packages,) = re.findall(rf"^# {system}.*\nsudo apt-get install (.*)", page, re.MULTILINE)
    return set(packages.split())


def test_debian_needs_what_the_image_has_but_for_its_health_check():
    assert documented("Debian 12") == runtime_packages() - {"curl"}


def test_ubuntu_differs_only_by_its_suffix():
    assert {package.removesuffix("t64") for package in documented("Ubuntu 24.04")} == documented("Debian 12")
