"""The scripts and blocks in examples/."""

from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from stage import Stage, eye_error, finger_error, ms

pytestmark = pytest.mark.together

EXAMPLES = Path(__file__).parents[1] / "examples"
FRAME, RATE = 1 / 60, 24_000


class Recorded(Stage):
    """It also keeps the ticks that a script takes for itself."""

    def step(self):
        self.ticks.append(self.realizer.step())
        return self.ticks[-1]

    def run(self, seconds=None):
        for tick in self.realizer.run(seconds):
            self.ticks.append(tick)
            yield tick


def example(name):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(EXAMPLES)
        return import_module(name)


def performed(script, *user):
    stage = Recorded()
    script(stage, *user)
    stage.assert_clean()
    stage.assert_smooth()
    assert sorted(stage.blocks("start")) == sorted(stage.blocks("end"))
    return stage


def assert_done(stage, block):
    stage.assert_clean()
    stage.assert_smooth()
    assert stage.progress(f"{block}:end")["status"] == "DONE"


def lowest(stage, joint, time, within):
    near = np.abs(stage.times - time) < within
    return stage.times[near][stage.path(joint)[near, 1].argmin()]


@pytest.mark.parametrize("slowing", [False, True])
def test_the_conductor_beats_with_the_band(slowing):
    conductor = example("conductor")
    tempi = conductor.TEMPI[::-1] if slowing else conductor.TEMPI
    stage, beats = performed(conductor.conduct, tempi), np.cumsum(60 / np.array(tempi))
    stage.assert_blocks("ready", "bar1", "bar2", "bar3", "bar4")
    assert stage.frame_at(beats[0] + 0.3).position("r_wrist")[1] > stage.frames[0].position("r_wrist")[1] + 0.2
    # The hand sets off from the fifth beat, and leaves from the last.
    errors = np.abs([lowest(stage, "r_wrist", beat, 0.2) - beat for beat in beats[5:-1]])
    assert errors.max() < 0.05
    assert np.median(errors) < 0.03
    down, inward, outward, _ = (stage.frame_at(beat).position("r_wrist")[0] for beat in beats[8:12])
    assert outward + 0.1 < down < inward - 0.1


def test_the_trainer_is_down_half_a_second_before_the_user():
    trainer = example("trainer")
    stage = performed(trainer.train)
    standing = stage.frames[0].position("l_hip")[1]
    for n, users in list(enumerate(np.cumsum(trainer.SECONDS_A_SQUAT), 1))[2:]:
        deepest = lowest(stage, "l_hip", users, 1.2)
        assert users - deepest == pytest.approx(0.5, abs=0.08)
        assert stage.frame_at(deepest).position("l_hip")[1] < standing - 0.3
        assert stage.at(f"squat{n}:count:start") == pytest.approx(deepest, abs=FRAME)
    assert np.ptp(stage.path("l_ankle"), axis=0).max() < 0.005


@pytest.mark.parametrize("spans", [None, [(0, 0.5), (0.65, 1.0), (1.15, 2.4)]])
def test_the_turn_is_taken_200_ms_after_the_user_stops_and_not_in_a_breath(spans):
    script = example("take_turn")
    spans = spans or script.VOICE
    stage = performed(script.take_turn, spans)
    assert stage.at("answer:say:start") == ms(spans[-1][1] + 0.2)
    assert np.flatnonzero(stage.audio)[0] / RATE == pytest.approx(spans[-1][1] + 0.2, abs=0.01)


def test_the_turn_is_kept_by_speaking_louder_for_as_long_as_the_user_does():
    script = example("keep_turn")
    stage, undisturbed = performed(script.keep_turn), performed(script.keep_turn, [])
    ((on, off),) = script.VOICE
    windows = [slice(round(a * RATE), round(b * RATE)) for a, b in [(0, on), (on + 0.2, off), (off + 0.2, off + 1)]]
    gains = [stage.audio[window].std() / undisturbed.audio[window].std() for window in windows]
    assert gains == pytest.approx([1, script.LOUD / script.USUAL, 1], rel=0.08)
    assert stage.at("story:say:end") == undisturbed.at("story:say:end")


def nods(stage):
    return [name for name in stage.blocks("start") if name.startswith("nod")]


def test_the_guide_invites_a_backchannel_nods_at_it_and_goes_on():
    script = example("route_guide")
    (on, off), _ = script.VOICE
    stage = performed(script.guide, [(on, off)])
    assert stage.at("bridge:say:end") < on
    assert stage.frame_at(stage.at("bridge:say:end") + 0.1).face["browOuterUpLeft"] > 0.5
    (nod,) = nods(stage)
    assert stage.at(f"{nod}:start") == pytest.approx(off, abs=FRAME)
    dip = stage.at(f"{nod}:nod:stroke")
    assert (
        stage.frame_at(dip).position("l_eyeball_joint")[1] < stage.frame_at(off).position("l_eyeball_joint")[1] - 0.005
    )
    assert stage.at("tower:start") == pytest.approx(off + script.AFTER_NOD, abs=2 * FRAME)
    assert stage.at("station:start") == pytest.approx(stage.at("tower:say:end") + script.PATIENCE, abs=2 * FRAME)
    for _, place, _, position in script.ROUTE:
        side = "l" if position[0] > 0 else "r"
        assert finger_error(stage.frame_at(stage.at(f"{place}:say:place")), np.array(position), side) < 5


def test_the_guide_yields_to_a_real_interruption(capsys):
    script = example("route_guide")
    stage = performed(script.guide)
    cut = stage.progress("tower:end")
    assert cut["status"] == "INTERRUPTED"
    assert cut["globalTime"] == pytest.approx(script.VOICE[1][0] + script.LONGEST_BACKCHANNEL, abs=2 * FRAME)
    assert not stage.audio[round((cut["globalTime"] + FRAME) * RATE) :].any()
    assert stage.blocks("start") == ["bridge", nods(stage)[0], "tower", "yield"]
    assert capsys.readouterr().out.endswith("all the way.\n")


def test_a_push_during_speech_changes_no_time_and_no_aim():
    pushed, still, box = Recorded(physics=True), Stage(), np.array([1.0, 1.0, 1.5])
    for stage in (pushed, still):
        stage.set_target("bluebox", box)
    example("push").stand_firm(pushed)
    still.play(example("push").DIRECTIONS)
    pushed.assert_clean()
    pushed.assert_smooth()
    assert pushed.path("HumanoidRoot")[:, 2].min() < still.path("HumanoidRoot")[:, 2].min() - 0.02
    assert pushed.at("way:show:stroke") == still.at("way:show:stroke")
    assert finger_error(pushed.frame_at(pushed.at("way:show:stroke")), box, "l") < 5


def test_the_conductor_s_left_arm_is_let_go_and_taken_back():
    stage = Stage(physics=True).play((EXAMPLES / "let_go.xml").read_bytes())
    assert_done(stage, "let_go")
    assert ["l_arm" in stage.frame_at(time).physical for time in (3.4, 3.6, 6.4, 6.6)] == [False, True, True, False]
    raised, hanging, back = (stage.frame_at(time).position("l_wrist") for time in (3.5, 6.4, 7))
    assert hanging[1] < raised[1] - 0.25
    assert back == pytest.approx(raised, abs=0.02)


@pytest.mark.parametrize("name", sorted({path.stem for path in EXAMPLES.glob("*.xml")} - {"let_go", "pointing"}))
def test_another_block_of_the_menu_is_performed_with_no_warning(name):
    stage = Stage()
    # In the playground, keys feed these two.
    stage.add_anticipator("taps", "metronome", bpm=90)
    stage.anticipate("user", {"end": 2})
    assert_done(stage.play((EXAMPLES / f"{name}.xml").read_bytes()), name)


def test_the_eyes_are_on_each_target_before_the_finger():
    stage = Stage()
    targets = {"Box": np.array([1.0, 1.0, 1.5]), "Sphere": np.array([-1.0, 1.3, 1.5])}
    stage.set_target("bluebox", targets["Box"])
    stage.set_target("greensphere", targets["Sphere"])
    assert_done(stage.play((EXAMPLES / "pointing.xml").read_bytes()), "pointing")
    for name, target in targets.items():
        assert eye_error(stage.frame_at(stage.at(f"pointing:show{name}:ready")), target) < 1


def test_the_guide_speaks_at_the_exhibit_and_the_visitor_has_followed():
    script, stage = example("museum_guide"), Recorded(fps=20)
    script.tour(stage)
    stage.assert_clean()
    exhibit, end = np.array(script.EXHIBIT), stage.at("tour:walk:end")
    guide, visitor = (np.array([tick.frames[n].root[::2] for tick in stage.ticks]) for n in ("default", "visitor"))
    assert stage.at("tour:tell:start") == end < stage.at("visit:follow:end")
    assert np.linalg.norm(guide[stage.times > end] - exhibit[::2], axis=1) == pytest.approx(1.3, abs=0.15)
    assert min(finger_error(stage.frame_at(stage.at("tour:show:stroke")), exhibit, side) for side in "lr") < 3
    apart = np.linalg.norm(guide - visitor, axis=1)
    assert (apart.min(), apart[-1]) == (pytest.approx(1.2, abs=0.4), pytest.approx(1.3, abs=0.25))
