"""The anticipator `music`, and the conductor that follows it."""

import gzip
import runpy
import wave
from functools import cache
from itertools import count, islice
from pathlib import Path

import httpx
import numpy as np
import pytest
import soundfile
from stage import Stage, block

from benchmarks.music import agreement, conducted, lowest_points, strokes
from benchmarks.synthetic_music import Music, compose
from realizer import Client, Realizer

CONDUCTOR = Path(__file__).parents[2] / "examples/conductor.py"
RATE = 16_000


def ticks_of(samples, rate=RATE, piece=0.1, after=0.0, config=None):
    """When the ticks passed, by the feedback of blocks that are sent two ticks ahead."""
    stage, numbers = Stage(config, fps=10), count(1)
    if config is None:
        stage.add_anticipator("band", "music")

    def send(blocks):
        for n in islice(numbers, blocks):
            stage.perform(block(f'<wait id="w" duration="0" start="band:tick{n}"/>', f"t{n}"))

    def step_to(time):
        while stage.time < time - 1e-6:
            stage.ticks.append(stage.step())
            send(sum(message.id.endswith(":w:start") for message in stage.ticks[-1].feedback))

    send(2)
    size = round(piece * rate)
    for at in range(0, len(samples), size):
        step_to(min(at + size, len(samples)) / rate)
        stage.hear(samples[at : at + size], rate, id="band")
    step_to(stage.time + after)
    stage.assert_clean()
    passed = [m for m in stage.messages("syncPointProgress") if m["id"].endswith(":w:start")]
    assert [m["id"] for m in passed] == [f"t{n + 1}:w:start" for n in range(len(passed))]
    assert not stage.messages("userActivity")
    return np.array([m["globalTime"] for m in passed])


@cache
def rock(rate=RATE):
    return compose("rock", 120, "wandering", 200, 12, rate)


@pytest.mark.parametrize(
    ("style", "bpm", "drift"),
    [
        ("clicks", 160, "faster"),
        ("rock", 70, "slower"),
        ("dance", 72, "wandering"),
        ("off-beat chords", 100, "faster"),
        ("waltz", 150, "wandering"),
        ("piano", 85, "slower"),
    ],
)
def test_ticks_fall_on_the_beats_and_on_all_of_them(style, bpm, drift):
    music = compose(style, bpm, drift, 200, 14)
    assert min(agreement(ticks_of(music.samples), music.beats)) >= 0.8


@pytest.mark.parametrize(("rate", "gain"), [(8_000, 1), (11_025, 1), (44_100, 0.003), (192_000, 1)])
def test_any_rate_and_level_will_do(rate, gain):
    assert agreement(ticks_of(gain * rock(rate).samples, rate), rock(rate).beats) == (1, 1)


def test_it_hardly_matters_how_the_sound_is_cut():
    usual, *others = (ticks_of(rock().samples[: 11 * RATE], piece=piece) for piece in (0.1, 0.00625, 1))
    for ticks in others:
        assert ticks[ticks > 7] == pytest.approx(usual[usual > 7], abs=0.035)


def test_the_kind_can_be_named_in_the_settings(tmp_path):
    (tmp_path / "realizer.toml").write_text('[anticipators]\nband = "music"\n')
    assert agreement(ticks_of(rock().samples, config=tmp_path / "realizer.toml"), rock().beats) == (1, 1)


def test_a_service_finds_the_beat_in_one_long_piece(service):
    httpx.put(world := f"{service.rstrip('/')}/worlds/music").raise_for_status()
    with Client(world) as r:
        r.add_anticipator("band", "music")
        r.perform(block('<wait id="w" start="band:tick1" end="band:tick2"/>'))
        r.hear((30_000 * rock().samples).astype("<i2").tobytes(), RATE, id="band")
        first, second = (r.wait_for(f"bml1:w:{point}", seconds=20).global_time for point in ("start", "end"))
    assert second - first == pytest.approx(0.5, abs=0.05)
    httpx.delete(world)


@pytest.mark.parametrize("sound", ["silence", "noise", "hum"])
def test_a_steady_sound_has_no_beat(sound):
    times = np.arange(12 * RATE) / RATE
    hum = sum(np.sin(2 * np.pi * 51 * n * times) / n for n in range(1, 9)) / 4
    samples = {"silence": 0 * times, "noise": np.random.default_rng(0).normal(0, 0.1, len(times)), "hum": hum}
    assert not len(ticks_of(samples[sound], piece=0.5))


def test_speech_has_no_beat(corpus):
    with wave.open(gzip.open(corpus / "calls/a7ccc3379af44b9f-agent.wav.gz"), "rb") as call:
        assert not len(ticks_of(np.frombuffer(call.readframes(30 * 8_000), "<i2"), 8_000, 0.5))


def test_ticks_stop_when_no_more_sound_comes():
    ticks = ticks_of(rock().samples, after=6)
    assert 0 < ticks[-1] - len(rock().samples) / RATE < 2.5


def test_ticks_go_on_over_a_rest_of_a_bar():
    music = compose("rock", 130, "none", 200, 14)
    music.samples[round(music.beats[19] * RATE) - 400 : round(music.beats[22] * RATE) - 400] = 0
    assert agreement(ticks_of(music.samples), music.beats) == (1, 1)


def after_a_pause(first, seconds, second):
    start = len(first.samples) / first.rate + seconds
    samples = np.concatenate([first.samples, np.zeros(round(seconds * first.rate)), second.samples])
    return Music(samples, first.rate, second.beats + start), start


@pytest.mark.parametrize("pause", [0, 5])
def test_the_count_goes_on_in_the_next_piece(pause):
    music, start = after_a_pause(rock(), pause, compose("piano", 95, "none", 200, 14))
    ticks = ticks_of(music.samples)
    assert not ((ticks > start - pause + 3) & (ticks < start)).any()
    assert np.diff(ticks).min() > 0.2
    assert min(agreement(ticks - start, music.beats - start)) >= 0.8


def test_the_conductor_s_hand_keeps_up_at_160_and_the_music_is_heard():
    music, stage = compose("march", 160, "wandering", 200, 13, 24_000), Stage()
    stage.ticks += conducted(stage.realizer, music)
    stage.assert_clean()
    stage.assert_smooth()
    assert agreement(strokes(stage.ticks), music.beats) == agreement(lowest_points(stage.ticks), music.beats) == (1, 1)
    assert np.corrcoef(stage.audio[: len(music.samples)], music.samples)[0, 1] > 0.99
    assert max(frame.face["jawOpen"] for frame in stage.frames) == 0
    assert stage.path("r_wrist")[-1] == pytest.approx(stage.path("r_wrist")[0], abs=0.02)


def test_the_conductor_waits_out_a_pause():
    first, second = (compose("rock", bpm, "none", 200, seconds, 24_000) for bpm, seconds in ((100, 7), (140, 10)))
    music, start = after_a_pause(first, 4, second)
    with Realizer(fps=20, idle=False, physics=False) as r:
        ticks = list(conducted(r, music))
    assert not [m for tick in ticks for m in tick.feedback if m.type == "warningFeedback"]
    assert agreement(strokes(ticks) - start, music.beats - start) == (1, 1)


def test_the_conductor_saves_a_recording_with_its_sound(tmp_path, monkeypatch):
    music = compose("rock", 120, "none", 200, 2, 44_100)
    soundfile.write(song := tmp_path / "a song.flac", np.column_stack([music.samples] * 2), music.rate)
    monkeypatch.syspath_prepend(CONDUCTOR.parent)
    monkeypatch.setattr("sys.argv", ["conductor.py", str(song), "-o", str(tmp_path / "out.wav")])
    runpy.run_path(str(CONDUCTOR), run_name="__main__")
    saved, rate = soundfile.read(tmp_path / "out.wav")
    assert saved[: 2 * rate].std() == pytest.approx(music.samples[: 2 * music.rate].std(), rel=0.1)
