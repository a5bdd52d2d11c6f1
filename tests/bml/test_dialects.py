"""A block in another dialect plays as its twin in BML 1.0 does, and so does what `convert` writes for it."""

import numpy as np
import pytest
from stage import Stage, block, ms, speech

from realizer import BmlError, Realizer
from realizer.bml.dialects.translation import read_block, translate
from realizer.bml.standard import violations, write_block

pytestmark = pytest.mark.together


def draft(body, attributes=""):
    return f'<bml id="bml1" {attributes}>{body}</bml>'


def act(body):
    return f'<act><participant id=" elder " role="actor"/>\n<bml>{body}</bml></act>'


def greta(body):
    return f'<bml xmlns="http://www.mindmakers.org/projects/BML" character="Greta" composition="blend">{body}</bml>'


def described(reference, **values):
    inner = "".join(f"<{name}.value>{value}</{name}.value>" for name, value in values.items())
    return f'<description priority="1" type="gretabml"><reference>{reference}</reference>{inner}</description>'


def ssml(inner):
    return f'<description priority="1" type="application/ssml+xml"><speak>{inner}</speak></description>'


def parameters(**values):
    return "".join(f'<bmlt:parameter name="{name}" value="{value}"/>' for name, value in values.items())


SAID = speech("Look {m}there.")
TWINS = {
    "draft gestures": (
        draft(
            '<gesture id="a" type="BEAT" hand="LEFT" stroke_start="1"/>'
            '<gesture id="b" type="LEXICALIZED" lexeme="wave" hand="right" start="a:stroke_end"/>'
            '<gesture id="c" type="POINT" target="bluebox" start="b:end"/>'
        ),
        '<gesture id="a" lexeme="BEAT" mode="LEFT_HAND" strokeStart="1"/>'
        '<gesture id="b" lexeme="WAVE" mode="RIGHT_HAND" start="a:strokeEnd"/>'
        '<pointing id="c" target="bluebox" start="b:end"/>',
    ),
    "draft heads": (
        draft(
            '<head id="a" action="ROTATION" rotation="Y" repeats="2" amount="1"/>'
            '<head id="b" action="ORIENTATION" orientation="DOWN" start="a:end"/>'
        ),
        '<head id="a" lexeme="SHAKE" repetition="2" amount="1"/>'
        f'<head id="b" lexeme="TURN" start="a:end">{parameters(left=0, down=1)}</head>',
    ),
    "draft faces": (
        draft(
            '<face id="a" type="FACS" au="1" side="RIGHT" amount="1" ready="1"/>'
            '<face id="b" type="EYEBROWS" side="LEFT" amount="-0.5" start="a:stroke"/>'
            '<face id="c" type="MOUTH" mouth-shape="SMILE"/><face id="d" type="EYELIDS" separation="1"/>'
        ),
        '<ext:faceFacs id="a" au="1" side="RIGHT" amount="1" attackPeak="1"/>'
        '<faceLexeme id="b" lexeme="LOWER_LEFT_BROW" start="a:attackPeak"/>'
        '<faceLexeme id="c" lexeme="SMILE"/><faceLexeme id="d" lexeme="WIDEN_EYES"/>',
    ),
    "draft gaze and posture": (
        draft(
            '<gaze id="z" type="AT" modality="EYES TORSO" target="bluebox" dynamic="true" offsetangle="9" end="3"/>'
            '<posture id="p" stance="squatting" shape="open" part="whole" end="4"/>'
            '<wait id="w" max-wait="1"/>'
            '<constraint id="c"><synchronize ref="z:stroke"><sync ref="w:start"/></synchronize></constraint>'
        ),
        '<gaze id="z" influence="TORSO" target="bluebox" offsetAngle="9" end="3"/>'
        '<posture id="p" end="4"><stance type="CROUCHING"/><pose part="ARMS" lexeme="ARMS_OPEN"/>'
        '<pose part="LEGS" lexeme="LEGS_OPEN"/></posture><wait id="w" duration="1" start="z:ready"/>',
    ),
    "BMLA in the namespace of BMLT": (
        draft(
            f'{SAID}<bmlt:parametervaluechange id="v" target="bml1:s" paramId="volume" end="s:m">'
            '<bmlt:trajectory type="linear" targetValue="0"/></bmlt:parametervaluechange>',
            'composition="append-after(x,y)" bmlt:allowexternalrefs="true" bmlt:preplan="false"',
        ),
        f'{SAID}<bmla:parametervaluechange id="v" target="bml1:s" paramId="volume" end="s:m">'
        '<bmla:trajectory type="linear" targetValue="0"/></bmla:parametervaluechange>',
    ),
    "an inline unit": (
        draft(
            '<head id="h" rotation="X"/><bmlt:procanimation id="a">'
            '<ProcAnimation><Rotation target="vl3" rotation="0;0;t/9"/></ProcAnimation></bmlt:procanimation>'
        ),
        '<head id="h" lexeme="NOD"/><bmlt:procanimation id="a">'
        '<ProcAnimation xmlns=""><Rotation target="vl3" rotation="0;0;t/9"/></ProcAnimation></bmlt:procanimation>',
    ),
    "Vienna": (
        draft('<speech id="s" type="text/plain">Look <tm id="m"/>there.</speech><head type="nod" stroke="s:m"/>'),
        f'{SAID}<head id="head1" lexeme="NOD" stroke="s:m"/>',
    ),
    "SmartBody's speech": (
        act(
            '<speech id="s" ref="" type="application/ssml+xml">Look <break time="1s"/><mark name="m"/>there.</speech>'
            '<face type="facs" au="1_left" ready="s:m" relax="s:relax"/><head type="TOSS" repeats="0.5" start="1+1"/>'
        ),
        speech("Look {m}there.").replace("</text>", "</text>" + ssml('Look <break time="1s"/><mark name="m"/>there.'))
        + '<ext:faceFacs id="face1" au="1" side="LEFT" attackPeak="s:m" relax="s:end"/>'
        '<head id="head1" lexeme="TILT" start="2"/>',
    ),
    "SmartBody's gaze and head": (
        act(
            '<gaze target="bluebox:base" sbm:joint-range="EYES CHEST" direction="up" ready="1"/>'
            '<gaze target="camera" start="2" end="4" direction="POLAR 0" angle="0"/>'
            '<head type="NOD" repeats="2" velocity="0.5"/><head type="ORIENT" target="greensphere" start="4"/>'
        ),
        '<gazeShift id="gaze1" target="bluebox" influence="SHOULDER" offsetDirection="UP" offsetAngle="30" end="1"/>'
        '<gaze id="gaze2" target="camera" influence="WAIST" start="2" end="4"/>'
        '<head id="head1" lexeme="NOD" repetition="2" end="4" start="0"/>'
        '<headDirectionShift id="head2" target="greensphere" start="4"/>',
    ),
    "SmartBody's body": (
        act(
            '<body posture="LHandOnHip_Motex" ready="1"/><sbm:animation id="a" name="HandsAtSide_LArm_GestureMe"/>'
            '<gesture id="b" lexeme="DEICTIC" type="YOU" start="a:end" poststroke_hold="1"/>'
            '<sbm:reach id="c" sbm:action="point-at" target="bluebox" start="b:end"/>'
        ),
        '<postureShift id="body1" end="1"><pose part="ARMS" lexeme="ARMS_AKIMBO"/></postureShift>'
        '<gesture id="a" lexeme="ME" mode="LEFT_HAND"/>'
        f'<gesture id="b" lexeme="YOU" start="a:end">{parameters(postStrokeHoldDuration=1)}</gesture>'
        '<pointing id="c" target="bluebox" start="b:end"/>',
    ),
    "SmartBody's walk": (
        act('<locomotion id="w" target="0.5 0 0.5 0.5" manner="jog" speed="1" facing="90"/>'),
        '<locomotion id="w_1" target="0.5,0" manner="RUN" speed="1"/>'
        '<locomotion id="w" target="0.5,0.5" manner="RUN" speed="1" facing="90" start="w_1:end"/>',
    ),
    "Greta's speech": (
        greta(
            '<speech xmlns="" id="s" language="french" type="SAPI4" text=""><tm id="a"/>Voici <tm id="b"/>la '
            '<tm id="c"/>porte.<pitchaccent id="p" type="Hstar" level="strong" start="s:a" end="s:b"/>'
            '<boundary id="q" type="LL" start="s:c" end="s:c+0.5"/></speech>'
        ),
        speech("{a}Voici {b}la {c}porte.", attributes='xml:lang="fr"').replace(
            "</text>",
            "</text>"
            + ssml(
                '<mark name="a"/><emphasis level="strong">Voici </emphasis><mark name="b"/>la '
                '<mark name="c"/><break time="500ms"/>porte.'
            ),
        ),
    ),
    "Greta's times and ids": (
        greta(
            f'<gesture id="x" lexeme="ask" start="-0.5" end="2">{described("performative=Ask_Ges_B", SPC=0.4, TMP=-1)}'
            f'</gesture><head id="x" lexeme="NOD" start="x:stroke-start">{described("Nod_Big", SPC=1, FLD=0)}</head>'
            '<face id="f" amount="1" end="start+1"><lexeme lexeme="joy"/></face><wait id="w" duration="1"/>'
        ),
        f'<gesture id="x" lexeme="ASK" mode="BOTH_HANDS" start="0" end="2.5">{parameters(size=1.2, speed=0.5)}'
        '</gesture><head id="x_2" lexeme="NOD" amount="0.75" start="x:strokeStart"/>'
        '<face id="f" amount="1" end="f:start+1"><lexeme lexeme="HAPPY"/></face><wait id="w" duration="1" start=".5"/>',
    ),
    "Greta's shifts": (
        greta(
            f'<gesture id="r" lexeme="ArmsCrossed" start="0" end="60">{described("rest=ArmsCrossed")}</gesture>'
            '<gazeShift id="z" offsetDirection="DOWN" offsetAngle="30" start="1" end="900"/>'
            '<greta:torso id="t" lexeme="Forward" start="after(r:end)"/><shoulder id="u" start="at(t:end)"/>'
        ),
        '<postureShift id="r"><pose part="ARMS" lexeme="ARMS_CROSSED"/></postureShift>'
        '<gazeShift id="z" target="camera" offsetDirection="DOWN" offsetAngle="30" start="1"/>'
        '<posture id="t" start="r:end"><pose part="WHOLEBODY" lexeme="LEANING_FORWARD"/></posture>'
        '<gesture id="u" lexeme="SHRUG" start="t:end"/>',
    ),
}


def performed(source):
    stage = Stage(fps=2)
    receipt = stage.perform(source)
    assert receipt.warnings == []
    frames = stage.play().frames
    poses = np.array([[*frame.rotations.ravel(), *frame.face.values()] for frame in frames])
    return receipt.prediction.behaviors, poses.round(6).tolist(), stage.audio.tolist()


@pytest.mark.parametrize(("theirs", "ours"), TWINS.values(), ids=TWINS)
def test_a_dialect_plays_as_its_twin_and_as_its_conversion(theirs, ours):
    converted, expected = write_block(translate(read_block(theirs)).root), performed(block(ours))
    assert performed(theirs)[0] == expected[0]
    assert performed(theirs) == expected == performed(converted)
    assert violations(converted, "converted") == []
    assert violations(theirs.encode(), "theirs")


@pytest.mark.parametrize(
    ("write", "lost", "named", "dropped"),
    [
        (draft, '<lips id="x" viseme="a"/>', "<lips> of draft 1.0", "behavior"),
        (draft, '<gesture id="x" type="GENERIC" handshape="FIST"/>', "GENERIC", "behavior"),
        (draft, '<gaze id="x" modality="NECK" target="camera" polarangle="9" end="2"/>', "'polarangle'", None),
        (act, '<saccade id="x" mode="talk"/>', "<saccade> of SmartBody", "behavior"),
        (act, '<sbm:reach id="x" sbm:action="pick-up" target="bluebox"/>', "pick-up", "behavior"),
        (act, '<head id="x" type="NOD" sbm:smooth="1"/><head type="NOD" sbm:smooth="1"/>', "'sbm:smooth'", None),
        (act, '<gaze id="x" target="camera"><sbm:neck pitch="9"/></gaze>', "<sbm:neck>", None),
        (act, '<animation id="x" name="Idle_Arms_Juggle"/>', "'Idle_Arms_Juggle'", "behavior"),
        (greta, f'<head id="x">{described("Up", TEN=1)}</head>', "TEN on <head> of Greta", None),
    ],
)
def test_what_has_no_equivalent_is_named_once_at_its_line(write, lost, named, dropped):
    source = write(f'<wait id="w" duration="1"/>\n\n{lost}')
    receipt = Realizer().perform(source)
    (warning,) = receipt.warnings
    assert (named in warning.message, warning.line, warning.dropped) == (True, source.count("\n") + 1, dropped)
    assert ("x" in receipt.prediction.behaviors) == (not dropped)
    if dropped:
        with pytest.raises(BmlError, match="required"):
            Realizer().perform(write(f'<wait id="w" duration="1"/><required>{lost}</required>'))


def test_events_are_told_at_their_time_and_not_run(tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')"
    events = f'<sbm:event message="done &amp; dusted" stroke="s:relax"/><event start="1"><![CDATA[{code}]]></event>'
    stage = Stage(fps=5).play(act(f'<speech id="s" start="1">Hello.</speech>{events}'))
    stage.assert_clean()
    assert [(m["id"], m["characterId"], m["message"], m["time"]) for m in stage.messages("eventProgress")] == [
        ("block1:event2", "elder", code, 1),
        ("block1:event1", "elder", "done & dusted", ms(stage.at("block1:s:end"))),
    ]
    assert not list(tmp_path.iterdir())


def test_blocks_with_no_id_queue_and_interrupt_each_other():
    stage = Stage(fps=5)
    stage.play(*[act('<speech policy="queue">This takes a while.</speech>')] * 2, seconds=0.2)
    stage.play(act('<sbm:interrupt act="block1" stroke="0.4"/>')).assert_clean()
    assert stage.progress("block1:end")["status"] == "INTERRUPTED"
    assert stage.at("block2:start") == stage.at("block1:end") == ms(0.6)


def test_a_recording_that_is_missing_leaves_the_words():
    receipt = Realizer().perform(act('<speech id="s" ref="line12">Hello.</speech>'))
    assert [("'line12.wav'" in warning.message, warning.dropped) for warning in receipt.warnings] == [(True, None)]


def test_a_block_that_claims_to_be_1_0_keeps_its_meaning_beside_a_foreign_form():
    plain = '<gaze id="z" target="bluebox"/>'
    for foreign in ('<gesture id="x" type="BEAT"/>', '<speech id="x">Hello.</speech>', '<event id="x"/>'):
        assert performed(block(plain + foreign))[0]["z"] == performed(block(plain))[0]["z"]


def test_common_slips_make_no_gaze_persist():
    slips = '<speech id="s">Hello.</speech><face id="f" lexeme="smile"/><gaze id="z" target="camera"/>'
    assert Realizer().perform(draft(slips)).prediction.global_end is not None


def test_waypoints_count_as_behaviors():
    with pytest.raises(BmlError, match="at most 1000 behaviors"):
        Realizer().perform(act(f'<locomotion target="{"camera " * 600}"/>' * 2))


def test_standard_bml_needs_no_translation_and_means_the_same_with_it():
    body = (
        '<gesture id="g" lexeme="BEAT" stroke="s:x+0.2"/><speech id="s"><text>Look <sync id="x"/>here</text></speech>'
    )
    standard = read_block(block(body))
    assert translate(standard).root is standard
    assert translate(read_block(block(body.replace("s:x", "S:X")))).root == standard
