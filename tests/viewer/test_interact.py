"""The Interact strip, and the examples that go with it."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect
from stage import Stage
from viewer.browsing import bml, write
from viewer.line import Line

EXAMPLES = Path(__file__).parents[2] / "examples"
COUNT = " ".join(["one two three four five six seven eight nine ten"] * 12)

# Taps whose time stamps are evenly apart, however busy the machine is.
_TAP = """([count, gap]) => {
  window.stamp ??= performance.now() - gap;
  for (let n = 0; n < count; n++) {
    stamp += gap;
    for (const type of ["keydown", "keyup"]) {
      const event = new KeyboardEvent(type, { key: " ", code: "Space", bubbles: true });
      document.activeElement.dispatchEvent(Object.defineProperty(event, "timeStamp", { value: stamp }));
    }
  }
}"""
_KEEP_OBSERVATIONS = """
window.observed = [];
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (text) {
  if (JSON.parse(text).op === "observe") observed.push(JSON.parse(text));
  send.call(this, text);
};
"""


def perform_example(page, name):
    page.locator("#examples").select_option(name)
    page.locator("#perform").click()


def expect_state(page, text):
    expect(page.locator("#character-state")).to_have_text(text)


def times_of(locator):
    return locator.evaluate_all("(all) => all.map((point) => Number(point.dataset.time))")


def test_taps_give_the_waiting_beats_their_times_and_then_move_them(quick):
    page = quick.open()
    perform_example(page, "tap_along")
    expect(page.locator('[data-id="anticipators:taps"]')).to_contain_text("tick5 … tick12: no time yet")
    expect(page.locator('[data-id="tap_along:beat12"]')).to_contain_text("waits")
    expect(page.locator("#tap")).to_be_focused()
    page.evaluate(_TAP, [1, 2000])
    expect(page.locator("#tap-state")).to_have_text("Tap again")
    page.evaluate(_TAP, [1, 2000])
    expect(page.locator("#tap-state")).to_have_text("30 bpm")
    expect(page.locator("#timeline .link")).to_have_count(8)
    ticks = page.locator('[data-id="anticipators:taps"] .point')
    before = times_of(ticks)
    assert before[7] - before[0] == pytest.approx(14, abs=0.2)

    page.evaluate(_TAP, [2, 1800])
    quick.until(lambda: times_of(ticks)[7] < before[7] - 1)
    stroke = page.locator('[data-id="tap_along:beat12"] .point[r="4"]')
    quick.until(lambda: times_of(stroke) == pytest.approx(times_of(ticks)[7:], abs=0.001))
    expect(page.locator("#problems > *, #feedback .warning")).to_have_count(0)

    page.locator("#perform").click()
    expect(page.locator("#tap-state")).to_have_text("No tempo yet")
    expect(page.locator('[data-id="anticipators:taps"]')).to_contain_text("no time yet")


def test_keys_count_only_where_they_are_free_and_at_the_time_that_is_played(quick):
    quick.page.add_init_script(_KEEP_OBSERVATIONS)
    with Line(quick.service, jitter=0.3) as line:
        page = quick.open(through=line.url)
        quick.until(lambda: "user" in quick.http.get("/state").json()["anticipators"])
        write(page, "<bml>")
        page.keyboard.type("s s")
        expect(page.locator(".cm-content")).to_have_text("<bml>s s")
        page.get_by_role("button", name="Face").press("Space")
        expect(page.get_by_role("button", name="Face")).to_have_attribute("aria-pressed", "true")
        assert page.evaluate("observed") == []

        page.locator("#view").focus()
        page.evaluate("window.stamp = performance.now()")
        sent = quick.http.get("/clock").json()["time"]
        page.evaluate(_TAP, [1, 0])
        assert 0 < page.evaluate("observed[0].time") < sent - 0.15, "the line keeps the page behind the service"
        page.keyboard.press("Space")
        page.locator("#tap").click()
        page.locator("#speak").click()
        page.keyboard.down("s")
        expect(page.locator("#speak")).to_have_attribute("aria-pressed", "true")
        page.evaluate("dispatchEvent(new Event('blur'))")
        expect(page.locator("#speak-state")).to_have_text("You are silent")
    events = [(each["id"], each["event"]) for each in page.evaluate("observed")]
    assert events == [("taps", {})] * 3 + [("user", {"voice": True}), ("user", {"voice": False})] * 2


def test_the_answer_waits_for_the_end_of_the_users_turn(quick):
    page = quick.open()
    perform_example(page, "take_turn")
    expect_state(page, "Waiting for you")
    expect(page.locator("#feedback")).to_contain_text("ask:end")
    page.keyboard.down("s")
    expect(page.locator("#speak-state")).to_have_text("You are speaking")
    expect(page.locator('[data-id="anticipators:user"]')).to_contain_text("end: no time yet")
    expect(page.locator("#feedback")).not_to_contain_text("answer:start")
    page.keyboard.up("s")
    expect(page.locator("#feedback")).to_contain_text("answer:start")
    expect(page.locator('[data-id="anticipators:user"] .point')).to_have_count(1)
    expect(page.locator("#problems > *, #feedback .warning")).to_have_count(0)


def test_speech_pauses_for_the_user_and_the_button_and_shows_where_it_was_cut(quick):
    page = quick.open()
    expect(page.locator("#interrupt")).to_be_disabled()
    quick.post(bml(f'<speech id="s"><text>{COUNT} &lt;i&gt;last</text></speech>'))
    expect_state(page, "Speaking")
    page.keyboard.down("s")
    expect_state(page, "Paused for you")
    assert quick.http.get("/blocks/b").json()["prediction"]["globalEnd"] is None
    page.keyboard.up("s")
    expect_state(page, "Speaking")

    page.get_by_role("button", name="Pause").click()
    expect_state(page, "Paused")
    page.keyboard.press("s")
    expect(page.locator("#plan-status")).to_have_text("b: paused")
    page.get_by_role("button", name="Resume").click()
    expect_state(page, "Speaking")
    quick.http.post("/pause", json={}).raise_for_status()
    expect_state(page, "Paused")

    page.locator("#interrupt").click()
    expect(page.locator("#subtitles del")).to_have_text(re.compile(r"^(\w+ ){7}…$"))
    expect_state(page, "Interrupted")
    expect(page.locator("#feedback .cut span")).to_have_text(f"b:s {COUNT} <i>last")
    unheard = page.locator("#feedback .cut del").text_content()
    assert unheard.endswith("<i>last") and len(unheard) < len(f"{COUNT} <i>last")


@pytest.mark.parametrize("begins", [0.1, 2.0], ids=["over the question", "after it"])
def test_take_turn_answers_once_both_have_finished(begins):
    stage = Stage(fps=10)
    stage.add_anticipator("user", "turn-end")
    stage.play((EXAMPLES / "take_turn.xml").read_text(), seconds=begins).observe("user", {"voice": True})
    stage.play(seconds=0.2).observe("user", {"voice": False})
    stage.play().assert_clean()
    wanted = max(begins + 0.4, stage.at("take_turn:ask:end"))
    assert stage.at("take_turn:answer:start") == pytest.approx(wanted, abs=0.001)


@pytest.mark.parametrize("period", [0.4, 1.0])
def test_tap_along_strikes_on_the_taps(period):
    stage = Stage(fps=10)
    stage.add_anticipator("taps", "tempo-tracker")
    stage.play((EXAMPLES / "tap_along.xml").read_text(), seconds=1)
    for _ in range(4):
        stage.observe("taps", {})
        stage.play(seconds=period)
    stage.play().assert_clean()
    strokes = [stage.at(f"tap_along:beat{tick}:stroke") for tick in range(5, 13)]
    assert strokes == pytest.approx([1 + period * beat for beat in range(4, 12)], abs=0.001)


def test_the_box_says_text_and_tells_of_an_unknown_target(quick):
    page = quick.open()
    page.locator("#say-text").press_sequentially("So [nod] says [point <b>] it")
    page.locator("#say-text").press("Enter")
    expect(page.locator("#feedback")).to_contain_text("says")
    expect(page.locator("#timeline")).to_contain_text("nod.1")
    expect(page.locator("#notice-text")).to_contain_text("unknown target '<b>'")
    expect_state(page, "Idle")
