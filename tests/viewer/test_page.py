"""The playground as someone uses it."""

import io
import re
from urllib.parse import urlsplit

import numpy as np
from formats.avatar_files import stick_figure
from PIL import Image
from playwright.sync_api import expect
from viewer.browsing import bml, write
from viewer.line import Line

LONG = bml('<wait id="w" duration="600"/>', id="long")
_DROP = """([name, bytes]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  const drop = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
  document.querySelector(".cm-content").dispatchEvent(drop);
}"""


def test_a_typed_block_moves_the_pose_fills_the_timeline_and_marks_its_warning(quick):
    page = quick.open()
    expect(page.locator(".cm-content")).to_contain_text('id="hello"')
    rest = np.array(page.evaluate("drawn.nodes"))
    lines = [
        '<gaze id="look" target="bluebox" ready="show:ready" end="600"/>',
        '<head id="odd" lexeme="NO_SUCH_LEXEME"/>',
        '<pointing id="show" target="bluebox" start="0" end="600"/>',
    ]
    write(page, bml("\n".join(lines)))
    page.keyboard.press("Control+Enter")
    expect(page.locator("#timeline .row")).to_have_count(2)
    expect(page.locator("#timeline .link")).to_have_count(1)
    expect(page.locator(".cm-line:has(.cm-lintRange-warning)")).to_have_text(lines[1])
    expect(page.locator("#problems")).to_contain_text("Line 3")
    expect(page.locator("#feedback .warning")).to_contain_text("b:odd")
    quick.until(lambda: np.abs(np.array(page.evaluate("drawn.nodes")) - rest).max() > 0.1)
    expect(page.locator("#timeline .point.passed").first).to_be_attached()

    page.keyboard.press("Control+Enter")
    expect(page.locator("#feedback .block")).to_have_text([re.compile(s) for s in ("start", "INTERRUPTED", "start")])
    write(page, bml("<wait id='w'/>\n<broken attribute/>", id="other"))
    page.locator("#perform").click()
    expect(page.locator(".cm-line:has(.cm-lintRange-error)")).to_have_text("<broken attribute/>")


def test_markup_in_speech_stays_text_and_no_other_host_is_asked(quick):
    page = quick.open()
    page.evaluate("""() => {
      window.subtitled = "";
      const element = document.getElementById("subtitles");
      new MutationObserver(() => { subtitled += element.textContent; }).observe(element, { childList: true });
    }""")
    write(page, bml('<speech id="s"><text>Say &lt;script&gt;alert&lt;/script&gt; now</text></speech>'))
    page.locator("#perform").click()
    expect(page.locator("#plan-status")).to_have_text("b: done")
    expect(page.locator("#feedback")).to_contain_text("<script>")
    assert "<script>" in page.evaluate("subtitled")
    assert page.locator("body script").count() == 0
    assert {urlsplit(url).netloc for url in quick.asked} - {""} == {urlsplit(quick.service).netloc}


def test_the_keyboard_completes_orbits_and_moves_targets(quick):
    page = quick.open()
    for start, wanted in [("<gest", "gesture"), ('<head lexeme="SH', "SHAKE"), ('<gaze target="gr', "greensphere")]:
        write(page, f"<bml>{start}")
        page.keyboard.press("Control+Space")
        expect(page.locator(".cm-tooltip-autocomplete [aria-selected]")).to_contain_text(wanted)
        page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(page.locator("#perform")).to_be_focused()

    far = quick.target("camera")
    page.get_by_role("button", name="Face").press("Enter")
    quick.until(lambda: quick.target("camera")[2] < 0.6 * far[2])
    page.locator("#view").press("ArrowRight")
    quick.until(lambda: quick.target("camera")[0] > far[0] + 0.03)
    page.get_by_role("button", name="bluebox").press("ArrowUp")
    quick.until(lambda: quick.target("bluebox")[1] > 1.24)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_target_can_be_dragged(quick):
    page = quick.open()
    page.get_by_role("button", name="bluebox").drag_to(page.locator("#view"), target_position={"x": 60, "y": 140})
    quick.until(lambda: quick.target("bluebox")[0] < 0)


def test_the_whole_body_view_takes_the_targets_in(quick):
    page = quick.open()
    expect(page.locator(".handle.away")).to_have_count(2)
    page.get_by_role("button", name="Whole body").click()
    expect(page.locator(".handle:not(.away)")).to_have_text(["bluebox", "greensphere"])


def test_it_joins_mid_block_and_catches_up_after_a_lost_connection(quick):
    quick.post(LONG)
    with Line(quick.service) as line:
        page = quick.open(through=line.url)
        expect(page.locator("#plan-status")).to_have_text("long: playing")
        line.cut()
        expect(page.locator("#connection")).to_have_text("Reconnecting…")
        expect(page.locator("#perform")).to_be_disabled()
        quick.http.delete("/blocks/long").raise_for_status()
        line.up = True
        expect(page.locator("#plan-status")).to_have_text("long: interrupted")

        quick.http.delete(f"{quick.service}/worlds/{quick.world}").raise_for_status()
        expect(page.locator("#connection")).to_contain_text(quick.world)
        quick.http.put(f"{quick.service}/worlds/{quick.world}").raise_for_status()
        quick.cast(stick_figure().data())
        quick.post(bml('<wait id="w" duration="600"/>', id="anew"))
        expect(page.locator("#plan-status")).to_have_text("anew: playing")


def test_a_dropped_avatar_takes_the_stage_and_a_bad_one_is_explained(quick):
    page = quick.open()
    page.evaluate(_DROP, ["notes.glb", list(b"not an avatar")])
    expect(page.locator("#notice")).to_contain_text("notes.glb cannot be used")
    guest = stick_figure()
    guest.wrap(scale=[1.1] * 3)
    nodes = page.evaluate("drawn.nodes.length")
    page.evaluate(_DROP, ["my guest.glb", list(guest.data())])
    expect(page.locator("#notice")).to_contain_text("not all of it will move")
    quick.until(f"drawn.nodes.length > {nodes}")
    expect(page.locator(".cm-content")).not_to_contain_text("not an avatar")


def test_embedded_it_shows_only_the_character_on_nothing(visit):
    page = visit.painted().open_for_one_picture("&embed")
    picture = Image.open(io.BytesIO(page.screenshot(omit_background=True))).convert("RGBA")
    alpha = np.array(picture)[..., 3]
    assert alpha[300, 180] == 255
    assert not alpha[:, :10].any() and not alpha[:, -10:].any()
    assert not page.locator("#perform").is_visible()
    assert {urlsplit(url).netloc for url in visit.asked} - {""} == {urlsplit(visit.service).netloc}
