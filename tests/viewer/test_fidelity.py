"""What is drawn against what was computed, and against what is heard."""

import json

import numpy as np
import pytest
from formats.avatar_files import stick_figure
from playwright.sync_api import expect
from viewer.browsing import bml
from viewer.line import Line, Witness

from realizer.body.frame import SAMPLE_RATE
from realizer.formats.avatar import default_avatar, load_avatar

HELD = """<pointing id="p" target="bluebox" start="0" ready="0.6" strokeEnd="0.9" relax="600"/>
<gaze id="g" target="greensphere" influence="WAIST" start="0" ready="0.6" relax="600"/>
<faceLexeme id="f" lexeme="OPEN_MOUTH" amount="0.8" start="0" attackPeak="0.3" relax="600"/>"""
TALK = """<speech id="s"><text>Many men may move a mile, and all along the way we will remain in line,
while the rain rolls over the lonely mill and only the wind is ever in a hurry.</text></speech>
<gesture id="g" lexeme="WAVE" mode="RIGHT_HAND" start="s:start" end="s:end"/>"""

# A second worklet notes what goes to the loudspeakers, and when.
_TAP = """
window.played = []; window.pictures = [];
const connect = AudioNode.prototype.connect;
AudioWorkletNode.prototype.connect = function (destination) {
  const context = (window.audio = this.context);
  context.audioWorklet.addModule(URL.createObjectURL(new Blob([TAP], { type: "text/javascript" }))).then(() => {
    const tap = new AudioWorkletNode(context, "tap");
    tap.port.onmessage = ({ data }) => played.push(data);
    connect.call(connect.call(this, tap), destination);
    window.tapped = true;
  });
  return connect.call(this, destination);
};
addEventListener("drawn", () => {
  if (!window.tapped) return;
  const { contextTime, performanceTime } = audio.getOutputTimestamp();
  pictures.push([contextTime + (performance.now() - performanceTime) / 1000, drawn.time, drawn.nodes]);
});
"""
_TAP_WORKLET = """
registerProcessor("tap", class extends AudioWorkletProcessor {
  process([[samples]]) {
    if (samples?.some(Boolean)) this.port.postMessage([currentTime, Array.from(samples, (value) => value * 32768)]);
    return true;
  }
});
"""
_MORPHS = """(morphs) => morphs.map(({ node, target }) => {
  const holder = drawn.figure.nodes[node];
  return (holder.isMesh ? holder : holder.children[0]).morphTargetInfluences[target];
})"""


@pytest.mark.parametrize("name", [None, "brunette-t.glb", "mh-female.glb", "minimal.vrm"])
def test_the_bones_in_the_page_are_where_the_frame_says(visit, request, name):
    avatar = default_avatar()
    if name:
        avatar = load_avatar((request.getfixturevalue("corpus") / "avatars" / name).read_bytes(), name)
        visit.cast(avatar.data)
    with Witness(visit, avatar.skeleton) as witness:
        held_from = visit.post(bml(HELD))["prediction"]["globalStart"] + 2
        visit.until(lambda: witness.frames and witness.frames[-1][0] > held_from + 1)
        page = visit.open_for_one_picture("&embed")
        morphs = [{"node": morph.node, "target": morph.target} for morph in avatar.rig.description.morphs]
        moment, nodes, weights = page.evaluate(f"(morphs) => [drawn.time, drawn.nodes, ({_MORPHS})(morphs)]", morphs)
        visit.until(lambda: witness.frames[-1][0] >= moment)
    errors = [np.linalg.norm(nodes[node] - witness.position(joint, moment)) for joint, node in avatar.rig.nodes.items()]
    print(f"{len(errors)} bones, at most {1000 * max(errors):.4f} mm off")
    assert max(errors) < 0.001
    assert witness.position("l_wrist", moment)[2] > 0.2, "the pose is not the rest pose"

    around = [frame for time, _, frame in witness.frames if abs(time - moment) < 0.1]
    poses = [avatar.rig.pose(frame.root, frame.rotations, frame.weights).morphs for frame in around]
    assert np.all(weights >= np.min(poses, axis=0) - 1e-3) and np.all(weights <= np.max(poses, axis=0) + 1e-3)


@pytest.mark.parametrize("jitter", [0.0, 0.2])
@pytest.mark.parametrize("visit", [{"bypass_csp": True}], indirect=True, ids=["tapped"])
def test_the_pose_drawn_stays_with_the_sound_played(quick, jitter):
    avatar = stick_figure().load()
    quick.page.add_init_script(f"const TAP = `{_TAP_WORKLET}`; {_TAP}")
    with Line(quick.service, jitter) as line, Witness(quick, avatar.skeleton) as witness:
        page = quick.painted().open("&embed", through=line.url)
        page.mouse.click(5, 400)
        quick.until("window.tapped && audio.currentTime > 1.5")
        end = quick.post(bml(TALK))["prediction"]["globalEnd"]
        quick.until(f"drawn.time > {end - 0.5}")
        played, pictures = json.loads(page.evaluate("JSON.stringify([played, pictures])"))  # Far quicker.

    # Each stretch that was played is looked up in the sound that was sent, so the page's word counts for nothing.
    sent = np.concatenate([frame.audio for _, _, frame in witness.frames]).tobytes()
    heard = []
    for began, samples in played:
        stretch = np.round(samples).astype("<i2").tobytes()
        if np.abs(samples).max() > 300 and sent.count(stretch) == 1:
            heard.append((began, (witness.frames[0][1] + sent.find(stretch) / 2) / SAMPLE_RATE))
    heard = np.array(heard)
    loud = sum(np.abs(samples).max() > 300 for _, samples in played)
    assert len(heard) > 0.9 * loud > 500, "the sound came out whole"

    gaps, strays = [], []
    for drawn_at, moment, nodes in pictures:
        began, sounding = heard[np.abs(heard[:, 0] - drawn_at).argmin()]
        if abs(drawn_at - began) < 0.01:
            gaps.append(moment - (sounding + drawn_at - began))
            if witness.is_dense_at(moment):
                strays.append(np.linalg.norm(nodes[avatar.rig.nodes["r_wrist"]] - witness.position("r_wrist", moment)))
    print(f"{len(gaps)} pictures, at most {1000 * np.abs(gaps).max():.1f} ms off; {len(heard)} of {loud} stretches")
    assert len(gaps) >= 20
    assert max(strays) < 0.005
    assert np.abs(gaps).max() < 0.040


def test_while_sound_is_blocked_it_says_so_and_moves_by_the_wall_clock(quick):
    # Playwright's own calls count as a click, so the block is put in place by hand.
    quick.page.add_init_script("""
      window.AudioContext = class extends AudioContext { constructor(options) { super(options); this.suspend(); } };
    """)
    page = quick.open()
    expect(page.locator("#sound")).to_have_text("Sound is off until you click")
    quick.post(bml('<head id="h" lexeme="NOD"/>'))
    expect(page.locator("#plan-status")).to_have_text("b: done")
    page.locator("#sound").click()
    expect(page.locator("#sound")).to_be_hidden()
    quick.post(bml('<head id="h" lexeme="NOD"/>', id="heard"))
    expect(page.locator("#plan-status")).to_have_text("heard: done")
