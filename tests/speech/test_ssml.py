"""SSML in a description, judged by the sound."""

import numpy as np
import pytest
from sounds import RATE, Parrot, described, spoken, word_times, words_of
from stage import Stage, block, ms, speech


def perform(ssml, voice="en-us", stage=None):
    stage = stage or Stage(fps=5)
    return stage.play(block(described("", f"<speak>{ssml}</speak>", "application/ssml+xml", f'bmlt:voice="{voice}"')))


def marked(ssml, voice="en-us"):
    """The sound between the marks a and b."""
    stage = perform(ssml.replace("{", '<mark name="').replace("}", '"/>'), voice)
    stage.assert_clean()
    return stage.audio[round(stage.at("bml1:s:a") * RATE) : round(stage.at("bml1:s:b") * RATE)].astype(float)


def pitch(sound):
    lags = np.arange(RATE // 300, RATE // 60)
    return RATE / lags[np.argmax([sound[lag:] @ sound[:-lag] for lag in lags])]


def read_by_a_voice(ssml, **options):
    stage, parrot = Stage(fps=2), Parrot()
    stage.add_voice("own", parrot, **options)
    return perform(ssml, "own", stage), parrot.asked


@pytest.mark.parametrize("voice", ["en-us", "pyttsx3"])
@pytest.mark.parametrize(("attribute", "seconds"), [('time="750ms"', 0.75), ('strength="strong"', 0.6), ("", 0.3)])
def test_a_break_is_silence_of_that_length_between_its_marks(voice, attribute, seconds):
    silence = marked(f"Wait{{a}}<break {attribute}/>{{b}}for it", voice)
    assert (len(silence) / RATE, silence.any()) == (ms(seconds), False)


def test_breaks_at_the_ends_and_in_a_row():
    stage = perform('<break time="1s"/><break time="0.5s"/>Hi<break time="2s"/><mark name="m"/>')
    assert list(word_times(stage)) == ms([1.5])
    assert stage.at("bml1:s:m") == stage.at("bml1:s:end") == ms(3.5 + spoken("Hi", "en-us").duration)


def test_sentences_and_paragraphs_are_set_apart():
    assert len(marked("<p><s>One{a}</s><s>{b}Two</s></p>")) / RATE == ms(0.3)
    assert len(marked("<p>One{a}</p>\n<p>{b}Two</p>")) / RATE == ms(0.6)


@pytest.mark.parametrize("voice", ["en-us", "pyttsx3", "piper"])
def test_rate_and_volume_hold_inside_their_element_only(voice, request):
    voice = request.getfixturevalue("piper") if voice == "piper" else voice
    words = "a long and narrow road"
    usual = marked(f"It was {{a}}{words}{{b}}", voice)
    assert len(marked(f'It was <prosody rate="60%">{{a}}{words}{{b}}</prosody>', voice)) > 1.25 * len(usual)
    assert len(marked(f'<prosody rate="60%">It was</prosody> {{a}}{words}{{b}}', voice)) < 1.25 * len(usual)
    soft = marked(f'It was <prosody volume="-12dB">{{a}}{words}{{b}}</prosody>', voice)
    assert soft.std() / usual.std() == pytest.approx(0.25, rel=0.3)


@pytest.mark.parametrize(("value", "factor"), [("+50%", 1.5), ("x-low", 0.7), ("+4st", 1.26)])
def test_pitch(value, factor):
    usual, changed = (marked(f'Say <prosody pitch="{v}">{{a}}mom{{b}}</prosody> now') for v in ("default", value))
    assert pitch(changed) / pitch(usual) == pytest.approx(factor, rel=0.12)


def test_emphasis_makes_a_word_longer_and_louder():
    usual, strong = marked("I said {a}more {b}tea"), marked('I said <emphasis level="strong">{a}more</emphasis> {b}tea')
    assert (len(strong) > 1.1 * len(usual), strong.std() > 1.1 * usual.std()) == (True, True)


def test_nothing_is_carried_into_the_next_utterance():
    stage = perform('<prosody rate="x-slow" pitch="high"><emphasis>Slowly</emphasis></prosody>.')
    assert words_of(stage) == ["Slowly."]
    stage.ticks.clear()
    after = np.trim_zeros(stage.play(block(speech("Afterwards, as ever"), "bml2")).audio)
    assert np.array_equal(after, np.trim_zeros(spoken("Afterwards,  as ever", "en-us").samples))


@pytest.mark.parametrize(
    ("kind", "written", "read"),
    [
        ("characters", "nasa", "N-A-S-A"),
        ("digits", "1984", "1 9 8 4"),
        ("telephone", "555-0123", "5 5 5, 0 1 2 3"),
        ("ordinal", "22", "twenty second"),
        ("cardinal", "22", "22"),
        ("date", "1984-03-05", "March fifth nineteen eighty four"),
        ('date" format="dmy', "5/3/2005", "March fifth two thousand five"),
        ("time", "9:05pm", "9 oh 5 P-M"),
    ],
)
def test_say_as_is_written_out_for_any_voice_and_reported_as_written(kind, written, read):
    stage, asked = read_by_a_voice(f'It is <say-as interpret-as="{kind}">{written}</say-as>, yes')
    assert (asked, words_of(stage), stage.warnings) == ([f"It is {read}, yes"], ["It", "is", f"{written},", "yes"], [])
    assert word_times(stage)[-1] == pytest.approx(spoken(asked[0]).words[-1].start, abs=0.05)


def test_a_voice_or_language_may_change_inside():
    stage, asked = read_by_a_voice('She said <lang xml:lang="de">guten Tag</lang>. <voice name="nl">Dag</voice> to you')
    assert (asked, stage.warnings) == (["She said,", "to you"], [])
    assert " ".join(words_of(stage)) == "She said guten Tag. Dag to you"


@pytest.mark.parametrize(
    ("ssml", "named"),
    [
        (
            '<prosody pitch="high" rate="slow">Go</prosody> <emphasis>on</emphasis>',
            "rate>, <prosody pitch>, <emphasis>",
        ),
        ('<prosody contour="(0%,+20Hz)">Go</prosody> on', "contour"),
        ('<prosody volume="deafening">Go</prosody> on', "x-loud"),
        ('<audio src="http://127.0.0.1:1/a.wav">Go<desc>a bell</desc></audio> on', "<audio>"),
        ('<phoneme ph="ɡoʊ">Go</phoneme> on', "<phoneme>"),
    ],
)
def test_what_cannot_be_done_is_named_once_and_never_read_aloud(ssml, named):
    stage, asked = read_by_a_voice(ssml)
    (warning,) = stage.warnings
    assert (asked, named in warning["message"], warning["dropped"]) == (["Go on"], True, None)


@pytest.mark.parametrize(
    ("ssml", "named"),
    [('<say-as interpret-as="unit">5</say-as>', '"unit"'), ('5<break time="1e9s"/>', "at most 60s")],
)
def test_odd_values_cost_only_themselves(ssml, named):
    stage = perform(ssml)
    assert ([named in warning["message"] for warning in stage.warnings], words_of(stage)) == ([True], ["5"])


def test_ssml_with_too_many_breaks_gives_way_to_the_text():
    ssml = "<speak>" + "a<break/>" * 501 + "</speak>"
    stage = Stage(fps=2).play(block(described("Plain", ssml, "application/ssml+xml")))
    assert (["at most 500" in warning["message"] for warning in stage.warnings], words_of(stage)) == ([True], ["Plain"])
