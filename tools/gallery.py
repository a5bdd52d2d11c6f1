"""Writes docs/reference/repertoire.md and draws its pictures from the lexicon: `python -m tools.gallery`.

With the titles of sections as arguments, it draws only theirs.
"""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from realizer import Frame, Realizer
from realizer.bml.namespaces import BMLT, CORE
from realizer.body import quaternion as quat
from realizer.body.joints import EYES
from realizer.body.quaternion import Array, X, Y, Z
from realizer.export.camera import Camera
from realizer.export.portrait import PortraitRenderer, font
from realizer.formats.avatar import default_avatar

Entry = dict[str, Any]
Shoot = Callable[[Entry, tuple[int, int]], Image.Image]

_DOCS = Path(__file__).parents[1] / "docs/reference"
_FPS, _WIDTH, _ON_A_SHEET = 30, 1280, 32
_INK, _TRAIL = (40, 44, 52), (232, 98, 26)
_SUPERSAMPLING = 2
_HAND = 0.07
"""About its radius [m]."""
_FROM_THE_SIDE = {"BOW", "SQUAT", "FORWARD_BEND", "PUNCH", "HANDSHAKE", "COME_HERE", "FUTURE", "PAST", "PROCESS"}
_FROM_THE_SIDE |= {"YOU", "OFFER", "RUB_NECK", "BLOW_KISS", "BICEPS_CURL"}
_FROM_THE_SIDE |= {"SITTING", "CROUCHING", "LEANING_FORWARD", "LEANING_BACKWARD", "TIRED", "PROUD", "ARMS_BEHIND"}
_FROM_THE_SIDE |= {"LYING"}
_INTRODUCTION = """# The repertoire

All that the character can do from the start; `realizer list` prints it too.
[Your own files](../authoring.md) may replace any of it. `python -m tools.gallery` makes this page."""
_NOTES = {
    "Gestures": "Each is shown at its stroke, with the way of the hands. All take `mode`, and [`size`, `speed`,\n"
    "`power` and `repetition`](../bml.md#size-speed-power-and-repetition). Further sync points are in brackets.",
    "Postures": "A `<stance type>`, or a `<pose part lexeme>` with the part in brackets. Poses suit the stance, and\n"
    "those of `ARMS` and `LEGS` can be given to [one side](../bml.md#postures).",
    "Hand shapes": "For the `shape` of a hand in [key poses](motion-units.md#key-poses).",
    "Expressions": "For `<faceLexeme>`, here with an `amount` of 0.8.",
}


class Photographer:
    """Performs an entry, and takes its picture."""

    def __init__(self) -> None:
        self._portraitist = PortraitRenderer(default_avatar())

    def gesture(self, entry: Entry, size: tuple[int, int]) -> Image.Image:
        frames, rows = _perform(f'<gesture id="it" lexeme="{entry["name"]}" mode="RIGHT_HAND"/>')
        stroke = frames[rows["strokeStart"] : rows["strokeEnd"] + 1]
        camera = _on_body(stroke, entry["name"], size)
        picture = self._portraitist.render(frames[rows["stroke"]], camera)
        for knuckle in ("l_middle1", "r_middle1"):
            path = np.array([frame.position(knuckle) for frame in stroke])
            _draw_trail(picture, camera, path, frames[rows["stroke"]].position(knuckle))
        return picture

    def posture(self, entry: Entry, size: tuple[int, int]) -> Image.Image:
        name, part = entry["name"], entry["part"]
        pose = f'<stance type="{name}"/>' if part == "stance" else f'<pose part="{part}" lexeme="{name}"/>'
        frames, rows = _perform(f'<posture id="it">{pose}</posture>')
        frame = frames[rows["relax"] - 1]
        return self._portraitist.render(frame, _on_body([frames[0], frame], name, size, whole=True))

    def hand(self, entry: Entry, size: tuple[int, int]) -> Image.Image:
        pose = f'<Pose><RightHand at="wide eyes near" shape="{entry["name"]}" palm="forward in" fingers="up"/></Pose>'
        unit = f'<KeyPoses xmlns="" version="1">{pose}</KeyPoses>'
        frames, rows = _perform(f'<bmlt:procanimationgesture id="it">{unit}</bmlt:procanimationgesture>')
        frame = frames[rows["stroke"]]
        return self._portraitist.render(frame, _camera(frame.position("r_wrist") + 0.08 * Y, 0.27, 0, size))

    def expression(self, entry: Entry, size: tuple[int, int]) -> Image.Image:
        frames, rows = _perform(f'<faceLexeme id="it" lexeme="{entry["name"]}" amount="0.8"/>')
        frame = frames[rows["relax"] - 1]
        between_eyes = np.mean([frame.position(eye) for eye in EYES], axis=0)
        return self._portraitist.render(frame, _camera(between_eyes - 0.025 * Y, 0.2, 0, size))


def _perform(behavior: str) -> tuple[list[Frame], dict[str, int]]:
    """The frames of the behavior `it`, and the one at each sync point."""
    with Realizer(fps=_FPS, idle=False, physics=False) as realizer:
        receipt = realizer.perform(f'<bml xmlns="{CORE}" xmlns:bmlt="{BMLT}" id="b">{behavior}</bml>')
        frames = [tick.frames["default"] for tick in realizer.run()]
    return frames, {point: round((time or 0) * _FPS) - 1 for point, time in receipt.prediction.behaviors["it"].items()}


def _camera(centre: Array, span: float, yaw: float, size: tuple[int, int]) -> Camera:
    axes = quat.to_matrix(quat.multiply(quat.about(Y, yaw), quat.about(X, -0.1)))
    return Camera(centre + 4 * span * axes[:, 2], axes, 4, size)


def _on_body(frames: Sequence[Frame], name: str, size: tuple[int, int], whole: bool = False) -> Camera:
    yaw = -1.0 if name in _FROM_THE_SIDE else -0.3
    joints = ["HumanoidRoot", "r_middle3", "l_shoulder", "r_elbow", "l_elbow"]
    if whole or np.ptp([frame.root for frame in frames], axis=0).max() > 0.05:
        joints += ["l_metatarsal", "r_ankle"]
    points = [frame.position(joint) for frame in frames for joint in joints]
    points += [frame.position("skullbase") + 0.17 * Y for frame in frames]
    points += [frame.position("skullbase") - 0.17 * Z for frame in frames if name == "LYING"]
    points += [tip for frame in frames if (tip := frame.position("l_middle3"))[1] > frame.root[1]]
    axes = _camera(np.zeros(3), 1, yaw, size).axes
    low, high = (np.array(points) @ axes).min(axis=0), (np.array(points) @ axes).max(axis=0)
    width, height = (high - low)[:2] * 1.06 + 0.14
    return _camera(axes @ (low + high) / 2, max(height, width * size[1] / size[0]), yaw, size)


def _draw_trail(picture: Image.Image, camera: Camera, path: Array, hand: Array) -> None:
    """It leaves out what is near the `hand`, whose shape is to be seen."""
    path = np.linspace(path[:-1], path[1:], 4, axis=1).reshape(-1, 3)
    points, draw = camera.project(path)[:, :2], ImageDraw.Draw(picture)
    clear = np.linalg.norm((path - hand) @ camera.axes[:, :2], axis=1) > _HAND
    for n in np.flatnonzero(clear[:-1] & clear[1:]):
        draw.line(points[n : n + 2].ravel().tolist(), _TRAIL, 3)
    if not clear.any():
        return
    points = points[: np.flatnonzero(clear)[-1] + 1]
    apart = np.flatnonzero(np.linalg.norm(points - points[-1], axis=1) > 8)
    if len(apart):
        along = quat.normalize(points[-1] - points[apart[-1]])
        across = along[::-1] * [6, -6]
        draw.polygon((points[-1] + [5 * along, across - 9 * along, -across - 9 * along]).ravel().tolist(), _TRAIL)


def _section(title: str, entries: Sequence[Entry], render: Shoot, cell: tuple[int, int]) -> str:
    """Draw its sheets, and return its text."""
    text = [f"## {title}", _NOTES[title]]
    step = _ON_A_SHEET if title == "Gestures" else len(entries)
    for first in range(0, len(entries), step):
        some = entries[first : first + step]
        file = f"gallery/{title.lower().replace(' ', '-')}{f'-{first // step + 1}' * (step < len(entries))}.webp"
        if title in (sys.argv[1:] or [title]):
            _sheet(some, render, cell).save(_DOCS / file, quality=72, method=6)
        text += [f"![{title} from {some[0]['name']} to {some[-1]['name']}]({file})", _table(some)]
    return "\n\n".join(text)


def _sheet(some: Sequence[Entry], render: Shoot, cell: tuple[int, int]) -> Image.Image:
    columns = _WIDTH // cell[0]
    sheet = Image.new("RGB", (columns * cell[0], -(-len(some) // columns) * (cell[1] + 20)), "white")
    for n, entry in enumerate(some):
        x, y = n % columns * cell[0], n // columns * (cell[1] + 20)
        picture = render(entry, (_SUPERSAMPLING * (cell[0] - 2), _SUPERSAMPLING * cell[1]))
        sheet.paste(picture.reduce(_SUPERSAMPLING), (x + 1, y))
        letters = next(font(n) for n in range(12, 0, -1) if font(n).getlength(entry["name"]) < cell[0] - 4)
        ImageDraw.Draw(sheet).text((x + cell[0] // 2, y + cell[1] + 9), entry["name"], _INK, letters, "mm")
    return sheet


def _table(entries: Sequence[Entry]) -> str:
    rows = [f"| `{entry['name']}`{entry.get('more', '')} | {entry['description']} |" for entry in entries]
    return "\n".join(["| Name | What it is |", "|---|---|", *rows])


def _noted(entry: Entry, words: Sequence[str]) -> Entry:
    return entry | {"more": f" ({', '.join(words)})" if words else ""}


def main() -> None:
    lexicon, take = Realizer().lexicon(), Photographer()
    usual = lexicon["gestures"][0]["syncPoints"]
    gestures = [_noted(entry, [p for p in entry["syncPoints"] if p not in usual]) for entry in lexicon["gestures"]]
    alike: dict[tuple[str, str], list[Entry]] = {}
    for entry in lexicon["postures"]:
        alike.setdefault((entry["name"], entry["description"]), []).append(entry)
    postures = [_noted(entries[0], [entry["part"] for entry in entries]) for entries in alike.values()]
    units = lexicon["motionUnits"]
    hands = [unit | {"name": unit["name"].removeprefix("hands/")} for unit in units if "hands/" in unit["name"]]
    (_DOCS / "gallery").mkdir(exist_ok=True)
    sections = [
        _section("Gestures", gestures, take.gesture, (160, 170)),
        _section("Postures", postures, take.posture, (160, 230)),
        _section("Hand shapes", hands, take.hand, (91, 105)),
        _section("Expressions", lexicon["faces"], take.expression, (128, 135)),
    ]
    (_DOCS / "repertoire.md").write_text("\n\n".join([_INTRODUCTION, *sections]) + "\n", "utf-8")


if __name__ == "__main__":
    main()
