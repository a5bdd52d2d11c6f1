"""The words of a streamed sound, and the gestures that go with its accents."""

import re
from functools import cache
from math import dist

import numpy as np
import pytest
from sounds import RATE, Parrot, spoken, word_times, words_of
from stage import Stage

from realizer import Config, RealizerError
from realizer.export.subtitles import write_vtt

TEXT = (
    "Maybe my brother will be back by Monday. He bought a map of the mountains, and people believe that he "
    "means to climb them all before the summer is over."
)
PIECE = RATE // 10


def performed(lag=None, *, live=True, text=TEXT, stage=None):
    """Each word is sent `lag` seconds after its sound, or all before it."""
    speech, stage = spoken(text), stage or Stage(fps=20)
    stage.add_voice("own", voice := Parrot())
    stage.add_character("default", voice="own")
    events = [
        (at / RATE * live, 1, {"audio": speech.samples[at : at + PIECE].tobytes(), "sample_rate": RATE})
        for at in range(0, len(speech.samples), PIECE)
    ]
    events += [(-1 if lag is None else word.start + lag, 0, {"transcript": f"{word.text} "}) for word in speech.words]
    for time, _, piece in sorted(events, key=lambda event: event[:2]):
        while stage.time < time - 1e-9:
            stage.ticks.append(stage.step())
        stage.say(**piece, id="u", final=False)
    stage.say(id="u")
    stage.play().assert_clean()
    assert voice.asked == []
    return stage


def errors(stage):
    return np.abs(word_times(stage) - stage.at("u:speech:start") - [word.start for word in spoken(TEXT).words])


@pytest.mark.parametrize(("lag", "live", "usual"), [(None, False, 0.03), (None, True, 0.15), (1, True, 0.15)])
def test_a_transcript_is_never_spoken_and_its_words_are_reported_in_order(lag, live, usual):
    stage, samples = performed(lag, live=live), spoken(TEXT).samples
    assert np.array_equal(np.trim_zeros(stage.audio), np.trim_zeros(samples))
    told = [(m["word"], m["index"], m["offset"]) for m in stage.messages("wordProgress")]
    assert told == [(word.text, index, word.offset) for index, word in enumerate(spoken(TEXT).words)]
    assert np.all(np.diff(word_times(stage)) >= 0) and np.median(errors(stage)) < usual
    feedback = [message for tick in stage.ticks for message in tick.feedback]
    assert write_vtt(feedback, (0, stage.time), voices=False).count(b"-->") >= 2


def test_lips_close_for_p_b_and_m_where_the_transcript_has_come_in_time():
    def closed(stage):
        times = [(p.start + p.end) / 2 - 0.04 for p in spoken(TEXT).phonemes if p.symbol in "pbm" and p.start > 0.3]
        return np.mean([stage.frame_at(stage.at("u:speech:start") + time).face["jawOpen"] for time in times])

    assert closed(performed(live=False, stage=Stage())) < 0.5 * closed(performed(30, live=False, stage=Stage()))


@pytest.mark.parametrize("text", ["Good morning.", TEXT])
def test_a_transcript_may_follow_the_final_sound_even_after_its_end(text):
    stage = Stage(fps=10)
    stage.say(audio=spoken(text).samples.tobytes(), sample_rate=RATE, id="u")
    stage.play(seconds=2)
    for at in range(0, len(text), 3):
        stage.say(transcript=text[at : at + 3], id="u", final=False)
    stage.play()
    assert (words_of(stage), stage.blocks("start"), stage.warnings) == (text.split(), ["u"], [])


def test_a_whole_transcript_may_come_first_and_the_id_be_used_again():
    stage = Stage(fps=10)
    for text in ("Good morning.", "Come in."):
        stage.say(transcript=text, id="u")
        stage.play(seconds=0.3)
        stage.say(audio=spoken(text).samples.tobytes(), sample_rate=RATE, id="u")
        stage.play()
    assert (words_of(stage), stage.blocks("end"), stage.warnings) == (
        ["Good", "morning.", "Come", "in."],
        ["u"] * 2,
        [],
    )


def test_a_transcript_with_no_sound_is_silent_and_warned_of():
    stage = Stage(fps=10)
    stage.say(transcript="Hello.", id="u")
    (warning,) = stage.play().warnings
    assert "no audio has come" in warning["message"]
    assert (stage.audio.any(), words_of(stage), stage.blocks("end")) == (False, [], ["u"])


@pytest.mark.parametrize("count", [0, 3, 8, 20])
def test_an_interruption_divides_the_transcript_where_the_sound_was(count):
    stage, words = Stage(fps=100), spoken(TEXT).words
    stage.say(audio=spoken(TEXT).samples.tobytes(), sample_rate=RATE, transcript=TEXT, id="u", final=False)
    stage.play(seconds=words[count].start).interrupt()
    (cut,) = stage.play().messages("speechCut")
    assert (cut["heard"], cut["unheard"]) == (TEXT[: words[count].offset], TEXT[words[count].offset :])


def test_tags_and_rules_put_behaviors_on_the_words_of_a_transcript():
    text, stage = "It took a while, and then we found that it was not possible.", Stage(fps=10)
    tagged = text.replace("then", "[wave] then")
    stage.say(audio=spoken(text).samples.tobytes(), sample_rate=RATE, transcript=tagged, id="u")
    stage.play().assert_clean()
    then = next(word for word in spoken(text).words if word.text == "then")
    assert stage.at("u:wave.1:stroke") == pytest.approx(then.start, abs=0.06)
    assert any(m["id"].startswith(("u:auto_shake", "u:auto_negate")) for m in stage.messages())


ACCENTS = np.array([1.1, 2.3, 3.3, 4.7, 5.7, 9.9, 11.1, 12.3])


@cache
def hummed(gain=1.0):
    """Five syllables a second, of which those at `ACCENTS` are louder and higher; and a pause of 3 s."""
    time = np.arange(13 * RATE) / RATE
    stressed = np.abs(time[:, None] - ACCENTS).min(axis=1) < 0.1
    phase = np.cumsum(2 * np.pi * np.where(stressed, 150, 120) / RATE)
    loudness = np.sin(np.pi * time / 0.2) ** 2 * np.where(stressed, 1, 0.35) * ((time < 6.4) | (time > 9.4))
    return (gain * 3_000 * loudness * sum(np.sin(n * phase) / n**0.5 for n in range(1, 12))).astype("<i2").tobytes()


def gestured(sound, *, live=False, **options):
    stage = Stage(options.pop("config", None), fps=50, idle=True)
    for at in range(0, len(sound), size := 960 if live else len(sound)):
        stage.say(audio=sound[at : at + size], sample_rate=RATE, id="u", final=False, **options)
        stage.play(seconds=0.02)
    stage.say(id="u")
    stage.play().assert_clean()
    return stage


def peaks(stage, kind):
    points = [m for m in stage.messages("syncPointProgress") if m["id"].endswith((":stroke", ":attackPeak"))]
    return np.array([m["globalTime"] - stage.at("u:speech:start") for m in points if f":auto_{kind}" in m["id"]])


@pytest.mark.parametrize(("live", "within"), [(False, 0.03), (True, 0.12)])
def test_beats_nods_and_brows_fall_on_accents_and_the_hands_go_down_in_a_pause(live, within):
    stage = gestured(hummed(), live=live)
    beats = peaks(stage, "beat")
    on_accents = np.abs(beats[:, None] - ACCENTS).min(axis=1) <= within
    assert on_accents.sum() >= 7 and on_accents.mean() >= 0.8
    for kind in ("nod", "raise_brows"):
        assert len(times := peaks(stage, kind)) > 1 and np.abs(times[:, None] - ACCENTS).min(axis=1).max() < 0.2
    height = [stage.frame_at(time).position("r_wrist")[1] for time in (0, 5.2, 9.0)]
    assert height[1] > height[0] + 0.15 and height[2] < height[0] + 0.06


def test_a_louder_sound_gets_larger_gestures():
    def stroke_length(stage):
        beats = [
            m["id"].removesuffix(":stroke") for m in stage.messages() if re.match("u:auto_beat.*:stroke$", m["id"])
        ]
        frames = [[stage.frame_at(stage.at(f"{beat}:{p}")) for p in ("strokeStart", "stroke")] for beat in beats]
        return np.mean([max(dist(a.position(j), b.position(j)) for j in ("l_wrist", "r_wrist")) for a, b in frames])

    assert stroke_length(gestured(hummed(2))) > 1.3 * stroke_length(gestured(hummed(0.2)))


def test_without_auto_a_sound_gets_no_behaviors():
    assert {m["id"] for m in gestured(hummed(), auto=False).messages("syncPointProgress")} == {
        "u:speech:start",
        "u:speech:end",
    }


def test_a_users_rules_for_accents_replace_the_shipped_ones(tmp_path):
    own = '<textbinding version="1">\n<Accent tags="tilt" strength="{}" apart="0.5"/></textbinding>'
    (tmp_path / "own.xml").write_text(own.format(0.8))
    stage = gestured(hummed(), config=Config(bindings=[tmp_path]))
    assert (len(peaks(stage, "tilt")) > 4, len(peaks(stage, "beat"))) == (True, 0)
    (tmp_path / "own.xml").write_text(own.format(8))
    with pytest.raises(RealizerError, match=r"own.xml:2: .* must lie from 0 to 1"):
        Stage(Config(bindings=[tmp_path]))


@pytest.mark.parametrize(("id", "waits"), [("u", True), (None, True), (None, False)])
@pytest.mark.parametrize("closes", [True, False])
def test_the_words_of_the_next_turn_are_not_taken_for_late_ones(id, waits, closes):
    stage, turns = Stage(fps=10), ("One two three.", "Four five six.")
    for text in turns:
        stage.say(transcript=text, id=id, final=False)
        stage.say(audio=spoken(text).samples.tobytes(), sample_rate=RATE, id=id, final=not closes)
        if closes:
            stage.say(id=id)
        stage.play(seconds=None if waits else 0)
    assert [message["index"] for message in stage.play().messages("wordProgress")] == [0, 1, 2] * 2


def test_a_word_that_has_only_begun_is_unheard_also_when_all_the_sound_has_come():
    text, stage = "It is incomprehensible today.", Stage(fps=50)
    stage.say(audio=spoken(text).samples.tobytes(), sample_rate=RATE, transcript=text)
    stage.play(seconds=spoken(text).words[2].start + 0.15).interrupt()
    assert [message["heard"] for message in stage.play().messages("speechCut")] == ["It is "]


def test_words_that_come_after_the_end_have_their_times_in_the_sound():
    text, stage = "Yes, of course I can.", Stage(fps=10)
    stage.say(audio=spoken(text).samples.tobytes(), sample_rate=RATE, id="u", auto=False)
    stage.play().say(transcript=text, id="u")
    assert word_times(stage.play()) == pytest.approx([word.start for word in spoken(text).words], abs=0.35)


def test_a_transcript_that_stalls_keeps_its_signs_and_its_tags():
    text, stage = "Oh look: it took a while, and then we found it.", Stage(fps=10)
    stage.say(audio=bytes(8 * RATE) + spoken(text).samples.tobytes(), sample_rate=RATE, id="u", final=False)
    for piece in ["Oh", " look:", " it took a while, [nod]", " and [wa", "ve] then we found it."]:
        stage.say(transcript=piece, id="u", final=False)
        stage.play(seconds=0.7)
    stage.say(id="u")
    stage.play().assert_clean()
    assert words_of(stage) == text.split()
    assert stage.at("u:nod.1:stroke") < stage.at("u:wave.1:stroke")


def test_tags_before_a_sound_and_after_its_last_word_are_performed():
    stage = Stage(fps=10)
    stage.say("[pause 1] [wave]", id="u", final=False)
    stage.say(audio=spoken("Come in.").samples.tobytes(), sample_rate=RATE, id="u", final=False)
    stage.say(transcript="Come in. [nod]", id="u")
    stage.play().assert_clean()
    assert (stage.at("u:speech:start"), stage.at("u:wave.1:stroke")) == pytest.approx((1, 1), abs=0.05)
    assert stage.at("u:nod.1:stroke") >= stage.at("u:speech:end")
