"""Videos of the default avatar, and Chromium's fake camera, which plays them in a loop."""

from itertools import cycle, islice

import av
import numpy as np
from scipy.spatial.transform import Rotation

from realizer import Realizer
from realizer.body.joints import EYES, NECK
from realizer.export.camera import Camera
from realizer.export.gl_renderer import GlRenderer
from realizer.export.portrait import PortraitRenderer
from realizer.formats.avatar import default_avatar

SIZE = (640, 480)
_BITS, _CELL = 10, 8
"""Each picture carries its number in a corner, as this many squares of that many pixels."""
_HELD, _CATCHING_UP = 0.45, 150
"""For how long a command surely holds [s], and how fast a head is given time to follow a leap [°/s]."""

# For each picture that the tracker has answered, `tracked` gets its number and the world's time before its command.
WATCH_TRACKER = f"""
window.picture = -1; window.tracked = []; window.sent = []; window.streams = []; window.sockets = new Set();
const {{ getUserMedia }} = MediaDevices.prototype, {{ send }} = WebSocket.prototype;
MediaDevices.prototype.getUserMedia = async function (wanted) {{
  streams.push(await getUserMedia.call(this, wanted));
  return streams.at(-1);
}};
const corner = new OffscreenCanvas({_BITS * _CELL}, 1).getContext("2d", {{ willReadFrequently: true }});
window.Worker = class extends Worker {{
  constructor(...given) {{
    super(...given);
    this.addEventListener("message", ({{ data: {{ image }} }}) => {{
      if (!image) return;
      corner.drawImage(image, 0, -{_CELL // 2});
      const {{ data }} = corner.getImageData(0, 0, {_BITS * _CELL}, 1);
      picture = 0;
      for (let bit = 0; bit < {_BITS}; bit++) picture |= (data[4 * {_CELL} * (bit + 0.5)] > 128) << bit;
    }});
  }}
}};
WebSocket.prototype.send = function (text) {{
  sockets.add(this);
  sent.push(JSON.parse(text));
  if (sent.at(-1).op !== "drive") return send.call(this, text);
  this.onclock ??= this.addEventListener("message", ({{ data }}) => {{
    const {{ requestId, time }} = JSON.parse(data);
    if (typeof requestId === "string") tracked.push([Number(requestId), time]);
  }}) ?? true;
  send.call(this, JSON.stringify({{ op: "clock", requestId: String(picture) }}));
  send.call(this, text);
}};
"""


def turn(yaw=0.0, pitch=0.0, roll=0.0):
    """To the left, down, and toward the right shoulder, in degrees."""
    return Rotation.from_euler("YXZ", [yaw, pitch, roll], degrees=True)


def pose(realizer, head=None, eyes=None, **face):
    """The frame in which a character has settled into this. A shape's name without a side means both."""
    part = Rotation.from_rotvec(head.as_rotvec() / len(NECK)) if head is not None else turn()
    joints = dict.fromkeys(NECK, part.as_quat()) | dict.fromkeys(EYES, (turn() if eyes is None else eyes).as_quat())
    shapes = realizer.step().frames["default"].face
    weights = {name: face.get(name, face.get(name.removesuffix("Left").removesuffix("Right"), 0)) for name in shapes}
    realizer.drive(joints=joints, face=weights, hold=60)
    return [realizer.step() for _ in range(12)][-1].frames["default"]


class Studio:
    """Renders frames as a webcam would see them, and keeps each under its picture's number."""

    def __init__(self):
        self.frames = []
        self.realizer = Realizer(idle=False)
        self.rest = [pose(self.realizer) for _ in range(5)][-1]
        self._painter = GlRenderer(SIZE)
        self._renderer = PortraitRenderer(default_avatar(), self._painter)

    def close(self):
        self._painter.close()
        self.realizer.close()

    def picture(self, frame, aside=0.0, distance=0.7):
        """`aside` moves the person to their left [m]."""
        height = self.rest.position(EYES[0])[1] - 0.14 * distance
        image = self._renderer.render(frame, Camera(np.array([-aside, height, distance]), np.eye(3), 1.15, SIZE))
        for bit in range(_BITS):
            image.paste("white" if len(self.frames) >> bit & 1 else "black", (bit * _CELL, 0, (bit + 1) * _CELL, _CELL))
        self.frames.append(frame)
        return av.VideoFrame.from_image(image).to_ndarray(format="yuv420p").tobytes()

    def posed(self, aside=0.0, **how):
        return self.picture(pose(self.realizer, **how), aside)


class FakeCamera:
    """Chromium reads each picture from the file when it is due, so the video can be changed while it plays."""

    def __init__(self, path, fps, length):
        self._path, self._length = path, length
        self._header = f"YUV4MPEG2 W{SIZE[0]} H{SIZE[1]} F{fps}:1 Ip A1:1 C420jpeg\n".encode()
        self.flags = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={path}"]
        path.touch()

    def show(self, *pictures):
        """They are repeated to the video's length."""
        with self._path.open("r+b") as file:
            file.write(self._header)
            file.writelines(b"FRAME\n" + picture for picture in islice(cycle(pictures), self._length))


def compare(studio, tracked, frames):
    """Pairs of a picture's frame and the driven character's, before the next command came or this one's hold ended.

    After a stall of the machine, a command may be a leap that the next one overtakes at once. That gives no pair.
    """
    times, pairs = np.array([time for time, _, _ in frames]), []
    for (before, _), (number, since), (_, until) in zip(tracked, tracked[1:], tracked[2:], strict=False):
        leap = degrees_apart((studio.frames[before], studio.frames[number]), "skullbase")
        if until - since >= min(0.04 + leap / _CATCHING_UP, _HELD):
            shown = np.searchsorted(times, min(until, since + _HELD), side="right") - 1
            pairs.append((studio.frames[number], frames[shown][2]))
    return pairs


def correlation(pairs, shape):
    return np.corrcoef([[frame.face[shape] for frame in pair] for pair in pairs], rowvar=False)[0, 1]


def degrees_apart(pair, joint):
    source, driven = (Rotation.from_quat(frame.orientation(joint)) for frame in pair)
    return np.degrees((source.inv() * driven).magnitude())
