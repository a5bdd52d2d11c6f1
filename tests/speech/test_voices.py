"""Every kind of voice, and how one is chosen."""

import shutil
import sys
import textwrap
import threading

import numpy as np
import pytest
from sounds import RATE, Parrot, audio_file, jaw, spoken, word_times, words_of
from stage import Stage, block, ms, speech

from realizer import BmlError, Config, Realizer, RealizerError
from realizer.speech.piper import USUAL_MODEL, downloaded

MARKED = "{a}Dr. {b}Lee paid {c}$3.50 {d}at 9 a.m. {e}today. {f}Was it worth it?{g} {h}Yes.{i}"
LANGUAGES = {
    "nl": "{a}Goedemorgen, het is {b}12 uur. {c}Kom maar binnen.{d}",
    "de": "{a}Über {b}300 Bäume stehen z.B. dort. {c}Komm bitte mit.{d}",
    "fr-FR": "{a}Les enfants ont {b}21 ans. {c}Merci beaucoup, madame.{d}",
    "zh-CN": "{a}你好，我有{b}3个朋友。{c}我们明天去北京。{d}",
}
PLUGIN = """
    import os, signal, time
    import numpy as np

    class Hum:
        def __init__(self, seconds=1.0):
            self.seconds = seconds

        def speak(self, text):
            print("chatter on standard output")
            if "die" in text:
                os.kill(os.getpid(), signal.SIGKILL)
            if "hang" in text:
                time.sleep(600)
            if "fail" in text:
                raise ConnectionError("no credit left")
            return 0.5 * np.sin(np.arange(round(16_000 * self.seconds)) / 9), 16_000
"""


@pytest.fixture(params=["en-us", "pyttsx3", "piper", "own"])
def voiced(request):
    stage = Stage(fps=20)
    stage.add_voice("own", Parrot())
    stage.add_character(
        "default", voice=request.getfixturevalue("piper") if request.param == "piper" else request.param
    )
    return stage


@pytest.fixture(scope="module")
def plugged(tmp_path_factory):
    folder = tmp_path_factory.mktemp("voices")
    (folder / "humming.py").write_text(textwrap.dedent(PLUGIN))
    settings = '[voices]\nhum = {kind = "humming:Hum", seconds = 1.5}\nhasty = {kind = "humming:Hum", time_limit = 6}'
    (folder / "realizer.toml").write_text(settings)
    return folder / "realizer.toml"


def sound_of(body, config=None, attributes=""):
    stage = Stage(config, fps=2).play(block(body, attributes=attributes))
    stage.assert_clean()
    return np.trim_zeros(stage.audio).tobytes()


def test_with_every_voice_each_word_and_mark_has_its_time(voiced):
    voiced.play(block(speech(MARKED))).assert_clean()
    times = word_times(voiced)
    assert " ".join(words_of(voiced)) == "Dr. Lee paid $3.50 at 9 a.m. today. Was it worth it? Yes."
    assert np.diff(times).min() > 0.02
    voiced.assert_order("bml1:s", ["start", *"abcdefghi", "end"])
    assert [voiced.at(f"bml1:s:{mark}") for mark in "abcdefgh"] == ms(list(times[[0, 1, 3, 4, 7, 8, 12, 12]]))
    assert voiced.at("bml1:s:i") == ms(voiced.at("bml1:s:end"))
    for time in times:
        assert np.abs(voiced.audio[round(time * RATE) :][: RATE // 6]).max() > 500


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("voice", ["xml:lang='{}'", "bmlt:voice='pyttsx3:{}'"])
def test_other_languages_have_their_words_marks_and_lips(language, voice):
    name = {"zh-CN": "cmn"}.get(language, language) if "pyttsx3" in voice else language
    stage = Stage(fps=30).play(block(speech(LANGUAGES[language], attributes=voice.format(name))))
    stage.assert_clean()
    assert np.diff([stage.at(f"bml1:s:{mark}") for mark in "abcd"]).min() > 0.15
    assert np.diff(word_times(stage)).min() > 0.02
    assert "".join(words_of(stage)) == "".join(LANGUAGES[language].format(a="", b="", c="", d="").split())
    assert jaw(stage).std() > 0.06
    assert max(frame.face["mouthPressLeft"] for frame in stage.frames) > 0


@pytest.mark.parametrize(("language", "words"), [("cmn", "你好，世界。"), ("ja", "こんにちは"), ("ru", "Привет, мир!")])
def test_a_script_that_the_voice_cannot_read_is_given_to_one_that_can(language, words):
    assert sound_of(speech(words)) == sound_of(speech(words, attributes=f'xml:lang="{language}"'))
    stage = Stage(fps=2).play(block(speech(f"Say {{a}}{words} {{b}}with π")))
    stage.assert_clean()
    assert "".join(words_of(stage)) == f"Say{words}withπ".replace(" ", "")
    assert stage.at("bml1:s:b") - stage.at("bml1:s:a") == pytest.approx(spoken(words, language).duration, abs=0.35)


def test_a_voice_keeps_its_own_script_and_a_users_voice_gets_all_as_it_is_written():
    assert sound_of(speech("Привіт"), Config(voice="uk")) == np.trim_zeros(spoken("Привіт", "uk").samples).tobytes()
    stage, parrot = Stage(fps=2), Parrot()
    stage.add_voice("own", parrot)
    stage.perform(block(speech("Say мир for $3", attributes='bmlt:voice="own"')))
    assert parrot.asked == ["Say мир for $3"]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("$3.50, £1.05, €0.99 or $1,200.00", "3 dollars 50, 1 pound 5, 99 cents or 1,200 dollars"),
        ("$1.5 million or ~$20k", "1.5 million dollars or about 20 thousand dollars"),
        ("#1 is 5–10 km/h at 3°C", "number 1 is 5 to 10 kilometers per hour at 3 degrees Celsius"),
        ("2 * 3 and x^2", "2 times 3 and x to the power of 2"),
        ("$0.01 or £0.01", "1 cent or 1 penny"),
    ],
)
def test_english_amounts_and_signs_are_read_as_people_do_and_reported_as_written(written, read):
    assert sound_of(speech(written)) == sound_of(speech(read))
    assert [word.text for word in spoken(written, "en-us").words] == written.split()


def test_a_language_that_nobody_speaks_is_refused_clearly():
    with pytest.raises(BmlError, match=r"unknown voice 'xx-yy'.*choose from"):
        Realizer().perform(block(speech("Hello", attributes='xml:lang="xx-YY"')))


def test_the_nearest_choice_of_voice_wins():
    def says(voice):
        return np.trim_zeros(spoken("Radio 12", voice).samples).tobytes()

    plain, german = speech("Radio 12"), Config(voice="de")
    assert sound_of(plain, german) == says("de") != says("nl")
    assert sound_of(plain, german, 'xml:lang="nl"') == says("nl")
    assert sound_of(speech("Radio 12", attributes='xml:lang="fr"'), german, 'xml:lang="nl"') == says("fr")
    assert sound_of(plain.replace("<text>", '<text xml:lang="it">'), german, 'xml:lang="nl"') == says("it")
    assert sound_of(speech("Radio 12", attributes='bmlt:voice="es"'), german, 'xml:lang="nl"') == says("es")
    assert sound_of(plain, Config(voice="anna", voices={"anna": "pl"})) == says("pl")


def test_a_language_keeps_a_voice_that_speaks_it_and_otherwise_prefers_the_users():
    stage, english, dutch = Stage(fps=2), Parrot(), Parrot()
    stage.add_voice("ann", english)
    stage.add_voice("joost", dutch, language="nl-NL")
    stage.add_character("default", voice="ann")
    for language in ("en-GB", "nl", "de"):
        stage.play(block(speech(f"Radio {language}", attributes=f'xml:lang="{language}"')))
    assert (english.asked, dutch.asked, stage.warnings) == (["Radio en-GB"], ["Radio nl"], [])
    assert {"ann", "joost", "pyttsx3", "piper:en_US-ljspeech-medium", "nl"} <= {
        voice["name"] for voice in stage.lexicon()["voices"]
    }


@pytest.mark.parametrize(
    "answer",
    [
        lambda samples: audio_file(samples, "OGG", 48_000),
        lambda samples: (samples / 32768, RATE),
        lambda samples: (samples.tobytes(), RATE),
        lambda samples: (np.stack([samples, samples]), float(RATE)),
    ],
)
def test_a_users_voice_may_give_a_file_or_samples(answer):
    said, stage = spoken("Good morning to you"), Stage(fps=2)
    stage.add_voice("own", type("Own", (), {"speak": lambda _, text: answer(np.pad(said.samples, RATE))})())
    stage.play(block(speech(said.text, attributes='bmlt:voice="own"'))).assert_clean()
    assert word_times(stage) == pytest.approx([word.start for word in said.words], abs=0.06)


def test_a_users_voice_may_give_its_word_times():
    tone, stage = np.cos(np.arange(RATE) / 9), Stage(fps=2)
    stage.add_voice("own", type("Own", (), {"speak": lambda *_: (tone, RATE, [("a", 0, 0.2), ("b", 0.7, 1)])})())
    assert list(word_times(stage.play(block(speech("A b", attributes='bmlt:voice="own"'))))) == ms([0, 0.7])


@pytest.mark.parametrize(
    ("answer", "cause"), [(None, "must return"), (([], RATE), "samples"), (b"<html>", "cannot read")]
)
def test_a_wrong_answer_is_explained(answer, cause):
    realizer = Realizer()
    realizer.add_voice("own", type("Own", (), {"speak": lambda *_: answer})())
    with pytest.raises(BmlError, match=f"the voice 'own' failed: .*{cause}"):
        realizer.perform(block(speech("Hi", attributes='bmlt:voice="own"')))


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize(
    ("voice", "text", "cause"),
    [
        ("hum", "Now die. And more.", "died"),
        ("hasty", "Now hang. And hang.", "more than"),
        ("hum", "fail", "no credit"),
    ],
)
def test_a_voice_that_fails_gives_one_warning_and_the_next_speech_works(plugged, voice, text, cause):
    stage = Stage(plugged, fps=2)
    stage.add_character("default", voice=voice)
    stage.play(block(speech(text) + '<head id="h" lexeme="NOD"/>')).play(block(speech(f"After {cause[:2]}"), "bml2"))
    (warning,) = stage.warnings
    assert (warning["id"], warning["dropped"], cause in warning["message"]) == ("bml1:s", "behavior", True)
    assert stage.at("bml2:s:end") - stage.at("bml2:s:start") == pytest.approx({"hum": 1.5, "hasty": 1}[voice], abs=0.02)


def test_an_object_that_hangs_is_left_behind():
    class Stuck(Parrot):
        def speak(self, text):
            return super().speak(text) if text == "Next" else over.wait(60)

    over, stage = threading.Event(), Stage(fps=2)
    spoken("Next")
    stage.add_voice("stuck", Stuck(), time_limit=0.5)
    stage.add_character("default", voice="stuck")
    stage.play(block(speech("First") + '<head id="h" lexeme="NOD"/>')).play(block(speech("Next"), "bml2"))
    over.set()
    assert ([w["message"][:31] for w in stage.warnings], words_of(stage)) == (
        ["speech synthesis took more than"],
        ["Next"],
    )


@pytest.mark.parametrize("name", ["humming:Hum", "os:abort", "piper:/etc", "piper:nl_NL-none-low", "/etc/x.onnx"])
def test_a_block_cannot_name_a_module_a_path_or_a_download(plugged, name):
    with pytest.raises(BmlError, match=r"unknown voice|is not here"):
        Realizer(plugged).perform(block(speech("Hi", attributes=f'bmlt:voice="{name}"')))


@pytest.mark.parametrize(
    ("voice", "options", "cause"),
    [
        (Parrot, {}, "must be an object with a method speak"),
        ("nl", {"speed": 2}, "unknown option of the voice 'v' 'speed'"),
        ("nl", {"time_limit": "soon"}, "number of seconds"),
        ("piper:nowhere", {}, "no file, no folder"),
    ],
)
def test_a_bad_voice_is_refused_when_it_is_added(voice, options, cause):
    with pytest.raises(RealizerError, match=cause):
        Realizer().add_voice("v", voice, **options)


def test_an_unknown_voice_of_the_system_names_the_nearest():
    with pytest.raises(RealizerError, match="did you mean 'pyttsx3:Dutch'"):
        spoken("Hallo", "pyttsx3:Dutsh")


def test_pyttsx3_is_good_for_long_texts_and_short():
    """`make bench` has it say fifty."""
    for text in ["Hi.", "It rained all day, and then " * 20, "Why <not> [[this]]?", "one more time, " * 30]:
        said = spoken(text, "pyttsx3")
        assert [word.text for word in said.words] == text.split()
        assert said.duration == pytest.approx(spoken(text, "en").duration * 175 / 200, rel=0.25)


def test_a_piper_model_in_a_folder_of_the_users(piper, tmp_path):
    model = downloaded()[USUAL_MODEL]
    (tmp_path / "mine").mkdir()
    shutil.copy(model, tmp_path / "mine/me.onnx")
    (tmp_path / "realizer.toml").write_text('voice = "piper:mine"')
    with pytest.raises(RealizerError, match=r"me\.onnx\.json: cannot read"):
        Realizer(tmp_path / "realizer.toml")
    shutil.copy(f"{model}.json", tmp_path / "mine/me.onnx.json")
    assert words_of(Stage(tmp_path / "realizer.toml", fps=2).play(block(speech("It works.")))) == ["It", "works."]


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("Dr. Lee met Prof. Ito at 9 a.m. Then $3.50. OK? Yes! It is. So it", ["Yes!", "It is.", "So it"]),
        ('"Stop," she said. "Now!" And J. K. left.', ['"Now!"', "And J. K. left."]),
        ("on and on, " * 50, [("on and on, " * 14).strip()]),
    ],
)
def test_a_slow_voice_gets_a_sentence_at_a_time(text, pieces):
    stage, parrot = Stage(), Parrot()
    stage.add_voice("own", parrot)
    assert not stage.perform(block(speech(text, attributes='bmlt:voice="own"'))).warnings
    assert (" ".join(parrot.asked), parrot.asked[1:]) == (text.strip(), pieces)


def test_an_installed_voice_is_listed_and_speaks(run_script, tmp_path):
    (tmp_path / "humming.py").write_text(textwrap.dedent(PLUGIN))
    (info := tmp_path / "humming-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: humming\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[realizer.voices]\nhum = humming:Hum\n")
    source = f"""
        from realizer import Config, Realizer

        r = Realizer(Config(voice="hum"))
        assert "hum" in [voice["name"] for voice in r.lexicon()["voices"]]
        print(round(r.perform({block(speech("Hm"))!r}).prediction.behaviors["s"]["end"], 1))
    """
    assert run_script(source) == "1.0"
