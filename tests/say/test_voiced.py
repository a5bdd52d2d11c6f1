"""What `say` hands to a user's voice, how it ends when that fails, and audio that comes in pieces."""

import io
import random
from itertools import pairwise

import av
import numpy as np
import pytest
from engine.test_head_start import Gated, Hurried
from serving import PATIENCE
from sounds import RATE, Parrot, audio_file, spoken, words_of
from stage import Stage, block, ms

from realizer import RealizerError
from realizer.engine.api import world_of
from realizer.engine.commands import Commands
from realizer.engine.stepping import step_worlds
from realizer.speech.sound import Sound

SENTENCE = "Well, if you like, we can go."


def with_voice(voice):
    stage = Stage(fps=10)
    stage.add_voice("own", voice)
    stage.add_character("default", voice="own")
    return stage


def behaviors(stage):
    return sorted(m["id"] for m in stage.messages("syncPointProgress") if m["id"].endswith(":start"))


@pytest.mark.parametrize(
    ("text", "final", "sentences"),
    [
        (SENTENCE, True, [SENTENCE]),
        (SENTENCE, False, [SENTENCE]),
        ('Yes; "no," he said — twice! So: go', True, ['Yes; "no," he said — twice!', "So: go"]),
        ("你好，我有朋友。Yes", True, ["你好，我有朋友。", "Yes"]),
        ("on and on " * 20 + "we go.", True, ["on and on " * 20 + "we go."]),
        ("| One | two |\n", True, ["One", "two"]),
    ],
)
def test_a_users_voice_gets_whole_sentences(text, final, sentences):
    stage = with_voice(voice := Parrot())
    stage.say(text, final=final)
    stage.play().assert_clean()
    assert voice.asked == sentences


def test_a_whole_sentence_has_the_words_offsets_and_gestures_of_its_clauses():
    text = "Well, [nod] if you *really* like, [wave] we can go, but that is not important. Shall we?"
    own, built_in = with_voice(Parrot()), Stage(fps=10)
    for stage in (own, built_in):
        stage.say(text, id="u")
        stage.play().assert_clean()
    told = [[(m["word"], m["offset"]) for m in stage.messages("wordProgress")] for stage in (own, built_in)]
    assert (told[0], behaviors(own)) == (told[1], behaviors(built_in))
    times = {m["word"]: m["globalTime"] for m in reversed(own.messages("wordProgress"))}
    assert [own.at("u:nod.1:stroke"), own.at("u:wave.1:stroke")] == ms([times["if"], times["we"]])


def test_a_stream_begins_at_its_first_comma_and_waits_for_whole_sentences_once_there_is_time():
    stage = with_voice(voice := Parrot())
    long = "that depends on the weather and on how far along the river you would like to walk today."
    for word in f"Well, {long} {SENTENCE}".split():
        stage.say(f"{word} ", id="u", final=False)
        stage.play(seconds=0.1)
    stage.say("", id="u")
    stage.play().assert_clean()
    assert voice.asked == ["Well,", long, SENTENCE]


def test_a_sentence_that_never_ends_is_spoken_in_parts():
    stage = with_voice(voice := Parrot())
    stage.say("a, " * 500)
    stage.play(seconds=0.1)
    assert 100 < len(voice.asked[0]) <= 400


@pytest.mark.parametrize("heard", ["", "One, two."])
def test_an_utterance_whose_voice_fails_ends_as_interrupted(heard):
    stage = with_voice(voice := Gated(fails_at=len(heard) > 0))
    voice.allowed.release(10)
    stage.say(f"{heard} Three. Four.", id="u")
    stage.play().assert_blocks("u")
    assert (stage.progress("u:end")["status"], words_of(stage)) == ("INTERRUPTED", heard.split())
    assert [message["heard"] for message in stage.messages("speechCut")] == [heard]


@pytest.mark.parametrize("fails_at", [0, 1])
def test_a_block_whose_voice_fails_before_it_begins_ends_as_interrupted_when_the_rest_is_done(fails_at):
    stage = with_voice(voice := Gated(fails_at=fails_at))
    voice.allowed.release(10)
    text = "Here is the first part. Then comes the second part."
    stage.play(block(f'<speech id="s"><text>{text}</text></speech><wait id="w" duration="1"/>'))
    (warning,) = stage.messages("warningFeedback")
    assert "the line is dead" in warning["message"]
    assert (stage.progress("bml1:end")["status"], stage.at("bml1:end")) == ("INTERRUPTED", ms(1))


def test_a_block_whose_voice_fails_after_it_began_ends_as_interrupted_when_the_rest_is_done():
    stage = Hurried('<wait id="w" duration="4"/>', Gated(fails_at=1)).next_sentence().play(seconds=0.2)
    stage.the_rest().play()
    assert (stage.progress("bml1:end")["status"], stage.at("bml1:end")) == ("INTERRUPTED", ms(4))


@pytest.mark.parametrize("more", ["", " And more."])
def test_an_utterance_whose_voice_fails_inside_a_clause_says_no_more(more):
    """The voice stands in for a silent recording, whose text is one clause of two sentences."""
    stage = with_voice(voice := Gated(fails_at=1))
    world = world_of(stage.realizer)
    world.blocks.starts_early = True
    stage.add_asset("none.wav", audio_file(np.zeros(RATE)))
    voice.allowed.release()
    Commands(world).say("Here is one. There is two.", id="u", final=not more, auto=False, audio="none.wav")
    if more:
        Commands(world).say(more, id="u")
    assert voice.entered.acquire(timeout=PATIENCE)
    assert voice.entered.acquire(timeout=PATIENCE)
    (request,) = world.blocks.waiting
    world.admit()
    step_worlds([world])
    voice.allowed.release(10)
    request.speeches["speech"].result(PATIENCE)
    stage.play()
    assert (stage.progress("u:end")["status"], len(voice.asked)) == ("INTERRUPTED", 1)
    assert [(m["heard"], m["unheard"]) for m in stage.messages("speechCut")] == [
        ("Here is one. ", f"There is two.{more}")
    ]


def encoded(container, codec, text=SENTENCE, **options):
    file = io.BytesIO()
    with av.open(file, "w", container, options=options) as output:
        stream = output.add_stream(codec, rate=RATE, layout="mono")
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
    whole, pieces = in_pieces([data], SENTENCE), in_pieces(cut(data), SENTENCE, between=0.1)
    assert np.array_equal(sounding(pieces), sounding(whole))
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
    assert np.array_equal(sounding(in_pieces(cut(data), between=0.3)), samples)


def test_pieces_that_wait_count_against_the_limits_and_as_unheard():
    stage, first = Stage(fps=10), cut(FILES["wav"]())[0]
    stage.say("x" * 6_000, id="u", final=False, audio=first)
    for call in ({"text": "x" * 6_000, "audio": b"x"}, {"text": "", "audio": bytes(100_000_000 - 4_000)}):
        with pytest.raises(RealizerError, match="at most"):
            stage.say(**call, id="u", final=False)
    stage.play(seconds=0.1).interrupt()
    assert [len(message["unheard"]) for message in stage.play().messages("speechCut")] == [6_000]


def test_a_file_whose_last_piece_is_not_marked_plays_when_the_utterance_is_given_up():
    stage = Stage(fps=2)
    for piece in cut(FILES["wav"]()):
        stage.say("", id="u", final=False, audio=piece)
    stage.play(seconds=61).play()
    assert np.array_equal(sounding(stage), sounding(in_pieces([FILES["wav"]()])))
