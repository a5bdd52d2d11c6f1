from server.conftest import world  # noqa: F401
