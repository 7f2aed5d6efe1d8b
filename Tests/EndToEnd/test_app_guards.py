"""Guards put a step off, and end a flow that may no longer run."""

import pytest

GUARDED = """
main: {start: [tabs: {work: desk, rest: lounge}]}
lounge: {start: sofa, screens: {sofa: {}}}
desk:
  start: inbox
  screens:
    inbox:
      actions:
        read:
          data: {id: integer}
          do:
            - note: asked
            - push: {flow: letter, params: {id: "${data.id}"}, transition: flip}
              on: {filed: [note: filed], cancelled: [note: cancelled]}
        swap: [replace: {flow: letter}]
letter:
  guards:
    - {if: context.known, else: signIn}
    - {if: context.agreed, else: terms}
  outcomes: [filed]
  start: text
  screens: {text: {title: "Letter ${input.id}", actions: {file: [finish: filed]}}}
signIn:
  outcomes: [done]
  start: login
  screens:
    login:
      actions:
        enter: [set: {context.known: true}, finish: done]
        pretend: [finish: done]
        quit: [finish: cancelled]
terms:
  outcomes: [done]
  start: smallPrint
  screens: {smallPrint: {actions: {agree: [set: {context.agreed: true}, finish: done]}}}
"""
LINKS = """
/letters/{id}: {tab: work, send: [read: {id: "${number(link.id)}"}]}
/letters/{id}/file: {tab: work, send: [read: {id: "${number(link.id)}"}, file: {}]}
/letters/{id}/twice: {tab: work, send: [read: {id: "${number(link.id)}"}, file: {}, file: {}]}
/rest: {tab: rest}
"""
ALLOWED = {"known": True, "agreed": True}
AT_REST = "*work: inbox; rest: sofa"


def test_guards_that_hold_are_not_seen(play):
    app = play(GUARDED, context=ALLOWED)
    app.act("read", id=1)
    assert app.layout == "*work: inbox text; rest: sofa"


def test_a_put_off_step_meets_each_guard_and_keeps_its_params_and_handlers(play):
    app = play(GUARDED)
    app.act("read", id=7)
    assert (app.layout, app.tree) == (f"{AT_REST} | login", "main(desk(signIn),lounge)")
    assert app.router("login")["style"] == "sheet"
    app.act("enter")
    assert (app.layout, app.ended) == (f"{AT_REST} | smallPrint", ["signIn:done:finish"])
    app.act("agree")
    assert (app.layout, app.top["title"]) == ("*work: inbox text; rest: sofa", "Letter 7")
    app.act("file")
    assert app.notes == "asked filed"


@pytest.mark.parametrize(
    ("command", "body"), [("dismiss", {}), ("back", {}), ("send", {"action": "pretend"}), ("send", {"action": "quit"})]
)
def test_a_step_is_dropped_without_its_handlers_when_its_guard_is_not_met(play, command, body):
    app = play(GUARDED)
    app.act("read", id=7)
    app.do(command, body)
    app.set(**ALLOWED)
    assert (app.layout, app.notes) == (AT_REST, "asked")


def test_leaving_the_else_flow_drops_the_step_even_when_the_guard_now_holds(play):
    app = play(GUARDED)
    app.act("read", id=7)
    app.set(**ALLOWED)
    app.do("dismiss")
    assert app.layout == AT_REST


def test_a_put_off_replace_removes_nothing_until_it_is_taken(play):
    app = play(GUARDED, context={"agreed": True})
    app.act("swap")
    assert app.layout == f"{AT_REST} | login"
    app.act("enter")
    assert app.layout == "*work: text; rest: sofa"


def test_a_guard_that_turns_false_ends_its_flow_even_in_a_hidden_tab(play):
    app = play(GUARDED, context=ALLOWED)
    app.act("read", id=1)
    app.do("select-tab", {"tab": "rest"})
    app.set(agreed=False)
    assert (app.layout, app.ended) == ("work: inbox; *rest: sofa", ["letter:cancelled:guard"])
    assert app.notes == "asked"


def test_a_hidden_tab_that_a_guard_empties_restarts_in_its_own_router(play):
    app = play(GUARDED, context=ALLOWED)
    app.act("swap")
    app.do("select-tab", {"tab": "rest"})
    app.set(known=False)
    assert app.layout == "work: inbox; *rest: sofa"


FRONT_DOOR = """
main: {start: [push: {flow: inside}]}
inside:
  guards: [{if: context.level > 0, else: gate}]
  start: hall
  screens: {hall: {locked: true}}
gate:
  outcomes: [done]
  start: login
  screens: {login: {actions: {enter: [set: {context.level: 1}, finish: done], quit: [finish: cancelled]}}}
"""


def test_the_else_flow_is_pushed_where_the_front_router_is_empty(play):
    app = play(FRONT_DOOR, context={"level": 0})
    assert (app.layout, app.coordinator("gate")["kind"]) == ("login", "pushed")
    app.act("quit")
    assert app.layout == "login"
    app.act("enter")
    assert (app.layout, app.tree) == ("hall", "main(inside)")


def test_a_guard_that_fails_is_false_and_no_lock_stops_it(play):
    app = play(FRONT_DOOR, context={"level": 1})
    app.set(level="high")
    assert (app.layout, app.ended) == ("login", ["inside:cancelled:guard"])


def test_the_rest_of_a_link_is_held_through_a_chain_of_guards(play):
    app = play(GUARDED, LINKS, url="/letters/3/file")
    assert (app.top["name"], app.held) == ("login", "/letters/3/file")
    app.act("enter")
    assert (app.top["name"], app.held) == ("smallPrint", "/letters/3/file")
    app.act("agree")
    assert (app.layout, app.held, app.notes) == (AT_REST, None, "asked filed")


def test_a_link_whose_last_action_meets_a_guard_is_not_held(play):
    app = play(GUARDED, LINKS, url="/letters/3")
    assert (app.top["name"], app.held) == ("login", None)


def test_a_held_link_is_dropped_with_its_step(play):
    app = play(GUARDED, LINKS, url="/letters/3/file")
    app.do("dismiss")
    assert app.held is None
    app.set(**ALLOWED)
    app.act("read", id=4)
    assert app.top["title"] == "Letter 4"


def test_a_held_link_that_then_fails_is_dropped_and_the_command_stands(play):
    app = play(GUARDED, LINKS, url="/letters/3/twice", context={"agreed": True})
    app.act("enter")
    assert (app.held, app.context["known"]) == (None, True)
    assert "login" not in app.layout


def test_a_newer_link_takes_the_place_of_a_held_one(play):
    app = play(GUARDED, LINKS, url="/letters/3/file")
    app.open("/rest")
    assert (app.layout, app.held) == ("work: inbox; *rest: sofa", None)


def test_a_put_off_step_and_its_held_link_outlive_the_server(play, server):
    app = play(GUARDED, LINKS, url="/letters/3/file")
    for action in ("enter", "agree"):
        server.kill()
        server.start()
        app.check_stored()
        app.act(action)
    assert (app.layout, app.notes) == (AT_REST, "asked filed")
