"""Pushing the character, and seeing which of its parts are physical."""

import io
import json

import numpy as np
from formats.avatar_files import stick_figure
from PIL import Image
from playwright.sync_api import expect
from viewer.browsing import bml

HANG = '<controller xmlns="http://hmi.ewi.utwente.nl/bmlt" id="c" name="leftarmhang"/>'
_WATCH_LEAN = """index => {
  window.furthest = 0;
  const first = drawn.nodes[index][2];
  addEventListener("drawn", () => { furthest = Math.max(furthest, first - drawn.nodes[index][2]); });
}"""


def test_a_click_on_the_character_pushes_it_away_and_a_drag_or_a_miss_does_not(quick):
    sent = []
    quick.page.on("websocket", lambda socket: socket.on("framesent", lambda text: sent.append(json.loads(text))))

    def pushes():
        return [command["impulse"] for command in sent if command["op"] == "push"]

    page = quick.open()
    expect(page.locator("#perform")).to_be_enabled()
    page.evaluate(_WATCH_LEAN, stick_figure().index("Head"))
    view, box = page.locator("#view"), page.locator("#view").bounding_box()
    chest = {"x": box["width"] / 2 + 10, "y": 0.6 * box["height"]}
    view.click(position=chest | {"x": 20})
    view.click(position=chest)
    quick.until("furthest > 0.02")
    expect(page.get_by_role("button", name="Upper body")).to_have_attribute("aria-pressed", "true")
    view.drag_to(view, source_position=chest, target_position=chest | {"x": chest["x"] - 12})
    expect(page.get_by_role("button", name="Upper body")).to_have_attribute("aria-pressed", "false")
    view.press("Enter")
    quick.until(lambda: len(pushes()) > 1)
    (sideways, _, clicked), (_, _, entered) = pushes()
    assert sideways < -1 and clicked < -20 and entered < -20


def test_the_switch_tints_the_parts_that_are_physical_as_they_change(visit):
    figure = stick_figure()
    for bone in ("Head", "LeftForeArm"):
        figure.add_square(bone, half=0.06, name=f"on {bone}", material={"pbrMetallicRoughness": {"metallicFactor": 0}})
    visit.cast(figure.data())
    page = visit.painted().open()

    def tinted():
        """Whether there is orange in the picture's middle, where the head is, and on the side of the left arm."""
        pixels = np.array(Image.open(io.BytesIO(page.locator("#view").screenshot())), dtype=int)
        orange = pixels[..., 0] - pixels[..., 2] > 45
        height, width = orange.shape
        return orange[height // 5 : height // 2].sum() > 200, orange[height // 2 : -50, width // 2 :].sum() > 200

    assert tinted() == (False, False)
    switch = page.get_by_role("button", name="Show physics")
    switch.click()
    visit.until(lambda: tinted() == (True, False))
    visit.post(bml(HANG))
    visit.until(lambda: tinted() == (True, True))
    switch.click()
    visit.until(lambda: tinted() == (False, False))
