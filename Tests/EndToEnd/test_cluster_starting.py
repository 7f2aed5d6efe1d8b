"""Starting nodes on PostgreSQL, and each way that it can go wrong."""

from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest

from harness import Session, complaint, run
from harness.backend import dead_url
from harness.cluster import SECRET, move, node_environment
from harness.proxy import Proxy
from harness.server import PROJECT


def refusal(folder, url, *flags, **env):
    return complaint(run(folder, "serve", "--port", "0", *flags, env={**node_environment(url), **env}))


def test_nodes_that_start_together_migrate_and_publish_once(cluster):
    with ThreadPoolExecutor(4) as pool:
        nodes = list(pool.map(lambda _: cluster.node("--apps", str(PROJECT / "Public/examples")), range(4)))
    session = Session.create(nodes[0].client())
    for node in nodes:
        move(session, node).push("detail")
        assert {app["version"] for app in session.client.items("/v1/apps")} == {1}
        assert node.logged(level="error") == []
        assert {path.name for path in node.folder.iterdir()} == {"stdout.txt", "stderr.txt"}


def test_a_secret_must_be_set_and_be_the_first_nodes(cluster, tmp_path):
    assert "BACKSTACK_SECRET" in complaint(run(tmp_path, "serve", "--port", "0", "--store", cluster.url))
    session = Session.create(cluster.node().client())
    said = refusal(tmp_path, cluster.url, BACKSTACK_SECRET="22" * 32)
    assert ("BACKSTACK_SECRET" in said, "2222" in said, SECRET in said) == (True, False, False)
    move(session, cluster.node()).check_stored()


def test_forgetting_the_secrets_check_lets_another_secret_in(cluster):
    cluster.node().stop()
    cluster.sql("DELETE FROM backstack_settings WHERE name = 'secret check'")
    Session.create(cluster.node(env={"BACKSTACK_SECRET": "22" * 32}).client())


def test_beyond_loopback_a_key_must_be_set(cluster, tmp_path):
    assert "BACKSTACK_API_KEY" in refusal(tmp_path, cluster.url, "--host", "0.0.0.0")


def test_a_database_from_a_newer_build_is_refused_and_left_as_it_was(cluster, tmp_path):
    cluster.node().stop()
    cluster.sql("UPDATE backstack_settings SET value = '999' WHERE name = 'format'")
    assert "newer" in refusal(tmp_path, cluster.url)
    assert cluster.sql("SELECT encode(value, 'escape') FROM backstack_settings WHERE name = 'format'") == "999"


def test_the_long_scheme_a_password_in_the_environment_and_a_schema_work(cluster, postgres):
    cluster.sql("CREATE SCHEMA navigation")
    url = cluster.url.replace("postgres:", "postgresql:").replace(f":{postgres.password}", "")
    node = cluster.node(url=f"{url}?options=-csearch_path%3Dnavigation", env={"PGPASSWORD": postgres.password})
    assert Session.create(node.client()).id == cluster.sql("SELECT id FROM navigation.backstack_sessions")


def test_a_database_that_refuses_or_hangs_is_named_without_the_password(postgres, tmp_path):
    assert "authentication" in (wrong := refusal(tmp_path, postgres.url.replace(postgres.password, "hush")))
    assert "missing" in (absent := refusal(tmp_path, postgres.url.removesuffix("postgres") + "missing"))
    with Proxy(postgres.url) as proxy:
        proxy.go_silent()
        assert "timeout" in (silent := refusal(tmp_path, proxy.url))
    assert [said for said in (wrong, absent, silent) if "hush" in said or postgres.password in said] == []


@pytest.mark.parametrize(
    "command",
    [
        "serve --store postgres://u:hush@{}/db",
        "serve --store postgres://u@{}/db?password=hush",
        "serve --store postgres://u:hush@hush@{}/db",
        "serve --store postgres://u:hush/hush@{}/db",
        "serve --store postgres://u:hush?hush#hush@{}/db",
        "serve --store postgres://u:hush%zz@{}/db",
        "serve --store postgres://u:hush@[{}/db",
        "serve --store postgres://u:hush@{}/db?unknown=1",
        "serve --store postgres://u@{}/db?password=hush&hush",
        "serve --store postgres:/u:hush@{}/db",
        "serve --store POSTGRES://u:hush@{}/db",
        "serve --store postgresql+psycopg://u:hush@{}/db",
        "serve --store jdbc:postgresql://{}/db?password=hush",
        "serve --store 'postgres://u:hush@{}/db'",
        "serve --stor=postgres://u:hush@{}/db",
        "serve postgres://u:hush@{}/db",
        "backup copy.db --store postgres://u:hush@{}/db",
        "copy postgres://u:hush@{}/db",
        "copy --from postgres://u:hush@{}/db --to new.db",
    ],
)
def test_a_mistaken_url_is_refused_without_its_password(tmp_path, command):
    with dead_url() as dead:
        address = urlsplit(dead)
        # However the URL is read, it leads to that port alone.
        env = {"PGHOSTADDR": "127.0.0.1", "PGPORT": str(address.port), "BACKSTACK_PORT": "0"}
        ended = run(tmp_path, *command.format(address.netloc).split(), env={**env, "BACKSTACK_SECRET": SECRET})
    assert "hush" not in complaint(ended)
    assert list(tmp_path.iterdir()) == []
