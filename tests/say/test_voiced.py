"""What `say` hands to a user's voice, and how it ends when that fails."""

import numpy as np
import pytest
from engine.test_head_start import Gated, Hurried
from serving import PATIENCE
from sounds import RATE, Parrot, audio_file, words_of
from stage import Stage, block, ms

from realizer.engine.api import world_of
from realizer.engine.commands import Commands
from realizer.engine.stepping import step_worlds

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


def test_tokens_that_come_quickly_make_whole_sentences_from_the_first():
    stage = with_voice(voice := Parrot())
    for token in f"{SENTENCE} {SENTENCE[6:]}".split():
        stage.say(f"{token} ", id="u", final=False)
        stage.play(seconds=0.1 * token.startswith(("you", "can")))
    stage.say("", id="u")
    stage.play().assert_clean()
    assert voice.asked == [SENTENCE, SENTENCE[6:]]
