"""Screens that will not be left, and screens that move on by themselves."""

import time

import pytest

EDITOR = """
main: {start: [tabs: {one: desk, two: desk}]}
desk:
  start: home
  screens:
    home: {actions: {write: [present: {flow: editor}], pay: [push: paying]}}
    paying: {locked: context.amount > 0}
editor:
  start: draft
  screens:
    draft:
      locked: state.dirty
      whenLocked: [present: {screen: sure, style: alert}]
      actions: {type: [set: {state.dirty: true}]}
    sure: {actions: {stay: [dismiss], discard: [finish: cancelled]}}
"""
LEAVE = [("back", {}), ("dismiss", {}), ("select-tab", {"tab": "two"}), ("open", {"url": "/two"})]


@pytest.mark.parametrize(("command", "body"), LEAVE)
def test_when_locked_runs_in_the_place_of_the_command(play, command, body):
    app = play(EDITOR, "/two: {tab: two}")
    app.walk("write", "type")
    assert app.top["locked"] is True
    app.do(command, body)
    assert (app.layout, app.held) == ("*one: home; two: home | draft | sure", None)
    app.act("stay")
    app.do(command, body)
    app.act("discard")
    assert (app.layout, app.ended) == ("*one: home; two: home", ["editor:cancelled:finish"])


@pytest.mark.parametrize(("command", "body"), [("dismiss", {"all": True}), *LEAVE[2:]])
def test_a_lock_under_another_screen_refuses(play, command, body):
    app = play(EDITOR, "/two: {tab: two}")
    app.walk("write", "type")
    app.do("back")
    app.refuses(command, body, 409, "locked")


@pytest.mark.parametrize(("command", "body"), LEAVE)
def test_force_passes_a_lock_without_asking(play, command, body):
    app = play(EDITOR, "/two: {tab: two}")
    app.walk("write", "type")
    app.do(command, {**body, "force": True})
    assert "|" not in app.layout


@pytest.mark.parametrize("amount", [5, "not a number"])
def test_a_lock_that_is_true_or_fails_refuses_until_it_is_false(play, amount):
    app = play(EDITOR, context={"amount": amount})
    app.act("pay")
    app.refuses("back", {}, 409, "locked")
    app.set(amount=0)
    assert [event["type"] for event in app.events] == ["screenUpdated"]
    assert app.do("back")["stack"] == ["home"]


WAITING = """
main:
  start: [{if: context.banned, then: [set: {state.out: true}, push: outside], else: [tabs: {one: desk, two: desk}]}]
  watch:
    - {if: context.banned && !state.out, then: [restart]}
    - {if: context.notice, then: [present: notice]}
    - {if: context.survey, then: [present: {flow: survey}]}
  screens: {outside: {}, notice: {}}
survey: {start: question, screens: {question: {}}}
desk:
  start: home
  watch: [{if: context.tip, then: [push: tip]}]
  screens:
    home:
      actions:
        buy: [{push: {flow: till}, on: {paid: [push: {screen: receipt, params: "${result}"}]}}]
        hold: [present: held]
    held: {locked: true}
    receipt: {}
    tip: {}
till:
  outcomes: [paid]
  start: card
  screens:
    card: {actions: {pay: [clear, push: waiting]}}
    waiting:
      locked: true
      watch: [{if: context.paid, then: [finish: {outcome: paid, result: {sum: "${context.paid}"}}]}]
"""


def test_a_waiting_screen_has_no_way_back_and_moves_on_when_the_context_changes(play):
    app = play(WAITING)
    app.walk("buy", "pay")
    assert app.state["stack"] == ["home", "waiting"]
    app.refuses("back", {}, 409, "locked")
    app.set(paid=12)
    assert (app.state["stack"], app.ended, app.top["params"]) == (
        ["home", "receipt"],
        ["till:paid:finish"],
        {"sum": 12},
    )


def test_a_hidden_waiting_screen_moves_on_when_the_user_returns(play):
    app = play(WAITING)
    app.walk("buy", "pay")
    app.do("select-tab", {"tab": "two"})
    assert app.set(paid=12)["events"] == []
    app.do("select-tab", {"tab": "one"})
    assert app.layout == "*one: home receipt; two: home"


def test_only_the_flows_in_front_watch(play):
    app = play(WAITING)
    app.set(tip=True)
    assert app.layout == "*one: home tip; two: home"


def test_the_root_evicts_a_user_from_under_a_locked_modal(play):
    app = play(WAITING)
    app.act("hold")
    app.set(banned=True)
    assert (app.layout, app.tree) == ("outside", "main")


@pytest.mark.parametrize(("flag", "screen"), [("notice", "notice"), ("survey", "question")])
def test_a_watch_does_not_show_what_is_already_there(play, flag, screen):
    app = play(WAITING)
    app.set(**{flag: True})
    app.set(other=1)
    assert app.layout == f"*one: home; two: home | {screen}"


IDLE = """
main:
  start: home
  watch: [{if: session.idle >= 1 && context.mode == "lock", then: [present: pin]}]
  screens:
    home:
      actions:
        go: [set: {context.idle: "${session.idle}"}]
        enter: [push: {flow: vault}]
    pin: {actions: {go: [note: wrongScreen]}}
vault:
  guards: [{if: session.idle < 1, else: again}]
  start: gold
  screens: {gold: {actions: {go: [note: taken]}}}
again: {start: ask, screens: {ask: {}}}
"""


def test_time_that_has_passed_is_looked_at_before_a_send_or_an_open(play):
    links = "/go: {inPlace: true, send: [go: {}]}"
    locking, guarded, calm = play(IDLE, links, context={"mode": "lock"}), play(IDLE, links), play(IDLE, links)
    opening = play(IDLE, links, context={"mode": "lock"})
    guarded.act("enter")
    time.sleep(1.1)
    for app in (locking, guarded, calm):
        app.act("go")
    opening.open("/go")
    assert (locking.layout, locking.notes, "idle" in locking.context) == ("home | pin", "", False)
    assert (guarded.ended, guarded.notes) == (["vault:cancelled:guard"], "")
    assert calm.context["idle"] == 0
    assert opening.layout == "home | pin"
