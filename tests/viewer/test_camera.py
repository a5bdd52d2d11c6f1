"""The webcam, with videos of one avatar at Chromium's fake camera and another avatar in the world."""

import json
from contextlib import closing

import httpx
import numpy as np
import pytest
from formats.avatar_files import stick_figure
from playwright.sync_api import expect, sync_playwright
from stage import forward
from viewer.browsing import FLAGS, bml, find_chromium
from viewer.line import Witness
from viewer.webcam import SIZE, WATCH_TRACKER, FakeCamera, Studio, compare, correlation, degrees_apart, turn

from realizer import Realizer

FPS, LENGTH = 4, 36
NOBODY = bytes([128]) * (SIZE[0] * SIZE[1] * 3 // 2)
RELEASED = "streams.length && streams.every((stream) => !stream.active)"
ALLOW = "--use-fake-ui-for-media-stream"


@pytest.fixture(scope="module")
def studio():
    with closing(Studio()) as studio:
        yield studio


@pytest.fixture(scope="module")
def at_rest(studio):
    return studio.picture(studio.rest)


@pytest.fixture(scope="module")
def camera(tmp_path_factory, at_rest):
    camera = FakeCamera(tmp_path_factory.mktemp("camera") / "video.y4m", FPS, LENGTH)
    camera.show(at_rest)
    return camera


@pytest.fixture(scope="module")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="module")
def browser(playwright, camera, request):
    flags = getattr(request, "param", [ALLOW, *camera.flags])
    with closing(playwright.chromium.launch(executable_path=find_chromium(), args=[*FLAGS, *flags])) as browser:
        yield browser


@pytest.fixture
def page(quick, camera, at_rest):
    camera.show(at_rest)
    quick.page.add_init_script(WATCH_TRACKER)
    return quick.open()


@pytest.fixture
def witness(quick):
    with Witness(quick, stick_figure().load().skeleton) as witness:
        yield witness


def press(page):
    page.get_by_role("button", name="Webcam", exact=True).click()


def start(page):
    press(page)
    expect(page.locator("#webcam-state")).to_have_text("Tracking")


def latest(witness):
    return witness.frames[-1][2]


def bend_of(frame, joint):
    return np.degrees(2 * np.arccos(min(abs(frame.rotation(joint)[3]), 1)))


def yaw_of(frame, joint):
    x, _, z = forward(frame, joint)
    return np.degrees(np.arctan2(x, z))


def test_a_video_of_one_avatar_drives_another(quick, page, witness, camera, studio):
    first, phases = len(studio.frames), 2 * np.pi * np.arange(LENGTH) / LENGTH
    video = [
        studio.posed(
            head=turn(30 * np.sin(phase), 10 * np.sin(2 * phase), 8 * np.cos(3 * phase)),
            jawOpen=0.35 + 0.35 * np.sin(5 * phase),
            eyeBlink=(0, 0, 0, 0, 0, 0.5, 1, 1, 0.5)[number % 9],
        )
        for number, phase in enumerate(phases)
    ]
    assert not [url for url in quick.asked if "tracker" in url or "holistic" in url]
    start(page)
    assert [url for url in quick.asked if "holistic" in url]
    camera.show(*video)
    played = witness.frames[-1][0] + LENGTH / FPS
    quick.until(f"tracked.at(-1)?.[1] > {played} && new Set(tracked.map(([number]) => number)).size > {LENGTH / 2}")
    tracked = [each for each in page.evaluate("tracked") if each[0] >= first]
    quick.until(lambda: witness.frames[-1][0] > tracked[-1][1])

    pairs = compare(studio, tracked, witness.frames)[1:]  # It begins with a leap from rest.
    found = {shape: correlation(pairs, shape) for shape in ("jawOpen", "eyeBlinkLeft", "eyeBlinkRight")}
    errors = [degrees_apart(pair, "skullbase") for pair in pairs]
    print(f"{len(pairs)} pictures: {found}; head {np.mean(errors):.1f}° off, at most {max(errors):.1f}°")
    assert len(pairs) >= LENGTH / 3 and min(found.values()) >= 0.9
    assert max(errors) <= 10

    ours = tuple(quick.service.replace("http", scheme, 1) for scheme in ("http", "ws"))
    assert all(url.startswith((*ours, "blob:", "data:")) for url in quick.asked)
    sent = page.evaluate("sent")
    assert {key for each in sent if each["op"] == "drive" for key in each} == {
        *("op", "joints", "face", "hold", "characterId", "requestId")
    }
    assert max(len(json.dumps(each)) for each in sent) < 5000


def test_each_side_drives_its_own_and_what_is_lost_fades_back(quick, page, witness, camera, studio):
    with Realizer(idle=False) as realizer:
        realizer.perform(bml('<gesture id="g" lexeme="COUNT_2" mode="LEFT_HAND" stroke="1"/>'))
        counting = [realizer.step() for _ in range(65)][-1].frames["default"]
    start(page)

    camera.show(studio.posed(eyes=turn(20), mouthSmileLeft=0.8, browOuterUpRight=1))
    quick.until(
        lambda: latest(witness).face["mouthSmileLeft"] > 0.4 and yaw_of(latest(witness), "l_eyeball_joint") > 10
    )
    face = latest(witness).face
    assert face["mouthSmileRight"] < 0.2 and face["browOuterUpRight"] > 0.5 > face["browOuterUpLeft"]

    def counts_two():
        frame = latest(witness)
        is_raised = degrees_apart((counting, frame), "l_wrist") < 30 and bend_of(frame, "l_elbow") > 80
        return is_raised and bend_of(frame, "l_index2") < 30 and bend_of(frame, "l_ring2") > 50

    camera.show(studio.picture(counting, distance=1.2))
    quick.until(counts_two)
    assert latest(witness).position("r_wrist")[1] < latest(witness).position("r_elbow")[1]

    camera.show(NOBODY)
    expect(page.locator("#webcam-state")).to_have_text("Face lost")
    quick.until(lambda: bend_of(latest(witness), "l_elbow") < 40)

    # Whatever the face does at calibration is its rest.
    camera.show(studio.posed(head=turn(25)))
    quick.until(
        lambda: yaw_of(latest(witness), "skullbase") > 18 and page.evaluate("picture") == len(studio.frames) - 1
    )
    page.get_by_role("button", name="Calibrate").click()
    expect(page.locator("#webcam-state")).to_have_text("Tracking")
    quick.until("Math.abs(sent.findLast(({ op }) => op === 'drive').joints.skullbase?.[1]) < 0.015")

    page.get_by_label("Stop the webcam").click()
    assert page.evaluate(RELEASED)
    expect(page.locator("#webcam-preview")).to_be_hidden()
    quick.until(lambda: not any("tracker" in worker.url for worker in page.workers))


def test_the_character_looks_at_the_person_and_answers_a_smile_and_a_nod(quick, page, witness, camera, studio, at_rest):
    def performed(what):
        return sum(what in each.get("bml", "") for each in page.evaluate("sent"))

    def show(picture):
        """Until the tracker has seen it."""
        camera.show(picture)
        page.wait_for_function("(number) => picture === number", arg=numbers[picture], polling=20)

    pictures = [studio.posed(mouthSmile=0.8), studio.posed(head=turn(pitch=15)), studio.posed(aside=0.2)]
    numbers = {picture: number for number, picture in enumerate(pictures, len(studio.frames) - len(pictures))}
    smiling, bowed, to_the_left = pictures
    page.mouse.click(5, 5)
    press(page)
    page.get_by_label("What the webcam does").select_option("watch")
    expect(page.locator("#webcam-state")).to_have_text("Tracking")
    driven = len(page.evaluate("tracked"))

    # The page's clock is that of the sound which it plays.
    end = quick.post(bml('<speech id="s"><text>Hello.</text></speech>'))["prediction"]["globalEnd"]
    show(smiling)
    quick.until(lambda: latest(witness).face["mouthSmileLeft"] > 0.3 and performed("SMILE"))
    quick.until(f"drawn.time > {end}")
    expect(page.locator("#sound")).to_be_hidden()
    assert not performed("NOD")

    camera.show(at_rest, at_rest, bowed, bowed)
    quick.until(lambda: performed("NOD"))
    expect(page.locator("#feedback")).to_contain_text(":nod:")

    # The person's left is the character's right.
    show(to_the_left)
    quick.until(lambda: yaw_of(latest(witness), "l_eyeball_joint") < -10 and quick.target("camera")[0] < -0.2)
    assert performed("SMILE") == performed("gazeShift") == 1 and len(page.evaluate("tracked")) == driven
    press(page)
    assert page.evaluate(RELEASED)
    quick.until(lambda: abs(quick.target("camera")[0]) < 0.1)


def test_the_face_is_sent_only_while_its_box_is_ticked(quick, page):
    box = page.get_by_label("Show my face")

    def pictures():
        return page.evaluate("sent.filter(({ image }) => image).length")

    def tick_until_sent():
        expect(box).not_to_be_checked()
        before = pictures()
        box.check()
        quick.until(lambda: pictures() > before)

    def sends_none():
        expect(box).not_to_be_checked()
        before, count = pictures(), page.evaluate("tracked.length")
        quick.until(f"tracked.length > {count + 1}")
        return pictures() == before

    start(page)
    assert pictures() == 0
    tick_until_sent()
    quick.http.put("/characters/anna", json={"avatar": "guest.glb", "position": [1, 0, 0]}).raise_for_status()
    page.get_by_label("Who performs").select_option("anna")
    assert sends_none()
    tick_until_sent()
    page.get_by_label("What the webcam does").select_option("watch")
    expect(box).to_be_hidden()
    page.get_by_label("What the webcam does").select_option("drive")
    assert sends_none()
    tick_until_sent()
    press(page)
    expect(box).not_to_be_checked()
    quick.until("[...sockets].every(({ url, readyState }) => !url.includes('/picture') || readyState > 1)")


def test_each_failure_has_its_message_and_frees_the_camera(quick, page):
    def is_told(message):
        expect(page.locator("#notice")).to_contain_text(message)
        expect(page.locator("#webcam")).to_have_attribute("aria-pressed", "false")
        assert page.evaluate(RELEASED)

    # Chromium's fake camera cannot be unplugged or busy, so those two are acted.
    page.context.route("**/tracker.js", lambda route: route.fulfill(body="", content_type="text/javascript"), times=1)
    press(page)
    expect(page.locator("#webcam-state")).to_have_text("Loading…")
    page.evaluate("streams[0].getTracks()[0].dispatchEvent(new Event('ended'))")
    is_told("The camera was unplugged")

    for name in ("tracker.js", "holistic.js", "*.data.planes"):
        page.context.route(f"**/{name}", lambda route: route.fulfill(status=404), times=1)
        press(page)
        is_told("The webcam's tracker failed")

    page.evaluate(
        "navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException('', 'NotReadableError')), 0"
    )
    press(page)
    is_told("Another program may be using it")
    page.evaluate("Object.defineProperty(window, 'isSecureContext', { value: false }), 0")
    press(page)
    is_told("Open this one on localhost or over HTTPS")


@pytest.mark.parametrize(
    ("browser", "message"),
    [
        ([f"{ALLOW}=deny", "--use-fake-device-for-media-stream"], "Permission to use the camera was refused"),
        ([ALLOW, "--use-fake-device-for-media-stream=device-count=0"], "No camera was found"),
    ],
    indirect=["browser"],
    ids=["refused", "missing"],
)
def test_without_a_camera_it_says_why_and_loads_nothing(quick, message):
    page = quick.open()
    press(page)
    expect(page.locator("#notice")).to_contain_text(message)
    expect(page.locator("#webcam-preview")).to_be_hidden()
    assert not [url for url in quick.asked if "tracker" in url or "holistic" in url]


def test_the_trackers_files_come_compressed_with_their_licence_and_only_once(service):
    with httpx.Client(base_url=f"{service.rstrip('/')}/playground") as http:
        first = http.get("holistic_solution_simd_wasm_bin.wasm")
        assert first.content.startswith(b"\0asm") and first.num_bytes_downloaded < len(first.content) / 3
        assert http.get(first.url, headers={"If-None-Match": first.headers["ETag"]}).status_code == 304
        assert "Apache License" in http.get("licences.txt").text.split("@mediapipe/holistic")[1]
