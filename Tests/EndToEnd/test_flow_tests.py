"""`backstack test`: what passes, how each kind of failure reads, and what is reported as not reached."""

import pytest

from harness import run

APP = """\
app: shop
root: main
context: {signedIn: false, cart: {items: 1, note: gift}}
links:
  /products/{sku}: {tab: browse, send: [pick: {sku: "${link.sku}"}]}
flows:
  main:
    start: [tabs: {browse: catalog, account: account}]
    watch: [{if: session.idle > 900, then: [set: {context.awayUntil: "${now}"}]}]
  catalog:
    start: products
    screens:
      products:
        actions:
          pick:
            data: {sku: string}
            do: [push: {screen: product, params: {sku: "${data.sku}"}}]
      product:
        title: Product ${params.sku}
        actions:
          buy: [present: {flow: checkout, params: {sku: "${params.sku}"}}]
  checkout:
    outcomes: [paid]
    start: card
    screens:
      card:
        actions:
          pay:
            - call: {service: bank, path: /charges, body: {sku: "${input.sku}"}}
              on:
                ok: [set: {context.receipt: "${result.id}"}, finish: paid]
                rejected: [reject: {field: card, message: Declined.}]
                failed: [push: sorry]
      sorry: {locked: true}
  account:
    start: overview
    screens:
      overview: {title: "${session.user} on ${client.os}"}
"""
HEADING = "app: shop.yaml\ntests:\n  - name: one\n    url: /products/7\n    steps:\n"
FIRST_STEP_LINE = 6


@pytest.fixture
def check(tmp_path):
    """Runs a test file from the folder above it."""
    (tmp_path / "apps").mkdir()
    (tmp_path / "apps/shop.yaml").write_text(APP)

    def check(source, *more_files):
        (tmp_path / "apps/shop.test.yaml").write_bytes(source.encode())
        return run(tmp_path, "test", "apps/shop.test.yaml", *more_files)

    return check


def steps(*lines):
    return HEADING + "".join(f"      - {line}\n" for line in lines)


def verdict(ran):
    return ran.returncode, ran.stdout.splitlines()[-1]


WHOLE_APP = """\
app: shop.yaml
tests:
  - name: paying
    url: /products/7
    expect: {tab: browse, stack: [products, product], top: {title: Product 7, locked: false}, held: null}
    steps:
      - send: buy
        expect:
          routers: [[products, product], [overview], [card]]
          tree: main(catalog(checkout), account)
          offers: [pay]
      - send: pay
        replies: [status: 402]
        refused: {code: invalid_data, fields: [card]}
        expect: {stack: [card], ended: []}
      - send: pay
        replies:
          - request: {service: bank, method: POST, path: /charges, body: {sku: "7"}}
            body: {id: 2.0}
        expect: {ended: ["checkout:paid"], context: {receipt: 2, cart: {items: 1}, missing: null}}
      - back
      - back:
        refused: at_root
  - name: an outage
    steps:
      - {send: pick, data: {sku: "1"}}
      - send: buy
      - {send: pay, replies: [status: timeout]}
      - {dismiss: , refused: locked}
      - dismiss: {force: true}
        expect: {ended: ["checkout:cancelled"]}
  - name: time
    user: u1
    client: {os: ios}
    context: {signedIn: true}
    steps:
      - wait: 15m
      - select-tab: account
      - expect: {user: u1, top: {title: u1 on ios}, context: {signedIn: true, awayUntil: null}}
      - wait: 900
      - open: /products/1
        expect: {context: {awayUntil: null}}
      - wait: 1h
      - open: /products/1
        expect: {context: {awayUntil: 1893461400}}
  - name: a bad link
    url: /nowhere
    refused: {code: unknown_link, detail: nowhere}
"""


@pytest.mark.parametrize("source", [WHOLE_APP, "\ufeff" + WHOLE_APP.replace("\n", "\r\n")], ids=["clean", "windows"])
def test_every_kind_of_step_and_expectation_can_pass(check, source):
    ran = check(source)
    assert verdict(ran) == (0, "4 passed, 0 failed"), ran.stdout
    assert "Every screen and action of apps/shop.yaml was reached." in ran.stdout


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("expect: {stack: [products]}", 'stack differs\n  expected: ["products"]\n  actual:   ["products","product"]'),
        ("expect: {routers: [[products, product], [card]]}", "routers differs"),
        ("expect: {tree: main(catalog(account))}", 'actual:   "main(catalog account)"'),
        ("expect: {tab: null}", 'actual:   "browse"'),
        ("expect: {ended: [checkout]}", "actual:   []"),
        ("expect: {offers: []}", 'actual:   ["buy"]'),
        ("expect: {held: /x}", "actual:   null"),
        ("expect: {user: u1}", "user differs"),
        ("expect: {top: {params: {sku: 7}}}", 'top.params.sku differs\n  expected: 7\n  actual:   "7"'),
        ("expect: {top: {actions: [name: sell]}}", "top.actions[0].name differs"),
        ("expect: {context: {cart: {note: null}}}", "context.cart.note differs"),
        ("send: biy", "refused as unknown_action"),
        ("{send: buy, refused: locked}", 'expected a refusal, but it was accepted; the stack is ["card"]'),
        ("{dismiss: , refused: locked}", 'actual:   "no_modal"'),
        ("{dismiss: , refused: {detail: zebra}}", "detail differs"),
        ("{send: buy, replies: [status: 200]}", "this reply was not used"),
    ],
)
def test_a_failure_shows_its_line_and_the_difference(check, step, message):
    ran = check(steps(step, "send: never"))
    assert verdict(ran) == (1, "0 passed, 1 failed")
    assert ran.stdout.startswith(f'FAIL "one"\napps/shop.test.yaml:{FIRST_STEP_LINE}: ')
    assert message in ran.stdout
    assert "never" not in ran.stdout


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("send: pay", 'the call POST "/charges" to "bank" has no reply'),
        ("{send: pay, replies: [request: {body: {sku: x}}]}", "request.body.sku differs"),
        ("{send: pay, replies: [status: 402, status: 200], refused: invalid_data}", "this reply was not used"),
    ],
)
def test_calls_and_replies_must_pair_up(check, step, message):
    ran = check(steps("send: buy", step))
    assert verdict(ran) == (1, "0 passed, 1 failed")
    assert f"apps/shop.test.yaml:{FIRST_STEP_LINE + 1}: {message}" in ran.stdout


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("{send: pick, data: {sku: }}", '"sku" is blank: fill this in'),
        ("send: {action: pick, data: {sku: null}}", '"sku" is blank: fill this in'),
        ("bakc", 'Did you mean "back"?'),
        ("{send: buy, expcet: {}}", 'Did you mean "expect"?'),
        ("expect: {stakc: []}", 'Did you mean "stack"?'),
        ("expect: {top: {titel: null}}", 'Did you mean "title"?'),
        ("back: {toRot: true}", 'Did you mean "toRoot"?'),
        ("{back: , refused: lockd}", 'Did you mean "locked"?'),
        ("{back: , replies: [staus: 200]}", 'Did you mean "status"?'),
        ("{back: , replies: [status: 99]}", "from 200 to 599"),
        ("{back: , expect: }", '"expect" is empty'),
        ("{back: , dismiss: }", "one command"),
        ("{back: , data: {a: 1}}", '"data" goes beside'),
        ("refused: locked", "needs a command"),
        ("expect: {context: {secret: null}}", "never shown"),
        ("wait: -1", '"wait" takes a time'),
        ("wait: 9223372036854775807d", '"wait" takes a time'),
        ("7", "must be a mapping"),
    ],
)
def test_every_mistake_in_a_test_file_is_named_before_anything_runs(check, step, message):
    ran = check(steps(step, step))
    assert verdict(ran) == (1, "0 passed, 1 failed")
    errors = [line for line in ran.stdout.splitlines() if message in line]
    assert [int(error.split(":")[1]) for error in errors] == [FIRST_STEP_LINE, FIRST_STEP_LINE + 1], ran.stdout


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("", "must be a mapping"),
        ("app: [", "not valid YAML"),
        ("app: shop.yaml\ntests: []", "no tests"),
        (steps("back").replace("shop.yaml", "gone.yaml"), "cannot read apps/gone.yaml"),
        (APP, "This is an app file"),
    ],
    ids=["empty", "broken", "no tests", "no app", "an app"],
)
def test_a_file_that_cannot_be_run_fails(check, source, message):
    ran = check(source)
    assert verdict(ran) == (1, "0 passed, 1 failed")
    assert message in ran.stdout


def test_a_broken_app_shows_its_own_errors(check, tmp_path):
    (tmp_path / "apps/shop.yaml").write_text(APP.replace("push: sorry", "push: sory"))
    ran = check(steps("back"))
    assert verdict(ran) == (1, "0 passed, 1 failed")
    assert ran.stdout.startswith("apps/shop.yaml:33:")


def test_what_no_file_reached_is_listed_once(check, tmp_path):
    (tmp_path / "more.test.yaml").write_text(steps("send: buy").replace("shop.yaml", "./apps/shop.yaml"))
    ran = check(steps("back"), "more.test.yaml")
    assert ran.returncode == 0
    assert ran.stdout.split("\n\n")[1:] == [
        "No test reached:\n"
        '  apps/shop.yaml:28: action "pay" of screen "card"\n'
        '  apps/shop.yaml:34: screen "sorry" of flow "checkout"',
        "2 passed, 0 failed\n",
    ]
