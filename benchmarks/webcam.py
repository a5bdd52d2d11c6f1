"""How well a talking avatar at Chromium's fake camera drives another: `PYTHONPATH=tests python -m benchmarks.webcam`.

It needs the tests' browser and tools, and so is no part of `make bench`.
"""

import argparse
import tempfile
from contextlib import closing
from pathlib import Path

import numpy as np
from formats.avatar_files import stick_figure
from playwright.sync_api import expect, sync_playwright
from serving import serving
from viewer.browsing import FLAGS, SMALL, Visit, find_chromium
from viewer.line import Witness
from viewer.webcam import WATCH_TRACKER, FakeCamera, Studio, correlation, degrees_apart

from benchmarks.blocks import block
from realizer import Realizer

FPS, SECONDS = 30, 12
_PERFORMANCE = block(
    '<speech id="s" start="0.5"><text>Good morning! I was hoping to talk about the map that you found by the harbour. '
    "How far are the islands, and what would a boat cost? Father says that all of them are worth a part of our time."
    "</text></speech>",
    '<gaze id="left" target="left" start="2" end="4.5"/><gaze id="right" target="right" start="6.5" end="9"/>',
    '<head id="nod" lexeme="NOD" start="10"/>',
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--slower", type=int, default=1, metavar="N", help="play the video N times more slowly")
    slower = parser.parse_args().slower
    with Realizer(seed=1, fps=FPS) as realizer:
        realizer.set_target("left", (1.2, 1.6, 1.5))
        realizer.set_target("right", (-1.2, 1.5, 1.5))
        realizer.perform(_PERFORMANCE)
        source = [realizer.step().frames["default"] for _ in range(FPS * SECONDS)]
    with closing(Studio()) as studio:
        pictures = [studio.picture(frame) for frame in (studio.rest, *source)]
    numbers, times, frames = _track(pictures, slower)

    # When each picture's command came, or would have: also those that the tracker had no time for are compared.
    played = np.unwrap(numbers - 1.0, period=len(source))
    every = np.arange(played[0] + FPS, played[-1] - FPS, dtype=int)
    due, stamps = np.interp(every, played, times), [time for time, _, _ in frames]

    def pairs_at(lag: float) -> list:
        shown = np.searchsorted(stamps, due + lag)
        return [(source[number % len(source)], frames[at][2]) for number, at in zip(every, shown, strict=True)]

    pairs = max(map(pairs_at, np.arange(0, 0.5, 1 / 60)), key=lambda pairs: correlation(pairs, "jawOpen"))
    errors = [degrees_apart(pair, "skullbase") for pair in pairs]
    print(f"{1 / np.mean(np.diff(times)):.1f} pictures tracked a second")
    for shape in ("jawOpen", "eyeBlinkLeft", "eyeBlinkRight"):
        print(f"{shape}: r = {correlation(pairs, shape):.3f}")
    print(f"head off: mean {np.mean(errors):.1f}°, 95% {np.percentile(errors, 95):.1f}°, most {max(errors):.1f}°")


def _track(pictures: list[bytes], slower: int) -> tuple[np.ndarray, np.ndarray, list]:
    """The numbers of the pictures that were tracked, the world's times of their commands, and its frames."""
    with tempfile.TemporaryDirectory() as folder, serving() as service, sync_playwright() as playwright:
        camera = FakeCamera(Path(folder, "video.y4m"), FPS // slower, len(pictures) - 1)
        camera.show(pictures[0])
        flags = [*FLAGS, *camera.flags, "--use-fake-ui-for-media-stream"]
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=flags)
        visit, avatar = Visit(browser.new_context(viewport=SMALL), service, "default"), stick_figure()
        visit.cast(avatar.data())
        visit.page.add_init_script(WATCH_TRACKER)
        page = visit.open()
        page.locator("#webcam").click()
        expect(page.locator("#webcam-state")).to_have_text("Tracking")
        with Witness(visit, avatar.load().skeleton) as witness:
            camera.show(*pictures[1:])
            page.wait_for_timeout(1000 * slower * (SECONDS + 3))
            numbers, times = np.transpose([each for each in page.evaluate("tracked") if each[0]])
        return numbers, times, witness.frames


if __name__ == "__main__":
    main()
