"""One page sends the picture of a drawn face, and another shows it on the avatar."""

import base64
import io
import json

import numpy as np
import pytest
from formats.avatar_files import AvatarFile
from PIL import Image
from playwright.sync_api import expect
from server.pictures import SENDING, WATCHING, next_picture, picture, pictures_so_far, showing, until_gone
from server.remote import Remote, ask
from viewer.drawn_face import MARKS, SKIN, photograph, pixels_of
from viewer.line import Line
from viewer.test_tooling import node

_OWNER = """
document.body.innerHTML = '<div id="notice" hidden><p id="notice-text"></p><button id="dismiss"></button></div>';
history.replaceState(null, "", `/${location.search}`);
window.sender = new bundle.PictureSender();
sender.onStop = () => { window.hasStopped = true; };
setInterval(() => window.seen && sender.offer(...seen), 20);
"""
_SEE = """async ([file, landmarks]) => {
  const image = await createImageBitmap(new Blob([Uint8Array.from(atob(file), (each) => each.charCodeAt(0))]));
  window.seen = [image, landmarks ?? undefined];
}"""
# Software GL is slow, so it paints only after the world's time `paintAfter`. It keeps the latest drawing, and where
# in that the avatar has its own eyes and mouth: by its eyeballs and its upper teeth.
_KEEP_DRAWING = """
const { prototype } = WebGL2RenderingContext, { drawElements } = prototype;
let isPainted = false;
prototype.drawElements = function (...given) {
  isPainted = window.drawn?.time > window.paintAfter;
  if (isPainted) drawElements.apply(this, given);
};
addEventListener("drawn", ({ target, detail: { figure } }) => {
  const mesh = (name) => figure.meshes.find((each) => each.name === name);
  mesh("Face").onBeforeRender = (renderer, scene, camera) => { window.camera = camera; };
  if (!isPainted) return;
  const vertices = (part) => Array.from({ length: part.geometry.attributes.position.count }, (_, index) => ({
    rest: figure.spot.fromBufferAttribute(part.geometry.attributes.position, index),
    posed: part.getVertexPosition(index, figure.spot).applyMatrix4(part.matrixWorld),
  }));
  const inPixels = (point) => {
    const { x, y } = point.clone().project(camera);
    return [(1 + x) * target.width / 2, (1 - y) * target.height / 2];
  };
  const most = (list, score) => inPixels(list.reduce((a, b) => (score(a.rest) > score(b.rest) ? a : b)).posed);
  const eyes = vertices(mesh("Eyes"));
  window.drawing = {
    file: target.toDataURL().split(",")[1],
    "right eye": most(eyes.filter(({ rest }) => rest.x < 0), ({ z }) => z),
    "left eye": most(eyes.filter(({ rest }) => rest.x > 0), ({ z }) => z),
    mouth: most(vertices(mesh("UpperTeeth")), ({ x, y, z }) => z - y - Math.abs(x)),
  };
});"""


@pytest.fixture(scope="module")
def sender_script(tmp_path_factory):
    path = tmp_path_factory.mktemp("picture") / "sender.js"
    options = {"entryPoints": ["src/picture/sender.ts"], "bundle": True, "globalName": "bundle", "outfile": str(path)}
    node("-e", f"require('esbuild').buildSync({json.dumps(options)})")
    return path.read_text()


@pytest.fixture
def owner(visit, sender_script):
    """A page of the world that has only a sender, which is offered what `see` was last given."""
    page = visit.page.context.new_page()
    page.on("pageerror", lambda error: visit.errors.append(str(error)))
    page.goto(f"{visit.service}/playground/licences.txt?world={visit.world}")
    page.evaluate(f"() => {{ {sender_script}; {_OWNER} }}")
    return page


@pytest.fixture
def world(visit):
    with Remote(f"{visit.service}/worlds/{visit.world}") as world:
        yield world


def head_with_a_fringe():
    """The default avatar's face alone, which is quicker to paint, and a red square that hangs before its forehead."""
    avatar = AvatarFile.default()
    for each in avatar.nodes:
        if "mesh" in each and each["name"] not in ("Face", "Eyes", "UpperTeeth", "MouthLining"):
            del each["mesh"], each["skin"]
    red = {"pbrMetallicRoughness": {"baseColorFactor": [0.7, 0, 0, 1]}, "extensions": {"KHR_materials_unlit": {}}}
    avatar.json["extensionsUsed"].append("KHR_materials_unlit")
    avatar.add_square(z=0, half=0.01, material=red, name="fringe")
    _, y, z = avatar.node("LeftEye")["translation"]
    avatar.node("fringe")["translation"] = [0, y + 0.04, z + 0.04]
    return avatar.data()


def see(owner, file, landmarks):
    owner.evaluate(_SEE, [base64.b64encode(file).decode(), landmarks])


def test_no_pixel_outside_the_outline_is_sent(owner, world):
    def sent(**pose):
        viewer = world.socket(WATCHING)
        see(owner, *photograph(**pose))
        owner.evaluate("sender.start('default')")
        file = base64.b64decode(next_picture(viewer)["image"])
        owner.evaluate("sender.stop()")
        until_gone(viewer)
        viewer.close()
        return file

    near, far, half_out = {"eyes_apart": 140, "at": (320, 170)}, {"eyes_apart": 14}, {"at": (10, 200)}
    for pose in ({}, near, far, half_out, {"yaw": 35, "roll": 30}, {"yaw": -20, "pitch": 25}):
        file = sent(**pose)
        assert file == sent(**pose, room="white"), f"the room has changed what is sent: {pose}"
        assert len(file) < 8000 and Image.open(io.BytesIO(file)).size == (192, 192)
        assert len(pixels_of(file, MARKS["left eye"])) > 30


def test_it_sends_only_while_it_is_on_and_has_a_face(visit, owner, world):
    file, landmarks = photograph()
    viewer = world.socket(WATCHING)
    see(owner, file, landmarks)
    owner.wait_for_timeout(100)
    assert pictures_so_far(world, viewer) == []

    owner.evaluate("sender.start('default')")
    for without_face in ((file, None), (file, landmarks[:100]), photograph(yaw=60), photograph(at=(-500, 0))):
        assert next_picture(viewer)["image"]
        see(owner, *without_face)
        until_gone(viewer)
        see(owner, file, landmarks)

    count = """() => {
      const { send } = WebSocket.prototype, { now } = performance, sent = [];
      WebSocket.prototype.send = (message) => sent.push(message);
      const began = performance.now() - 1000;
      for (let frame = 0; frame < 30; frame++) {
        performance.now = () => began + 1100 + frame * 1000 / 30;
        sender.offer(...seen);
      }
      [WebSocket.prototype.send, performance.now] = [send, now];
      return sent.length;
    }"""
    assert next_picture(viewer)["image"]
    visit.until(lambda: owner.evaluate(count) in range(10, 16))
    owner.close()
    until_gone(viewer)


def test_a_sender_that_is_refused_stops_and_says_why(visit, owner, world):
    see(owner, *photograph())
    with showing(world.socket(SENDING), picture()):
        next_picture(world.socket(WATCHING))
        owner.evaluate("sender.start('default')")
        expect(owner.locator("#notice")).to_contain_text("another client is showing a picture")
    assert owner.evaluate("hasStopped")
    world.http.delete(world.url).raise_for_status()
    owner.evaluate("sender.start('default')")
    expect(owner.locator("#notice")).to_contain_text("the character is gone, or this page may only watch")


def test_another_page_shows_it_on_the_face_while_it_is_on(visit, owner, world):
    commands = world.socket()

    def hold(yaw=0, jaw=0):
        """The eyes stay ahead in the head. Returns when the pose will have been taken."""
        turn, ahead = [0, np.sin(np.radians(yaw) / 4), 0, np.cos(np.radians(yaw) / 4)], [0, 0, 0, 1]
        joints = {"vc2": turn, "skullbase": turn, "l_eyeball_joint": ahead, "r_eyeball_joint": ahead}
        assert ask(commands, op="drive", joints=joints, face={"jawOpen": jaw}, hold=60)["type"] == "result"
        return world.get("/clock")["time"] + 0.5

    def paint_after(time):
        page.evaluate(f"window.paintAfter = {time}; window.drawing = null")

    def drawn(*, has_picture):
        def wanted():
            found = visit.until("window.drawing")
            found["file"] = base64.b64decode(found["file"])
            return found if bool(len(pixels_of(found["file"], SKIN))) == has_picture else None

        found = visit.until(wanted)
        paint_after("Infinity")
        return found

    def offsets(found):
        """Of the person's marks from the avatar's features [pixels]. Its eyes are 69 apart."""
        return {name: pixels_of(found["file"], colour).mean(axis=0) - found[name] for name, colour in MARKS.items()}

    visit.cast(head_with_a_fringe())
    with Line(visit.service) as line:
        visit.page.add_init_script(_KEEP_DRAWING)
        page = visit.painted().open("&embed&view=face", through=line.url)
        see(owner, *photograph(eyes_apart=40, yaw=25, roll=-20))
        paint_after(0)
        drawn(has_picture=False)

        owner.evaluate("sender.start('default')")
        paint_after(hold())
        found = drawn(has_picture=True)
        assert all(np.linalg.norm(offset) < 3 for offset in offsets(found).values())
        assert len(pixels_of(found["file"], (215, 0, 0))) > 400, "the fringe is not painted over"

        owner.evaluate("sender.stop()")
        paint_after(hold(yaw=20, jaw=0.6))
        drawn(has_picture=False)

        # It has turned with the head, and the mark on the lips has parted with them.
        see(owner, *photograph(eyes_apart=100, pitch=15))
        owner.evaluate("sender.start('default')")
        paint_after(hold(yaw=20, jaw=0.6))
        found = drawn(has_picture=True)
        assert all(np.linalg.norm(offsets(found)[eye]) < 3 for eye in ("right eye", "left eye"))
        below_teeth = pixels_of(found["file"], MARKS["mouth"])[:, 1] - found["mouth"][1]
        assert below_teeth.min() < -4 and below_teeth.max() > 18 and not any(abs(below_teeth - 7) < 2)

        # From the character's right, none of it is further back than the temple.
        page.evaluate("const { eyes } = drawn.figure; camera.position.copy(eyes).x -= 0.9; camera.lookAt(eyes)")
        paint_after(hold())
        found = drawn(has_picture=True)
        assert pixels_of(found["file"], SKIN)[:, 0].min() > found["right eye"][0] - 60

        paint_after(0)
        line.cut()
        drawn(has_picture=False)


def test_an_avatar_with_no_face_shows_nothing_and_plays_on(quick, world):
    with showing(world.socket(SENDING), picture()):
        quick.open()
        quick.until("drawn.figure.projection")
        quick.until(f"drawn.time > {world.get('/clock')['time']}")
