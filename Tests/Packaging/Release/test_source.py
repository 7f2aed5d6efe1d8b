"""Running and installing from the sources."""

from harness.server import PROJECT
from Packaging.using import check_main_job, output_of, serving


def test_a_clone_runs_the_main_job_through_make_run(git_url, tmp_path):
    output_of("git", "clone", git_url, tmp_path / "a clone")
    with serving("make", "run", "ARGS=--port 0", cwd=tmp_path / "a clone") as address:
        check_main_job(address, tmp_path)


def test_what_is_installed_runs_the_main_job_and_can_be_removed(tmp_path):
    stage = tmp_path / "a stage"
    places = (f"DESTDIR={stage}", "PREFIX=/opt/navigation")
    output_of("make", "install", *places, cwd=PROJECT)

    prefix = stage / "opt/navigation"
    apps = prefix / "share/backstack/Public/examples"
    with serving(prefix / "bin/backstack", "serve", "--port", "0", "--apps", apps, cwd=tmp_path) as address:
        check_main_job(address, tmp_path)

    output_of("make", "uninstall", *places, cwd=PROJECT)
    assert [path for path in stage.rglob("*") if path.is_file()] == []
