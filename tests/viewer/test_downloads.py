"""The playground's Download menu, and its compact mode."""

from formats.avatar_files import stick_figure
from playwright.sync_api import expect
from viewer.browsing import bml

from realizer.formats.motion_files import ReadOptions, read_motion


def test_a_compact_page_shows_a_gesture_and_downloads_it(quick):
    page = quick.open("&compact=6")
    assert any("format=compact" in url and "quality=6" in url for url in quick.asked)
    page.get_by_role("button", name="Download", exact=True).first.click()
    page.get_by_role("button", name="Skeleton").click()
    expect(page.locator("#notice")).to_contain_text("nothing has been performed yet")

    quick.post(bml('<gesture id="g" lexeme="WAVE" mode="LEFT_HAND" start="0" strokeEnd="1.5" relax="600"/>'))
    quick.until(f"drawn.nodes[{stick_figure().index('LeftHand')}][1] > 1.3")
    page.get_by_role("button", name="Download", exact=True).first.click()
    with page.expect_download() as saving:
        page.get_by_role("button", name="Skeleton").click()
    assert saving.value.suggested_filename == "performance.bvh"
    clip = read_motion(saving.value.path().read_bytes(), "", ReadOptions(), {}).motion
    assert clip.rotations["l_elbow"][:, 0].min() < -0.5 < clip.rotations["r_elbow"][:, 0].min()
