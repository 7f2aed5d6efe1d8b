"""The viewer is inside the binary: these servers run in empty folders."""

import re
from urllib.parse import urljoin

import pytest


def test_the_page_and_the_files_it_links_are_served_with_their_types(client):
    page = client.get("/")
    assert (page.status, page.headers.get_content_type()) == (200, "text/html")
    linked = re.findall(r'(?:src|href)="([^":]+\.(js|css))"', page.body.decode())
    assert {extension for _, extension in linked} == {"js", "css"}
    for link, extension in linked:
        file = client.get(urljoin("/", link))
        assert (file.status, file.headers.get_content_type()) == (
            200,
            {"js": "text/javascript", "css": "text/css"}[extension],
        )


@pytest.mark.parametrize("path", ["/backstack.db", "/../backstack.db", "/%2E%2E/backstack.db"])
def test_files_beside_the_server_are_not_served(client, path):
    client.get(path).problem(404, "not_found")
