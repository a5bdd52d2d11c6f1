"""The pages of a service that has a token."""

import pytest
from formats.avatar_files import stick_figure
from playwright.sync_api import expect
from serving import serving
from viewer.browsing import SMALL, Visit, bml, write

QUERY = "token=open%2Bsesame"
# What a worklet loads is no request that Playwright sees.
WATCH_SPEAKER = """
const { addModule } = Worklet.prototype;
Worklet.prototype.addModule = function (url) {
  return addModule.call(this, url).then(() => { window.speakerLoaded = true; });
};
"""


@pytest.fixture(scope="module")
def locked():
    with serving("--token", "open+sesame") as url:
        yield url


@pytest.fixture
def guest(browser, locked):
    with browser.new_context(viewport=SMALL, reduced_motion="reduce") as context:
        visit = Visit(context, locked, "default")
        visit.http.headers["Authorization"] = "Bearer open+sesame"
        refused = []
        context.on("response", lambda answer: answer.status in (401, 403) and refused.append(answer.url))
        with visit.http:
            yield visit
    assert not refused
    assert not visit.errors
    assert all(locked.removeprefix("http") in url for url in visit.asked if not url.startswith("data:"))


def test_the_playground_performs_and_leads_to_docs_that_work_with_no_other_host(guest):
    guest.cast(stick_figure().data())
    guest.page.add_init_script(WATCH_SPEAKER)
    page = guest.open(f"&{QUERY}")
    write(page, bml('<head id="h" lexeme="NOD"/>'))
    page.locator("#perform").click()
    expect(page.locator("#feedback")).to_contain_text("DONE")
    guest.until("window.drawn?.time > 0")
    guest.until("window.speakerLoaded")

    page.goto(page.locator("a", has_text="API").evaluate("link => link.href"))
    page.locator('[data-path="/healthz"]').wait_for()
    page.locator('[data-path="/clock"]').click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("posixTime")
