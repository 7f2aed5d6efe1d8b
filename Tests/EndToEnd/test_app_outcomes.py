"""How a parent hears of its children, and the order in which a command settles."""

import pytest

WIZARD = """
main:
  start: home
  screens:
    home:
      onShow: [note: homeShown]
      actions:
        begin:
          - present: {flow: order}
            on:
              placed: [replace: {screen: thanks, params: "${result}"}]
              cancelled: [note: orderCancelled]
        pick:
          - present: {flow: paint}
            on: {chosen: [set: {context.colour: "${result.colour}"}]}
    thanks: {}
order:
  outcomes: [placed]
  start: basket
  screens:
    basket:
      onPop: [note: basketPopped]
      actions:
        next:
          - push: {flow: paint}
            on:
              chosen:
                keep: true
                do: [note: chosen, set: {state.colour: "${result.colour}"}, push: summary]
              cancelled: [note: paintCancelled]
    summary:
      title: "${state.colour}"
      onPop: [note: summaryPopped]
      actions:
        place: [finish: {outcome: placed, result: {colour: "${state.colour}"}}, note: unreachable]
paint:
  outcomes: [chosen]
  start: palette
  actions:
    giveUp: [finish: cancelled]
    red: [finish: {outcome: chosen, result: {colour: red}}]
    blue: [finish: {outcome: chosen, result: {colour: blue}}]
  screens: {palette: {}}
"""


@pytest.fixture
def app(play):
    wizard = play(WIZARD)
    wizard.walk("begin", "next")
    wizard.set(notes=[])
    return wizard


def test_back_from_a_pushed_flow_tells_its_parent_and_it_can_start_again(app):
    app.do("back")
    assert (app.ended, app.notes) == (["paint:cancelled:back"], "paintCancelled")
    app.act("next")
    assert (app.layout, app.tree) == ("home | basket palette", "main(order(paint))")


def test_finishing_as_cancelled_runs_the_same_handler_once(app):
    app.act("giveUp")
    assert (app.ended, app.notes) == (["paint:cancelled:finish"], "paintCancelled")


def test_only_a_parent_that_lives_on_hears_and_before_on_show(app):
    app.do("dismiss")
    assert app.ended == ["paint:cancelled:dismiss", "order:cancelled:dismiss"]
    assert app.notes == "orderCancelled homeShown"


def test_a_kept_child_can_be_gone_back_into_and_its_second_result_wins(app):
    app.act("red")
    assert (app.layout, app.ended, app.top["title"]) == ("home | basket palette summary", [], "red")
    app.do("back")
    app.act("blue")
    app.act("place")
    assert (app.layout, app.top["params"]) == ("thanks", {"colour": "blue"})
    assert app.ended == ["paint:chosen:finish", "order:placed:finish"]
    assert app.notes == "chosen summaryPopped chosen"


def test_a_kept_child_that_the_user_leaves_is_cancelled(app):
    app.act("red")
    app.do("back", {"toScreen": "basket"})
    assert app.ended == ["paint:cancelled:back"]
    assert sorted(app.notes.split()) == ["chosen", "paintCancelled", "summaryPopped"]


def test_the_same_flow_can_be_presented_elsewhere(play):
    app = play(WIZARD)
    app.walk("pick", "blue")
    assert (app.layout, app.ended, app.context["colour"]) == ("home", ["paint:chosen:finish"], "blue")


def test_a_result_is_in_the_history_and_in_no_answer(play):
    app = play(WIZARD)
    app.walk("pick", "blue")
    assert all("result" not in event for event in app.events)
    last = app.history()[-1]
    assert (last["command"], last["action"]) == ("send", "blue")
    assert [event["result"] for event in last["events"] if "result" in event] == [{"colour": "blue"}]


def test_a_child_that_ends_with_its_last_child_is_cancelled(play):
    app = play("""
    main:
      start: home
      actions:
        go: [{push: {flow: shell}, on: {cancelled: [note: shellCancelled]}}]
      screens: {home: {}}
    shell:
      start: [{push: {flow: inner}, on: {done: [note: innerDone]}}]
    inner: {outcomes: [done], start: page, screens: {page: {actions: {end: [finish: done]}}}}
    """)
    app.walk("go", "end")
    assert (app.tree, app.notes) == ("main", "innerDone shellCancelled")


def test_a_flow_without_screens_can_chain_its_children_in_one_modal(play):
    app = play("""
    main: {start: home, screens: {home: {actions: {go: [present: {flow: shell}]}}}}
    shell:
      start: [{push: {flow: inner}, on: {done: [push: {flow: inner}]}}]
    inner: {outcomes: [done], start: page, screens: {page: {actions: {end: [finish: done]}}}}
    """)
    app.act("go")
    modal = app.router("page")["id"]
    app.act("end")
    assert (app.tree, app.router("page")["id"]) == ("main(shell(inner))", modal)


def test_a_flow_that_finishes_in_its_start_is_never_seen(play):
    app = play("""
    main:
      start: home
      screens:
        home: {actions: {go: [{present: {flow: instant}, on: {done: [push: after]}}]}}
        after: {}
    instant: {outcomes: [done], start: [finish: done]}
    """)
    app.act("go")
    assert (app.layout, [event["type"] for event in app.events]) == ("home after", ["screenAdded"])


LEAVING = """
main: {start: [tabs: {one: tab, two: tab}]}
tab:
  start: home
  actions:
    page: [push: page]
    sheet: [present: page]
    child: [{present: {flow: child}, on: {cancelled: [note: cancelled]}}]
    replace: [replace: home]
    clear: [clear]
  screens:
    home: {}
    page: {onPop: [note: popped]}
child: {start: inner, screens: {inner: {onPop: [note: innerPopped]}}}
"""


@pytest.mark.parametrize(
    ("command", "body"), [("back", {}), ("dismiss", {}), ("select-tab", {"tab": "two"}), ("open", {"url": "/two"})]
)
@pytest.mark.parametrize(("action", "heard"), [("sheet", "popped"), ("child", "cancelled")])
def test_each_way_of_leaving_is_heard(play, command, body, action, heard):
    app = play(LEAVING, "/two: {tab: two}")
    app.act(action)
    app.do(command, body)
    assert app.notes == heard


@pytest.mark.parametrize("actions", ["page replace", "page clear", "child clear"])
def test_other_removals_are_only_events(play, actions):
    app = play(LEAVING)
    app.walk(*actions.split())
    assert app.notes == ""


def test_a_handler_in_a_hidden_tab_does_not_navigate(play):
    app = play("""
    main: {start: [tabs: {one: busy, two: quiet}]}
    busy:
      start: home
      screens:
        home: {actions: {sheet: [present: sheet]}}
        sheet: {onPop: [note: before, push: home, present: home, restart, {if: "true", then: [note: after]}]}
    quiet: {start: still, screens: {still: {}}}
    """)
    app.act("sheet")
    app.do("select-tab", {"tab": "two"})
    assert (app.layout, app.notes) == ("one: home; *two: still", "before after")


def test_a_command_settles_in_the_documented_order(play):
    app = play("""
    main:
      start: [push: {flow: inner}]
      watch: [{if: context.armed && !('outer' in context.notes), then: [note: outer]}]
    inner:
      start: home
      watch: [{if: context.armed && !('inner' in context.notes), then: [note: inner]}]
      screens:
        home:
          onShow: [note: shown]
          watch: [{if: context.armed && !('screen' in context.notes), then: [note: screen]}]
          actions: {go: [push: page]}
        page: {onPop: [note: popped, set: {context.armed: true}]}
    """)
    app.act("go")
    app.do("back")
    assert app.notes == "shown popped shown outer inner screen"


def test_on_show_runs_only_for_a_screen_that_has_just_become_the_top(play):
    app = play("""
    main: {start: [tabs: {one: first, two: second}]}
    first:
      start: home
      actions: {two: [push: passed, push: page], flash: [push: page, back]}
      screens: {home: {onShow: [note: home]}, passed: {onShow: [note: passed]}, page: {onShow: [note: page]}}
    second: {start: other, screens: {other: {onShow: [note: other]}}}
    """)
    app.set(unrelated=1)
    app.walk("flash", "two")
    app.do("select-tab", {"tab": "two"})
    app.do("select-tab", {"tab": "one"})
    assert app.notes == "home page other page"


def test_a_kept_flow_and_its_handlers_outlive_the_server(app, server):
    app.act("red")
    server.restart()
    app.check_stored()
    app.act("place")
    assert (app.ended, app.top["params"]) == (["paint:chosen:finish", "order:placed:finish"], {"colour": "red"})
