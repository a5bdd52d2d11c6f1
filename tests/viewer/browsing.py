"""Driving the playground in Chromium."""

import os
import shutil
import time

import httpx
import pytest
from playwright.sync_api import expect
from serving import PATIENCE

FLAGS = [
    *("--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-gpu-compositing"),
    *("--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
]
SMALL = {"width": 360, "height": 480}

_WATCH_DRAWING = """
addEventListener("drawn", ({ detail: { time, figure } }) => {
  window.drawn = { time, figure, nodes: figure.nodes.map((node) => node.matrixWorld.elements.slice(12, 15)) };
});
"""
# Without a GPU, pictures are most of what a test costs. So the page gets 15 a second, with plain edges.
_SPARE_DRAWING = """
const { requestAnimationFrame: soon } = window, { getContext } = HTMLCanvasElement.prototype;
window.requestAnimationFrame = (draw) => setTimeout(() => window.frozen || soon(draw), 60);
window.cancelAnimationFrame = clearTimeout;
HTMLCanvasElement.prototype.getContext = function (kind, options) {
  return getContext.call(this, kind, { ...options, antialias: false });
};
"""
# Even so, software GL takes seconds to compile and run the shaders. Most tests read the scene, and no pixel.
_NO_PAINTING = """
const gl = WebGL2RenderingContext.prototype, { shaderSource } = gl;
for (const call of ["drawElements", "drawArrays", "texSubImage2D", "texSubImage3D", "generateMipmap"]) {
  const paint = gl[call];
  gl[call] = function (...given) { if (window.paints) paint.apply(this, given); };
}
gl.shaderSource = function (shader, source) {
  shaderSource.call(this, shader, window.paints ? source : "void main() {}");
};
"""
_FREEZE = 'addEventListener("drawn", () => { window.frozen = true; });'
_BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser")
"""The first opens a page at half the cost of the others."""

expect.set_options(timeout=1000 * PATIENCE)


def find_chromium():
    path = os.environ.get("REALIZER_CHROMIUM") or next(filter(None, map(shutil.which, _BROWSERS)), None)
    if not path:
        pytest.fail("needs Chromium: `sudo apt install chromium`, or set REALIZER_CHROMIUM to a Chrome", pytrace=False)
    return path


def bml(body, id="b"):
    return f'<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="{id}">\n{body}\n</bml>'


def write(page, text, editor="BML block"):
    page.get_by_label(editor, exact=True).focus()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(text)


class Visit:
    """A page on a world, with all that it has asked for and every error that it has thrown."""

    def __init__(self, context, service, world):
        self.service, self.world = service.rstrip("/"), world
        self.http = httpx.Client(base_url=f"{self.service}/worlds/{world}", timeout=PATIENCE, verify=False)
        self.page = context.new_page()
        self.page.set_default_timeout(1000 * PATIENCE)
        self.page.add_init_script(_WATCH_DRAWING + _SPARE_DRAWING + _NO_PAINTING)
        self.asked, self.errors = [], []
        context.on("request", lambda request: self.asked.append(request.url))
        self.page.on("websocket", lambda socket: self.asked.append(socket.url))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        # What the page's policy blocks never becomes a request.
        self.page.on("console", lambda line: "Content Security" in line.text and self.errors.append(line.text))

    def open(self, query="", through=None):
        self.page.goto(f"{through or self.service}/?world={self.world}{query}")
        expect(self.page.locator("#viewport.ready")).to_be_visible()
        return self.page

    def painted(self):
        """For a test that looks at the viewport's pixels, or at how long they take."""
        self.page.add_init_script("window.paints = true;")
        return self

    def open_for_one_picture(self, query=""):
        """For a real avatar, which takes long to pose and to paint."""
        self.page.add_init_script(_FREEZE)
        return self.open(query)

    def cast(self, data):
        self.http.put("/assets/guest.glb", content=data).raise_for_status()
        self.http.put("/characters/default", json={"avatar": "guest.glb"}).raise_for_status()

    def post(self, block):
        return self.http.post("/bml", content=block).raise_for_status().json()

    def target(self, name):
        return self.http.get("/state").json()["targets"][name]["position"]

    def until(self, condition):
        """The first true value of a function, or of an expression in the page."""
        deadline = time.monotonic() + PATIENCE
        while not (value := condition() if callable(condition) else self.page.evaluate(condition)):
            assert time.monotonic() < deadline, f"it never came true: {condition}"
            self.page.wait_for_timeout(30)
        return value
