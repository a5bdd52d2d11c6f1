// Which smiles and nods of a person are answered, at a fast tracker's rate and at a slow one's.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Responder } from "../src/camera/responder.ts";

const ZEROS =
  "across up yaw pitch roll irisAcross irisUp lipGap chin innerBrows browLeft browRight cornerLeft cornerRight";
const REST = {
  ...Object.fromEntries(ZEROS.split(" ").map((name) => [name, 0])),
  mouthWidth: 0.6,
  eyeLeft: 0.3,
  eyeRight: 0.3,
};

const smile = (on) => (on ? { cornerLeft: 0.08, cornerRight: 0.08 } : {});
const swing = (time, period) => 0.1 * (1 - Math.cos((2 * Math.PI * time) / period));

for (const rate of [30, 6]) {
  /** The times of the answers in 20 s, in which `change` gives the face at each time. */
  const answers = (change) => {
    const responder = new Responder();
    const times = Array.from({ length: 20 * rate }, (_, index) => index / rate);
    return times.flatMap((time) => responder.answer({ ...REST, ...change(time) }, REST, time).map(() => time));
  };
  const count = (change) => answers(change).length;

  test(`a smile that lasts is answered once, and a flicker never, at ${rate} a second`, () => {
    assert.equal(
      count((time) => smile(time > 1)),
      1,
    );
    assert.equal(
      count((time) => smile(time % 1 < 0.2)),
      0,
    );
    assert.equal(
      count((time) => smile(time % 8 < 2)),
      3,
    );
  });

  test(`one who keeps nodding is answered at most every 4 s, at ${rate} a second`, () => {
    const times = answers((time) => ({ pitch: swing(time, 0.7) }));
    assert.ok(times.length >= 4 && times[0] < 1);
    assert.ok(times.slice(1).every((time, index) => time - times[index] >= 4));
  });

  test(`a look down, a shake and a look about are no nods, at ${rate} a second`, () => {
    assert.equal(
      count((time) => ({ pitch: time % 8 > 4 ? 0.3 : 0 })),
      0,
    );
    assert.equal(
      count((time) => ({ yaw: swing(time, 0.7) })),
      0,
    );
    assert.equal(
      count((time) => ({ pitch: swing(time, 1), yaw: 3 * swing(time, 1) })),
      0,
    );
  });
}
