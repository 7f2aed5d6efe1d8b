"""`backstack check`, as a person or a CI job runs it."""

import json

import pytest

from harness import run

GOOD = """\
app: notes
root: main
flows:
  main:
    start: list
    screens:
      list:
        actions:
          add: [push: editor]
      editor:
"""
BROKEN = GOOD.replace("push: editor", "push: edtior") + "        locked: !state.saved\n        titel: New\n"
REPORT = """\
app.yaml:9:23: error: The flow "main" has no screen "edtior". Did you mean "editor"?
  9 |           add: [push: edtior]
    |                       ^
app.yaml:11:17: error: YAML takes an unquoted "!" for a tag. Put the whole expression in quotes.
  11 |         locked: !state.saved
     |                 ^
app.yaml:12:9: error: Unknown key "titel" in a screen. Did you mean "title"?
  12 |         titel: New
     |         ^
app.yaml: not valid
"""


def check(folder, text, *arguments):
    (folder / "app.yaml").write_bytes(text.encode())
    return run(folder, "check", "app.yaml", *arguments)


def test_a_good_file_passes(tmp_path):
    checked = check(tmp_path, GOOD)
    assert (checked.returncode, checked.stdout) == (0, "app.yaml: ok\n")


@pytest.mark.parametrize("saved", [BROKEN, BROKEN.replace("\n", "\r\n"), "\ufeff" + BROKEN], ids=["lf", "crlf", "bom"])
def test_all_mistakes_are_shown_at_once_in_order(tmp_path, saved):
    checked = check(tmp_path, saved)
    assert (checked.returncode, checked.stdout) == (1, REPORT)


def test_a_warning_does_not_fail_the_check(tmp_path):
    checked = check(tmp_path, GOOD + "      spare:\n")
    assert checked.returncode == 0
    assert checked.stdout.startswith('app.yaml:11:7: warning: Nothing reaches the screen "spare"')


@pytest.mark.parametrize("indent", [None, 2, "\t"])
def test_json_is_an_app_file_too(tmp_path, indent):
    screens = {"list": {"title": "Notes 📝"}, "spare 📝": {}}
    app = {"app": "notes", "root": "main", "flows": {"main": {"start": "list", "screens": screens}}}
    [report] = json.loads(check(tmp_path, json.dumps(app, indent=indent), "--json").stdout)
    assert report["errors"] == []
    assert ['"spare 📝"' in warning["message"] for warning in report["warnings"]] == [True]


def test_every_file_is_reported_though_one_cannot_be_read(tmp_path):
    (tmp_path / "good.yaml").write_text(GOOD)
    checked = check(tmp_path, BROKEN, "missing.yaml", "good.yaml", "--json")
    broken, missing, good = json.loads(checked.stdout)
    assert checked.returncode == 1
    assert [(error["line"], error["column"]) for error in broken["errors"]] == [(9, 23), (11, 17), (12, 9)]
    assert "No such file" in missing["errors"][0]["message"]
    assert good == {"file": "good.yaml", "errors": [], "warnings": []}


@pytest.mark.parametrize("command", ["check", "test", "graph"])
@pytest.mark.parametrize(("path", "cause"), [(".", "it is a folder"), ("/dev/null", "it is a pipe or a device")])
def test_what_is_no_file_is_named_as_such(tmp_path, command, path, cause):
    ended = run(tmp_path, command, path)
    assert ended.returncode > 0
    assert f"cannot read {path}: {cause}" in ended.stdout + ended.stderr


def test_a_test_file_is_told_from_a_broken_app_file(tmp_path):
    [report] = json.loads(check(tmp_path, "app: notes.yaml\ntests: []\n", "--json").stdout)
    assert [error["message"].split(",")[0] for error in report["errors"]] == ["This is a test file"]


def test_a_field_that_a_link_misspells_is_a_warning(tmp_path):
    app = GOOD.replace("add: [push: editor]", "add: {data: {title: string}, do: [push: editor]}")
    links = "links:\n  /a: {send: [add: {title: a}]}\n  /b: {send: [add: {titel: b}]}\n"
    [report] = json.loads(check(tmp_path, app + links, "--json").stdout)
    assert report["warnings"] == [
        {"line": 13, "column": 21, "message": 'The action "add" has no field "titel". Did you mean "title"?'}
    ]
