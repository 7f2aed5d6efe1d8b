"""push and back: flows that share their parent's router."""

import pytest


def push_flows(session, *names):
    for name in names:
        session.push(name, flow=name.upper())


def test_a_plain_screen_belongs_to_the_owner_of_the_screen_below(session):
    session.push("cart", flow="checkout")
    session.push("address")
    assert (session.layout, session.tree) == ("home cart address", "app(checkout)")
    assert session.top["coordinator"] == session.coordinator("checkout")["id"]


def test_a_pushed_flow_shares_its_parents_router(session):
    session.push("cart", flow="checkout")
    assert session.router("cart") == session.router("home")
    assert session.router("cart")["coordinator"] == session.coordinator("app")["id"]
    assert session.coordinator("checkout")["kind"] == "pushed"


def test_backing_out_of_a_flow_cancels_it_and_entering_again_leaves_just_one(session):
    session.push("camera", flow="photo")
    first = session.coordinator("photo")["id"]
    session.do("back")
    assert (session.layout, session.tree, session.ended) == ("home", "app", ["photo:cancelled:back"])
    session.push("camera", flow="photo")
    assert session.tree == "app(photo)"
    assert session.coordinator("photo")["id"] != first


def test_a_flow_lives_while_it_has_a_screen(session):
    session.push("cart", flow="checkout")
    session.push("address")
    session.do("back")
    assert (session.tree, session.ended) == ("app(checkout)", [])


def test_flows_stack_on_one_router_and_each_parent_hears_of_its_own_child_only(session):
    push_flows(session, "a", "b", "c")
    assert session.tree == "app(A(B(C)))"
    for child, parent in [("C", "B"), ("B", "A"), ("A", "app")]:
        session.do("back")
        assert session.ended == [f"{child}:cancelled:back"]
        assert session.events[-1]["parent"] == session.coordinator(parent)["id"]


def test_popping_to_the_root_ends_every_flow_deepest_first_and_once(session):
    push_flows(session, "a")
    session.push("a2")
    push_flows(session, "b", "c")
    session.do("back", {"toRoot": True})
    assert session.layout == "home"
    assert session.ended == ["C:cancelled:back", "B:cancelled:back", "A:cancelled:back"]
    session.changes_nothing("back", {"toRoot": True})


@pytest.mark.parametrize(("count", "left"), [(1, "home a b"), (2, "home a"), (3, "home"), (2**63 - 1, "home")])
def test_a_count_pops_no_further_than_the_first_screen(session, count, left):
    push_flows(session, "a", "b", "c")
    session.do("back", {"count": count})
    assert session.layout == left


def test_back_to_an_id_removes_all_above_it_through_modals(session):
    push_flows(session, "a", "b")
    session.present("m1", flow="M")
    session.present("m2")
    session.do("back", {"to": session.screen("a")["id"]})
    assert (session.layout, session.ended) == ("home a", ["M:cancelled:back", "B:cancelled:back"])


def test_back_to_a_name_stops_at_the_nearest(session):
    session.push("list")
    session.present("list")
    session.push("item")
    session.do("back", {"toScreen": "list"})
    assert session.layout == "home list | list"


def test_back_to_the_top_changes_nothing(session):
    session.push("home")
    session.changes_nothing("back", {"toScreen": "home"})
    session.changes_nothing("back", {"to": session.top["id"]})


def test_back_needs_a_live_target_spelled_in_the_same_case(session):
    gone = session.push("detail")["top"]
    session.do("back")
    session.refuses("back", {"to": gone}, 409, "unknown_target", gone)
    session.refuses("back", {"toScreen": "nowhere"}, 409, "unknown_target", "nowhere")
    session.refuses("back", {"toScreen": "Home"}, 409, "unknown_target")


def test_the_first_screen_cannot_be_popped_dismissed_or_finished(session):
    session.refuses("back", None, 409, "at_root")
    session.refuses("back", {"count": 3}, 409, "at_root")
    session.refuses("dismiss", None, 409, "no_modal")
    session.refuses("finish", None, 409, "at_root")
    session.push("next")
    assert session.do("back")["stack"] == ["home"]


def test_an_ancestor_may_push_a_sibling_flow_which_covers_the_first(session):
    session.push("a", flow="A")
    session.push("b", flow="B", owner=session.coordinator("app")["id"])
    assert session.tree == "app(A,B)"
    for command in ("push", "present"):
        session.refuses(command, {"screen": "x", "owner": session.coordinator("A")["id"]}, 409, "not_in_front")


def test_an_ancestor_may_push_a_screen_of_its_own(session):
    push_flows(session, "a", "b")
    session.push("help", owner=session.coordinator("A")["id"])
    assert session.top["coordinator"] == session.coordinator("A")["id"]


def test_an_owner_that_has_ended_is_unknown(session):
    session.push("a", flow="A")
    ended = session.coordinator("A")["id"]
    session.do("back")
    session.refuses("push", {"screen": "x", "owner": ended}, 409, "unknown_target", ended)
