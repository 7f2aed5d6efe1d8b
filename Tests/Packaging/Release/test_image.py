"""The Dockerfile's last stage, played in a bare Debian root with no Docker engine. Needs root."""

import json
import shlex
import shutil
import subprocess
from uuid import uuid4

import pytest

from Packaging.dockerfile import runtime_instruction
from Packaging.using import check_main_job, output_of, serving

PATH = "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"


@pytest.fixture(scope="module")
def root(unpacked, tmp_path_factory):
    """Debian's minimal base after the stage's own RUN, with the binary where its COPY puts it."""
    folder = tmp_path_factory.mktemp("root")
    folder.chmod(0o755)
    suite = runtime_instruction("FROM").removeprefix("debian:").removesuffix("-slim")
    # A machine that is not Debian has no such mirror, and debootstrap then takes its default.
    mirrors = output_of("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian").split()
    output_of("debootstrap", "--variant=minbase", suite, folder, *mirrors[:1])
    (folder / "etc/apt/apt.conf.d/host").write_text(output_of("apt-config", "dump", "Acquire"))
    shutil.copy("/etc/hosts", folder / "etc")
    output_of("chroot", folder, "env", PATH, "DEBIAN_FRONTEND=noninteractive", "sh", "-c", runtime_instruction("RUN"))
    shutil.copy(unpacked / "backstack", f"{folder}{runtime_instruction('COPY').split()[-1]}")
    shutil.copytree(unpacked / "Public/examples", folder / "apps")
    yield folder
    output_of("rm", "-rf", "--one-file-system", folder)


@pytest.fixture
def inside(root):
    """What to put before a command to run it as the image would. Its network has only loopback."""
    network = f"backstack-{uuid4().hex}"
    user = runtime_instruction("USER")
    output_of("ip", "netns", "add", network)
    output_of("ip", "-netns", network, "link", "set", "lo", "up")
    yield [
        *("ip", "netns", "exec", network),
        *("unshare", "--mount-proc", f"--root={root}", f"--wd={runtime_instruction('WORKDIR')}"),
        *(f"--setuid={user}", f"--setgid={user}"),
        *("env", "--ignore-environment", PATH, *shlex.split(runtime_instruction("ENV"))),
    ]
    output_of("ip", "netns", "delete", network)


def command():
    return [*json.loads(runtime_instruction("ENTRYPOINT")), *json.loads(runtime_instruction("CMD"))]


def test_the_health_check_passes_only_while_the_server_runs(inside, tmp_path):
    check = [*inside, "sh", "-c", runtime_instruction("HEALTHCHECK").split(" CMD ")[1]]
    with serving(*inside, *command(), cwd=tmp_path):
        output_of(*check)
    assert subprocess.run(check, check=False).returncode == 1


def test_the_main_job_runs_with_the_key_that_the_server_made(root, inside, tmp_path):
    with serving(*inside, *command(), "--apps", "/apps", cwd=tmp_path) as address:
        key = (root / "data/backstack.db.key").read_text().strip()
        curl = shlex.join([*inside, "curl", "--header", f"Authorization: Bearer {key}"])
        check_main_job(address, tmp_path, [f'curl() {{ {curl} "$@"; }}'])
    assert (root / "data/backstack.db").stat().st_uid == int(runtime_instruction("USER")) != 0
