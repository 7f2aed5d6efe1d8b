"""What must be true of any session that the server answers with."""

from collections.abc import Iterator

from .client import Json


def coordinators(tree: Json) -> Iterator[Json]:
    """Every coordinator, parents before their children."""
    yield tree
    for child in tree["children"]:
        yield from coordinators(child)


def screens(state: Json) -> list[Json]:
    return [screen for router in state["routers"] for screen in router["screens"]]


def front_router(state: Json) -> Json:
    last = state["routers"][-1]
    if last["kind"] != "tab":
        return last
    (selected,) = (router for router in state["routers"] if router["tab"] == state["tab"])
    return selected


def check_rules(state: Json) -> None:
    routers = state["routers"]
    assert all(router["screens"] for router in routers), "a router is empty"

    kinds = [router["kind"] for router in routers]
    base = ["tab"] * kinds.count("tab") if "tab" in state else ["root"]
    assert base
    assert kinds == base + ["modal"] * (len(kinds) - len(base))

    # Every branch ends in a leaf, so all coordinators deserve to live when all leaves do.
    live = list(coordinators(state["coordinatorTree"]))
    owners = {owned["coordinator"] for owned in routers + screens(state)}
    assert owners <= {each["id"] for each in live}, "an owner has ended"
    assert {each["id"] for each in live if not each["children"]} <= owners, "a coordinator leaked"

    front = front_router(state)["screens"]
    assert state["stack"] == [screen["name"] for screen in front]
    assert state["top"] == front[-1]["id"]

    for thing in routers + screens(state):
        assert all(value not in (None, False, "", {}) for value in thing.values()), thing
