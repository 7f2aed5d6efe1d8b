"""With no key, the server is for its own machine, and for no web page but its own."""

import pytest


@pytest.mark.parametrize("name", ["127.0.0.1", "localhost", "[::1]"])
def test_the_servers_own_names_are_welcome_as_host_and_origin(server, session, name):
    host = f"{name}:{server.port}"
    assert session.do("push", {"screen": "a"}, {"Host": host, "Origin": f"http://{host}"})["revision"] == 2


@pytest.mark.parametrize("name", ["elsewhere.example", "localhost.elsewhere.example", "127.0.0.1.elsewhere.example"])
def test_a_foreign_host_is_refused(server, client, session, name):
    headers = {"Host": f"{name}:{server.port}"}
    session.refuses("push", {"screen": "a"}, 403, "forbidden", "Host", headers)
    client.get("/v1/sessions", headers).problem(403, "forbidden")


@pytest.mark.parametrize("origin", ["https://elsewhere.example", "http://localhost.elsewhere.example", "null"])
def test_a_foreign_origin_is_refused_and_gets_no_cors_answer(client, session, origin):
    session.refuses("push", {"screen": "a"}, 403, "forbidden", "Origin", {"Origin": origin})
    preflight = client.request(
        "OPTIONS", session.path, None, {"Origin": origin, "Access-Control-Request-Method": "GET"}
    )
    preflight.problem(403, "forbidden")
    assert "Access-Control-Allow-Origin" not in preflight.headers


def test_a_page_from_another_local_port_is_foreign_too(session):
    session.refuses("push", {"screen": "a"}, 403, "forbidden", headers={"Origin": "http://127.0.0.1:1"})
