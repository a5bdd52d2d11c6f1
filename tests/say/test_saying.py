"""`Realizer.say`, on frames and feedback."""

import io
import random
import re
import threading
import wave
from itertools import pairwise

import numpy as np
import pytest
from sounds import Parrot
from stage import GESTURE, Stage, block, finger_error, ms, speech

from realizer import BmlError, Config, RealizerError
from realizer.engine.api import world_of
from realizer.engine.commands import Commands
from realizer.engine.stepping import step_worlds
from realizer.lexicon.lexicon import shipped_lexicon

pytestmark = pytest.mark.together

STORY = "Well, that depends. If it stays dry, we can walk to the old mill; it takes an hour. Shall we go?"
TAGGED = "[wave] Hello, Dr. Lee! It is **3.50** [nod] today 😮‍💨 and *smiles* over [point bluebox] there. Bye 👋🏽"


def said(*pieces, between=0, stage=None, **options):
    stage = stage or Stage(fps=20)
    for piece in pieces:
        stage.say(piece, id="u", final=False, **options)
        stage.play(seconds=between)
    stage.say("", id="u")
    return stage.play()


def words(stage):
    return [(m["word"], m["index"], m["offset"]) for m in stage.messages("wordProgress")]


def word_at(stage, word):
    return next(m["globalTime"] for m in stage.messages("wordProgress") if m["word"] == word)


def behaviors(stage):
    return sorted(m["id"] for m in stage.messages("syncPointProgress") if m["id"].endswith(":start"))


def silences(stage):
    loud = np.flatnonzero(np.abs(stage.audio) > 300) / 24_000
    return loud[0], np.diff(loud).max()


def wav(samples):
    data = io.BytesIO()
    with wave.open(data, "wb") as file:
        file.setparams((1, 2, 24_000, 0, "NONE", ""))
        file.writeframes(samples.tobytes())
    return data.getvalue()


def test_an_utterance_is_told_as_one_block_with_one_speech():
    stage = Stage()
    receipt = stage.say(STORY, id="u")
    stage.play().assert_clean()
    stage.assert_smooth()
    stage.assert_blocks("u")
    messages = stage.messages()
    assert {m["id"].partition(":")[0] for m in messages} == {"u"}
    assert [m["seq"] for m in messages] == list(range(1, len(messages) + 1))
    assert messages[-1]["id"] == "u:end"
    assert [(word, index) for word, index, _ in words(stage)] == [(w, i) for i, w in enumerate(STORY.split())]
    assert all(STORY.startswith(word, offset) for word, _, offset in words(stage))
    assert receipt.prediction.global_end == ms(stage.at("u:end"))
    for name, points in receipt.prediction.behaviors.items():
        assert {point: stage.progress(f"u:{name}:{point}")["time"] for point in points} == ms(points)


def test_tags_put_their_strokes_on_the_next_word():
    stage = said(TAGGED, stage=Stage())
    stage.assert_clean()
    stage.assert_smooth()
    assert " ".join(word for word, *_ in words(stage)) == "Hello, Dr. Lee! It is 3.50 today and over there. Bye"
    strokes = {"nod.1:stroke": "today", "smile.1:attackPeak": "over"}
    for point, word in (strokes | {"pointing.1:stroke": "there.", "content.1:attackPeak": "and"}).items():
        assert stage.at(f"u:{point}") == ms(word_at(stage, word))
    assert finger_error(stage.frame_at(word_at(stage, "there.")), np.array([1.0, 1.2, 1.5]), "l") < 5
    stage.assert_order("u:wave.2", GESTURE)
    assert stage.at("u:wave.2:stroke") > stage.at("u:speech:end")


@pytest.mark.parametrize("seed", range(6))
def test_pieces_cut_anywhere_give_the_words_and_gestures_of_the_whole(seed):
    text, chance = [TAGGED, STORY][seed % 2], random.Random(seed)
    cuts = sorted(chance.sample(range(len(text)), 30))
    pieces = [text[a:b] for a, b in pairwise([0, *cuts, None])]
    whole, cut = said(text, stage=Stage(fps=2)), said(*pieces, between=0.1, stage=Stage(fps=10))
    cut.assert_clean()
    cut.assert_blocks("u")
    assert (words(cut), behaviors(cut)) == (words(whole), behaviors(whole))


def test_it_speaks_at_the_first_comma_and_goes_on_with_no_gap():
    streamed = said(*(STORY[at : at + 4] for at in range(0, len(STORY), 4)), between=0.05)
    first, longest = silences(streamed)
    assert first == pytest.approx(0.05, abs=0.02)
    assert longest < 0.42
    whole = said(STORY, auto=False)
    assert word_at(streamed, "go?") - word_at(streamed, "Well,") == ms(word_at(whole, "go?") - word_at(whole, "Well,"))
    assert behaviors(whole) == ["u:speech:start"]
    assert {"u:auto_ask.1:start", "u:auto_raise_brows.1:start"} <= set(behaviors(streamed))


def test_a_long_text_is_planned_as_it_goes():
    stage = Stage(fps=2)
    assert stage.say(f"{STORY} " * 9, id="u").prediction.global_end is None
    stage.play().assert_clean()
    assert len(words(stage)) == 9 * len(STORY.split())
    assert silences(stage)[1] < 0.42


def test_a_long_text_is_read_a_part_at_a_time_and_to_its_end():
    stage = Stage(fps=5)
    assert stage.say("One" + " " * 9_000 + "two [what] three." + " " * 2_000, id="u").warnings == []
    stage.play().assert_blocks("u")
    assert ([word for word, *_ in words(stage)], len(stage.warnings)) == (["One", "two", "three."], 1)


def test_an_answer_in_markdown_is_spoken_with_no_gap():
    text = (
        "## Steps 🚀\n1. **Run** `go`:\n```sh\ngo [x]\n```\n2. See https://a.org/b → $3.50\n\n| 你好 | Мир |\n|--|--|\n"
    )
    stage = said(*re.findall("(?s).{1,4}", text), between=0.05)
    assert " ".join(word for word, *_ in words(stage)) == "Steps 1. Run go: 2. See a.org $3.50 你好 Мир"
    assert all(text.startswith(word[0], offset) for word, _, offset in words(stage))
    assert [warning["message"] for warning in stage.warnings] == ["a block of code is not read aloud"]
    assert silences(stage)[1] < 0.45


def test_an_emoji_may_stand_for_a_face_with_a_posture_or_a_gesture():
    stage = Stage(fps=1)
    for tags, sign in {tags: sign for sign, tags in shipped_lexicon().text.signs.items() if len(tags) > 1}.items():
        receipt = stage.say(f"{sign} Yes.")
        assert receipt.warnings == []
        assert {f"{tag}.1" for tag in tags} <= set(receipt.prediction.behaviors)
        stage.interrupt()


def test_a_stream_that_stalls_is_spoken_as_far_as_it_goes_and_at_last_ended():
    stage = Stage(fps=4)
    stage.say("Let me see.", id="u", final=False)
    assert len(words(stage.play())) == 3
    stage.say(" It is", id="u", final=False)
    stage.say("Next.", id="v")
    assert stage.play().blocks("end") == []
    stage.play(seconds=61).play().assert_blocks("u", "v")
    assert [word for word, *_ in words(stage)][3:] == ["It", "is", "Next."]
    assert ["final" in warning["message"] for warning in stage.warnings] == [True]


def test_utterances_queue_behind_speech_but_not_behind_a_gaze():
    stage = Stage(fps=10)
    stage.perform(block('<gaze id="g" target="camera" end="12"/>', "look"))
    stage.perform(block(speech("First."), "first"))
    stage.say("Second, ", id="u", final=False)
    stage.say("[nod] Third.", id="v")
    stage.perform(block(speech("Fourth."), "last", 'bmla:appendAfter="v"'))
    stage.play(seconds=2).say("and more.", id="u")
    stage.play().assert_clean()
    assert [word for word, *_ in words(stage)] == ["First.", "Second,", "and", "more.", "Third.", "Fourth."]
    assert stage.blocks("end") == ["first", "u", "v", "last", "look"]
    order = [m["id"] for m in stage.messages() if m["type"] != "predictionFeedback"]
    assert order[order.index("u:end") + 1] == "v:start"


@pytest.mark.parametrize(
    "interrupt",
    [
        lambda stage: stage.interrupt(),
        lambda stage: stage.interrupt("u"),
        lambda stage: stage.perform(block("", "new", 'composition="REPLACE"')),
        lambda stage: stage.perform(block('<bmla:interrupt id="i" target="u"/>', "new")),
    ],
)
def test_an_interruption_tells_what_was_heard_and_later_pieces_are_discarded(interrupt):
    text, stage = f"[nod] {STORY}", Stage(fps=20)
    stage.say(text, id="u", final=False)
    while not any(word == "walk" for word, *_ in words(stage)):
        stage.play(seconds=0.05)
    interrupt(stage)
    stopped = stage.time
    stage.play(seconds=0.1).say(" More, and", id="u", final=False)
    stage.say(" more.", id="u")
    stage.play().assert_clean()
    (cut,) = stage.messages("speechCut")
    assert (cut["id"], cut["heard"], cut["unheard"]) == ("u:speech", *text.replace("walk", "|walk").split("|"))
    assert (stage.progress("u:end")["status"], stage.at("u:speech:end")) == ("INTERRUPTED", ms(stopped))
    assert not stage.audio[round((stopped + 0.01) * 24_000) :].any()
    stage.ticks.clear()
    assert words(said("Again.", stage=stage)) == [("Again.", 0, 0)]


def test_a_cut_between_clauses_in_the_queue_and_after_the_last_word():
    stage = Stage(fps=10)
    stage.say("One, two", id="u", final=False)
    stage.say("Never.", id="v")
    stage.play().interrupt()
    stage.say("Bye [wave]", id="w")
    stage.play(seconds=0.9).interrupt()
    cuts = [(m["id"], m["heard"], m["unheard"]) for m in stage.play().messages("speechCut")]
    assert cuts == [("u:speech", "One,", " two"), ("v:speech", "", "Never.")]
    assert [stage.progress(f"{id}:end")["status"] for id in "uvw"] == ["INTERRUPTED", "REVOKED", "INTERRUPTED"]


def test_a_pause_holds_pieces_that_come_meanwhile():
    stage = Stage(fps=10)
    stage.say(STORY[:50], id="u", final=False)
    stage.play(seconds=0.7).pause()
    stage.say(STORY[50:], id="u")
    stage.play(seconds=4).resume()
    stage.play().assert_clean()
    assert [word for word, *_ in words(stage)] == STORY.split()
    assert not stage.audio[round(1.4 * 24_000) : round(4.7 * 24_000)].any()


def test_faulty_tags_cost_only_themselves():
    stage = Stage(fps=5)
    receipt = stage.say("So [wvae] it is [point door] there & <here>.", id="u", auto=False)
    assert [(w.id, w.warning) for w in receipt.warnings] == [
        ("u", "CANNOT_CREATE_BEHAVIOR"),
        ("u:pointing.1", "NO_SUCH_TARGET"),
    ]
    assert [word for word, *_ in words(stage.play())] == ["So", "it", "is", "there", "&", "<here>."]


def test_every_name_in_the_prompt_is_a_tag_that_plays():
    stage = Stage(fps=1)
    stage.set_target("door", (1, 1, 2))
    _, *lists, targets = stage.prompt().splitlines()
    names = [name for line in lists for name in line.partition(": ")[2].split(", ")]
    assert {"nod", "wave", "smile"} <= set(names)
    assert "door" in targets
    for name in names:
        receipt = stage.say(f"[{name}] Yes.")
        assert (receipt.warnings, f"{name}.1" in receipt.prediction.behaviors) == ([], True)
        stage.interrupt()


def test_pieces_with_no_id_belong_together_and_nothing_is_an_utterance_too():
    stage = Stage(fps=5)
    ids = [stage.say("One ", final=False).id, stage.say("two.").id, stage.say("").id]
    assert ids[0] == ids[1] != ids[2]
    stage.play().assert_blocks(*ids[1:])


def test_what_cannot_be_taken_is_refused_and_the_utterance_goes_on():
    stage = Stage(fps=5)
    stage.say("One, ", id="u", final=False)
    for cause, call in {
        "at most": {"text": "x" * 100_001},
        "unknown audio asset": {"audio": "none.wav"},
        "need the audio": {"words": [("a", 0, 1)]},
        "start, end": {"audio": b"x", "words": [("a", 0)]},
        "one word": {"id": "a b"},
        "colon": {"id": "a:b"},
    }.items():
        with pytest.raises(RealizerError, match=cause):
            stage.say(**{"text": "No.", "id": "u", **call})
    stage.say("two.", id="u")
    with pytest.raises(BmlError, match="duplicate id"):
        stage.say("No.", id="u")
    assert [word for word, *_ in words(stage.play())] == ["One,", "two."]
    stage.assert_blocks("u")


def test_pieces_bring_their_own_audio_with_word_times_or_text_or_neither():
    recording = Stage(fps=5).play(block(speech("Over there, by the door.")))
    sound, stage = recording.audio, Stage(fps=20)
    stage.add_asset("door.wav", wav(sound))
    times = [("Over", 0.0, 0.2), ("there", 0.3, 0.5), ("by", 0.7, 0.8), ("the", 0.85, 0.9), ("door", 1.0, 1.2)]
    stage.say("Over there, by the [nod] door. ", id="u", final=False, audio=wav(sound), words=times)
    stage.say("Over there, by the door.", id="u", final=False, audio="door.wav")
    stage.say("", id="u", audio="door.wav")
    stage.play().assert_clean()
    start, length = stage.at("u:speech:start"), len(sound) / 24_000
    assert stage.at("u:nod.1:stroke") == ms(start + 1.0)
    assert stage.at("u:speech:end") == pytest.approx(start + 3 * length, abs=0.02)
    aligned = [m["globalTime"] - start - length for m in stage.messages("wordProgress")[5:]]
    assert aligned == pytest.approx([m["globalTime"] for m in recording.messages("wordProgress")], abs=0.06)
    assert max(frame.face["jawOpen"] for frame in stage.frames_between(start + 2.1 * length, 99)) > 0.1


def test_corrupt_audio_gives_one_warning_and_the_voice_stands_in():
    stage = Stage(fps=5)
    assert len(stage.say("Hello.", id="u", audio=b"RIFFnonsense").warnings) == 1
    assert words(stage.play()) == [("Hello.", 0, 0)]


@pytest.mark.parametrize("heard", ["", "One, two."])
def test_a_voice_that_fails_ends_the_utterance_with_one_warning_and_the_next_works(heard):
    class Failing(Parrot):
        def speak(self, text):
            if "fail" in text:
                raise ConnectionError("no credit left")
            return super().speak(text)

    stage = Stage(fps=5)
    stage.add_voice("own", Failing())
    stage.add_character("default", voice="own")
    stage.say(f"{heard} fail, fail again, three, ", id="u", final=False)
    stage.play().say("four.", id="u")
    stage.say("Next.", id="v")
    stage.play().assert_blocks("u", "v")
    assert ["no credit left" in warning["message"] for warning in stage.warnings] == [True]
    assert [word for word, *_ in words(stage)] == [*heard.split(), "Next."]
    assert [(m["heard"], m["unheard"]) for m in stage.messages("speechCut")] == [(heard, " fail, fail again, three, ")]


def test_a_tag_has_its_time_to_prepare_though_the_voice_is_late():
    stage, voice = Stage(fps=10), Parrot()
    stage.add_voice("own", voice)
    stage.add_character("default", voice="own")
    stage.say("Well, that is how it goes, ", id="u", final=False)
    stage.play(seconds=0.5)
    world, made = world_of(stage.realizer), threading.Event()
    voice.speak = lambda text: made.wait(30) and Parrot().speak(text)
    Commands(world).say("[wave] goodbye.", id="u")  # As the service does, with no waiting.
    for _ in range(40):
        step_worlds([world])
    made.set()
    stage.play().assert_clean()
    assert stage.at("u:wave.1:start") == ms(word_at(stage, "goodbye."))
    assert stage.at("u:wave.1:stroke") - stage.at("u:wave.1:start") > 0.8


def test_a_users_text_binding_lies_over_ours(tmp_path):
    own = '<textbinding><Sign text="🙂 yay" tags="wink nod"/>\n<Rule tag="{}" words="cat"/></textbinding>'
    (tmp_path / "text.xml").write_text(own.format("tilt"), "utf-8")
    stage = said("🙂 So, yes it is a wonderful cat!", stage=Stage(Config(bindings=tmp_path), fps=5))
    assert behaviors(stage) == ["u:auto_tilt.1:start", "u:nod.1:start", "u:speech:start", "u:wink.1:start"]
    (tmp_path / "text.xml").write_text(own.format("tlit"), "utf-8")
    with pytest.raises(RealizerError, match=r"text.xml:2: unknown tag 'tlit' \(did you mean 'tilt'"):
        Stage(Config(bindings=tmp_path))


@pytest.mark.parametrize("sign", ["😉", ";-)"])
def test_a_sign_is_a_lexeme_in_bml_too(sign):
    stage = Stage(fps=1).play(block(f'<faceLexeme id="f" lexeme="{sign}"/>'), seconds=1)
    assert stage.frames[0].face["eyeBlinkLeft"] == 1


def test_a_sign_is_a_pose_in_bml_too():
    posture = '<posture id="p"><pose part="ARMS" lexeme="{}"/></posture>'
    emoji, named = (Stage(fps=1).play(block(posture.format(name)), seconds=2) for name in ("🙄", "ARMS_CROSSED"))
    assert emoji.path("r_wrist") == pytest.approx(named.path("r_wrist"))


def test_bml_refers_to_the_points_of_an_utterance_that_still_grows():
    stage = Stage(fps=10)
    stage.say("[nod] One, ", id="u", final=False, auto=False)
    events = '<wait id="a" duration="1" start="u:nod.1:stroke"/><wait id="b" duration="1" start="u:speech:end"/>'
    stage.play(block(events), seconds=2).say("two, three.", id="u")
    stage.play().assert_clean()
    assert stage.at("bml1:a:start") == ms(stage.at("u:nod.1:stroke"))
    assert stage.at("bml1:b:start") == ms(stage.at("u:speech:end"))
    assert stage.at("u:speech:end") > word_at(stage, "three.")


def test_a_block_that_interrupts_an_utterance_has_the_voice_at_once():
    stage = Stage(fps=10)
    stage.say(STORY, id="u")
    stage.play(seconds=0.2).play(block('<bmla:interrupt id="i" target="u"/>' + speech("Stop.")))
    stage.assert_clean()
    assert [word for word, *_ in words(stage)] == ["Well,", "Stop."]


def test_a_block_is_planned_though_a_clause_has_just_become_due():
    stage = Stage(fps=4)
    stage.perform(block(speech("Next."), "warm"))
    stage.interrupt()
    stage.say("A clause that no other test has put in the cache.", id="u", final=False)
    stage.step()  # The full stop has now waited long enough.
    assert stage.perform(block(speech("Next."), "next", 'bmla:appendAfter="u"')).warnings == []
    stage.say("", id="u")
    assert words(stage.play())[-1][0] == "Next."


def test_feedback_comes_in_the_same_ticks_whether_or_not_the_speech_was_cached():
    def ticks():
        stage = Stage(fps=8)
        stage.say("Quince and medlar.", id="u", final=False)
        stage.play().say("", id="u")
        return [[message.to_dict() for message in tick.feedback] for tick in stage.play().ticks]

    assert ticks() == ticks()


@pytest.mark.parametrize("ending", [lambda stage: stage.say("lo.", id="u"), lambda stage: stage.interrupt("u")])
def test_bml_may_refer_to_the_start_of_speech_before_there_is_a_clause(ending):
    stage = Stage(fps=5)
    stage.say("Hel", id="u", final=False)
    ending(stage.play(block('<head id="n" lexeme="NOD" start="u:speech:start"/>'), seconds=1))
    stage.play().assert_clean()
    assert stage.at("bml1:n:start") == ms(1)


def test_a_clause_that_waits_for_its_voice_holds_up_no_block_without_speech():
    stage, voice, made = Stage(fps=5), Parrot(), threading.Event()
    stage.add_voice("own", voice)
    stage.add_character("default", voice="own")
    voice.speak = lambda text: made.wait(30) and Parrot().speak(text)
    world = world_of(stage.realizer)
    Commands(world).say("Hello there.", id="u")
    is_planned = world.submit(block('<head id="n" lexeme="NOD"/>')).receipt.done()
    made.set()
    assert is_planned


@pytest.mark.parametrize(
    ("other", "spoken"),
    [
        (block('<bmla:interrupt id="i" target="u" include="speech"/>'), []),
        (block(speech("Stop.", "speech"), attributes='composition="MERGEANDREPLACE"'), ["Stop."]),
        (block(speech("Stop.", "speech"), attributes='composition="REMOVEANDREPLACE"'), ["Stop."]),
    ],
)
def test_stopping_the_speech_of_an_utterance_cuts_all_of_it(other, spoken):
    stage = Stage(fps=10)
    stage.say(STORY, id="u")
    stage.play(seconds=0.3).play(other).assert_clean()
    assert [word for word, *_ in words(stage)] == ["Well,", *spoken]
    assert [(m["heard"], m["unheard"]) for m in stage.messages("speechCut")] == [(STORY[:5], STORY[5:])]
    assert (stage.at("u:speech:end"), stage.progress("u:end")["status"]) == (ms(0.3), "INTERRUPTED")


def test_the_volume_of_an_utterance_is_not_changed_for_one_clause_alone():
    stage = Stage(fps=5)
    stage.say(STORY, id="u")
    with pytest.raises(BmlError, match="unknown parameter 'volume'"):
        stage.perform(block('<bmlt:setparameter id="p" target="u:speech" parameter="volume" endvalue="0"/>'))


def test_behaviors_that_have_ended_leave_room_for_later_clauses():
    stage = Stage(Config(limits={"behaviors_in_world": 4}), fps=2)
    stage.say("[nod, smile, wave] One. ", id="u", final=False)
    stage.play().say("[nod] Two.", id="u")
    stage.play().assert_clean()
    assert [word for word, *_ in words(stage)] == ["One.", "Two."]


def test_the_queue_closes_up_when_an_utterance_in_it_is_interrupted():
    stage = Stage(fps=5)
    for name, text in {"a": "One, two.", "b": "Never.", "c": "Three."}.items():
        stage.say(text, id=name)
    stage.play(seconds=0.2).interrupt("b")
    stage.play().assert_clean()
    assert [word for word, *_ in words(stage)] == ["One,", "two.", "Three."]


def test_a_clause_waits_for_speech_that_has_begun_in_a_gap_of_its_stream():
    stage = Stage(fps=5)
    stage.say("One, ", id="u", final=False)
    stage.play().play(block(speech("Just a moment.")), seconds=0.2).say("two.", id="u")
    stage.play().assert_clean()
    assert [word for word, *_ in words(stage)] == ["One,", "Just", "a", "moment.", "two."]
