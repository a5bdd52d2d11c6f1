"""The voice that was asked for is the one that speaks, as it was asked to; or there is a refusal or a warning."""

import numpy as np
import pytest
from sounds import RATE, Parrot, described, spoken, word_times, words_of
from stage import Stage, block, ms, speech

from realizer import BmlError, Config, Realizer, RealizerError
from realizer.speech.ipa import letters
from realizer.speech.messages import Speak
from realizer.speech.synthesizer import shared_synthesizer

TEXT = "Radio 12"


def ssml(words, voice="en-us", attributes=""):
    return described("", f"<speak {attributes}>{words}</speak>", "application/ssml+xml", f'bmlt:voice="{voice}"')


def played(body, voice="en-us"):
    return Stage(Config(voice=voice), fps=2).play(block(body))


def sound(stage):
    return np.trim_zeros(stage.audio).tobytes()


def said_by(voice):
    return np.trim_zeros(spoken(TEXT, voice).samples).tobytes()


def phonemes(voice, text=TEXT):
    return [phoneme.symbol for phoneme in spoken(text, voice).phonemes]


def pitch(voice):
    samples, lags = spoken("Mom", voice).samples.astype(float), np.arange(RATE // 300, RATE // 60)
    return RATE / lags[np.argmax([samples[lag:] @ samples[:-lag] for lag in lags])]


@pytest.fixture
def heard(monkeypatch):
    """The letters of the phonemes that voices have made."""
    made, submit = [], shared_synthesizer().submit

    def noting(request, due=None):
        future = submit(request, due)
        made.extend([future] if isinstance(request, Speak) else [])
        return future

    monkeypatch.setattr(shared_synthesizer(), "submit", noting)
    monkeypatch.setattr(shared_synthesizer(), "cached", lambda request: None)  # So that every request is seen.
    return lambda: "".join(letters(each.symbol) for future in made for each in future.result().phonemes)


@pytest.mark.parametrize(("name", "base"), [("en-us+f3", "en-us"), ("de+f3", "de"), ("de-DE+ANNIE", "de")])
def test_a_variant_speaks_the_language_of_its_voice_in_its_own_way(name, base):
    assert phonemes(name, "Hot water, 12") == phonemes(base, "Hot water, 12") != phonemes("en-gb", "Hot water, 12")
    assert pitch(name) > 1.4 * pitch(base)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("en-us+f33", r"unknown variant 'f33' \(did you mean 'f3'"),
        ("en-us+", "unknown variant"),
        ("de+../../gmw/nl", "unknown variant"),
        ("en-uss", "did you mean 'en-us'"),
        ("en-gb-scotlnd", "did you mean 'en-gb-scotland'"),
        ("en-US-JennyNeural", "unknown voice"),
        ("de-anna", "unknown voice"),
        ("en-AU", "unknown voice"),
        ("fr-CA+f3", "unknown voice"),
    ],
)
def test_a_name_that_is_only_like_a_voices_is_refused(name, cause):
    with pytest.raises(RealizerError, match=cause):
        Realizer().add_character("default", voice=name)
    with pytest.raises(BmlError, match=cause):
        Realizer().perform(block(speech(TEXT, attributes=f'bmlt:voice="{name}"')))


@pytest.mark.parametrize(("tag", "name"), [("es-ES", "es"), ("sr-Latn-RS", "sr"), ("de_AT", "de")])
def test_a_language_tag_names_the_one_voice_of_its_language(tag, name):
    assert said_by(tag) == said_by(name)


@pytest.mark.parametrize(("language", "voice"), [("en-US", "en-us+f3"), ("de-DE", "de+f3"), ("en-AU", "en+f3")])
def test_a_character_keeps_its_variant_in_any_language(language, voice):
    stage = played(speech(TEXT, attributes=f'xml:lang="{language}"'), "en-us+f3")
    assert (sound(stage) == said_by(voice) != said_by(voice.removesuffix("+f3")), stage.warnings) == (True, [])


@pytest.mark.parametrize(
    "body", [ssml(TEXT, "nl", 'xml:lang="en-US"'), ssml(f'<voice name="nl" xml:lang="en-US">{TEXT}</voice>')]
)
def test_a_named_voice_wins_over_the_language_of_the_same_words(body):
    assert (sound(played(body)) == said_by("nl")) is True


@pytest.mark.parametrize(
    ("voice", "asked", "used"),
    [
        ("en-us", 'rate="10%"', "46%"),
        ("en-us", 'rate="45%"', "46%"),
        ("en-us", 'rate="260%"', "257%"),
        ("en-us", 'rate="900%"', "257%"),
        ("en-us", 'pitch="-300%"', "61%"),
        ("en-us", 'pitch="+12st"', "162%"),
        ("en-us", 'range="300%"', "198%"),
        ("en-us", 'volume="+20dB"', "400%"),
        ("pyttsx3", 'rate="30%"', "40%"),
        ("piper", 'rate="900%"', "400%"),
    ],
)
def test_a_value_that_the_voice_cannot_reach_gives_one_warning_with_the_one_that_is_used(voice, asked, used, request):
    voice = request.getfixturevalue("piper") if voice == "piper" else voice
    stage = played(ssml(f"<prosody {asked}>{TEXT}</prosody>", voice))
    (warning,) = stage.warnings
    assert f"<prosody {asked.partition('=')[0]}>" in warning["message"]
    assert (f"{used} is used" in warning["message"], words_of(stage)) == (True, TEXT.split())


def test_values_that_the_voice_can_reach_give_no_warning():
    values = ['rate="46%"', 'rate="256%"', 'pitch="x-low"', 'pitch="x-high"', 'range="x-high"', 'volume="+12dB"']
    played(ssml(" ".join(f"<prosody {value}>go</prosody>" for value in values))).assert_clean()


def test_ssml_may_stand_directly_in_the_text():
    text = 'Ready <break time="1s"/> <mark name="go"/>go.'
    stage = Stage(fps=10).play(block(speech(text) + '<head id="nod" lexeme="NOD" stroke="s:go"/>'))
    stage.assert_clean()
    ready, go = word_times(stage)
    assert stage.at("bml1:nod:stroke") == ms(go)
    assert go - ready == pytest.approx(1 + spoken("Ready", "en-us").duration, abs=0.02)
    assert not stage.audio[round((go - 1) * RATE) : round(go * RATE)].any()


@pytest.mark.parametrize(
    "wrapping", ["{}", "<speak>{}</speak>", '<speak xmlns="http://www.w3.org/2001/10/synthesis">{}</speak>']
)
def test_ssml_in_the_text_means_what_it_does_in_a_description(wrapping):
    words = '<prosody rate="slow">So <mark name="m"/>slow</prosody>, '
    words += '<s><sub alias="and">+</sub></s><voice name="nl">12</voice> go'
    inside, apart = played(speech(wrapping.format(words.replace("mark name", "sync id")))), played(ssml(words))
    inside.assert_clean()
    assert (sound(inside) == sound(apart), inside.at("bml1:s:m")) == (True, apart.at("bml1:s:m"))


def test_a_description_does_not_inherit_the_ssml_of_the_text():
    body = described('<prosody rate="x-slow">Slow</prosody>', f"<speak>{TEXT}</speak>", "application/ssml+xml")
    assert (sound(played(body)) == said_by("en-us")) is True


@pytest.mark.parametrize(
    ("voice", "written", "ipa", "expected"),
    [
        ("en-us", "Quay", "kweɪ", "kweɪ"),
        ("en-gb", "tomato", "tə.ˈmeɪ.təʊ", "təmeɪtəʊ"),
        ("en-us", "St. John", "/'sɪn d͡ʒən/", "sɪndʒən"),
        ("en-us", "北京", "beɪˈdʒɪŋ", "beɪdʒɪŋ"),
        ("de", "Kirche", "ˈkʏçə", "kʏçə"),
        ("fr", "Caen", "ʃɑ̃", "ʃɑ"),
        ("piper", "Quay", "kweɪ", "kweɪ"),
    ],
)
def test_a_phoneme_is_pronounced_once_and_reported_as_written(voice, written, ipa, expected, heard, request):
    voice = request.getfixturevalue("piper") if voice == "piper" else voice
    words = f'[[Ola]] <phoneme alphabet="ipa" ph="{ipa}"><mark name="m"/>{written}</phoneme>, hello.'
    stage = played(ssml(words, voice))
    stage.assert_clean()
    assert (heard().count(letters(expected)), words_of(stage)) == (1, f"[[Ola]] {written}, hello.".split())
    assert np.diff(word_times(stage)).min() > 0.1
    assert stage.at("bml1:s:m") == ms(word_times(stage)[1])


@pytest.mark.parametrize(
    ("attributes", "named"),
    [('ph="ǃxʘ"', "ǃxʘ"), ('ph="k]] [[i"', "k]] [[i"), ('alphabet="x-sampa" ph="kweI"', "x-sampa"), ("", "'ph'")],
)
def test_a_phoneme_that_cannot_be_pronounced_is_read_as_written_with_a_warning(attributes, named, heard):
    (warning,) = played(speech(f"<phoneme {attributes}>Quay</phoneme>")).warnings
    assert (named in warning["message"], heard()) == (True, "ki")


def test_a_users_voice_gets_a_phoneme_as_it_is_written():
    stage, parrot = Stage(fps=2), Parrot()
    stage.add_voice("own", parrot)
    stage.play(block(ssml('To <phoneme ph="kweɪ">Quay</phoneme><break/>Street', "own")))
    assert (parrot.asked, ["<phoneme" in each["message"] for each in stage.warnings]) == (
        ["To Quay,", "Street"],
        [True],
    )


def test_a_mark_in_the_text_keeps_a_name_that_is_like_a_sync_point():
    played(
        speech('Go <mark name="stroke_start"/>on') + '<head id="h" lexeme="NOD" start="s:stroke_start"/>'
    ).assert_clean()


def test_a_text_may_have_no_more_breaks_than_a_description():
    with pytest.raises(BmlError, match="at most 500"):
        played(speech("a<break/>" * 501))
