"""A performance on one page: the character at its main sync points, above the timeline."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from realizer.export.camera import View, cameras
from realizer.export.labels import fitted, font
from realizer.export.performance_log import Moment, main_moments, performed_behaviors
from realizer.export.portrait import PortraitRenderer
from realizer.export.recording import Recording
from realizer.export.timeline import FAINT_INK, INK, PAPER, badge, timeline
from realizer.scene.targets import CAMERA

MOST_MOMENTS = 12
_COLUMNS = 4
_FRONT, _SIDE, _FACE = (230, 350), (190, 350), (130, 130)
_GAP = 12
_CELL = (_FRONT[0] + _SIDE[0] + _GAP, _FACE[1] + _FRONT[1] + _GAP + 2)
_MOST_LABELS = 5


def contact_sheet(recording: Recording, moments: Sequence[Moment] = ()) -> Image.Image:
    """The character from the front, its right and close up at `moments` or the main sync points; a timeline."""
    times, all_frames = np.array(recording.times), recording.frames
    behaviors = performed_behaviors(recording.feedback)
    moments = moments or main_moments(behaviors, MOST_MOMENTS) or [Moment(float(times[-1]), (), 0)]
    frames = [all_frames[np.abs(times - moment.time).argmin()] for moment in moments]

    width, rows = _COLUMNS * _CELL[0] + _GAP, -(-len(moments) // _COLUMNS)
    began = min([float(times[0]), *(min(behavior.points.values()) for behavior in behaviors)])
    chart = timeline(behaviors, moments, (began, float(times[-1])), width)
    sheet = Image.new("RGB", (width, _GAP + rows * _CELL[1] + chart.height), PAPER)
    sheet.paste(chart, (0, _GAP + rows * _CELL[1]))

    renderer, draw = PortraitRenderer(recording.avatar), ImageDraw.Draw(sheet)
    corners = [(_GAP + n % _COLUMNS * _CELL[0], _GAP + n // _COLUMNS * _CELL[1]) for n in range(len(moments))]
    # From the front, the viewer's own marker would cover the face.
    things = {name: position for name, position in recording.targets.items() if name != CAMERA}
    for view, size, (right, down), targets in (
        (View("face"), _FACE, (0, 0), None),
        (View("body"), _FRONT, (0, _FACE[1] + 2), things),
        (View("body", "side"), _SIDE, (_FRONT[0], _FACE[1] + 2), recording.targets),
    ):
        for frame, camera, (x, y) in zip(frames, cameras(frames, view, size), corners, strict=True):
            sheet.paste(renderer.render(frame, camera, targets), (x + right, y + down))
    for number, (moment, (x, y)) in enumerate(zip(moments, corners, strict=True), 1):
        _caption(draw, x + _FACE[0] + _GAP, y, number, moment)
    return sheet


def _caption(draw: ImageDraw.ImageDraw, x: int, y: int, number: int, moment: Moment) -> None:
    badge(draw, x + 10, y + 13, number)
    draw.text((x + 28, y + 13), f"{moment.time:.2f} s", INK, font(19), anchor="lm")
    labels = list(moment.labels)
    if len(labels) > _MOST_LABELS:
        labels[_MOST_LABELS - 1 :] = [f"and {len(labels) - _MOST_LABELS + 1} more"]
    for line, label in enumerate(labels):
        draw.text((x, y + 31 + 19 * line), fitted(label, 34), FAINT_INK if line else INK, font(15))
