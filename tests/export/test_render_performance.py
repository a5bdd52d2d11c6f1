"""Contact sheets and video, from a recording that is put together by hand."""

import sys
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest
from formats.avatar_files import frame_of, stick_figure

from realizer.base.errors import RealizerError
from realizer.bml.feedback import PredictionFeedback, Status, SyncPointProgress, WordProgress
from realizer.body.frame import SAMPLE_RATE
from realizer.export.camera import View
from realizer.export.contact_sheet import contact_sheet, main_moments, performed_behaviors
from realizer.export.portrait import PortraitRenderer
from realizer.export.video import write_video
from realizer.formats.avatar import default_avatar

GESTURE = {"start": 0.1, "ready": 0.3, "strokeStart": 0.3, "stroke": 0.5, "relax": 0.7, "end": 0.9}


def block(name, **behaviors):
    """Feedback for behaviors given as (kind, sync points)."""
    common = {"character_id": "default"}
    kinds = {behavior: kind for behavior, (kind, _) in behaviors.items()}
    plan = {"status": Status.IN_EXEC, "global_start": 0.0, "global_end": None, "behaviors": {}, "links": []}
    points = [
        SyncPointProgress(id=f"{name}:{behavior}:{point}", time=time, global_time=time, **common)
        for behavior, (_, times) in behaviors.items()
        for point, time in times.items()
    ]
    return [PredictionFeedback(id=name, kinds=kinds, **plan, **common), *sorted(points, key=lambda p: p.time)]


def flash(feedback=(), fps=60):
    """One second, in which a red square opens from a point, and a tone sounds, from 0.5 to 0.6 s."""
    figure = stick_figure()
    square = figure.add_square(shapes=["jawOpen"], material={"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}})
    square["targets"] = [{"POSITION": square["attributes"]["POSITION"]}]
    square["attributes"]["POSITION"] = figure.add_array(np.zeros((4, 3)))
    square["attributes"]["NORMAL"] = figure.add_array([(0, 0, 1)] * 4)
    avatar, times = figure.load(), (np.arange(fps) + 1) / fps
    frames = [frame_of(avatar, {"jawOpen": float(0.499 < time < 0.599)}) for time in times]
    audio = np.zeros(SAMPLE_RATE, np.int16)
    audio[12_000:14_400] = 10_000 * np.sin(np.arange(2400) / 8)
    parts = {"frames": frames, "times": times.tolist(), "audio": audio, "feedback": list(feedback)}
    return SimpleNamespace(avatar=avatar, fps=fps, ticks=frames, targets={}, **parts)


def red(picture):
    pixels = np.asarray(picture, int)
    return (pixels[..., 0] > 150) & (pixels[..., 1] < 60)


def test_coinciding_points_share_a_moment_with_the_stroke_first():
    feedback = block("b", s=("speech", {"start": 0.505, "end": 2.0}), g=("gesture", GESTURE))
    moments = main_moments(performed_behaviors(feedback), most=12)
    assert [moment.time for moment in moments] == [0.1, 0.3, 0.5, 0.7, 0.9, 2.0]
    assert moments[2].labels == ("g:stroke", "s:start")


def test_where_there_is_no_room_for_all_the_strokes_are_kept():
    gestures = {f"g{n}": ("gesture", {p: t + n for p, t in GESTURE.items()}) for n in range(5)}
    moments = main_moments(performed_behaviors(block("b", **gestures)), most=5)
    assert [moment.labels for moment in moments] == [(f"g{n}:stroke",) for n in range(5)]


def test_an_id_that_is_used_again_gets_a_row_of_its_own():
    first, second = (block("b", s=("speech", {"start": t, "end": t + 1})) for t in (0.0, 2.0))
    word = WordProgress(character_id="", id="b:s", word="Hi", index=0, offset=0, time=0.1, global_time=2.1)
    behaviors = performed_behaviors([*first, *second[:2], word, second[2]])
    assert [(b.points["start"], b.words) for b in behaviors] == [(0.0, []), (2.0, [(2.1, "Hi")])]


def test_the_sheet_shows_each_moment_in_its_own_column():
    sheet = contact_sheet(flash(block("b", g=("gesture", {"start": 0.1, "stroke": 0.55, "end": 0.9}))))
    _, columns = np.nonzero(red(sheet))
    assert set(columns * 4 // sheet.width) == {1}


def test_a_sheet_without_behaviors_shows_the_last_frame():
    recording = flash()
    recording.frames[-1] = recording.frames[32]
    assert red(contact_sheet(recording)).any()


@pytest.fixture
def av():
    pytest.importorskip("moderngl", reason="needs the video extra")
    return pytest.importorskip("av", reason="needs the video extra")


@pytest.mark.parametrize("fps", [20, 60])
def test_picture_and_sound_keep_their_time_in_the_video(av, tmp_path, fps):
    path, shares = tmp_path / "flash.mp4", []
    path.write_bytes(write_video(flash(fps=fps), shares.append, size=(128, 128)))
    assert shares == pytest.approx(np.arange(1, 31) / 30)
    with av.open(path) as container:
        assert [stream.codec_context.name for stream in container.streams] == ["h264", "aac"]
        pictures = [(frame.time, red(frame.to_image()).any()) for frame in container.decode(video=0)]
    with av.open(path) as container:
        pieces = list(container.decode(audio=0))
    sound = np.concatenate([piece.to_ndarray()[0] for piece in pieces])
    assert len(pictures) == 30
    assert [time for time, shown in pictures if shown] == pytest.approx([15 / 30, 16 / 30, 17 / 30])
    assert pieces[0].time + np.argmax(np.abs(sound) > 0.1) / SAMPLE_RATE == pytest.approx(0.5, abs=0.005)


@pytest.mark.usefixtures("av")
def test_video_looks_like_the_pictures():
    from realizer.export.gl_renderer import GlRenderer

    avatar, size = default_avatar(), (120, 160)
    shot = (frame_of(avatar, l_elbow=(-90, 0, 0)), View("upper", "three-quarter"), size)
    with closing(GlRenderer(size)) as painter:
        by_gl = np.asarray(PortraitRenderer(avatar, painter).picture(*shot), int)
    assert np.abs(by_gl - np.asarray(PortraitRenderer(avatar).picture(*shot), int)).mean() < 1


def test_without_the_extra_the_error_names_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(RealizerError, match=r'pip install "bml-realizer\[video\]"'):
        write_video(flash())


@pytest.mark.usefixtures("av")
def test_without_opengl_the_error_names_the_packages(monkeypatch):
    def refuse(**_):
        raise Exception("libEGL.so not found")

    monkeypatch.setattr("moderngl.create_context", refuse)
    with pytest.raises(RealizerError, match="apt-get install libegl1"):
        write_video(flash())
