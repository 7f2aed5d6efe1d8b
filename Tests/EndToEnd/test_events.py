"""The exact shape of answers and events. The session driver checks their order on every answer."""

import random

import pytest

from harness import Session
from harness.rules import coordinators, screens


def test_creation_builds_the_session_from_nothing(session):
    app, router, home = session.coordinator("app")["id"], session.router("home")["id"], session.top["id"]
    screen = {"id": home, "name": "home", "coordinator": app}
    assert session.state == {
        "id": session.id,
        "revision": 1,
        "stack": ["home"],
        "top": home,
        "routers": [{"id": router, "kind": "root", "coordinator": app, "screens": [screen]}],
        "coordinatorTree": {"id": app, "flow": "app", "kind": "root", "children": []},
        "events": [
            {"type": "coordinatorStarted", "id": app, "flow": "app", "kind": "root"},
            {"type": "routerAdded", "id": router, "kind": "root", "coordinator": app},
            {"type": "screenAdded", "id": home, "router": router, "index": 0, "screen": screen},
        ],
    }


def test_a_modal_flow_comes_from_the_outside_in_and_goes_from_the_inside_out(session):
    session.present("signin", flow="auth")
    app, auth = session.coordinator("app")["id"], session.coordinator("auth")["id"]
    router, screen = session.router("signin")["id"], session.top
    assert session.events == [
        {"type": "coordinatorStarted", "id": auth, "flow": "auth", "kind": "presented", "parent": app},
        {"type": "routerAdded", "id": router, "kind": "modal", "style": "sheet", "coordinator": auth},
        {"type": "screenAdded", "id": screen["id"], "router": router, "index": 0, "screen": screen},
    ]
    why = {"reason": "dismiss"}
    assert session.do("dismiss")["events"] == [
        {"type": "screenRemoved", "id": screen["id"], "name": "signin", "router": router, **why},
        {"type": "routerRemoved", "id": router, **why},
        {"type": "coordinatorEnded", "id": auth, "flow": "auth", "parent": app, "outcome": "cancelled", **why},
    ]


def test_flows_end_in_the_reverse_of_the_order_they_started_wherever_they_are_in_the_tree(client):
    session = Session.create(client, {"tabs": [{"tab": "one", "screen": "a"}, {"tab": "two", "screen": "b"}]})
    for tab, flow in [("two", "early"), ("one", "late")]:
        session.do("select-tab", {"tab": tab})
        session.push("x", flow=flow)
    session.do("reset", {"screen": "home"})
    assert session.ended == [f"{flow}:cancelled:reset" for flow in ("late", "early", "two", "one")]


def random_command(chance, state):
    """Any command, aimed at things that are live, though not always fit for it."""
    screen = chance.choice(screens(state))
    coordinator = chance.choice(list(coordinators(state["coordinatorTree"])))["id"]
    destination = {"screen": chance.choice("abc"), "flow": chance.choice([None, "flow"])}
    owned = {**destination, "owner": chance.choice([None, coordinator])}
    tabs = [{"tab": tab, **destination} for tab in ("left", "right")]
    back = [{}, {"count": 2}, {"toRoot": True}, {"to": screen["id"]}, {"toScreen": screen["name"]}]
    weighted = [
        (10, "push", owned),
        (4, "present", owned),
        (3, "back", chance.choice(back)),
        (1, "dismiss", chance.choice([{}, {"all": True}, {"router": chance.choice(state["routers"])["id"]}])),
        (3, "finish", {"coordinator": coordinator}),
        (3, "replace", {**destination, "target": screen["id"]}),
        (1, "set-root", destination),
        (0.5, "reset", chance.choice([destination, {"tabs": tabs}])),
        (2, "select-tab", {"tab": chance.choice(tabs)["tab"]}),
        (2, "update", {"target": screen["id"], "locked": chance.random() < 0.3, "params": {"n": chance.randrange(3)}}),
    ]
    ((_, command, body),) = chance.choices(weighted, [weight for weight, *_ in weighted])
    return {"command": command, **body}


@pytest.mark.parametrize("seed", range(3))
def test_the_rules_hold_and_events_rebuild_the_session_over_random_commands(session, seed):
    chance = random.Random(seed)
    for _ in range(250):
        steps = [random_command(chance, session.state) for _ in range(chance.choice([1, 1, 1, 3]))]
        command, body = (steps[0].pop("command"), steps[0]) if len(steps) == 1 else ("batch", {"commands": steps})
        answer = session.send(command, {**body, "force": chance.random() < 0.5})
        if answer.status == 409:
            session.check_stored()
        else:
            session.accept(answer)
    assert session.revision > 100
