"""`backstack graph`, in each of its formats."""

import html
import json
import re

import pytest

from harness import complaint, run

APP = """\
app: shop
root: main
links:
  /buy: {tab: browse, send: [buy: {}]}
flows:
  main:
    start: [tabs: {browse: catalog}]
  catalog:
    start: product
    screens:
      product:
        actions:
          buy:
            - present: {flow: checkout}
              on:
                paid: [push: receipt]
                cancelled: [set: {state.left: true}]
      receipt:
        actions:
          again: [restart]
  checkout:
    guards: [{if: context.signedIn, else: signIn}]
    outcomes: [paid]
    start: card
    screens:
      card:
        actions:
          pay:
            - call: {service: bank, path: /charges}
              on:
                ok: [finish: paid]
                failed: [{if: context.retry, then: [], else: [replace: card]}]
  signIn:
    start: login
    screens:
      login: {}
"""
AWKWARD_NAMES = [
    'a"]; x --> y["b',
    "<b>bold</b> &amp; #35;",
    "back\\N\\",
    "`*a*` | {{b}}",
    "end",
    "direction TB",
    "é/ü",
]


@pytest.fixture
def draw(tmp_path):
    def draw(source, *flags):
        (tmp_path / "app.yaml").write_text(source)
        drawn = run(tmp_path, "graph", "app.yaml", *flags)
        assert (drawn.returncode, drawn.stderr) == (0, "")
        return drawn.stdout

    return draw


def app_named(name):
    screen = {"actions": {name: [{"push": name}]}}
    return json.dumps({"app": "odd", "root": name, "flows": {name: {"start": name, "screens": {name: screen}}}})


def test_every_way_to_move_is_an_edge_with_its_line(draw):
    graph = json.loads(draw(APP, "--format", "json"))
    assert sorted((e["line"], e["from"], e["kind"], e["label"], e["to"]) for e in graph["edges"]) == [
        (4, "link:/buy", "link", "buy", "flow:catalog"),
        (7, "flow:main", "tab", "browse", "flow:catalog"),
        (9, "flow:catalog", "push", "start", "screen:catalog/product"),
        (14, "outcome:checkout/cancelled", "outcome", "cancelled", "screen:catalog/product"),
        (14, "screen:catalog/product", "present", "buy", "flow:checkout"),
        (16, "outcome:checkout/paid", "push", "paid", "screen:catalog/receipt"),
        (20, "screen:catalog/receipt", "restart", "again", "flow:catalog"),
        (22, "flow:checkout", "guard", "context.signedIn", "flow:signIn"),
        (24, "flow:checkout", "push", "start", "screen:checkout/card"),
        (31, "screen:checkout/card", "finish", "pay, ok", "outcome:checkout/paid"),
        (32, "screen:checkout/card", "replace", "pay, failed", "screen:checkout/card"),
        (34, "flow:signIn", "push", "start", "screen:signIn/login"),
    ]
    assert graph["root"] == "flow:main"
    assert sorted(node["id"] for node in graph["nodes"]) == sorted(
        {e[end] for e in graph["edges"] for end in ("from", "to")}
    )
    assert {"id": "screen:checkout/card", "kind": "screen", "name": "card", "flow": "checkout", "line": 26} in graph[
        "nodes"
    ]


@pytest.mark.parametrize(
    ("flags", "opening", "edge"),
    [([], "flowchart LR", r"n\d+ [-=.]+>\|"), (["--format", "dot"], 'digraph "shop" {', r"n\d+ -> n\d+")],
)
def test_a_diagram_has_every_flow_and_edge(draw, flags, opening, edge):
    diagram = draw(APP, *flags)
    assert diagram.splitlines()[0] == opening
    assert diagram.count("subgraph") == 4
    assert len(re.findall(edge, diagram)) == 12


@pytest.mark.parametrize("name", AWKWARD_NAMES)
def test_names_stay_text_in_mermaid(draw, name):
    labels = re.findall(r'"([^"]*)"', draw(app_named(name)))
    decoded = [re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label) for label in labels]
    assert decoded == [name, name, name, "start", name]
    assert not re.search(r"[<>&`*|\\\[\]{}]|direction TB", "".join(labels))


@pytest.mark.parametrize("name", AWKWARD_NAMES)
def test_names_stay_text_in_dot(draw, name):
    labels = re.findall(r'label="((?:[^"\\]|\\["\\])*)"', draw(app_named(name), "--format", "dot"))
    assert [html.unescape(re.sub(r"\\(.)", r"\1", label)) for label in labels] == [name, name, name, "start", name]


def test_a_broken_file_gets_its_errors_and_no_diagram(tmp_path):
    (tmp_path / "app.yaml").write_text(APP.replace("push: receipt", "push: reciept"))
    drawn = run(tmp_path, "graph", "app.yaml")
    assert (drawn.returncode, drawn.stdout) == (1, "")
    assert drawn.stderr.startswith("app.yaml:16:")


@pytest.mark.parametrize(
    ("arguments", "named"),
    [([], "FILE"), (["gone.yaml"], "gone.yaml"), (["a", "b"], "one file"), (["a", "--format", "svg"], "svg")],
)
def test_a_mistake_on_the_command_line_is_named(tmp_path, arguments, named):
    assert named in complaint(run(tmp_path, "graph", *arguments))


def test_the_route_answers_the_same_graph(draw, start_server):
    client = start_server("--store", "memory").client()
    client.request("PUT", "/v1/apps/shop", APP.encode()).expect()
    assert client.get("/v1/apps/shop/graph").expect() == json.loads(draw(APP, "--format", "json"))
