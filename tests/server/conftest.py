import uuid

import pytest
from server.remote import Remote


@pytest.fixture
def world(service):
    """A new world of the service: the shared one, unless a module has its own."""
    with Remote(f"{service}/worlds/{uuid.uuid4().hex}") as remote:
        assert remote.http.put(remote.url).status_code == 201
        yield remote
        remote.http.delete(remote.url)
