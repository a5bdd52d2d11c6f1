"""The pages of a service that has a token."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from formats.avatar_files import stick_figure
from manual.pages import examples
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
    assert "sesame" not in page.url + page.content()
    assert [url for url in guest.asked if "sesame" in url] == [guest.asked[0]]

    page.goto(page.locator("a", has_text="API").evaluate("link => link.href"))
    page.locator('[data-path="/healthz"]').wait_for()
    page.locator('[data-path="/clock"]').click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("posixTime")


@contextmanager
def site_with(html):
    """The address of a page of another origin."""

    class Page(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(html.encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Page) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield f"http://localhost:{server.server_port}"
        server.shutdown()


def manual_s_frame(service, token):
    (html,) = (example.text for example in examples("docs/start.md") if "WORLD_TOKEN" in example.text)
    return html.replace("https://avatar.example.org", service).replace("WORLD_TOKEN", token)


def test_the_manual_s_frame_shows_its_world_with_a_watch_token(guest, locked):
    guest.http.base_url = f"{locked}/worlds/visitor-7"
    token = guest.http.post("/tokens", json={"can": "watch"}).json()["token"]
    guest.cast(stick_figure().data())
    guest.http.put("/targets/camera", json={"position": [9, 9, 9]}).raise_for_status()
    with site_with(manual_s_frame(locked, token)) as site:
        guest.page.goto(site)
    expect(guest.page.frame_locator("iframe").locator("#viewport.ready")).to_be_visible()
    guest.until(lambda: guest.target("camera")[2] < 3)
    now = guest.http.get("/clock").json()["time"]
    guest.until(lambda: guest.page.frames[1].evaluate("drawn.time") > now)
    assert not any("sesame" in url for url in guest.asked)
    guest.asked.remove(f"{site}/")


def test_a_frame_says_when_its_token_has_expired(browser, locked):
    with browser.new_context(viewport=SMALL) as context, (visit := Visit(context, locked, "brief")).http:
        visit.http.headers["Authorization"] = "Bearer open+sesame"
        lasting, brief = (visit.http.post("/tokens", json={"seconds": s}).json()["token"] for s in (3600, 0.001))
        # The page's own files come with a good token, however long they take to load.
        visit.page.route("**/state?*", lambda route: route.continue_(url=route.request.url.replace(lasting, brief)))
        visit.page.goto(f"{locked}/?embed&token={lasting}")
        expect(visit.page.locator("#notice")).to_contain_text("the token has expired")
