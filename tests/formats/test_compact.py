"""The compact stream and its recording: bounded error, two decoders that agree, and damage that is told."""

import json
import struct
import zlib
from base64 import b64encode
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest
from export.performances import busy, degrees_apart
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation
from viewer.test_tooling import node

from realizer import CompactDecoder, Frame, RealizerError, save
from realizer.base.progress import silent
from realizer.body.face import SHAPES
from realizer.body.joints import JOINTS
from realizer.body.recorded_motion import RecordedMotion
from realizer.body.standard import STANDARD
from realizer.formats.compact.parameters import Coding
from realizer.formats.compact.recording import read_recording, write_recording
from realizer.formats.compact.stream import Encoder

DATA = Path(__file__).parent / "data"
# For each step of quality, as docs/reference/compact.md promises.
DEGREES, METRES, WEIGHT = 0.0867, 0.0000626, 0.001


def header(quality=8, characters=1):
    cast = [{"id": f"c{n}", "skeleton": {"offsets": STANDARD.offsets.tolist()}} for n in range(characters)]
    return {"type": "header", "sampleRate": 24_000, "faceNames": SHAPES, "characters": cast} | {
        "coding": asdict(Coding.at(quality))
    }


def encoded(frames, quality=8, place=0, sound=False, first=0):
    encoder = Encoder(Coding.at(quality), place)
    return [p for n, frame in enumerate(frames, 1) for p in encoder.packets(first + 800 * n, frame, sound=sound)]


def decoded(packets, **options):
    """For each packet a tick, None, or the error."""
    decoder, results = CompactDecoder(), []
    decoder.decode(json.dumps(header(**options)))
    for packet in packets:
        try:
            results.append(decoder.decode(packet))
        except RealizerError as error:
            results.append(error)
    return results


def arrays(frames):
    return [np.array([getattr(frame, name) for frame in frames]) for name in ("root", "rotations", "weights")]


def assert_within(quality, true, shown):
    assert np.abs(true[0] - shown[0]).max() <= quality * METRES
    assert degrees_apart(true[1], shown[1]) <= quality * DEGREES
    assert np.abs(true[2] - shown[2]).max() <= quality * WEIGHT


def random_frames(seed, count, wildness, reach):
    """A walk of every number, in which some rest, some drift and some leap."""
    random = np.random.default_rng(seed)

    def walk(*shape):
        steps = random.normal(size=(count, *shape)) * wildness * random.random(shape) ** 4
        return random.normal(size=shape) + np.cumsum(steps * (random.random((count, *shape)) < 0.7), axis=0)

    turns = Rotation.from_rotvec(2 * walk(len(JOINTS), 3).reshape(-1, 3)).as_quat().reshape(count, -1, 4)
    turns *= random.choice([-1, 1], (count, len(JOINTS), 1))
    poses = zip(reach * walk(3), turns, walk(len(SHAPES)).clip(0, 1), strict=True)
    return [Frame(STANDARD, *pose, np.zeros(0, np.int16)) for pose in poses]


@settings(max_examples=15)
@given(
    st.integers(0, 999),
    st.integers(1, 36),
    st.sampled_from([0, 0.003, 0.1, 5]),
    st.sampled_from([0, 1, 1000]),
    st.integers(1, 31),
)
def test_the_error_is_bounded_on_any_clip(seed, count, wildness, reach, quality):
    frames = random_frames(seed, count, wildness, reach)
    ticks = decoded(encoded(frames, quality), quality=quality)
    assert [tick.time for tick in ticks] == [(n + 1) / 30 for n in range(count)]
    assert_within(quality, arrays(frames), arrays([tick.frames["c0"] for tick in ticks]))
    clip = RecordedMotion.of_frames(np.arange(count) / 30, frames)
    for mode in ("predictive", "dct"):
        back, fps = read_recording(write_recording(clip, 30, Coding.at(quality), mode, silent))
        assert fps == 30
        assert_within(quality, arrays(frames), back.whole(STANDARD))


@pytest.mark.parametrize("mode", ["predictive", "dct"])
def test_error_does_not_build_up_over_a_long_slow_drift(mode):
    times = np.arange(530) / 30
    clip = RecordedMotion(times, {"l_elbow": Rotation.from_rotvec(np.outer(times, [0.02, 0.3, 0])).as_quat()})
    back = read_recording(write_recording(clip, 30, Coding.at(31), mode, silent))[0]
    assert degrees_apart(back.rotations["l_elbow"], clip.rotations["l_elbow"]) <= 31 * DEGREES


def test_the_playgrounds_decoder_gives_the_same_bits_and_the_same_errors(tmp_path):
    frames = [*busy().frames, *busy().frames[:30], *random_frames(1, 5, 5, 1000)]
    packets = encoded(frames, 3, sound=True, first=2**40)[1:] + encoded(frames[:20], 3, place=40, sound=True)
    packets += [packets[-1], b"", b"\x03abc", packets[-2][:-1], *encoded(frames[:2], 3, place=40)]
    stream = {
        "header": header(3, 41),
        "packets": [b64encode(packet).decode() for packet in encoded(frames, 3) + packets],
    }
    (tmp_path / "stream.json").write_text(json.dumps(stream))
    theirs = json.loads(node("test/decode.mjs", tmp_path / "stream.json").splitlines()[-1])
    ours = decoded(encoded(frames, 3) + packets, quality=3, characters=41)
    assert sum(isinstance(result, RealizerError) for result in ours) >= 3
    assert sum(hasattr(result, "frames") for result in ours) > len(frames) + 30
    for mine, other in zip(ours, theirs, strict=True):
        if mine is None or isinstance(mine, RealizerError):
            assert other is None if mine is None else mine.message.startswith(other)
            continue
        frame = mine.frames[f"c{other['place']}"]
        assert mine.time == other["sample"] / 24_000
        assert np.r_[frame.root, frame.rotations.ravel(), frame.weights].tolist() == other["values"]
        assert frame.audio.tolist() == other["samples"]


@pytest.fixture(scope="module")
def stream():
    """A little over the five seconds from one intra frame to the next."""
    return encoded([*busy().frames[:100], *busy().frames[:55]])


def test_a_viewer_that_joins_late_or_skips_begins_at_the_next_intra_frame(stream):
    whole, late, skipping = decoded(stream), decoded(stream[7:]), decoded(stream[:3] + stream[4:])
    assert late[:-5] == [None] * 143
    assert "the one before it is missing" in str(skipping[3])
    assert skipping[4:-5] == [None] * 145
    for results in (late, skipping):
        assert (results[-1].frames["c0"].rotations == whole[-1].frames["c0"].rotations).all()


def test_a_packet_that_is_cut_or_changed_is_an_error(stream):
    packet = stream[1]
    cut = [packet[:length] for length in range(len(packet))]
    changed = [(int.from_bytes(packet) ^ 1 << bit).to_bytes(len(packet)) for bit in range(8 * len(packet))]
    decoder = CompactDecoder()
    decoder.decode(json.dumps(header()))
    for damaged in cut + changed[-16:] + changed[::5]:
        decoder.decode(stream[0])
        with pytest.raises(RealizerError, match="the compact stream is damaged"):
            decoder.decode(damaged)


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (b"\x01abc", "must begin with its header"),
        ("{", "not the header of a compact stream"),
        (json.dumps(header() | {"coding": None}), "format=compact"),
        (json.dumps(header()).replace('"version": 1', '"version": 2'), "version 2 of the compact coding"),
        (json.dumps(header()).replace('"groups": [', '"groups": [1, '), "do not fit our joints"),
    ],
    ids=lambda case: case[-20:],
)
def test_a_stream_that_is_not_ours_is_refused(message, cause):
    with pytest.raises(RealizerError, match=cause):
        CompactDecoder().decode(message)


def formula():
    """What the recordings of version 1 hold. It depends on nothing that a later release may change."""
    times = np.arange(40) / 25
    rotations = {
        joint: Rotation.from_rotvec(np.outer(np.sin(times * (1 + n)), [1, 0.3 * n, -0.5]) / (1 + n)).as_quat()
        for n, joint in enumerate(["HumanoidRoot", "l_elbow", "r_index2", "skullbase"])
    }
    face = np.outer(times / 2, np.arange(52) == 17)
    return RecordedMotion(times, rotations, np.outer(times, [0.5, 0, 1]) + np.array([0, 0.975, 0]), face)


@pytest.mark.parametrize("mode", ["predictive", "dct"])
def test_a_recording_of_version_1_opens(mode):
    """These files are never written again."""
    clip, fps = read_recording((DATA / f"version_1_{mode}.rzc").read_bytes())
    assert fps == 25
    assert_within(4, formula().whole(STANDARD), clip.whole(STANDARD))
    assert clip.face[-1, SHAPES.index("jawOpen")] == pytest.approx(0.78, abs=0.01)


def test_a_damaged_or_newer_recording_is_refused():
    data = (DATA / "version_1_dct.rzc").read_bytes()
    headless = data[:8] + b"\1\0\0\0x"
    for damaged, cause in (
        *((data[:length], "cut short or damaged") for length in (5, 20, len(data) - 1)),
        (data[:-9] + bytes([data[-9] ^ 1]) + data[-8:], "cut short or damaged"),
        (data[:4] + b"\2" + data[5:], "version 2 of the compact coding; this release reads version 1"),
        (headless + struct.pack("<I", zlib.crc32(headless)), "its header cannot be read"),
    ):
        with pytest.raises(RealizerError, match=cause):
            read_recording(damaged)


def test_a_performance_is_saved_smaller_at_a_coarser_quality(tmp_path):
    stage, sizes = busy(), []
    for quality, dct in ((2, True), (8, False), (31, False)):
        save(stage.realizer, stage.ticks[:40], tmp_path / "a.rzc", quality=quality, dct=dct)
        sizes.append(len(data := (tmp_path / "a.rzc").read_bytes()))
        rotations = read_recording(data)[0].whole(stage.skeleton())[1]
        assert degrees_apart(rotations[1:], arrays(stage.frames[:40])[1]) <= quality * DEGREES
    assert sizes == sorted(sizes, reverse=True)
    with pytest.raises(RealizerError, match="from 1 to 31"):
        save(stage.realizer, stage.ticks, tmp_path / "a.rzc", quality=0)
