"""Publishing app files, and moving sessions from one version to the next."""

import json

import pytest

from harness import AppSession, app_file, at_once, put_app, wait_until

FIRST = """
main:
  start: home
  actions:
    old: [push: old]
    page: [set: {state.visited: true}, push: page]
    sheet: [present: old]
    ask: [{present: {flow: child}, on: {done: [note: first]}}]
  screens: {home: {title: First}, old: {}, page: {}}
child: {outcomes: [done], start: inner, screens: {inner: {actions: {end: [finish: done]}}}}
"""
SECOND = FIRST.replace("old", "new").replace("First", "Second").replace("note: first", "note: second")


@pytest.fixture
def publish(client, app_name):
    return lambda flows, query="", **parts: put_app(client, app_name, app_file(app_name, flows, **parts), query)


def test_versions_count_from_one_and_the_same_bytes_make_no_new_one(publish, client, app_name):
    assert [publish(flows).expect()["version"] for flows in (FIRST, FIRST, SECOND, FIRST)] == [1, 1, 2, 3]
    (listed,) = (item for item in client.items("/v1/apps") if item["app"] == app_name)
    assert (listed["version"], "publishedAt" in listed) == (3, True)
    for query, flows, tag in (("", FIRST, '"3"'), ("?version=2", SECOND, '"2"')):
        file = client.get(f"/v1/apps/{app_name}{query}")
        assert (file.body.decode(), file.headers["ETag"]) == (app_file(app_name, flows), tag)
    client.get(f"/v1/apps/{app_name}?version=4").problem(404, "not_found")


def test_files_published_at_once_each_get_a_version(server, app_name):
    file = app_file(app_name, FIRST)
    answers = at_once(server, 4, lambda client, number: put_app(client, app_name, f"{file}# {number}\n"))
    assert sorted(answer.expect()["version"] for answer in answers) == [1, 2, 3, 4]


def test_an_unknown_app_is_not_found(client):
    client.get("/v1/apps/missing").problem(404, "not_found")
    client.post("/v1/sessions", {"app": "missing"}).problem(404, "not_found", "missing")


def test_a_bad_file_is_refused_with_its_place_and_stores_nothing(publish, client, app_name):
    (error,) = publish(FIRST.replace("start: home", "start: hone")).problem(422, "invalid_app")["errors"]
    assert (error["line"], error["column"], "hone" in error["message"]) == (6, 12, True)
    put_app(client, app_name, app_file("another", FIRST)).problem(422, "invalid_app")
    client.get(f"/v1/apps/{app_name}").problem(404, "not_found")


def test_a_file_may_be_larger_than_a_command_but_not_than_1_mib(client, app_name):
    file = f"{app_file(app_name, FIRST)}#"
    assert put_app(client, app_name, file.ljust(2**20, "-")).expect()["version"] == 1
    put_app(client, app_name, file.ljust(2**20 + 1, "-")).problem(413, "too_large")


def test_a_session_stays_on_its_version(play, publish, server):
    app = play(FIRST)
    publish(SECOND).expect()
    server.restart()
    assert (app.act("old")["appVersion"], app.screen("home")["title"]) == (1, "First")
    assert play(SECOND).state["appVersion"] == 2


def test_a_dry_run_counts_the_sessions_that_hold_a_lost_screen(play, publish):
    play(FIRST).walk("old", "old")
    play(FIRST).walk("sheet", "page")
    play(FIRST).walk("page")
    assert publish(SECOND, "?dryRun=true").expect()["affected"] == {"old": 2}
    assert publish(FIRST).expect()["version"] == 1


@pytest.mark.parametrize(
    ("actions", "layout"),
    [("page old page", "home page"), ("page sheet page", "home page"), ("old", "home"), ("ask", "home | inner")],
)
def test_migrating_keeps_each_router_up_to_its_first_lost_screen(play, publish, actions, layout):
    app = play(FIRST)
    app.walk(*actions.split())
    publish(SECOND).expect()
    app.do("migrate")
    assert (app.layout, app.state["appVersion"], app.screen("home")["title"]) == (layout, 2, "Second")
    assert app.client.get(f"{app.path}?revision=1").expect()["appVersion"] == 1


def test_migrating_keeps_state_adds_defaults_and_takes_the_new_handlers(play, publish):
    app = play(FIRST, defaults={"kept": 1})
    app.walk("page", "ask")
    publish(SECOND, defaults={"kept": 2, "added": 3}).expect()
    app.do("migrate")
    app.act("end")
    assert (app.context, app.storage("main")) == ({"notes": ["second"], "kept": 1, "added": 3}, {"visited": True})


@pytest.mark.parametrize(("gone", "layout"), [("home", "renamed"), ("child", "home")])
def test_migrating_survives_the_loss_of_a_first_screen_or_a_flow(play, publish, gone, layout):
    app = play(FIRST)
    app.act("page" if gone == "home" else "ask")
    publish(FIRST.replace(gone, "renamed")).expect()
    app.do("migrate")
    assert (app.layout, app.tree) == (layout, "main")


CLEAN = """app: saved
root: main
flows:
  main:
    start: home
    screens:
      home:
        title: |
          Hé
"""
AS_JSON = {"app": "saved", "root": "main", "flows": {"main": {"start": "home", "screens": {"home": {"title": "Hé\n"}}}}}


@pytest.mark.parametrize(
    "file",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        f"\ufeff{CLEAN}",
        f"\ufeff# A comment\n\n---\n{CLEAN}\n\n".replace("\n", "\r\n"),
        json.dumps(AS_JSON, separators=(",", ":")),
        "\ufeff" + json.dumps(AS_JSON, indent="\t").replace("\n", "\r\n"),
    ],
    ids=["clean", "crlf", "bom", "all", "json", "json with tabs"],
)
def test_a_file_behaves_the_same_however_it_was_saved(client, file):
    assert put_app(client, "saved", file).expect()["warnings"] == []
    assert AppSession.create(client, {"app": "saved"}).top["title"] == "Hé\n"


def test_a_folder_is_reloaded_and_a_broken_save_leaves_the_last_good_version(start_server, tmp_path):
    file = tmp_path / "apps" / "live.yaml"
    file.parent.mkdir()
    file.write_text(app_file("live", FIRST))
    server = start_server("--apps", str(file.parent))
    client = server.client()

    def title():
        return AppSession.create(client, {"app": "live"}).top["title"]

    assert title() == "First"
    file.write_text(app_file("live", FIRST.replace("start: home", "start: hone")))
    wait_until(lambda: "hone" in server.log)
    assert title() == "First"
    file.write_text(app_file("live", SECOND))
    wait_until(lambda: title() == "Second")
    server.restart()
    assert AppSession.create(client, {"app": "live"}).state["appVersion"] == 2


def test_a_child_keeps_its_handlers_when_the_root_flow_is_renamed(client, app_name):
    flows = """
        main:
          start: home
          screens: {home: {actions: {ask: [{push: {flow: child}, on: {cancelled: [note: heard]}}]}}}
        child: {start: question, screens: {question: {}}}
    """
    file = app_file(app_name, flows)
    put_app(client, app_name, file).expect()
    session = AppSession.create(client, {"app": app_name})
    session.act("ask")
    put_app(client, app_name, file.replace("main", "entry")).expect()
    session.do("migrate")
    session.do("back")
    assert session.notes == "heard"


def test_a_style_on_a_push_is_only_a_warning(client, app_name):
    file = app_file(app_name, "main: {start: [push: {screen: home, style: alert}], screens: {home: {}}}")
    [warning] = put_app(client, app_name, file).expect()["warnings"]
    assert "present" in warning["message"]


GUARDED = """
main: {start: home, screens: {home: {actions: {buy: [push: {flow: checkout}]}}}}
checkout: {guards: [GUARDS], start: pay, screens: {pay: {}}}
signIn:
  outcomes: [done]
  start: login
  screens: {login: {actions: {succeed: [set: {context.known: true}, finish: done], fail: [finish: done]}}}
terms: {start: agree, screens: {agree: {}}}
"""
KNOWN, NEVER, ALWAYS = "{if: context.known, else: signIn}", "{if: false, else: terms}", "{if: true, else: terms}"


@pytest.mark.parametrize(
    ("before", "after", "action", "layout"),
    [
        ([KNOWN], [NEVER, KNOWN], "succeed", "home | agree"),
        ([KNOWN], [ALWAYS, KNOWN], "fail", "home"),
        ([KNOWN, NEVER], [NEVER, KNOWN], "succeed", "home | agree"),
        ([ALWAYS, KNOWN], [KNOWN, NEVER], "succeed", "home | agree"),
        ([KNOWN, NEVER], [NEVER], "fail", "home | agree"),
    ],
)
def test_a_put_off_step_keeps_its_guard_when_the_guards_move(publish, play, before, after, action, layout):
    app = play(GUARDED.replace("GUARDS", ", ".join(before)))
    app.act("buy")
    publish(GUARDED.replace("GUARDS", ", ".join(after))).expect()
    app.do("migrate")
    app.act(action)
    assert app.layout == layout
