"""Real nginx in front of the server, with the configuration that docs/deploying.md gives."""

import gzip
import json
import os
import re
import shutil
import socket
import ssl
import subprocess
from contextlib import contextmanager

import pytest

from harness import Client, Server, Session, Stream, bearer, put_app, wait_until
from harness.access import ADMIN, KEYED, PUBLIC_APP, publish_public_app
from harness.postgres import reserve_port
from harness.server import PATIENCE_SECONDS, PROJECT

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
SELF_SIGNED = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=test"
    " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem"
)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server"), "--trust-proxy", "127.0.0.1", env=KEYED) as running:
        yield running


def configuration(folder, port, server):
    """The page's block, with the test's ports and paths, in as little of an nginx.conf as runs without root."""
    (site,) = re.findall(r"^```nginx\n(.*?)^```$", (PROJECT / "docs/deploying.md").read_text(), re.M | re.S)
    places = {"listen 443": f"listen 127.0.0.1:{port}", ":8080": f":{server.port}", "/etc/ssl/backstack": str(folder)}
    for documented, ours in places.items():
        assert documented in site
        site = site.replace(documented, ours)
    paths = "".join(f"{use}_temp_path {use};" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    return f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ access_log off; {paths}\n{site}}}"


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def nginx_before(server, folder):
    """Gives nginx's address, and the TLS context that trusts it."""
    subprocess.run(SELF_SIGNED.split(), cwd=folder, check=True, capture_output=True)
    reservation = reserve_port()
    port = reservation.getsockname()[1]
    (folder / "nginx.conf").write_text(configuration(folder, port, server))
    nginx = subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"])
    try:
        wait_until(lambda: nginx.poll() is not None or listens(port))
        assert nginx.poll() is None
        yield f"https://127.0.0.1:{port}", ssl.create_default_context(cafile=folder / "certificate.pem")
    finally:
        nginx.terminate()
        nginx.wait(PATIENCE_SECONDS)
        reservation.close()


@pytest.fixture(scope="module")
def proxy(server, tmp_path_factory):
    with nginx_before(server, tmp_path_factory.mktemp("nginx")) as running:
        yield running


@pytest.fixture
def client(proxy):
    with Client(proxy[0], ADMIN, tls=proxy[1]) as connected:
        yield connected


def test_commands_work_with_the_weak_etag_that_gzip_makes(client, session):
    phone = {**bearer(session.state["token"]), "Accept-Encoding": "gzip"}
    pushed = session.send("push", {"screen": "detail", "title": "Long " * 30, "params": {"a": "b" * 999}}, phone)
    assert (pushed.headers["Content-Encoding"], pushed.headers["ETag"]) == ("gzip", 'W/"2"')
    assert json.loads(gzip.decompress(pushed.body))["stack"] == ["home", "detail"]
    assert client.get(session.path, {**phone, "If-None-Match": 'W/"2"'}).status == 304
    assert [session.send("back", {}, {**phone, "If-Match": 'W/"2"'}).status for _ in range(2)] == [200, 412]


def test_a_stream_delivers_each_change_before_the_next_is_sent(proxy, client, session):
    phone = {**bearer(session.state["token"]), "Accept-Encoding": "gzip"}
    with Stream(proxy[0], session.path, headers=phone, tls=proxy[1]) as stream:
        assert stream.next().event == "snapshot"
        for name in "abc":
            assert session.push(name) == stream.next().data
        client.delete(session.path)
        assert [message.event for message in stream] == ["end"]


def test_the_server_learns_the_real_address_whatever_the_client_claims(server, proxy):
    publish_public_app(server)
    with Client(proxy[0], {"X-Forwarded-For": "192.0.2.1"}, tls=proxy[1]) as stranger:
        stranger.connection.source_address = ("127.0.0.9", 0)
        session = Session.create(stranger, PUBLIC_APP)
        request = stranger.get(session.path).headers["X-Request-Id"]
    (line,) = wait_until(lambda: server.logged(request=request))
    assert (line["status"], line["address"]) == (401, "127.0.0.9")


def test_a_server_whose_key_was_forgotten_is_not_opened_to_the_network(start_server, tmp_path):
    with nginx_before(start_server(), tmp_path) as (url, tls), Client(url, tls=tls) as stranger:
        stranger.get("/v1/sessions", {"Host": "localhost"}).problem(403, "forbidden", "Host")


def test_an_app_file_that_is_too_large_gets_the_servers_own_problem(client):
    put_app(client, "large", b"#" * (2**20 + 1)).problem(413, "too_large")
