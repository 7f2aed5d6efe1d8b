"""What a client sends comes back as it was sent."""

import json
from decimal import Decimal

import pytest

from harness import Session

NUMBERS = (
    "[0, -1, 9007199254740993, 9223372036854775807, -9223372036854775808,"
    " 0.1, -2.5, 1.0, 1e-7, 1.7976931348623157e308, 5e-324]"
)
TEXTS = ["é 🧭", "e\u0301", "日本語", "مرحبا", "nul\0byte", '"\\/\b\f\n\r\t\x1f\x7f', "\u2028\ufeff\U0010ffff", "<b>"]


def exact(text):
    return json.loads(text, parse_float=Decimal)


def test_numbers_keep_their_value_in_params_and_results_through_a_restart(start_server):
    server = start_server()
    session = Session.create(server.client())
    session.do("push", f'{{"screen": "a", "flow": "A", "params": {{"n": {NUMBERS}}}}}'.encode())
    assert exact(session.answer.body)["events"][-1]["screen"]["params"]["n"] == exact(NUMBERS)
    server.restart()
    assert exact(session.client.get(session.path).body)["routers"][0]["screens"][1]["params"]["n"] == exact(NUMBERS)
    session.do("finish", f'{{"result": {{"n": {NUMBERS}}}}}'.encode())
    assert exact(session.answer.body)["events"][-1]["result"]["n"] == exact(NUMBERS)


@pytest.mark.parametrize("escaped", [False, True])
def test_any_text_comes_back_from_names_titles_and_params_through_a_restart(start_server, escaped):
    server = start_server()
    session = Session.create(server.client())
    for text in TEXTS:
        body = {"screen": text, "flow": text, "title": text, "params": {text: text}}
        session.do("push", json.dumps(body, ensure_ascii=escaped).encode())
        assert (session.top["name"], session.top["title"], session.top["params"]) == (text, text, {text: text})
        assert session.coordinator(text)["id"] == session.top["coordinator"]
    server.restart()
    session.check_stored()
    assert session.client.items("/v1/sessions")[0]["stack"] == ["home", *TEXTS]


def test_nulls_and_empty_values_inside_params_are_kept(session):
    params = {"null": None, "false": False, "zero": 0, "": "", "list": [None, [], {}], "object": {"inner": None}}
    session.push("a", params=params)
    assert json.dumps(session.top["params"], sort_keys=True) == json.dumps(params, sort_keys=True)


def test_texts_that_only_look_alike_stay_apart_in_params(session):
    composed, decomposed = "\u00e9", "e\u0301"
    session.push("a", params={composed: composed, decomposed: 2})
    assert session.top["params"] == {composed: composed, decomposed: 2}
    session.do("update", {"params": {composed: decomposed}})
    assert session.top["params"] == {composed: decomposed, decomposed: 2}


def test_null_false_and_empty_options_are_left_out(session):
    session.push("a", flow=None, owner=None, title="", params={}, hideBar=False, locked=None, transition=None)
    assert (set(session.top), session.tree) == ({"id", "name", "coordinator"}, "app")
    assert session.do("back", {"count": None, "to": None, "toRoot": True})["stack"] == ["home"]


@pytest.mark.parametrize("content_type", ["application/x-www-form-urlencoded", "text/plain", "multipart/form-data"])
def test_the_content_type_is_not_looked_at(session, content_type):
    assert session.do("push", {"screen": "a+b&c=%20"}, {"Content-Type": content_type})["stack"][-1] == "a+b&c=%20"


def test_a_body_saved_by_a_windows_editor_is_read_like_any_other(session):
    assert session.do("push", b'\xef\xbb\xbf{\r\n\t"screen": "a"\r\n}\r\n\r\n')["stack"] == ["home", "a"]


def test_a_body_of_blank_lines_is_an_empty_one(client):
    assert client.post("/v1/sessions", b" \r\n\n").json["stack"] == ["home"]
