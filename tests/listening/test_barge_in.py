"""A person talks over a character."""

import numpy as np
import pytest
from listening.room import STORY, Room, sound_of
from pytest import approx
from scipy.signal import fftconvolve
from sounds import spoken as recording
from stage import block, speech

from benchmarks import hearing
from benchmarks.hearing import ACKNOWLEDGEMENTS, OBJECTIONS, SPEECHES, silent_after, spoken

OBJECTION = "Could you speak more slowly?"


def telling(**options):
    room = Room(**options)
    room.say(STORY, id="story")
    return room


def missed(figures):
    return [figure for figure in figures if figure.missed]


def test_acknowledgements_and_sentences_are_told_apart():
    short, long = ([spoken(text) for text in texts] for texts in (ACKNOWLEDGEMENTS, OBJECTIONS))
    assert missed(hearing.barge_in_figures("espeak-ng", short, long)) == []


def test_so_are_those_of_people_while_its_own_voice_comes_back(corpus):
    assert missed(hearing.barge_in_figures("people", *hearing.voices_of_calls(corpus), echo=10 ** (-15 / 20))) == []


def test_its_own_voice_is_no_person():
    assert hearing.echo_failures("en-us") == 0


@pytest.mark.parametrize(("gain", "delay"), [(0.7, 0.03), (0.2, 0.45)])
def test_nor_is_it_through_a_room_and_a_loudspeaker_that_distorts(gain, delay):
    clean = telling().play().audio / 2**15
    response = np.random.default_rng(0).normal(size=9_600) * 0.001 ** np.linspace(0, 1, 9_600) / 30
    response[0] = 1
    echo = fftconvolve(np.tanh(3 * clean), response)
    room = telling().hears(delay, echo * gain * clean.std() / echo.std(), 1)
    assert room.activities == [] and room.words("story") == STORY.split()


@pytest.mark.parametrize("echo", [0, 0.18])
def test_a_person_is_heard_in_the_first_moments_of_its_first_speech(echo):
    onsets = (0.05, 0.2, 0.35, 0.5)
    rooms = [telling().hears(onset, OBJECTION, echo=echo) for onset in onsets]
    assert np.median([silent_after(room.ticks, onset) for room, onset in zip(rooms, onsets, strict=True)]) < 0.4
    assert all("interruption" in room.activities for room in rooms)


@pytest.mark.parametrize(("lost", "held_up"), [(0.04, 0), (0.2, 0), (0, 0.3)])
def test_nor_is_it_when_sound_is_lost_or_held_up(lost, held_up):
    echo = np.concatenate([np.zeros(2_880), telling().play().audio / 2**15 * 0.18])
    room, waiting = telling(), []
    for frame in range(len(echo) // 400):
        since = room.play(seconds=1 / 60).time % 2.5 if room.time > 2.4 else 1
        waiting += [echo[400 * frame : 400 * (frame + 1)]] * (since >= lost)
        while waiting and since >= held_up:
            room.hear(waiting.pop(0), 24_000)
    assert room.activities == []


@pytest.mark.parametrize("at", [0.3, 0.6, 0.9])
def test_a_sentence_is_no_backchannel_when_the_worlds_clock_stalls_in_it(at):
    room, sound = telling(), sound_of(0.3, OBJECTION, 1)
    for count, first in enumerate(range(0, len(sound), 400), 1):
        while room.time < count / 60 - 1e-6 and not at <= count / 60 < at + 0.6:
            room.play(seconds=1 / 60)
        room.hear(sound[first : first + 400], 24_000)
    assert room.play().activities == ["start", "interruption", "end"]


def test_when_the_headphones_are_pulled_out_it_hesitates_but_is_not_stopped():
    room = telling().hears(2).hears(25, echo=0.2)
    assert "interruption" not in room.activities and room.words("story") == STORY.split()


def test_after_a_backchannel_the_sound_goes_on_from_a_gap_between_words_and_nothing_jumps():
    whole, room = telling().play(), telling().hears(1.3, "Mm-hm.", 1).play()
    assert room.activities == ["start", "backchannel", "end"]
    assert room.words("story") == STORY.split() and room.progress("story:end")["status"] == "DONE"
    delays = np.subtract(*([m["globalTime"] for m in each.messages("wordProgress")] for each in (room, whole)))
    assert delays == approx(delays[-1] * (delays > 0.01), abs=1e-5) and delays[0] == 0 and 0.5 < delays[-1] < 1.5
    assert np.square(room.audio, dtype=float).sum() == approx(np.square(whole.audio, dtype=float).sum(), rel=0.005)
    room.assert_clean()
    room.assert_smooth()


def test_an_interruption_cuts_the_speech_where_it_paused_and_drops_what_was_to_follow():
    room = telling()
    room.say("And one more thing.", id="next")
    room.perform(block(speech("And another."), id="last", attributes='composition="APPEND"'))
    room.perform(block('<gaze id="g" target="bluebox" start="0" end="6"/>', id="looks"))
    room.perform(block(speech("Kept for later."), id="kept", attributes='bmla:preplan="true"'))
    room.hears(1.3, OBJECTION, 1).play()
    (cut,) = (m for m in room.messages("speechCut") if m["id"] == "story:speech")
    assert room.activities == ["start", "interruption", "end"]
    assert cut["heard"].split() == room.words("story") and cut["heard"] + cut["unheard"] == STORY
    assert not room.audio[round(1.8 * 24_000) :].any()
    ends = {m["id"]: m["status"] for m in room.messages("blockProgress") if m["id"].endswith(":end")}
    assert ends == {"story:end": "INTERRUPTED", "next:end": "REVOKED", "last:end": "REVOKED", "looks:end": "DONE"}
    assert room.at("looks:g:end") == 6
    room.assert_smooth()


def test_a_reply_that_waits_for_the_turn_outlasts_an_interruption_and_no_backchannel_sets_it_off():
    room = telling().hears(0.5)
    room.perform(block(speech("Of course.", attributes='start="user:end"'), id="reply"))
    room.hears(0.5, "Yeah.", 2)
    assert room.words("reply") == []
    assert room.hears(OBJECTION, 2).words("reply") == ["Of", "course."]
    room.assert_clean()


def test_one_that_does_not_yield_only_reports():
    room, alone = telling(), telling().play()
    room.set_style(yields=False)
    room.hears(1, "Yeah.", 1, OBJECTION, 1).play()
    assert room.activities == ["start", "backchannel", "end", "start", "interruption", "end"]
    assert np.array_equal(room.audio[: len(alone.audio)], alone.audio) and room.messages("speechCut") == []


@pytest.mark.parametrize("kind", ["bml", "recording", "stream", "sentences"])
@pytest.mark.parametrize(("voice", "is_cut"), [("Right.", False), (OBJECTION, True)])
def test_every_kind_of_speech_gives_way(kind, voice, is_cut):
    def speaking():
        room, samples = Room(), recording(SPEECHES[0]).samples
        if kind == "bml":
            room.perform(block(speech(SPEECHES[0]) + '<gesture id="g" lexeme="BEAT" stroke="s:end - 1"/>'))
        elif kind == "sentences":
            for text in ("We open at nine.", "Yes.", "We close at five.", "Come early, if you can."):
                room.say(text)
        else:
            room.say(SPEECHES[0] * (kind == "recording"), audio=samples.tobytes(), sample_rate=24_000)
        return room

    room, whole = speaking().hears(1, voice, 1).play(), speaking().play()
    assert (
        silent_after(room.ticks, 1) < 0.5
        and bool(room.messages("speechCut") or not room.audio[48_000:].any()) == is_cut
    )
    energies = [np.square(each.audio, dtype=float).sum() for each in (room, whole)]
    assert energies[0] < 0.6 * energies[1] if is_cut else energies[0] == approx(energies[1], rel=0.01)
    room.assert_clean()


def test_an_answer_over_the_last_word_is_a_turn():
    room, question = Room(), "Would you like some coffee?"
    room.say(question)
    room.hears(Room().play(block(speech(question))).at("bml1:s:end") - 0.25, "Yes.", 1).play()
    assert room.activities == ["start", "end"] and room.messages("speechCut") == []


@pytest.mark.parametrize("kind", ["break", "sound"])
def test_an_answer_in_the_silence_at_the_end_of_a_speech_is_a_turn(kind):
    room, question = Room(), recording("Do you want tea?", "en-us")
    if kind == "break":
        room.perform(block(speech('Do you want tea? <break time="2s"/>')))
    else:
        room.say(audio=question.samples.tobytes() + bytes(96_000), sample_rate=24_000)
    assert room.hears(question.duration + 0.3, "Yes.", 1).activities == ["start", "end"]


def test_a_block_that_keeps_time_with_an_anticipator_gives_way_between_its_words():
    room = Room()
    room.add_anticipator("beat", "metronome", bpm=60)
    room.perform(block("".join(speech(str(n), f"s{n}", f'start="beat:tick{n}"') for n in range(1, 7))))
    room.hears(2.55, OBJECTION, 1).play()
    assert room.progress("bml1:end")["status"] == "INTERRUPTED" and room.words("bml1") == ["1", "2"]


def test_an_interruption_does_not_set_off_another_characters_answer():
    room = telling()
    room.add_character("anna", position=(1, 0, 0))
    room.perform(block(speech("Quite so.", attributes='start="story:speech:end"'), "answer", 'characterId="anna"'))
    assert room.hears(1, OBJECTION, 1).play().words("answer") == []


def test_a_speech_that_replaces_the_one_talked_over_gets_its_time():
    room, (first, rest) = telling(), np.split(sound_of(SPEECHES[0]), [12_000])
    room.hears(1, first).interrupt()
    room.say("Yes, go on.", id="remark")
    assert room.hears(rest[:16_000], 1).play().words("remark") == ["Yes,", "go", "on."]


def test_a_short_remark_in_the_persons_turn_is_spoken_and_a_long_one_gives_way():
    for text, is_cut in (("I see.", False), (STORY, True)):
        room, (first, rest) = Room(), np.split(sound_of(SPEECHES[0]), [24_000])
        room.hears(first).say(text, id="remark")
        room.hears(rest, 1).play()
        assert room.at("remark:speech:start") == approx(1, abs=0.02)
        assert bool(room.messages("speechCut")) == is_cut and len(room.words("remark")) >= 2


def test_a_pause_of_the_application_is_left_to_it():
    for pauses_at in (0, 4_800):
        room, (first, rest) = telling().hears(1), np.split(sound_of("All right."), [pauses_at])
        room.hears(first).pause()
        said = len(room.hears(rest, 1).words("story"))
        assert len(room.hears(2, OBJECTION, 1).words("story")) == said
        room.resume()
        assert room.play().words("story") == STORY.split()


def test_it_goes_on_if_the_microphone_stops_or_is_removed_while_it_is_paused():
    for removes in (False, True):
        room = telling().hears(1, sound_of(OBJECTION)[:9_600])
        if removes:
            room.remove_anticipator("user")
        assert room.play().words("story") == STORY.split()


def test_a_character_that_is_removed_or_replaced_while_it_is_paused_leaves_nothing_behind():
    for change in (lambda r: r.remove_character("default"), lambda r: r.add_character("default")):
        room, (first, rest) = telling(), np.split(sound_of(OBJECTION), [9_600])
        room.add_character("other", position=(1, 0, 0))
        change(room.hears(1, first))
        room.hears(rest, 1).play()
        assert room.activities[-1] == "end" and sorted(room.blocks("start")) == sorted(room.blocks("end"))
        room.assert_clean()


def test_music_of_its_own_is_not_stopped():
    room = Room()
    room.add_asset("tune", (8_000 * np.sin(np.arange(96_000) / 10)).astype("<i2").tobytes(), sample_rate=24_000)
    room.perform(block('<bmlt:audiofile id="a" fileName="tune"/>'))
    assert room.hears(1, OBJECTION, 2).activities == ["start", "end"] and room.at("bml1:a:end") == approx(4)
