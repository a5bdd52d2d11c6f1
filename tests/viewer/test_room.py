"""The room: boxes, a click on the floor, and the character's view, memory and route."""

import numpy as np
from playwright.sync_api import expect
from pytest import approx

COLOURS = """(id) => {
  const canvas = document.getElementById(id);
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return [...new Set(new Uint32Array(data.buffer))];
}"""
ROUTE, SOLID = 0xFF1A7AFF, 0xFFE8E8E6  # ABGR


def test_a_box_is_placed_and_dragged_and_a_click_sends_the_character_off(quick):
    page = quick.open("&view=room")
    page.get_by_role("button", name="Add a box").click()
    handle = page.get_by_role("button", name="box1").or_(page.locator(".handle.solid"))
    expect(handle).to_be_visible()
    before = quick.target("box1")
    handle.hover()
    page.mouse.down()
    place = handle.bounding_box()
    page.mouse.move(place["x"] - 10, place["y"] + 50, steps=2)
    page.mouse.up()
    after = quick.until(lambda: (now := quick.target("box1"))[2] > before[2] + 0.5 and now)
    assert after[1] == approx(before[1])
    assert quick.http.get("/characters/default/sight").json() is None

    page.get_by_label("Manner").select_option("STROLL")
    view = page.locator("#view").bounding_box()
    page.mouse.click(view["x"] + 0.7 * view["width"], view["y"] + 0.8 * view["height"])
    sight = quick.until(lambda: (seen := quick.http.get("/characters/default/sight").json()) and seen["route"] and seen)
    goal = sight["route"][-2:]
    assert goal[0] > 0.5 and goal[1] > 1
    assert "box1" in sight["things"]
    quick.until(lambda: {ROUTE, SOLID} <= set(page.evaluate(COLOURS, "sight-memory")))
    assert len(page.evaluate(COLOURS, "sight-view")) > 10
    quick.until(lambda: np.linalg.norm(np.subtract(page.evaluate("drawn.figure.spot.toArray()")[::2], goal)) < 0.1)

    handle.press("Delete")
    expect(handle).to_have_count(0)
