// The jitter buffer on simulated lines, for longer than a browser test could wait.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Pacer } from "../src/playback/pacer.ts";

const [FRAME, QUANTUM] = [1 / 60, 128 / 24000];

/** `delay` is that of the frame sent at a time; `rate` is the world's clock against the player's. */
function play(seconds, { delay = () => 0.002, rate = 1, awake = () => true }) {
  const pacer = new Pacer();
  const gaps = [];
  let [frame, due] = [1, FRAME];
  for (let now = 0; now < seconds; now += QUANTUM) {
    while (due <= now) {
      pacer.arrive(frame++ * FRAME, now);
      due = (frame * FRAME) / rate + delay(frame * FRAME);
    }
    // Speech, with a fifth of each second silent.
    if (awake(now) && pacer.advance(now, QUANTUM, now % 1 < 0.2) === undefined) gaps.push(now);
  }
  return { lag: seconds * rate - pacer.position, lastGap: gaps.at(-1) ?? 0 };
}

const jitter = (time) => 0.2 * (Math.abs(Math.sin(time * 7919) * 1e4) % 1);

test("a clean line has little delay", () => {
  const { lag, lastGap } = play(30, {});
  assert.ok(lag < 0.06 && lastGap < 1, `${lag} ${lastGap}`);
});

test("200 ms of jitter leave no gap once they are known", () => {
  const { lag, lastGap } = play(300, { delay: jitter });
  assert.ok(lag < 0.26 && lastGap < 3, `${lag} ${lastGap}`);
});

test("the delay shrinks again after a stall", () => {
  const { lag, lastGap } = play(45, { delay: (time) => (time > 5 && time < 8 ? 8 - time : 0) });
  assert.ok(lag < 0.06 && lastGap < 8.1, `${lag} ${lastGap}`);
});

test("a player that slept skips to the present", () => {
  assert.ok(play(60.1, { awake: (now) => now < 5 || now > 60 }).lag < 0.06);
});

test("clocks that differ do not drift apart in an hour", () => {
  for (const rate of [0.999, 1.001]) {
    const { lag, lastGap } = play(3600, { rate });
    assert.ok(lag < 0.07 && lastGap < 1, `${lag} ${lastGap}`);
  }
});
