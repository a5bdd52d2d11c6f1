"""The list of pronunciations in the settings."""

import numpy as np
import pytest
from sounds import Parrot, word_times, words_of
from stage import Stage, block, speech

from realizer import Config, Realizer, RealizerError

LISTED = {
    "Siobhan": "Shivawn",
    "Nice": "Neece",
    "nginx": "engine x",
    "Don": "Dawn",
    "Des Moines": "Duh Moyn",
    "Des": "Dez",
    "Node.js": "node jay ess",
    "C++": "see plus plus",
    "O'Dea": "Oh Day",
    "José": "Ho-zay",
    "東海林": "しょうじ",
}


def sound_of(text, config=None):
    stage = Stage(config, fps=2).play(block(speech(text)))
    stage.assert_clean()
    return np.trim_zeros(stage.audio).tobytes()


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("Ask (Siobhan), or SIOBHAN’s aunt, not Siobhans", "Ask (Shivawn), or Shivawn's aunt, not Siobhans"),
        ("Don't call Don in Nice, be nice", "Don't call Dawn in Neece, be nice"),
        ("Nginx or NGINX", "engine x or engine x"),
        ("Des left Des  Moines", "Dez left Duh Moyn"),
        ("Node.js, C++ and C", "node jay ess, see plus plus and C"),
        ("O’Dea and Jose\u0301", "Oh Day and Ho-zay"),
        ("Say 私は東海林です", "Say 私はしょうじです"),
    ],
)
def test_a_users_voice_gets_the_respelling_of_whole_words_and_feedback_has_them_as_written(written, read):
    stage, parrot = Stage(Config(pronunciations=LISTED), fps=2), Parrot()
    stage.add_voice("own", parrot)
    stage.play(block(speech(written, attributes='bmlt:voice="own"'))).assert_clean()
    assert (parrot.asked, words_of(stage)) == ([read], written.split())
    assert np.diff(word_times(stage)).min() > 0.02


def test_say_and_bml_sound_as_the_respelling_does():
    config = Config(pronunciations=LISTED)
    stage = Stage(config, fps=2)
    stage.say("Siobhan's here.")
    wanted = sound_of("Shivawn's here.")
    assert np.trim_zeros(stage.play().audio).tobytes() == sound_of("Siobhan's here.", config) == wanted
    assert sound_of("Siobhan's here.") != wanted


@pytest.mark.parametrize(
    ("ipa", "ending", "whole"),
    [("ʃɪˈvɔːn", "", ""), ("ʃɪˈvɔːn", "'s", "z"), ("ˈniːs", "'s", "ɪz"), ("ˈkeɪt", "’s", "s")],
)
def test_ipa_is_said_as_a_phoneme_element_is(ipa, ending, whole):
    config = Config(pronunciations={"Xy": f"/{ipa}/"})
    assert sound_of(f"It is Xy{ending}.", config) == sound_of(f'It is <phoneme ph="{ipa}{whole}">Xy</phoneme>.')


def test_a_phoneme_element_outranks_the_list():
    text = 'It is <phoneme ph="naɪs">Nice</phoneme>.'
    assert sound_of(text, Config(pronunciations=LISTED)) == sound_of(text)


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ('Siobhan = "ʃɪˈvɔːn"', "a slash at each end"),
        ('Siobhan = "/Shivawn/"', "'S' is no sign of IPA"),
        ('Siobhan = ""', "give a respelling"),
        ("Siobhan = 3", "give a respelling"),
        ('Node.js = "node"', "written in quotes"),
        ('"C++" = "/si"', "a slash at each end"),
        ('"Des" = "/dez"', "a slash at each end"),
    ],
)
def test_a_faulty_entry_is_refused_with_its_line(tmp_path, entry, cause):
    (file := tmp_path / "realizer.toml").write_text(f'[pronunciations]\n"Des Moines" = "Duh Moyn"\n{entry}', "utf-8")
    with pytest.raises(RealizerError, match=rf"realizer\.toml:3: pronunciations: '.*': .*{cause}"):
        Realizer(file)
