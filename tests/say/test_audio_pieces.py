"""Sound that `say` gets in pieces: every format, cut anywhere, early or late."""

import io
import random
import threading
import tracemalloc
from itertools import pairwise
from pathlib import Path

import av
import numpy as np
import pytest
import soundfile
from sounds import RATE, audio_file, jaw, spoken, word_times, words_of
from stage import Stage, block, speech

from realizer import Config, Realizer, RealizerError
from realizer.speech.sound import Sound

SENTENCE = "Well, if you like, we can go."
RAMP = 120
"""Samples that lead into a gap, and out of it."""


def encoded(container, codec, text=SENTENCE, rate=RATE, **options):
    file = io.BytesIO()
    with av.open(file, "w", container, options=options) as output:
        stream = output.add_stream(codec, rate=rate, layout="mono")
        frame = av.AudioFrame.from_ndarray(spoken(text).samples[None].copy(), "s16", "mono")
        frame.sample_rate = RATE
        output.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()


def streamed_wav(text=SENTENCE, size=b"\xff" * 4):
    data = audio_file(spoken(text).samples)
    return data[:4] + size + data[8:40] + size + data[44:]


def streamed_flac(text=SENTENCE):
    data = audio_file(spoken(text).samples, "FLAC")
    return data[:21] + bytes([data[21] & 0xF0, 0, 0, 0, 0]) + data[26:]


FILES = {
    "wav": lambda text=SENTENCE: audio_file(spoken(text).samples),
    "streamed wav": streamed_wav,
    "wav of no length": lambda text=SENTENCE: streamed_wav(text, bytes(4)),
    "flac": lambda text=SENTENCE: audio_file(spoken(text).samples, "FLAC"),
    "ogg": lambda text=SENTENCE: audio_file(spoken(text).samples, "OGG"),
    "mp3": lambda text=SENTENCE: audio_file(spoken(text).samples, "MP3"),
    "streamed mp3": lambda text=SENTENCE: encoded("mp3", "libmp3lame", text, write_xing="0", id3v2_version="0"),
    "streamed flac": streamed_flac,
    "aac": lambda text=SENTENCE: encoded("adts", "aac", text),
    "webm": lambda text=SENTENCE: encoded("webm", "libopus", text, live="1"),
    "wav of 24 bits": lambda text=SENTENCE: encoded("wav", "pcm_s24le", text),
    "mp3 with a tag": lambda text=SENTENCE: encoded("mp3", "libmp3lame", text, 44_100),
    "opus": lambda text=SENTENCE: encoded("ogg", "libopus", text, page_duration="100000"),
    "m4a": lambda text=SENTENCE: encoded("mp4", "aac", text),
    "m4a in fragments": lambda text=SENTENCE: encoded(
        "mp4", "aac", text, movflags="empty_moov", frag_duration="200000"
    ),
}


def in_pieces(pieces, text="", between=0):
    stage = Stage(fps=10)
    for number, piece in enumerate(pieces):
        stage.say("" if number else text, id="u", final=False, audio=piece)
        stage.play(seconds=between)
    stage.say("", id="u")
    stage.play().assert_clean()
    return stage


def cut(data, size=4096):
    return [data[at : at + size] for at in range(0, len(data), size)]


def sounding(stage):
    return stage.audio[stage.audio != 0]


@pytest.mark.parametrize("kind", FILES)
def test_a_file_that_is_cut_into_pieces_plays_whole(kind):
    data = FILES[kind]()
    pieces = in_pieces(cut(data, len(data) // 6), SENTENCE, between=0.1)
    assert np.array_equal(sounding(pieces), sounding(in_pieces([data], SENTENCE)))
    assert words_of(pieces) == SENTENCE.split()


@pytest.mark.parametrize("kind", FILES)
def test_nothing_is_lost_wherever_files_are_cut_and_however_late_the_pieces_come(kind):
    files, chance = [FILES[kind](text) for text in (SENTENCE, "Come in.")], random.Random(kind)
    data = b"".join(files)
    cuts = [0, *sorted(chance.sample(range(len(data)), 5)), None]
    length = sum(len(samples) / rate for samples, rate in (Sound.of("", file).decode() for file in files))
    whole = in_pieces([data])
    assert whole.at("u:speech:end") - whole.at("u:speech:start") == pytest.approx(length, abs=0.05)
    for pieces in ([data[a:b] for a, b in pairwise(cuts)], [data[:3], data[3:44], data[44:]]):
        heard = sounding(in_pieces(pieces, between=0.5)).astype(float)
        assert heard @ heard == pytest.approx(sounding(whole).astype(float) @ sounding(whole), rel=0.002)


@pytest.mark.parametrize("kind", FILES)
def test_a_file_that_lacks_only_its_last_bytes_is_not_taken_for_whole(kind):
    data = FILES[kind]()
    stage = in_pieces([data[:-20], data[-20:]], between=0.1)
    assert stage.progress("u:end")["status"] == "DONE"


def test_an_empty_piece_or_a_tag_may_end_a_file_but_cannot_be_all_there_is():
    for last in (b"", bytes(10)):
        assert in_pieces([FILES["flac"](), last]).progress("u:end")["status"] == "DONE"
    assert len(Stage().say("", audio=b"").warnings) == 1


@pytest.mark.parametrize("kind", FILES)
def test_pieces_that_are_whole_files_play_at_once_each_with_its_own_text(kind):
    stage = Stage(fps=10)
    for text in ("Good morning. ", "Come in. "):
        stage.say(text, id="u", final=False, audio=FILES[kind](text), auto=False)
        start = stage.time
        stage.play(seconds=1.5)
        assert stage.messages("wordProgress")[-2]["globalTime"] == pytest.approx(start, abs=0.15)
    assert (words_of(stage), stage.warnings) == (["Good", "morning.", "Come", "in."], [])


def test_samples_that_look_like_the_start_of_an_mp3_do_not_begin_a_file():
    samples = np.full(RATE, -1025, np.int16)
    data = streamed_wav()[:44] + samples.tobytes()
    assert np.array_equal(sounding(in_pieces(cut(data, 9_600), between=0.1)), samples)
    late = sounding(in_pieces(cut(data), between=0.3))
    assert np.array_equal(late[late <= -1025], samples)  # The rest are the ramps at its gaps.


def test_pieces_that_wait_count_against_the_limits_and_as_unheard():
    stage, first = Stage(fps=10), cut(FILES["wav"]())[0]
    stage.say("x" * 6_000, id="u", final=False, audio=first)
    stage.say("", id="v", final=False, audio=bytes(2_000_000), sample_rate=RATE)
    for call in ({"text": "x" * 10_001, "audio": b"x"}, {"text": "", "audio": bytes(100_000_000 - 4_000)}):
        with pytest.raises(RealizerError, match="at most"):
            stage.say(**call, id="u", final=False)
    stage.play(seconds=0.1).interrupt()
    assert [len(message["unheard"]) for message in stage.play().messages("speechCut")] == [6_000, 0]


def test_a_file_whose_last_piece_is_not_marked_plays_when_the_utterance_is_given_up():
    stage = Stage(fps=2)
    for piece in cut(FILES["wav"]()):
        stage.say("", id="u", final=False, audio=piece)
    stage.play(seconds=61).play()
    assert np.array_equal(sounding(stage), sounding(in_pieces([FILES["wav"]()])))


def raw(audio_format, rate):
    """Its bytes, and the same sound in a WAV file, both written by another library."""
    subtype = {"pcm16": "PCM_16", "float32": "FLOAT", "mulaw": "ULAW", "alaw": "ALAW"}[audio_format]
    values, files = soundfile.read(io.BytesIO(audio_file(spoken(SENTENCE).samples, rate=rate)))[0], []
    for container in ("RAW", "WAV"):
        soundfile.write(file := io.BytesIO(), values, rate, subtype, "LITTLE", container)
        files.append(file.getvalue())
    return files


def at_random(data, seed, most):
    chance, cuts = random.Random(seed), [0]
    while cuts[-1] < len(data):
        cuts.append(cuts[-1] + chance.choice([1, chance.randint(1, 50), chance.randint(1, most)]))
    return [data[a:b] for a, b in pairwise(cuts)]


def streamed(pieces, seconds, pace=1.0, fps=20, **form):
    """Each piece comes when the sound before it would have been played, at this `pace`."""
    stage, sent, size = Stage(fps=fps), 0, sum(map(len, pieces))
    for piece in pieces:
        while stage.time < sent / size * seconds / pace - 1e-9:
            stage.ticks.append(stage.step())
        stage.say(audio=piece, id="u", final=False, **form)
        sent += len(piece)
    stage.say(id="u")
    stage.play().assert_clean()
    return stage


def whole(data, **form):
    stage = Stage(fps=10)
    stage.say(audio=data, id="u", **form)
    return stage.play()


def trimmed(stage):
    return np.trim_zeros(stage.audio).astype(int)


RAW = [("pcm16", 24_000), ("pcm16", 16_000), ("float32", 44_100), ("mulaw", 8_000), ("alaw", 8_000)]


@pytest.mark.parametrize(("audio_format", "rate"), RAW)
def test_raw_pieces_in_real_time_sound_as_the_file_does_and_begin_within_120_ms(audio_format, rate):
    (data, wav), seconds = raw(audio_format, rate), spoken(SENTENCE).duration
    pieces = at_random(data, rate, int(len(data) / seconds / 5))
    stage = streamed(pieces, seconds, fps=60, sample_rate=rate, audio_format=audio_format)
    assert np.array_equal(trimmed(stage), trimmed(whole(wav)))
    assert next(tick.time for tick in stage.ticks if tick.frames["default"].audio.any()) <= 0.12
    assert jaw(stage).max() > 0.2 and jaw(stage)[-1] == 0


@pytest.mark.parametrize("kind", FILES)
def test_files_in_random_pieces_have_every_sample_once(kind):
    data, seconds = FILES[kind]() + FILES[kind]("Come in."), 2.2
    stage = streamed(at_random(data, kind, int(len(data) / seconds / 5)), seconds, pace=8)
    assert trimmed(stage) == pytest.approx(trimmed(whole(data)), abs=2)


@pytest.mark.parametrize("kind", sorted(FILES.keys() - {"m4a"}))
def test_a_file_is_heard_before_most_of_it_has_come(kind):
    stage, data = Stage(fps=10), FILES[kind](SENTENCE * 4)
    for piece in cut(data[: len(data) // 2], len(data) // 100):
        stage.say(audio=piece, id="u", final=False)
    assert stage.play(seconds=0.4).audio.any()


def test_a_stream_has_the_pitch_and_the_length_of_its_sound():
    tone = (8_000 * np.sin(2 * np.pi * 440 * np.arange(8_000) / 8_000)).astype("<i2")
    heard = whole(tone.tobytes(), sample_rate=8_000).audio[:RATE]
    assert heard[100:-100] == pytest.approx(8_000 * np.sin(2 * np.pi * 440 * np.arange(RATE) / RATE)[100:-100], abs=10)


def test_late_pieces_leave_gaps_with_no_click_and_change_no_sample():
    tone = (9_000 + 8_000 * np.sin(np.arange(2 * RATE) / 20)).astype("<i2")
    tone[:RAMP], tone[-RAMP:] = np.linspace(1, tone[RAMP], RAMP), np.linspace(tone[-RAMP], 1, RAMP)
    stage = streamed(cut(tone.tobytes(), 9_601), 2, pace=0.3, sample_rate=RATE)
    assert np.abs(np.diff(stage.audio.astype(int))).max() <= np.abs(np.diff(tone.astype(int))).max()
    heard, runs = stage.audio, []
    edges = np.flatnonzero(np.diff(heard != 0, prepend=False, append=False)).reshape(-1, 2)
    for first, last in edges:
        run = heard[first:last].tobytes()
        taken = sum(map(len, runs))
        begins = run.index(tone[taken : taken + 20].tobytes()) // 2
        length = min(last - first - begins, len(tone) - taken)
        differs = np.flatnonzero(heard[first + begins :][:length] != tone[taken:][:length])
        runs.append(tone[taken:][: differs[0] if len(differs) else length])
        assert last - first - len(runs[-1]) <= 2 * RAMP
    assert len(runs) > 3 and sum(map(len, runs)) == len(tone)
    assert [m["id"] for m in stage.messages() if ":speech:" in m["id"]] == ["u:speech:start", "u:speech:end"]


NOISE = np.random.default_rng(1).integers(1_000, 3_000, 3 * RATE).astype("<i2")


@pytest.mark.parametrize("seconds", [0, 0.05, 0.4, 0.7, 1.3])
def test_an_interruption_is_silent_in_the_next_frame_and_says_how_much_was_played(seconds):
    stage = Stage()
    stage.say(audio=NOISE[: RATE // 2].tobytes(), sample_rate=RATE, id="u", final=False)
    stage.play(seconds=min(seconds, 0.8))
    stage.say(audio=NOISE[RATE // 2 :].tobytes(), sample_rate=RATE, id="u", final=False)
    before = stage.play(seconds=max(seconds - 0.8, 0)).audio if seconds else NOISE[:0]
    stage.interrupt()
    stage.say(audio=NOISE.tobytes(), sample_rate=RATE, id="u")
    (cut_at,) = stage.play(seconds=0.5).messages("speechCut")
    assert not stage.audio[len(before) + RAMP :].any()
    assert cut_at["played"] == pytest.approx((before != 0).sum() / RATE, abs=1 / 60)


@pytest.mark.parametrize("say", [True, False])
def test_spoken_text_says_how_much_was_played_too(say):
    stage = Stage(fps=10)
    stage.say(SENTENCE) if say else stage.perform(block(speech(SENTENCE)))
    stage.play(seconds=1.2).interrupt()
    assert [message["played"] for message in stage.play().messages("speechCut")] == [pytest.approx(1.2, abs=1e-3)]


def test_a_pause_falls_in_a_gap_and_loses_nothing_while_pieces_go_on_coming():
    samples, stage = spoken(SENTENCE).samples, Stage(fps=20)
    for number, piece in enumerate(cut(samples.tobytes(), 4_800)):
        stage.say(audio=piece, sample_rate=RATE, id="u", final=False)
        stage.play(seconds=0.05)
        if number == 5:
            stage.pause()
    stage.say(id="u")
    stage.play(seconds=1)
    assert not stage.audio[-RATE:].any() and jaw(stage)[-1] == 0
    stage.resume()
    stage.play().assert_clean()
    heard, sent = stage.audio.astype(float), samples.astype(float)
    assert heard @ heard == pytest.approx(sent @ sent, rel=1e-4)


def test_an_interruption_drops_the_sound_that_was_given_to_drive():
    stage = Stage()
    stage.drive(audio=NOISE)
    before = len(stage.play(seconds=0.5).audio)
    stage.interrupt()
    assert stage.audio.any() and not stage.play(seconds=0.5).audio[before + RAMP :].any()


def test_bml_may_speak_while_a_stream_waits_for_more():
    stage = Stage(fps=10)
    stage.say(audio=NOISE[:RATE].tobytes(), sample_rate=RATE, id="u", final=False)
    stage.play().play(block(speech("Hello.")), seconds=0.1)
    stage.say(audio=NOISE[:RATE].tobytes(), sample_rate=RATE, id="u")
    stage.play().assert_clean()
    assert stage.at("u:speech:end") == pytest.approx(stage.at("bml1:s:end") + 1, abs=0.15)


def test_text_and_sound_take_turns_in_one_utterance():
    stage, sound = Stage(fps=10), spoken("Come in.").samples.tobytes()
    stage.say("Hello. [nod]", id="u", final=False)
    stage.say(audio=sound, sample_rate=RATE, transcript="Come in. ", id="u", final=False)
    stage.say("Sit down.", id="u")
    stage.play().assert_clean()
    assert [(m["word"], m["offset"]) for m in stage.messages("wordProgress")] == [
        ("Hello.", 0),
        ("Come", 12),
        ("in.", 17),
        ("Sit", 21),
        ("down.", 25),
    ]
    assert stage.points("u:nod.1")[-1] == "end"


def test_a_raw_asset_is_named_with_its_format():
    (data, wav), stage = raw("mulaw", 8_000), Stage(fps=10)
    stage.add_asset("call.ulaw", data, sample_rate=8_000, audio_format="mulaw")
    stage.say(audio="call.ulaw")
    assert np.array_equal(trimmed(stage.play()), trimmed(whole(wav)))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"audio_format": "ulaw", "sample_rate": 8_000}, "did you mean 'mulaw'"),
        ({"audio_format": "mulaw"}, "needs its sample rate"),
        ({"sample_rate": 24}, "from 1000 to"),
        ({"sample_rate": 8_000, "text": "a", "transcript": "a"}, "not both"),
    ],
)
def test_a_wrong_format_is_refused_with_its_cause(arguments, cause):
    with pytest.raises(RealizerError, match=cause):
        Stage().say(audio=bytes(100), **arguments)


@pytest.mark.parametrize(
    ("data", "cause"), [(NOISE.tobytes(), "raw samples with their sample rate"), (FILES["wav"]()[:-5_000], "cut short")]
)
def test_pieces_that_are_no_whole_file_give_one_warning(data, cause):
    stage = Stage(fps=10)
    for piece in cut(data):
        stage.say(audio=piece, id="u", final=False)
    stage.say(id="u")
    (warning,) = stage.play().warnings
    assert cause in warning["message"]


def test_the_text_of_a_stream_that_cannot_be_decoded_is_spoken():
    stage = Stage(fps=10)
    stage.say(SENTENCE, audio=FILES["webm"]()[:200], id="u", final=False)
    stage.say(id="u")
    assert (words_of(stage.play()), len(stage.warnings), stage.audio.any()) == (SENTENCE.split(), 1, True)


def test_an_interrupted_file_leaves_no_thread():
    stage, before = Stage(fps=10), set(threading.enumerate())
    stage.say(audio=FILES["webm"]()[:3_000], id="u", final=False)
    (decoder,) = (thread for thread in set(threading.enumerate()) - before if thread.name == "decoder")
    stage.interrupt()
    decoder.join(30)
    assert not decoder.is_alive()


def test_sound_far_ahead_is_refused_at_the_limit_and_taken_again_when_some_has_played():
    r, second = Realizer(Config(limits={"asset_bytes": 480_000}), fps=2, idle=False), bytes(2 * RATE)
    with pytest.raises(RealizerError, match="at most 480000 bytes of audio may wait"):
        for sent in range(100):  # noqa: B007
            r.say(audio=second, sample_rate=RATE, id="u", final=False)
    assert sent == 30  # The next 20 s have been decoded.
    list(r.run(3))
    r.say(audio=second, sample_rate=RATE, id="u")


def test_a_long_stream_takes_no_more_memory_as_it_goes_on():
    r, sound, sizes = Realizer(fps=2, physics=False), spoken(SENTENCE * 3).samples[: 5 * RATE].tobytes(), []
    tracemalloc.start()
    for number in range(1, 37):
        r.say(audio=sound, sample_rate=RATE, id="u", final=False)
        for _ in r.run(5):
            pass
        sizes += [tracemalloc.get_traced_memory()[0]] * (number % 12 == 0)
    tracemalloc.stop()
    assert sizes[-1] - sizes[0] < 1_000_000  # Two minutes of its samples are 5.8 MB.


@pytest.mark.parametrize("failure", [b'{"error": "too many requests"}', b""])
def test_the_voice_speaks_for_a_file_that_a_service_failed_to_make(failure):
    stage = Stage(fps=10)
    for text, sound in (("One. ", FILES["mp3"]("One.")), ("Two. ", failure), ("Three.", FILES["mp3"]("Three."))):
        stage.say(text, audio=sound, id="u", final=False)
    stage.say(id="u")
    assert (words_of(stage.play()), len(stage.warnings)) == (["One.", "Two.", "Three."], 1)
    assert np.diff(word_times(stage)).min() > 0.2


@pytest.mark.parametrize("timed", [0, 1])
def test_a_raw_piece_with_timed_words_may_be_cut_inside_a_sample(timed):
    stage, data = Stage(fps=10), NOISE[:RATE].tobytes()
    for number, piece in enumerate([data[:4_801], data[4_801:]]):
        stage.say(audio=piece, sample_rate=RATE, words=[("One", 0, 0.09)] * (number == timed), id="u", final=number > 0)
    assert np.array_equal(sounding(stage.play()), NOISE[:RATE])


@pytest.mark.parametrize("form", [{}, {"sample_rate": RATE}])
def test_the_end_of_a_long_sound_is_predicted_before_it_is_decoded(form):
    stage, samples = Stage(fps=2), np.tile(NOISE, 9)
    receipt = stage.say(audio=samples.tobytes() if form else audio_file(samples), id="u", auto=False, **form)
    assert (receipt.prediction.global_end, stage.play().at("u:end")) == pytest.approx((27, 27), abs=1e-3)
    assert len(sounding(stage)) == len(samples)


def test_a_sender_that_is_minutes_ahead_may_wait_before_its_next_piece():
    r = Realizer(fps=1, idle=False, physics=False)
    r.say(audio=bytes(2 * 1_000 * 100), sample_rate=1_000, id="u", final=False)
    assert [m for tick in r.run(90) for m in tick.feedback if m.type == "warningFeedback"] == []
    assert r.say(audio=bytes(100), sample_rate=1_000, id="u").prediction.global_start == pytest.approx(0, abs=0.1)


def test_a_flood_of_empty_files_gives_one_warning_and_is_refused_at_the_limit():
    stage = Stage(Config(limits={"joined_audio_files": 300}), fps=10)
    with pytest.raises(RealizerError, match="at most 300 files"):
        for _ in range(10):
            stage.say(audio=b"RIFF\0\0\0\0WAVE" * 200, id="u", final=False)
    stage.say(id="u")
    assert (len(stage.play().warnings), stage.blocks("end")) == (1, ["u"])


def test_an_mp3_with_a_tag_at_its_end_is_played():
    footer = b"APETAGEX" + bytes(24)
    assert len(sounding(in_pieces([FILES["mp3"]() + footer]))) == len(sounding(in_pieces([FILES["mp3"]()])))


@pytest.mark.parametrize(
    ("kind", "is_cut"), [("ogg", False), ("webm", False), ("mp3", True), ("flac", True), ("opus", True)]
)
def test_damage_in_a_file_that_streams_gives_a_warning(kind, is_cut):
    stage, data = Stage(fps=10), FILES[kind](SENTENCE * 4)
    middle = len(data) // 2
    for piece in cut(data[:middle] + (b"" if is_cut else bytes(5_000) + data[middle + 5_000 :]), 1_000):
        stage.say(audio=piece, id="u", final=False)
    stage.say(id="u")
    (warning,) = stage.play().warnings
    assert ("cut short" if kind == "opus" else "damaged") in warning["message"]


@pytest.mark.parametrize("first", ["flac", "ogg", "webm", "m4a"])
@pytest.mark.parametrize("second", ["streamed mp3", "aac"])
def test_frames_with_no_header_may_follow_a_file_of_another_kind(first, second):
    files = FILES[first](), FILES[second]("Come in.")
    length = sum(len(samples) / rate for samples, rate in (Sound.of("", file).decode() for file in files))
    for stage in (whole(b"".join(files)), in_pieces(cut(b"".join(files), 700))):
        assert stage.at("u:speech:end") - stage.at("u:speech:start") == pytest.approx(length, abs=0.01)


AS_SERVICES_SEND_THEM = {
    **dict.fromkeys(["length-zero.wav", "length-unknown.flac", "opus.webm", "aac.m4a"], (0.645, {})),
    **dict.fromkeys(["two-joined.mp3", "two-joined.ogg", "two-joined.wav"], (1.146, {})),
    "raw-s16le-16000.pcm": (0.645, {"sample_rate": 16_000}),
    "raw-mulaw-8000.ulaw": (0.645, {"sample_rate": 8_000, "audio_format": "mulaw"}),
}


@pytest.mark.parametrize("name", AS_SERVICES_SEND_THEM)
def test_audio_as_services_send_it_is_played_whole_and_in_pieces(name):
    """Each has "Good morning.", and the joined ones then "Come in."."""
    data, (seconds, form) = (Path(__file__).parent / "audio" / name).read_bytes(), AS_SERVICES_SEND_THEM[name]
    stage = whole(data, **form)
    assert (stage.warnings, stage.at("u:speech:end")) == ([], pytest.approx(seconds, abs=0.002))
    assert trimmed(streamed(at_random(data, name, 4_096), seconds, 100, **form)) == pytest.approx(trimmed(stage), abs=2)


def test_a_pause_between_two_words_fades_the_sound():
    stage, times = Stage(), [("One", 0.0, 0.2), ("two", 0.8, 1.0)]
    stage.say("One two", audio=audio_file(np.full(RATE, 9_000)), words=times)
    stage.play(seconds=0.5).pause()
    heard = stage.play(seconds=0.2).audio[RATE // 4 :].astype(int)
    assert heard[-1] == 0 and np.abs(np.diff(heard)).max() < 100
