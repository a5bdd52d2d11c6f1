import uuid
from contextlib import closing

import pytest
from formats.avatar_files import stick_figure
from playwright.sync_api import sync_playwright
from viewer.browsing import FLAGS, SMALL, Visit, find_chromium


@pytest.fixture(scope="module")
def launch():
    """Starts a browser with these flags beside the usual ones."""
    with sync_playwright() as playwright:
        usual = [*FLAGS, "--autoplay-policy=document-user-activation-required"]
        yield lambda *flags: playwright.chromium.launch(executable_path=find_chromium(), args=[*usual, *flags])


@pytest.fixture(scope="module")
def browser(launch):
    return launch()


@pytest.fixture
def visit(browser, service, request):
    """A page, not yet opened, on a world of its own. A parameter gives more options for its browser."""
    with browser.new_context(viewport=SMALL, reduced_motion="reduce", **getattr(request, "param", {})) as context:
        visit = Visit(context, service, uuid.uuid4().hex)
        world = f"{visit.service}/worlds/{visit.world}"
        visit.http.put(world).raise_for_status()
        yield visit
    with closing(visit.http):
        visit.http.delete(world)
    assert not visit.errors


@pytest.fixture
def quick(visit):
    """The same with an avatar that software GL draws at once."""
    visit.cast(stick_figure().data())
    return visit
