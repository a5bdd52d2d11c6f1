"""Several characters on the page, and a person who takes one."""

import json

from playwright.sync_api import expect

WATCH = """addEventListener("drawn", ({ detail: { figures } }) => {
  window.spots = Object.fromEntries([...figures].map(([id, { spot }]) => [id, spot.toArray()]));
});"""


def test_a_late_viewer_sees_everyone_and_takes_one(quick):
    page, state = quick.page, quick.http.get("/state").json()
    casting = {"avatar": state["assets"][0], "position": [-3, 0, 0]}
    quick.http.put("/characters/anna", json=casting).raise_for_status()
    page.add_init_script(WATCH)
    quick.open()
    page.wait_for_function("() => window.spots?.anna?.[0] < -2.9 && window.spots.default")

    page.get_by_label("Who performs").select_option("anna")
    page.get_by_role("button", name="Take over").click()
    page.keyboard.down("ArrowUp")
    page.wait_for_function("() => window.spots.anna[2] > 0.5")
    page.keyboard.up("ArrowUp")
    assert quick.http.get("/state").json()["characters"]["default"]["position"] == [0, 0, 0]

    with quick.http.stream("GET", "/feedback") as events:
        page.get_by_label("Happy", exact=True).click()
        told = next(line for line in events.iter_lines() if "smiley" in line)
    assert json.loads(told.removeprefix("data:"))["characterId"] == "anna"

    page.get_by_role("button", name="Remove", exact=True).click()
    page.wait_for_function("() => !window.spots.anna")
    expect(page.get_by_label("Who performs")).to_have_value("default")
