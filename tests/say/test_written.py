"""Text as it is really written: what is spoken, performed and left out, however it is cut."""

import json
import random
import re
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from say.test_reading import read, shown
from say.test_saying import said, word_at, words
from say.written import PROSE, READ
from sounds import Parrot
from stage import Stage, block, ms, speech

from realizer import save
from realizer.lexicon.lexicon import shipped_lexicon
from realizer.say.reader import Reader
from realizer.say.source import Source

pytestmark = pytest.mark.together

FAULTS = [json.loads(line) for line in Path(__file__).with_name("written.jsonl").read_text("utf-8").splitlines()]
WARNINGS = {
    "```": "a block of code is not read aloud",
    "<prosody": "this voice cannot do <prosody rate>; those words are spoken without it",
}
TEXTS = [*(text for text, _ in READ), *PROSE, *(case["text"] for case in FAULTS)]


def with_voice(voice, fps=2):
    stage = Stage(fps=fps)
    stage.add_voice("own", voice)
    stage.add_character("default", voice="own")
    return stage


def cues(stage, folder):
    save(stage.realizer, stage.ticks, folder / "a.vtt")
    return re.sub("<.*?>", "", (folder / "a.vtt").read_text("utf-8")).splitlines()[3::3]


def gaps(stage):
    """The silences of more than 0.45 s, at either end of the utterance too."""
    loud = np.flatnonzero(stage.audio) / 24_000
    lengths = np.diff([0, *loud, stage.at("u:end")])
    return list(lengths[lengths > 0.45])


@pytest.mark.parametrize("case", FAULTS, ids=lambda case: case["kind"])
def test_a_users_voice_gets_only_what_is_to_be_heard(case, tmp_path):
    stage = with_voice(voice := Parrot())
    if case.get("via") == "bml":
        stage.play(block(speech(case["text"])))
    else:
        said(case["text"], stage=stage, auto=False)
    heard = " ".join(voice.asked)
    assert [each for each in case["must_say"] if not any(one in heard for one in each.split("|"))] == []
    assert [each for each in case["must_not_say"] if each in heard] == []
    assert len(voice.asked) >= case.get("sentences", 1)
    expected = [warning for cause, warning in WARNINGS.items() if cause in case["text"]]
    assert [warning["message"] for warning in stage.warnings] == expected
    if "pause" in case:
        assert gaps(stage) == pytest.approx([case["pause"]], abs=0.02)
    if "performs" in case:
        assert stage.points(f"u:{case['performs']}.1")
    if "one_cue" in case:
        assert any(case["one_cue"] in cue for cue in cues(stage, tmp_path))


@pytest.mark.parametrize(("text", "clauses"), READ)
def test_what_a_model_writes_beside_its_answer_is_not_read(text, clauses):
    reader = read(text)
    assert "|".join(map(shown, reader.clauses)) == clauses
    assert [warning for warning in reader.warnings if "block of code" not in warning] == []


@pytest.mark.parametrize("text", PROSE)
def test_prose_that_looks_like_markup_is_read(text):
    reader = read(text)
    assert (" ".join(map(shown, reader.clauses)), reader.warnings) == (text, [])


@pytest.mark.parametrize(
    ("text", "clauses", "warning"),
    [
        ("So [wobble] it is", "So it is", "unknown tag 'wobble'"),
        ("So [nod, wobble] it is", "So <nod>it is", "unknown tag 'wobble'"),
        ("So [gesture: wobble] it is", "So it is", "unknown tag"),
        ('It gave {"rain": true} today', "It gave today", "JSON is not read aloud"),
        ("Wait. <tool_call>f(1)", "Wait.", "</tool_call> is missing"),
        ("So [pause 40] [pause 40] yes", "So|yes", "at most 60 s"),
        ('So <break time="soon"/> yes', "So|yes", "a usual break is made"),
        ('So <phoneme ph="a">yes', "So yes", "</phoneme> is missing"),
        ('So <prosody rate="odd">yes</prosody>', "So yes", 'rate="odd"'),
    ],
)
def test_what_may_have_been_meant_for_the_listener_is_left_out_with_a_warning(text, clauses, warning):
    reader = read(text)
    assert "|".join(map(shown, reader.clauses)) == clauses
    assert [warning in each for each in reader.warnings] == [True]


def result(pieces, *, stalls=False):
    reader = Reader(shipped_lexicon())
    for piece in pieces:
        reader.read(piece, final=False)
        if stalls and reader.waits_at_a_stop:
            reader.flush()
    reader.read("", final=True)
    while reader.is_behind:
        reader.go_on()
    return reader.clauses, reader.warnings


def without_breaks(clauses):
    """A stop that has waited ends its clause, so what is left to compare is the letters and what goes with them."""
    letters = [c for clause in clauses for c in shown(clause) if c.isalnum() or c in "<>"]
    return letters, [clause.silence for clause in clauses if clause.silence is not None]


@pytest.mark.parametrize("seed", range(2))
def test_neither_cuts_nor_waits_change_what_is_read(seed):
    chance = random.Random(seed)
    mixed = [chance.choice(["", " ", "\n"]).join(chance.sample(TEXTS, 2))[chance.randrange(9) :] for _ in range(50)]
    for text in [*TEXTS[seed::2], *mixed]:
        cuts = sorted(chance.choices(range(len(text)), k=4))
        whole = result([text])
        assert result(text) == result(text[a:b] for a, b in pairwise([0, *cuts, None])) == whole, text
        clauses, warnings = result(text, stalls=True)
        assert (without_breaks(clauses), warnings) == (without_breaks(whole[0]), whole[1]), text


def test_a_stream_that_stalls_inside_markup_speaks_none_of_it():
    pieces = [
        "Wait.",
        "<tool",
        '_call>{"q": "a.',
        ' b"}</tool_call> It is.<sub alias="N',
        'o. 1">x</sub> "Go.',
        '" Now',
    ]
    voices = Parrot(), Parrot()
    said(*pieces, between=1, stage=with_voice(voices[0]))
    said("".join(pieces), stage=with_voice(voices[1]))
    assert voices[0].asked == voices[1].asked == ["Wait.", "It is.", 'No. 1 "Go."', "Now"]


def test_an_address_that_stalls_after_its_dot_keeps_the_dot():
    said("See example.", "com/help now.", "be quick.", between=1, stage=with_voice(voice := Parrot()))
    assert voice.asked == ["See example.", ".com now.", "be quick."]


def test_an_answer_does_not_wait_after_a_thought_that_was_opened_twice():
    assert len(read("<think>", "<think>\nHm.</think>Yes, and", final=False).clauses) == 1


def test_a_thought_with_no_opening_is_left_out_as_far_as_it_has_not_been_spoken():
    assert [word for word, *_ in words(said("They greet. " * 200 + "</think>Hello."))] == ["Hello."]
    stage = said("Hm, ", "they greet</think>\n", "Hello.", between=1)
    assert [word for word, *_ in words(stage)] == ["Hm,", "Hello."]
    assert ["no <think>" in warning["message"] for warning in stage.warnings] == [True]


@pytest.mark.parametrize(
    "text",
    [
        "It (which is,",
        "Thoughts come,",
        "Action is good,",
        "Or {a,",
        "So x < 5,",
        "A List<int> is,",
        "we cite,",
        "[nod] So,",
    ],
)
def test_prose_waits_for_no_lookahead(text):
    assert len(read(f"{text} ", final=False).clauses) == 1


@pytest.mark.parametrize(("opening", "closing"), [("<think>", "</think>"), ('{"name": "', '"}'), ("```\n", "```")])
def test_a_long_thought_is_not_searched_again_for_each_piece(opening, closing):
    source = Source(opening + "a b. " * 1000)
    reader = Reader(shipped_lexicon())
    reader.read(source.text, final=False)
    reader.source.text = opening + closing + source.text[len(opening + closing) :]  # Seen only by a second search.
    reader.read(f"No. {closing}Yes.", final=True)
    while reader.is_behind:
        reader.go_on()
    assert [clause.text for clause in reader.clauses] == ["Yes."]


@pytest.mark.parametrize("voice", [None, Parrot])
def test_a_pause_lasts_as_long_as_it_says_at_either_end_too(voice):
    text = '[pause 1.5] One. [pause] Two, [pause 700ms] now <break strength="x-strong"/> no. [pause 1][pause 0.25s]'
    stage = said(text, stage=with_voice(voice()) if voice else Stage(fps=2))
    stage.assert_clean()
    assert gaps(stage) == pytest.approx([1.5, 0.5, 0.7, 1.0, 1.25], abs=0.02)


def test_phonemes_are_said_in_place_of_the_word_as_in_bml():
    text = 'The <phoneme alphabet="ipa" ph="kweɪ">quay</phoneme>'
    tagged, plain, bml = said(text, auto=False), said("The quay", auto=False), Stage(fps=20).play(block(speech(text)))
    assert (tagged.warnings, bml.warnings, words(tagged)[1][0]) == ([], [], "quay")
    assert np.array_equal(tagged.audio, bml.audio)
    assert not np.array_equal(tagged.audio, plain.audio)


def test_prosody_holds_over_clauses_until_it_is_closed():
    slow, usual = said('<prosody rate="x-slow">One, two,</prosody> three, four'), said("One, two, three, four")
    lengths = [np.diff([m["globalTime"] for m in stage.messages("wordProgress")]) for stage in (slow, usual)]
    assert list(lengths[0] > lengths[1] + 0.05) == [True, True, False]


def test_a_mood_comes_when_speech_reaches_it_and_lasts():
    stage = said("It was a fine day, and then [mood sad] it rained. [mood soggy] Yes.", auto=False)
    styled = Stage(fps=20)
    styled.set_style(mood="sad")
    assert ["unknown mood 'soggy'" in warning["message"] for warning in stage.warnings] == [True]
    assert stage.at("u:mood.1:start") == ms(word_at(stage, "it"))
    assert stage.frame_at(word_at(stage, "then")).face["browInnerUp"] == 0
    assert stage.play(seconds=3).frames[-1].face == pytest.approx(styled.play(seconds=1).frames[-1].face)
    assert all(tag in stage.prompt() for tag in ("[pause 1.5]", "[mood NAME]", "tired"))


def test_speech_waits_for_no_gesture_which_comes_as_soon_as_it_can_at_full_size():
    early, late = (
        said(text, auto=False) for text in ("[wave] Hello, you.", "Well, it is good to see you, [wave] friend.")
    )
    assert (word_at(early, "Hello,"), early.at("u:wave.1:start")) == (0, 0)
    assert late.at("u:wave.1:stroke") == ms(word_at(late, "friend."))
    assert word_at(late, "friend.") == ms(word_at(said("Well, it is good to see you, friend."), "friend."))
    assert early.path("r_wrist")[:, 1].max() == pytest.approx(late.path("r_wrist")[:, 1].max(), abs=0.005)


@pytest.mark.parametrize("pauses", [False, True])
def test_early_gestures_that_need_the_same_arms_come_one_after_the_other(pauses):
    stage = Stage(fps=20)
    stage.say("[welcome] Hi, [clap] good [cheer] yes!", id="u")
    if pauses:
        stage.play(seconds=0.1).pause()
        stage.play(seconds=1).resume()
    stage.play().assert_clean()
    assert min(np.diff([stage.at(f"u:{name}.1:stroke") for name in ("welcome", "clap", "cheer")])) >= 0.3


@pytest.mark.parametrize(
    "sentences",
    [
        ["Ask Mrs. J. Lee at 9 a.m. in room No. 4, e.g. today.", "Will you?"],
        ["ሰላም ነው።", "Τι κάνεις;", "नमस्ते।", "Բարև ձեզ:", "สวัสดีครับ", "ยินดีต้อนรับ"],
    ],
)
def test_speech_and_subtitles_break_at_the_same_stops(sentences, tmp_path):
    text, voices = " ".join(sentences), (Parrot(), Parrot())
    said(text, stage=with_voice(voices[0]))
    with_voice(voices[1]).play(block(speech(text)))
    shown_only = Stage(fps=2).play(block(f'<bmlt:text id="t">{text}</bmlt:text>'))
    assert voices[0].asked == voices[1].asked == cues(shown_only, tmp_path) == sentences
