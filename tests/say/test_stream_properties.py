"""Whatever is done to a streamed utterance, and in whatever order, its feedback stays true."""

import random

import numpy as np
import pytest
from say.test_audio_pieces import FILES
from sounds import RATE, spoken
from stage import Stage, block

TEXT = "Yes, it took a while, but [nod] then she said that it was not possible. Really?"


def played_at_random(seed):
    chance = random.Random(seed)
    stage = Stage(fps=chance.choice([5, 20, 60]), idle=chance.random() < 0.5, seed=seed)
    kind = chance.choice(["raw", "raw", "mp3", "webm", "streamed wav"])
    data, form = (spoken(TEXT).samples.tobytes(), {"sample_rate": RATE}) if kind == "raw" else (FILES[kind](TEXT), {})
    text, most, interrupts = TEXT, len(data) // chance.choice([2, 10, 60]), chance.random() < 0.4
    if chance.random() < 0.3:
        stage.say("First this.", id="before")
    stage.say(id="u", final=False)
    for number in range(10_000):
        if not (data or text):
            break
        (action,) = chance.choices(
            ["sound", "words", "wait", "pause", "resume", "bml", "cut"], [9, 6, 7, 1, 2, 0.3, 0.3]
        )
        if action == "sound" and data:
            size = chance.randint(1, most)
            stage.say(audio=data[:size], id="u", final=False, **form)
            data = data[size:]
        elif action == "words" and text:
            size = text.find(" ", chance.randint(0, 12)) + 1 or len(text)
            stage.say(transcript=text[:size], id="u", final=False)
            text = text[size:]
        elif action == "wait":
            stage.play(seconds=chance.choice([0.02, 0.2, 0.2, 0.7]))
        elif action == "bml":
            stage.perform(block('<gesture id="g" lexeme="WAVE"/>', id=f"b{number}"))
        elif action in ("pause", "resume") or (action == "cut" and interrupts):
            getattr(stage, "interrupt" if action == "cut" else action)()
    stage.say(id="u")
    stage.resume()
    return stage.play()


@pytest.mark.parametrize("seed", range(12))
def test_an_utterance_ends_once_with_its_words_in_order_and_its_sound_accounted_for(seed):
    stage = played_at_random(seed)
    words = [m for m in stage.messages("wordProgress") if m["id"] == "u:speech"]
    spelled, status = TEXT.replace("[nod] ", "").split(), stage.progress("u:end")["status"]
    assert [m["word"] for m in words] == spelled[: len(spelled) if status == "DONE" else len(words)]
    assert np.all(np.diff([m["globalTime"] for m in words]) >= 0)
    assert [m for m in stage.warnings if m["id"].startswith("u")] == []
    cuts = [m for m in stage.messages("speechCut") if m["id"] == "u:speech"]
    assert len(cuts) <= (status != "DONE") and all(TEXT.startswith(m["heard"] + m["unheard"]) for m in cuts)
    if status == "DONE" and "before" not in stage.blocks("end"):
        heard, sent = stage.audio.astype(float), spoken(TEXT).samples.astype(float)
        assert heard @ heard == pytest.approx(sent @ sent, rel=0.15)  # Codecs lose some.
