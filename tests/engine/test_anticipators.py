"""The shipped anticipators, and users' own."""

import math
import random
from statistics import median

import pytest
from stage import Stage, block, ms, speech

from realizer import Realizer, RealizerError

pytestmark = pytest.mark.together


def on(*references):
    """An instant on each reference: w0, w1 and so on."""
    return block("".join(f'<wait id="w{n}" duration="0" start="{point}"/>' for n, point in enumerate(references)))


def passed(stage, count):
    return [stage.at(f"bml1:w{n}:start") for n in range(count)]


def test_a_metronome_keeps_its_next_tick_when_the_tempo_changes():
    stage = Stage()
    stage.add_anticipator("drum", "metronome", bpm=120)
    stage.play(on(*(f"drum:tick{n}" for n in (1, 2, 3, 4, 40))), seconds=1.2).observe("drum", {"bpm": 240})
    assert passed(stage.play(), 5) == ms([0.5, 1, 1.5, 1.75, 10.75])


def tapping(seed, drift, doubled=0.0):
    """How far each prediction of the next beat is off, for taps with 20 ms of noise of which 5% are missed."""
    noise, world = random.Random(seed), Realizer(fps=1)
    world.add_anticipator("you", "tempo-tracker")
    time, period, errors = 1.0, noise.uniform(0.5, 0.75), []
    for beat in range(1, 41):
        if beat > 4:
            prediction = world.perform(on(f"you:tick{beat}")).prediction
            errors.append(abs(prediction.behaviors["w0"]["start"] - time))
            world.interrupt()
        if beat < 3 or noise.random() > 0.05:
            world.observe("you", {}, tap := time + noise.gauss(0, 0.02))
            if noise.random() < doubled:
                world.observe("you", {}, tap + noise.uniform(0.03, 0.3))
        period *= 1 + drift(noise)
        time += period
    return errors


@pytest.mark.parametrize(
    "drift",
    [lambda _: 0.01, lambda _: -0.01, lambda noise: noise.choice([-0.01, 0.01])],
    ids=["slowing", "hastening", "wandering"],
)
@pytest.mark.parametrize("doubled", [0, 0.1])
def test_the_tempo_tracker_predicts_the_next_beat_within_30_ms(drift, doubled):
    usual = median(error for seed in range(10) for error in tapping(seed, drift, doubled))
    print(f"{1000 * usual:.1f} ms in the median")
    assert usual < 0.03


def test_the_tempo_tracker_waits_for_two_taps_and_finds_a_new_tempo():
    stage = Stage()
    stage.add_anticipator("you", "tempo-tracker")
    assert stage.perform(on("you:tick3")).prediction.behaviors["w0"]["start"] is None
    for time in (1, 2, 3, 4, 4.6, 5.2, 5.8, 6.4):
        stage.play(seconds=time - stage.time).observe("you", {})
    assert passed(stage.play(), 1) == ms([3])
    ticks = [f"you:tick{n}" for n in range(7, 12)]
    coming = [t["start"] for t in stage.perform(on(*ticks)).prediction.behaviors.values() if t["start"] > 0.1]
    assert coming[:2] == pytest.approx([0.6, 1.2], abs=0.02)


def test_the_turn_is_taken_200_ms_after_the_voice_stops_and_not_in_a_breath():
    stage = Stage()
    stage.add_anticipator("you", "turn-end")
    stage.play(block(speech("My turn.", attributes='start="you:end+0.2"')), seconds=0)
    for voice, lasting in [(True, 1), (False, 0.15), (True, 1.35), (False, 0.05)]:
        stage.observe("you", {"voice": voice})
        stage.play(seconds=lasting)
    early_guess = [m["behaviors"]["s"]["start"] for m in stage.messages("predictionFeedback")][-1]
    assert not stage.audio.any()
    assert stage.play().at("bml1:s:start") == ms(2.7)
    assert early_guess > 2.7


class Countdown:
    def __init__(self, at=2.0, fails_at=math.inf, failure=None):
        self.at, self.fails_at, self.failure = at, fails_at, failure

    def predict(self, now):
        return {"zero": self.at, "never": None} if now < self.fails_at else self.failure()


def test_any_object_with_predict_is_asked_every_tick():
    stage, countdown = Stage(), Countdown()
    stage.add_anticipator("own", countdown)
    stage.play(on("own:zero"), seconds=1)
    countdown.at = 1.01
    assert passed(stage.play(), 1) == ms([1.01])


@pytest.mark.parametrize("failure", [lambda: 1 / 0, lambda: None, lambda: {"zero": math.nan}, lambda: {"zero": "soon"}])
def test_one_that_fails_is_switched_off_with_one_warning_and_nothing_hangs(failure):
    stage = Stage()
    stage.add_anticipator("own", Countdown(fails_at=1, failure=failure))
    stage.play(on("own:zero", "own:never"))
    assert [(warning["id"], "switched off" in warning["message"]) for warning in stage.warnings] == [("own", True)]
    assert passed(stage, 2) == pytest.approx([2, 1], abs=0.02)


PLUGIN = (
    "class Fixed:\n    def __init__(self, at=3): self.at = at\n    def predict(self, now): return {'it': self.at}\n"
)


def test_realizer_toml_names_a_class_beside_it_or_a_shipped_kind(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.path", list(__import__("sys").path))
    (tmp_path / "beside_config.py").write_text(PLUGIN)
    (config := tmp_path / "realizer.toml").write_text(
        '[anticipators]\na = "beside_config:Fixed"\nb = {kind = "beside_config:Fixed", at = 1}\n'
        'c = {kind = "metronome", bpm = 30}\n'
    )
    assert passed(Stage(config).play(on("a:it", "b:it", "c:tick1")), 3) == [3, 1, 2]


def test_an_entry_point_is_a_kind(tmp_path, monkeypatch):
    (tmp_path / "installed_plugin.py").write_text(PLUGIN)
    (info := tmp_path / "plugin-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: plugin\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[realizer.anticipators]\nfixed = installed_plugin:Fixed\n")
    monkeypatch.syspath_prepend(tmp_path)
    stage = Stage()
    stage.add_anticipator("own", "fixed", at=0.5)
    assert passed(stage.play(on("own:it")), 1) == [0.5]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda r: r.add_anticipator("a", "metronom"), "did you mean 'metronome'"),
        (lambda r: r.add_anticipator("a", "metronome", tempo=3), "choose from bpm"),
        (lambda r: r.add_anticipator("a", "metronome", bpm=0), "from 10 to 600"),
        (lambda r: r.add_anticipator("a", "no_such_module:Thing"), "cannot load"),
        (lambda r: r.add_anticipator("a", object()), "predict"),
        (lambda r: r.anticipate("a", {"x": math.inf}), "number of seconds"),
        (lambda r: r.anticipate("a", {"x": 1.8e9}), "counts from 0"),
        (lambda r: r.anticipate("turn", {"end": 1}), "its own predictions"),
        (lambda r: r.observe("turn", {"speaking": True}), '{"voice": true}'),
        (lambda r: r.observe("trun", {}), "did you mean 'turn'"),
    ],
)
def test_a_wrong_call_says_what_is_wrong(call, cause):
    world = Realizer()
    world.add_anticipator("turn", "turn-end")
    with pytest.raises(RealizerError, match=cause):
        call(world)


@pytest.mark.parametrize("reference", ["anticipators:you:y", "anticipators:me:x", "me:x"])
def test_an_unknown_point_costs_only_its_constraint(reference):
    stage = Stage()
    stage.anticipate("you", {"x": 1})
    assert [warning["dropped"] for warning in stage.play(on(reference)).warnings] == ["constraint"]
    assert passed(stage, 1) == [0]


def test_a_class_or_a_bare_value_is_refused_and_switches_nothing_off():
    stage = Stage()
    stage.add_anticipator("you", "turn-end")
    with pytest.raises(RealizerError, match="not as its class"):
        stage.add_anticipator("you", Countdown)
    with pytest.raises(RealizerError, match="'event' must be an instance of Mapping"):
        stage.observe("you", False)
    stage.observe("you", {"voice": False})
    stage.play().assert_clean()
