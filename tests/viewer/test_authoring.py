"""The gallery and the unit editor, as an author uses them."""

from pathlib import Path

import numpy as np
from formats.avatar_files import stick_figure
from murml import description, static
from playwright.sync_api import expect
from pytest import approx
from viewer.browsing import write

RAISE = """<ProcAnimation prefDuration="1" description="&lt;b&gt;">
<Parameter sid="height" value="0.6"/>
<KeyPosition id="stroke" time="1"/>
<Rotation target="r_shoulder" rotation="-height * t; 0; 0"/>
</ProcAnimation>"""
_FIGURE = stick_figure()
_COLOURS = "canvas => new Set(canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data).size"


def test_a_card_is_found_pictured_performed_copied_and_opened(visit):
    figure = stick_figure()
    figure.add_square()
    visit.cast(figure.data())
    page = visit.painted().open()
    page.get_by_role("button", name="Gallery").click()
    page.get_by_role("searchbox").fill("swings goodbye")
    card = page.locator("#exhibits li")
    expect(card.locator("b")).to_have_text(["WAVE"])
    card.scroll_into_view_if_needed()
    expect(card).to_have_class("painted")
    assert card.locator("canvas").evaluate(_COLOURS) > 2

    card.locator(".show").click()
    expect(page.locator("#timeline .row")).to_contain_text("shown")
    page.get_by_role("button", name="BML: WAVE").click()
    expect(page.get_by_label("BML block")).to_contain_text('lexeme="WAVE"')
    page.get_by_role("button", name="Gallery").click()
    page.get_by_role("button", name="Edit: WAVE").click()
    expect(page.get_by_label("Motion unit")).to_contain_text("hello, or goodbye")
    expect(page.get_by_role("slider", name="swings")).to_be_attached()


def test_the_stage_follows_the_text_and_the_sliders_and_keeps_the_last_good_unit(quick):
    page = quick.open()

    def lift():
        """The angle by which the right upper arm is raised forward [rad]."""
        nodes = np.array(page.evaluate("drawn.nodes"))
        _, down, forward = nodes[_FIGURE.index("RightForeArm")] - nodes[_FIGURE.index("RightArm")]
        return np.arctan2(forward, -down)

    def lifted(angle):
        return lambda: lift() == approx(angle, abs=0.15)

    page.get_by_role("button", name="Unit").click()
    write(page, RAISE, "Motion unit")
    height = page.get_by_role("slider", name="height")
    expect(height).to_have_value("0.6")
    page.get_by_role("slider", name="Time").fill("0")
    expect(page.locator("#at-points")).to_contain_text("start")
    quick.until(lifted(0))
    page.get_by_role("button", name="Go to stroke", exact=True).press("Enter")
    quick.until(lifted(0.6))
    height.fill("1.2")
    quick.until(lifted(1.2))

    write(page, RAISE.replace("* t", "/ t"), "Motion unit")
    expect(page.locator("#unit-problems .error")).to_contain_text("Line 4")
    assert lifted(1.2)()
    write(page, RAISE, "Motion unit")
    expect(page.locator("#unit-problems .error")).to_have_count(0)
    with page.expect_download() as download:
        page.locator("#script").get_by_role("button", name="Download").click()
    assert Path(download.value.path()).read_text() == RAISE

    page.get_by_role("button", name="BML", exact=True).click()
    quick.until(lifted(0))


def test_the_editor_shows_murml_and_warns_of_what_it_leaves_out(quick):
    page = quick.open()

    def is_raised():
        nodes = np.array(page.evaluate("drawn.nodes"))
        return nodes[_FIGURE.index("RightHand")][1] > nodes[_FIGURE.index("RightArm")][1]

    page.get_by_role("button", name="Unit").click()
    write(page, description(static(at="LocEyes LocRight") + "\n" + static(palm="Up")), "Motion unit")
    expect(page.locator("#unit-problems")).to_contain_text("Line 2")
    page.get_by_role("button", name="Go to stroke", exact=True).press("Enter")
    quick.until(is_raised)


def test_both_editors_keep_their_text_over_a_reload(quick):
    page = quick.open()
    expect(page.get_by_label("BML block")).to_contain_text("hello")
    write(page, '<bml id="mine"/>')
    page.get_by_role("button", name="Unit").click()
    write(page, RAISE, "Motion unit")
    page.reload()
    expect(page.locator("#examples option").first).to_be_attached()
    assert page.get_by_label("BML block").text_content() == '<bml id="mine"/>'
    page.get_by_role("button", name="Unit").click()
    expect(page.get_by_label("Motion unit")).to_contain_text("prefDuration")
