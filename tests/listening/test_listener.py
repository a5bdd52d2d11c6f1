"""What a character does while a person or another character speaks."""

import numpy as np
import pytest
from listening.room import STORY, Room, monologue, sound_of
from pytest import approx
from sounds import spoken
from stage import block, degrees_between, eye_error, forward, speech

from benchmarks.hearing import SPEECHES
from realizer import RealizerError

PERSON = np.array([1.0, 1.6, 1.2])


def pair(**options):
    room = Room(**options)
    room.add_character("default", position=(0.7, 0, 0), heading=-0.6)
    room.add_character("ben", position=(-0.7, 0, 0), heading=0.6)
    return room


def test_it_looks_at_the_person_as_listeners_do_nods_and_goes_on_living():
    room = Room()
    room.set_target("user", PERSON)
    room.hears(0.5, monologue(8))
    frames = room.frames_between(1.5, room.time)
    errors = np.array([eye_error(frame, PERSON) for frame in frames[::3]])
    assert 0.8 < np.mean(errors < 3.5) < 0.99 and errors.max() > 5 and np.ptp(errors[errors < 3.5]) > 1
    assert np.median([degrees_between(forward(f, "skullbase"), PERSON - f.position("skullbase")) for f in frames]) < 20
    assert np.ptp([frame.root[0] for frame in frames]) > 0.005 and max(f.face["eyeBlinkLeft"] for f in frames) > 0.9
    nods = room.unasked("auto_nod")
    assert 4 <= len(nods) / (room.time / 60) <= 12 and min(np.diff(nods)) >= 1.4
    for nod in nods[:-1]:
        heights = [forward(frame, "skullbase")[1] for frame in room.frames_between(nod, nod + 0.5)]
        assert heights[0] - min(heights) > np.sin(np.radians(3))
    assert not room.audio.any()
    assert degrees_between(forward(room.play().play(seconds=1).frames[-1], "skullbase"), [0, 0, 1]) < 12
    room.assert_clean()
    room.assert_smooth()


@pytest.mark.parametrize("liveliness", [0, 1])
@pytest.mark.parametrize("backchannels", ["none", "nods", "voice"])
def test_the_style_says_which_backchannels_there_are(backchannels, liveliness):
    room = Room()
    room.set_style(backchannels=backchannels, liveliness=liveliness)
    room.set_style(mood="happy")
    room.hears(monologue(2), echo=0.2).play()
    nods, sounds = room.unasked("auto_nod"), room.unasked("auto_voice")
    assert bool(nods) == (backchannels != "none") and sounds == (nods if backchannels == "voice" else [])
    assert room.audio.any() == bool(sounds) and room.activities == ["start", "end"]
    assert len(room.unasked("auto_look")) == (backchannels != "none" or liveliness)
    room.assert_clean()


@pytest.mark.parametrize("echo", [0, 0.2])
@pytest.mark.parametrize("pause", [0.45, 0.5, 0.55, 0.6])
def test_its_mm_hm_does_not_hide_that_the_person_goes_on(pause, echo):
    room = Room()
    room.set_style(backchannels="voice")
    room.hears(1, SPEECHES[0], pause, SPEECHES[1], 2, echo=echo)
    assert room.unasked("auto_voice") and room.activities == ["start", "end"]


def test_the_style_can_stand_in_the_settings_and_outlasts_a_new_avatar(tmp_path):
    (file := tmp_path / "realizer.toml").write_text('[characters.default]\nbackchannels = "voice"\nyields = false\n')
    room = Room(file)
    room.add_character("default")
    assert room.hears(monologue(2), 1).unasked("auto_voice")
    room.say(STORY)
    assert "interruption" in room.hears(1, SPEECHES[0]).activities and room.messages("speechCut") == []
    file.write_text('[characters.default]\nbackchannels = "loud"\n')
    with pytest.raises(RealizerError, match=r"realizer.toml:2.*'none', 'nods' or 'voice'"):
        Room(file)


@pytest.mark.parametrize("style", [{"backchannels": "loud"}, {"backchannels": True}, {"yields": "no"}, {"yields": 0}])
def test_a_wrong_style_is_refused(style):
    with pytest.raises(RealizerError, match=f"'{next(iter(style))}' must be"):
        Room().set_style(**style)


@pytest.mark.parametrize("written", ["mm-hm", "Mm-hmm.", "Mhm!"])
def test_a_hum_is_not_spelled_out(written):
    symbols = "".join(phoneme.symbol for phoneme in spoken(written, "en-us").phonemes)
    assert set(symbols) - set("_ ") == {"m", "h"}


@pytest.mark.parametrize(
    "gaze", ['<gaze id="g" target="greensphere" start="0" end="4"/>', '<gazeShift id="g" target="greensphere"/>']
)
@pytest.mark.parametrize("sent_at", [0, 2])
def test_a_gaze_of_bml_outranks_the_look(gaze, sent_at):
    room, (first, rest) = Room(idle=False), np.split(monologue(2), [24_000 * sent_at])
    room.set_target("user", PERSON)
    room.hears(first).perform(block(gaze))
    room.hears(rest)
    assert max(eye_error(f, np.array([-1, 1.7, 1.5])) for f in room.frames_between(sent_at + 1, sent_at + 3)) < 1
    assert (eye_error(room.frames[-1], PERSON) < 1) == ("Shift" not in gaze)
    room.assert_clean()
    room.assert_smooth()


def test_bml_is_never_delayed_or_refused_for_a_backchannel():
    def interfering(at, act):
        room, (first, rest) = Room(), np.split(monologue(2), [round(at * 60) * 400])
        room.set_style(backchannels="voice", yields=False)
        act(room.hears(first))
        return room.hears(rest).play()

    nod = interfering(0, id).unasked("auto_nod")[0]
    body = speech("No.", attributes='start="0"') + '<head id="h" lexeme="SHAKE" start="0"/>'
    for act, point in [
        (lambda r: r.perform(block(body, attributes='composition="APPEND"')), "bml1:s:start"),
        (lambda r: r.say("[shake] No.", id="no"), "no:speech:start"),
    ]:
        room = interfering(nod + 0.2, act)
        assert room.at(point) == approx(nod + 0.2, abs=0.02)
        assert room.unasked("auto_voice", point="end")[0] == approx(nod + 0.2, abs=0.04)
        assert room.messages("speechCut") == []
        room.assert_clean()
        room.assert_smooth()
    shaking = interfering(nod - 0.3, lambda r: r.perform(block('<head id="h" lexeme="SHAKE" start="0" end="1"/>')))
    assert not any(nod - 0.3 <= time < nod + 0.7 for time in shaking.unasked("auto_nod"))


def test_its_blocks_do_not_push_the_applications_out_of_memory(tmp_path):
    (file := tmp_path / "realizer.toml").write_text("[limits]\nremembered_blocks = 1\n")
    room = Room(file).play(block('<wait id="w" duration="0.1"/>', id="old")).hears(monologue(1)).play()
    room.play(block('<wait id="w" start="old:w:end + 20" duration="0.1"/>')).assert_clean()


def test_it_does_not_look_at_someone_behind_it():
    room = Room()
    room.set_target("user", (0, 1.6, -2))
    assert room.hears(monologue(2)).unasked("auto_nod") and not room.unasked("auto_look")


def test_a_persons_own_character_is_looked_at_and_does_not_listen_to_itself():
    room, sound = pair(), sound_of(monologue(2))
    for first in range(0, len(sound), 400):
        room.play(seconds=1 / 60).hear(sound[first : first + 400], 24_000, id="ben")
    eyes = room.ticks[-1].frames["ben"].position("l_eyeball_joint")
    assert np.median([eye_error(frame, eyes) for frame in room.frames[120::10]]) < 4
    assert room.unasked("auto_nod", "default") and not room.unasked("", "ben")


def test_characters_listen_to_each_other_and_do_not_yield():
    room = pair()
    room.say(" ".join(SPEECHES * 2), character="ben", id="long")
    room.play(seconds=20).say("Is that so? I never knew.", id="remark")
    room.play()
    eyes = room.ticks[600].frames["ben"].position("l_eyeball_joint")
    assert np.median([eye_error(frame, eyes) for frame in room.frames_between(2, 19)[::10]]) < 5
    nods = room.unasked("auto_nod", "default")
    assert 4 <= len(nods) / (room.at("long:speech:end") / 60) <= 12 and min(np.diff(nods)) >= 1.4
    assert not any(20 < nod < room.at("remark:speech:end") for nod in nods) and not room.unasked("", "ben")
    assert room.messages("speechCut") == room.messages("userActivity") == []
    assert sorted(room.blocks("start")) == sorted(room.blocks("end"))
    room.assert_clean()


@pytest.mark.parametrize("lag", [0.05, 0.15])
def test_a_look_that_is_stopped_before_it_starts_leaves_no_earlier_one(lag):
    room = pair()
    room.add_character("anna", position=(0, 0, 1.5), heading=3.1)
    room.perform(block(speech("Shall we go to the museum today?"), "a", 'characterId="anna"'))
    room.perform(block(speech("Yes.", attributes='start="a:s:end + 0.2"'), "b", 'characterId="ben"'))
    room.play(block(speech("Yes.", attributes=f'start="b:s:start + {lag}"'), "c"))
    assert room.unasked("auto_look") and sorted(room.blocks("start")) == sorted(room.blocks("end"))


@pytest.mark.parametrize("change", ["remove_character", "add_character"])
def test_a_listener_that_is_removed_or_replaced_leaves_no_block(change):
    room = pair()
    room.say(STORY)
    getattr(room.play(seconds=2), change)("ben")
    room.play()
    assert room.unasked("auto_look") and sorted(room.blocks("start")) == sorted(room.blocks("end"))


def test_the_frame_rate_does_not_move_a_characters_nods():
    nods = []
    for fps in (30, 60, 144):
        (room := pair(fps=fps)).say(" ".join(SPEECHES), character="ben")
        nods.append(room.play().unasked("auto_nod"))
    assert len(nods[0]) > 1 and nods[0] == approx(nods[1], abs=1e-5) and nods[0] == approx(nods[2], abs=1e-5)


def test_a_character_is_not_listened_to_from_afar_or_at_a_liveliness_of_0_unless_that_is_asked_for():
    far, still, asked = pair(), pair(idle=False), pair(idle=False)
    far.add_character("ben", position=(0, 0, 6))
    asked.set_style(backchannels="nods")
    for room in (far, still, asked):
        room.say(STORY, character="ben", id="story")
        room.play()
    assert far.blocks("start") == still.blocks("start") == ["story"] and asked.unasked("auto_nod")
