"""`hear`: a person's voice and turns, as feedback and as an anticipator."""

import subprocess
import sys

import numpy as np
import pytest
import soxr
from listening.room import Room, length, sound_of
from pytest import approx
from stage import block, ms, speech

from benchmarks.hearing import NOISE, Heard, call_figures, listen, plain_world
from realizer import RealizerError

QUESTION = "Where is the station?"
REPLY = block(speech("Over there.", attributes='start="user:end + 0.2"'), id="reply")


@pytest.mark.parametrize("noise", [0, NOISE])
def test_on_recorded_calls_the_voice_is_found_in_time_and_gets_nods_at_its_pauses(corpus, noise):
    assert [figure for figure in call_figures("calls", corpus, noise) if figure.missed] == []


@pytest.mark.parametrize("slope", [0, 0.5, 1])
def test_a_minute_of_noise_is_no_voice(slope):
    white = np.random.default_rng(0).normal(size=60 * 16_000)
    noise = np.fft.irfft(np.fft.rfft(white) / np.fft.rfftfreq(len(white), 1 / 16_000).clip(20) ** slope)
    ticks = listen(plain_world(fps=5), noise / noise.std() * NOISE, 16_000, fps=5)
    assert [message for tick in ticks for message in tick.feedback] == []


def test_a_turn_is_reported_with_its_times_in_the_sound_and_moves_no_lips():
    room = Room(idle=False).hears(1, QUESTION, 0.4, "I am late.", 1)
    (_, start, reported), (_, end, known) = room.heard.activities
    assert room.activities == ["start", "end"]
    assert start == approx(1, abs=0.06) and reported < 1.15
    assert end == approx(1.4 + length(QUESTION) + length("I am late."), abs=0.12)
    assert known - end == approx(0.73, abs=0.05)
    assert not room.audio.any() and max(frame.face["jawOpen"] for frame in room.frames) == 0
    room.assert_clean()


@pytest.mark.parametrize(
    ("rate", "form", "size"),
    [
        (8_000, "bytes", 1),
        (11_025, "floats", 441),
        (16_000, "list", 512),
        (44_100, "integers", 4_096),
        (192_000, "bytes", 48_000),
    ],
)
def test_any_rate_form_and_size_of_piece_gives_the_same_turn(rate, form, size):
    sound, r, ticks = soxr.resample(sound_of(0.5, QUESTION, 1.2), 24_000, rate), plain_world(fps=100), []
    integers = (sound * 30_000).astype("<i2")
    for first in range(0, len(sound), size):
        while r.time < (first + size) / rate:
            ticks.append(r.step())
        piece = integers[first : first + size]
        forms = {
            "bytes": piece.tobytes,
            "floats": lambda p=piece: p / 2**15,
            "list": piece.tolist,
            "integers": piece.copy,
        }
        r.hear(forms[form](), rate, id="guest")
    ticks.append(r.step())
    assert [said for _, said, _ in Heard.of(ticks).activities] == approx([0.5, 0.5 + length(QUESTION)], abs=0.1)
    assert {m.id for tick in ticks for m in tick.feedback if m.type == "userActivity"} == {"guest"}


def test_pieces_that_come_in_bursts_keep_their_times():
    sound, room, sent = sound_of(1, QUESTION, 0.3, QUESTION, 1.5), Room(fps=50), 0
    stalls = {frame for first in (40, 100, 170) for frame in range(first, first + 28)}
    for frame in range(1, len(sound) // 480):
        room.play(seconds=0.02)
        while frame not in stalls and sent < frame:
            room.hear(sound[sent * 480 : (sent + 1) * 480], 24_000)
            sent += 1
    assert [said for _, said, _ in room.heard.activities] == approx([1, 1.3 + 2 * length(QUESTION)], abs=0.1)


def test_after_lost_sound_the_times_are_right_again():
    room = Room().hears(1).play(seconds=0.4).hears(1.2, QUESTION, 1)
    assert room.heard.times("start")[0][0] == approx(2.6, abs=0.06)


@pytest.mark.parametrize("gap", [0.3, 0.5, 0.7])
def test_sound_that_begins_a_moment_after_it_was_announced_has_its_time_and_no_pause(gap):
    room = Room()
    room.hear([], 24_000)
    room.play(seconds=gap).hears(QUESTION, 1)
    assert [said for _, said, _ in room.heard.activities] == approx([gap, gap + length(QUESTION)], abs=0.1)


def test_lost_sound_puts_no_pause_into_the_next_phrase():
    room = Room().hears(1).play(seconds=0.7).hears("Could you speak more slowly?", 1)
    assert room.activities == ["start", "end"]


def test_a_voice_that_was_cut_off_is_forgotten_when_the_sound_comes_again():
    room = Room().hears(sound_of(QUESTION)[:20_000]).play(seconds=5).hears(1.5)
    assert room.activities == ["start", "end"] and room.heard.times("start")[0][0] >= 0


def test_a_whole_recording_ends_at_the_present_time():
    room = Room().play(seconds=5)
    room.hear(sound := sound_of(1, QUESTION, 1), 24_000)
    began = 6 - len(sound) / 24_000
    assert [said for _, said, _ in room.play().heard.activities] == approx([began, 4], abs=0.1)


def test_a_reply_waits_through_a_pause_and_starts_when_the_turn_is_over():
    room = Room()
    room.hear([], 16_000)
    room.perform(REPLY)
    room.hears(1, QUESTION, 0.5, QUESTION, 1).play()
    ((end, known),) = room.heard.times("end")
    assert end == approx(1.5 + 2 * length(QUESTION), abs=0.1)
    assert room.at("reply:s:start") == approx(known, abs=0.02)
    room.assert_clean()


def test_the_points_are_the_times_that_are_reported_and_each_waits_for_the_next_turn():
    room = Room().hears(0.5, QUESTION, 1)
    room.perform(block('<wait id="w" start="user:start + 0.3" duration="0.1"/>', id="begins"))
    room.hears(1, QUESTION)
    room.perform(block('<wait id="w" start="user:end + 1" duration="0.1"/>', id="ends"))
    room.hears(1.5)
    assert room.at("begins:w:start") == ms(room.heard.times("start")[1][0] + 0.3)
    assert room.at("ends:w:start") == ms(room.heard.times("end")[1][0] + 1)
    room.assert_clean()


def test_the_end_is_predicted_in_a_silence_withdrawn_by_the_voice_and_revised():
    room = Room().hears(0.5, QUESTION[:-1])
    room.perform(block('<wait id="w" start="user:end + 1" duration="0.1"/>'))
    room.hears(0.5, QUESTION, 2)
    predictions = [m for m in room.messages("predictionFeedback") if m["id"] == "bml1"]
    times = [m["behaviors"]["w"]["start"] for m in predictions]
    assert None in times[next(n for n, time in enumerate(times) if time) :]
    assert max(time for time in times if time) == approx(times[-1] + 0.7, abs=0.06)


def test_a_microphone_that_stops_ends_the_turn_and_then_the_world_is_idle():
    room = Room().hears(0.5, sound_of(QUESTION)[:20_000])
    room.perform(REPLY)
    room.play()
    assert room.activities == ["start", "end"] and room.words("reply") == ["Over", "there."]
    assert room.time < 8


def test_it_takes_over_from_a_turn_end_and_from_points_set_by_hand():
    for prepare in (lambda r: r.add_anticipator("user", "turn-end"), lambda r: r.anticipate("user", {"end": None})):
        prepare(room := Room())
        room.perform(REPLY)
        assert room.hears(0.5, QUESTION, 2).words("reply") == ["Over", "there."]


def test_a_button_counts_as_a_voice_beside_the_sound():
    room = Room().hears(0.5)
    room.observe("user", {"voice": True})
    room.hears(1).play()
    assert room.activities == ["start"]
    room.observe("user", {"voice": False})
    assert room.play().activities == ["start", "end"]


def test_a_button_works_with_no_sound_too():
    room = Room()
    room.hear([], 16_000)
    for voice in (True, False):
        room.play(seconds=0.3).observe("user", {"voice": voice})
    assert [said for _, said, _ in room.play().heard.activities] == approx([0.3, 0.6], abs=0.07)


def test_removing_the_anticipator_ends_the_turn():
    room = Room().hears(0.5, QUESTION)
    room.remove_anticipator("user")
    assert room.play().activities == ["start", "end"]
    assert room.hears(0.5, QUESTION, 1).activities == ["start", "end"] * 2


def test_two_people_have_a_turn_each():
    room, sounds = Room(fps=50), {"a": sound_of(0.5, QUESTION, 3), "b": sound_of(2.5, QUESTION, 1)}
    for first in range(0, len(sounds["a"]), 480):
        room.play(seconds=0.02)
        for name, sound in sounds.items():
            room.hear(sound[first : first + 480], 24_000, id=name)
    assert [(m["id"], m["activity"]) for m in room.play().messages("userActivity")] == [
        ("a", "start"),
        ("a", "end"),
        ("b", "start"),
        ("b", "end"),
    ]


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        ((b"abc", 16_000), {}, "bare samples of 16 bits"),
        ((b"RIFFxxxxWAVE", 16_000), {}, "not a file"),
        ((np.zeros((10, 2)), 16_000), {}, "one channel"),
        (([float("nan")], 16_000), {}, "one channel"),
        (([0], 100), {}, "sample rate must be"),
        (([0], 16_000), {"id": "a:b"}, "no colon"),
        (([0], 16_000), {"id": "beat"}, "'beat' has other points, and takes no sound"),
        (([0], 16_000), {"id": "visitor"}, "'visitor' has other points"),
        ((bytes(2 * 8_000 * 1_801), 8_000), {}, "at most 1800 s"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_sound_is_refused_with_its_cause_and_changes_nothing(arguments, options, cause):
    room = Room()
    room.add_anticipator("beat", "metronome")
    room.anticipate("visitor", {"end": None, "arrives": None})
    with pytest.raises(RealizerError, match=cause):
        room.hear(*arguments, **options)
    assert room.hears(0.5, QUESTION, 1).activities == ["start", "end"]


def test_the_model_is_loaded_only_by_hear_and_needs_no_torch():
    program = """
import sys
from realizer import Realizer
r = Realizer()
r.add_character("other", position=(1, 0, 1))
r.say("Hello there, how are you?")
list(r.run())
assert "onnxruntime" not in sys.modules
r.hear([0] * 1000, 16000)
assert "onnxruntime" in sys.modules and "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=120)
