"""A base of tabs, each with its own stack and coordinator."""

import pytest

from harness import Session

TABS = [{"tab": "shop", "screen": "shelf"}, {"tab": "you", "screen": "account"}]


@pytest.fixture
def session(client):
    return Session.create(client, {"tabs": TABS})


def test_each_tab_has_a_router_and_a_coordinator_and_the_first_is_selected(session):
    assert (session.layout, session.tree) == ("*shop: shelf; you: account", "app(shop,you)")
    you = session.coordinator("you")
    assert you["kind"] == session.router("account")["kind"] == "tab"
    assert session.router("account")["coordinator"] == session.screen("account")["coordinator"] == you["id"]
    assert session.events[-1] == {"type": "tabSelected", "tab": "shop"}


def test_a_tab_may_name_its_flow_and_dress_its_screen(session):
    session.do("reset", {"tabs": [{"tab": "find", "screen": "query", "flow": "search", "title": "Find"}]})
    assert (session.layout, session.tree, session.top["title"]) == ("*find: query", "app(search)", "Find")


def test_a_tab_keeps_its_stack_and_a_second_tap_pops_it(session):
    session.push("product", flow="product")
    session.do("select-tab", {"tab": "you"})
    assert session.layout == "shop: shelf product; *you: account"
    assert session.events == [{"type": "tabSelected", "tab": "you"}]
    session.do("select-tab", {"tab": "shop"})
    assert session.layout == "*shop: shelf product; you: account"
    session.do("select-tab", {"tab": "shop"})
    assert (session.layout, session.ended) == ("*shop: shelf; you: account", ["product:cancelled:select-tab"])
    session.changes_nothing("select-tab", {"tab": "shop"})


@pytest.mark.parametrize(
    ("tab", "layout"),
    [("shop", "*shop: shelf product; you: account"), ("you", "shop: shelf product; *you: account")],
)
def test_selecting_any_tab_under_modals_closes_them_and_pops_nothing(session, tab, layout):
    session.push("product")
    session.present("signin", flow="auth")
    session.present("terms")
    session.do("select-tab", {"tab": tab})
    assert (session.layout, session.ended) == (layout, ["auth:cancelled:select-tab"])


def test_push_and_set_root_act_on_the_selected_tab(session):
    session.do("select-tab", {"tab": "you"})
    session.push("orders", flow="orders")
    assert (session.layout, session.tree) == ("shop: shelf; *you: account orders", "app(shop,you(orders))")
    session.do("set-root", {"screen": "guest"})
    assert (session.layout, session.tree) == ("shop: shelf; *you: guest", "app(shop,you)")


def test_back_does_not_look_into_other_tabs(session):
    session.do("select-tab", {"tab": "you"})
    session.refuses("back", None, 409, "at_root")
    session.refuses("back", {"toScreen": "shelf"}, 409, "unknown_target")
    session.refuses("back", {"to": session.screen("shelf")["id"]}, 409, "unknown_target")


def test_back_to_a_screen_of_the_first_tab_leaves_the_later_tabs(session):
    session.push("product")
    session.present("zoom")
    session.do("back", {"toScreen": "shelf"})
    assert session.layout == "*shop: shelf; you: account"


def test_a_hidden_tab_can_be_changed_but_cannot_push(session):
    session.push("product", flow="product")
    session.do("select-tab", {"tab": "you"})
    session.refuses("push", {"screen": "x", "owner": session.coordinator("shop")["id"]}, 409, "not_in_front")
    session.do("replace", {"target": session.screen("shelf")["id"], "screen": "sale"})
    session.do("finish", {"coordinator": session.coordinator("product")["id"]})
    assert session.layout == "shop: sale; *you: account"


def test_a_tab_cannot_be_finished_or_dismissed(session):
    session.refuses("finish", {"coordinator": session.coordinator("you")["id"]}, 409, "at_root")
    session.refuses("dismiss", {"router": session.router("account")["id"]}, 409, "unknown_target")


def test_resetting_to_one_screen_ends_the_tabs(session):
    session.do("reset", {"screen": "signin"})
    assert (session.layout, session.ended) == ("signin", ["you:cancelled:reset", "shop:cancelled:reset"])
    assert session.events[-1] == {"type": "tabSelected"}
    session.refuses("select-tab", {"tab": "shop"}, 409, "unknown_target", "shop")


def test_a_tab_that_is_not_there_is_unknown(session):
    session.refuses("select-tab", {"tab": "Shop"}, 409, "unknown_target", "Shop")
