"""Short performances that between them use every element of BML and every way to change a plan while it plays.

They use only the public calls, so they hold across any rearrangement of the package.
"""

import io
import wave
from zlib import crc32

import numpy as np

from realizer import Config, Realizer
from tests.reference.recording import Recorder

SCENARIOS = {}
STORY = "It all began one {a}winter, long ago, in a {b}small town by the sea."


def scenario(*, lively, fps=30, scheduler="smartbody"):
    """Register a script. A `lively` world has idle life and physics."""

    def register(script):
        SCENARIOS[script.__name__] = script, lively, fps, scheduler
        return script

    return register


def record(name):
    script, lively, fps, scheduler = SCENARIOS[name]
    seed = crc32(name.encode())
    with Realizer(Config(scheduler=scheduler), seed=seed, fps=fps, idle=lively, physics=lively) as realizer:
        recorder = Recorder(realizer)
        script(recorder)
        recorder.play()
        recorder.play(0.4)
    return recorder.recording()


def speech(text, attributes="", id="s"):
    return f'<speech id="{id}" {attributes}><text>{text}</text></speech>'


def parameters(**values):
    return "".join(f'<bmlt:parameter name="{name}" value="{value}"/>' for name, value in values.items())


def hum(seconds):
    """16-bit samples at 24 kHz of a vowel that swells three times a second."""
    times = np.arange(round(seconds * 24_000)) / 24_000
    tone = sum(np.sin(2 * np.pi * 140 * n * times) / n for n in range(1, 8))
    return np.round(6000 * tone * np.sin(3 * np.pi * times) ** 2).astype("<i2")


def wav(seconds):
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, 24_000, 0, "NONE", ""))
        writer.writeframes(hum(seconds).tobytes())
    return file.getvalue()


@scenario(lively=False, fps=60)
def spoken_beat(r):
    r.block("b", speech("This is {m}exactly it.") + '<gesture id="g" lexeme="BEAT" stroke="s:m"/>')


@scenario(lively=True, fps=60)
def greeting(r):
    r.block(
        "b",
        speech("{hi}Hello! Do you {see}see the {box}box?")
        + """<gesture id="wave" lexeme="WAVE" mode="RIGHT_HAND" stroke="s:hi"/>
        <faceLexeme id="smile" lexeme="SMILE" start="wave:start" relax="s:see"/>
        <head id="nod" lexeme="NOD" stroke="s:see"/>
        <gaze id="look" target="bluebox" start="show:start - 0.2" relax="s:end"/>
        <pointing id="show" target="bluebox" stroke="s:box"/>""",
    )


@scenario(lively=False)
def heads_and_faces(r):
    r.block(
        "b",
        """<head id="nod" lexeme="NOD" repetition="2" amount="0.8"/>
        <head id="shake" lexeme="SHAKE" start="nod:stroke:2"/><head id="tilt" lexeme="TILT" start="2"/>
        <headDirectionShift id="turn" target="greensphere" start="2.5"/>
        <faceLexeme id="brows" lexeme="RAISE_BROWS" ext:overshoot="0.4" end="1.2"/>
        <ext:faceFacs id="lip" au="12" side="LEFT" amount="0.9" start="0.5" attackPeak="0.9" end="2"/>
        <face id="mix" start="brows:end"><lexeme lexeme="SAD" amount="0.7"/><ext:facs au="17"/></face>
        <faceShift id="mood" start="2"><lexeme lexeme="HAPPY"/></faceShift>
        <bmlt:facemorph id="jaw" targetname="jawLeft,mouthPucker" intensity="0.6" start="1"/>
        <bmlt:facekeyframe id="keys" start="2.2"><FaceInterpolator parts="jawOpen">0 0
        0.4 0.8
        1 0</FaceInterpolator></bmlt:facekeyframe>""",
    )


@scenario(lively=True)
def gazes_at_moving_targets(r):
    r.set_target("bird", (1, 1.8, 2))
    r.block(
        "b",
        """<gaze id="long" target="bird" influence="WAIST" relax="3.5"/>
        <gaze id="glance" target="camera" influence="EYES" offsetAngle="15" offsetDirection="UP" start="1.2" end="2"/>
        <pointing id="show" target="bird" stroke="1" relax="3"/>
        <gazeShift id="stay" target="greensphere" influence="SHOULDER" start="long:end"/>""",
    )
    for n in range(25):
        r.set_target("bird", (1 - 0.07 * n, 1.8 - 0.01 * n, 2))
        r.play(0.1)
    r.remove_target("bird")


@scenario(lively=True)
def postures(r):
    r.block(
        "b",
        """<postureShift id="arms"><pose part="ARMS" lexeme="ARMS_CROSSED"/></postureShift>
        <gesture id="g" lexeme="OFFER" start="arms:end"/>
        <posture id="sit" start="2" relax="5"><stance type="SITTING"/><pose part="LEGS" lexeme="LEGS_OPEN"/></posture>
        <gesture id="beat" lexeme="BEAT" stroke="sit:ready + 0.5"/>""",
    )


@scenario(lively=False, fps=20)
def posture_shifts_that_wait(r):
    r.block(
        "down", '<postureShift id="p"><stance type="LYING"/></postureShift><gesture id="g" lexeme="BOW" start="4"/>'
    )
    r.play(1)
    r.block("up", '<postureShift id="p" start="4"><stance type="CROUCHING"/></postureShift>')
    r.block("then", '<head id="n" lexeme="NOD" start="up:p:end"/>')


@scenario(lively=False)
def hand_overs(r):
    r.block(
        "first",
        """<gesture id="a" lexeme="BEAT" mode="RIGHT_HAND" stroke="0.8"/>
        <gesture id="b" lexeme="CHOP" mode="RIGHT_HAND" stroke="1.5"/>
        <gesture id="c" lexeme="BIG" mode="BOTH_HANDS" stroke="2.5"/>
        <pointing id="d" target="bluebox" mode="LEFT_HAND" stroke="3.8" relax="7"/>
        <gesture id="e" lexeme="BEAT" mode="LEFT_HAND" stroke="5.2"/>""",
    )
    r.play(3)
    r.block("second", '<gesture id="f" lexeme="ME" mode="RIGHT_HAND"/>')


@scenario(lively=True)
def gesture_parameters(r):
    r.block(
        "b",
        f"""<gesture id="a" lexeme="BEAT" mode="BOTH_HANDS">{parameters(power=1.6, repetition=3)}</gesture>
        <gesture id="b" lexeme="ROUND" start="a:relax">{parameters(size=0.6, speed=1.5)}</gesture>
        <gesture id="c" lexeme="BOW" start="b:end"/>""",
    )


@scenario(lively=False)
def squeezed_gestures(r):
    r.block(
        "b",
        """<gesture id="a" lexeme="WAVE" mode="RIGHT_HAND" start="0" end="0.9"/>
        <gesture id="b" lexeme="RAISE_HAND" mode="LEFT_HAND" start="0" stroke="0.05"/>
        <gesture id="c" lexeme="BIG" start="2.5" stroke="2.8" end="3.3"/>
        <gaze id="z" target="greensphere" influence="WAIST" start="0" ready="0.05"/>
        <head id="n" lexeme="NOD" start="z:ready"/>
        <gesture id="d" lexeme="OFFER" start="3.5" ready="4" stroke="5" end="6"/>""",
    )


@scenario(lively=False, scheduler="strokes-first")
def constraints(r):
    r.block(
        "b",
        f"""<required>{speech("They meet {m}here.")}<gesture id="g" lexeme="BEAT"/></required>
        <head id="n" lexeme="NOD"/><faceLexeme id="f" lexeme="RAISE_BROWS"/><faceLexeme id="h" lexeme="SMILE"/>
        <wait id="w" duration="500ms" start="s:end"/><realizer:event id="e" message="done" start="w:end"/>
        <constraint><synchronize><sync ref="s:m"/><sync ref="g:stroke"/><sync ref="n:stroke"/></synchronize>
        <before ref="s:m"><sync ref="f:attackPeak"/></before><after ref="w:end"><sync ref="h:start"/></after>
        </constraint>
        <constraint><before ref="s:start"><sync ref="s:end"/></before></constraint>""",
    )


@scenario(lively=False)
def faults(r):
    r.block(
        "b",
        """<gesture id="a" lexeme="BAET"/><gaze id="z" target="nowhere"/><dance id="d"/>
        <head id="n" lexeme="NOD" amount="3" stroke="a:stroke" colour="red"/><wait id="w"/>
        <gesture id="g" lexeme="BEAT" start="2" end="1"/><faceLexeme id="f" lexeme="SMILE" start="gone:x:end"/>""",
    )
    r.block("b", '<head id="n" lexeme="NOD"/>')
    r.block("c", '<required><gesture id="g" lexeme="NONE"/></required>', 'composition="REPLACE"')
    r.block("d", '<head id="n" lexeme="NOD"/>', 'bmla:prependBefore="b"')


@scenario(lively=True)
def conflicts(r):
    r.block(
        "first",
        speech("I was here first.")
        + """<gesture id="a" lexeme="WAVE" stroke="1"/><gesture id="b" lexeme="BEAT" stroke="1"/>
        <gesture id="c" lexeme="CHOP" stroke="1"/><gaze id="y" target="bluebox"/><gaze id="z" target="camera"/>""",
    )
    r.play(0.3)
    r.block(
        "second",
        speech("Me too.")
        + """<gesture id="g" lexeme="STOP" mode="RIGHT_HAND" stroke="first:a:stroke"/>
        <head id="n" lexeme="SHAKE" stroke="first:s:end"/><faceLexeme id="f" lexeme="SAD" start="first:start"/>""",
    )


@scenario(lively=False)
def descriptions(r):
    r.add_asset("hum.wav", wav(0.7))
    r.block(
        "b",
        """<speech id="s"><text>Now {m}slowly.</text><description priority="1" type="application/ssml+xml">
        <speak xmlns="http://www.w3.org/2001/10/synthesis">Now <break time="300ms"/><mark name="m"/>
        <prosody rate="slow">slowly.</prosody></speak></description></speech>
        <gesture id="g" lexeme="BEAT" stroke="s:m">
        <description priority="2" type="procanimation"><bmlt:procanimation id="g" name="missing"/></description>
        <description priority="1" type="procanimationgesture"><bmlt:procanimationgesture id="g" name="chop"/>
        </description></gesture>
        <bmlt:audiofile id="a" fileName="hum.wav" start="s:end - 0.2"/>
        <bmlt:text id="t" start="1">One two {m}three.</bmlt:text><head id="n" lexeme="NOD" stroke="t:m"/>""",
    )


@scenario(lively=False)
def animations(r):
    r.block(
        "b",
        f"""<bmlt:procanimation id="bar" name="conduct_4" end="2">{parameters(mirror="true")}</bmlt:procanimation>
        <bmlt:procanimationgesture id="g" name="wave" start="0.5"/>
        <bmlt:procanimation id="sway" start="bar:end" end="3.5"><ProcAnimation xmlns="">
        <Rotation target="vl3" rotation="0; 0; 0.1 * sin(2 * pi * t)"/></ProcAnimation></bmlt:procanimation>
        <bmlt:keyframe id="k" start="1" end="2"><SkeletonInterpolator parts="vc4" encoding="R"
        rotationEncoding="axisangles">0 0 1 0 0
        0.6 0 1 0 0.4</SkeletonInterpolator></bmlt:keyframe>
        <bmlt:procanimation id="brief" name="beat" start="4" end="4.3"/>
        <bmlt:noise id="n" joint="vt6" start="2" end="4">{parameters(basefreqx=2)}</bmlt:noise>""",
    )


@scenario(lively=True)
def controllers_and_transitions(r):
    r.block(
        "b",
        f"""<bmlt:controller id="sag" class="BalanceController" end="4">{parameters(pelvisheight=0.8)}</bmlt:controller>
        <gesture id="wave" lexeme="WAVE" mode="LEFT_HAND"/>
        <bmlt:controller id="hang" name="leftarmhang" start="wave:relax" end="3.5"/>
        <bmlt:transition id="back" start="hang:end" end="bar:start"/>
        <bmlt:procanimation id="bar" name="conduct_4" start="4" end="5.5">{parameters(mirror="true")}
        </bmlt:procanimation>""",
    )


@scenario(lively=False)
def endless_controllers(r):
    hinge = parameters(joint="r_elbow", axis=0, angle=-1, replacementgroup="arm")
    r.block("bend", f'<bmlt:controller id="c" class="HingeJointController">{hinge}</bmlt:controller>')
    r.block("hang", '<bmlt:controller id="c" name="leftarmhang"/><gesture id="g" lexeme="BEAT" mode="LEFT_HAND"/>')
    r.play(1.5)
    r.block(
        "stop",
        f"""<bmlt:controller id="c" class="NoController" end="1">{parameters(replacementgroup="arm")}</bmlt:controller>
        <bmlt:transition id="t" class="SlerpTransition" end="0.8">{parameters(joints="r_elbow")}</bmlt:transition>""",
    )
    r.play(1.2)
    r.interrupt("hang")


@scenario(lively=True)
def pushes_and_emitters(r):
    r.block(
        "b",
        """<bmlt:blinkemitter id="blink" avgwaitingtime="0.8" range="0.3" end="4"/>
        <bmlt:breathingemitter id="breath" avgwaitingtime="1.5"/><pointing id="p" target="bluebox" stroke="1.2"/>""",
    )
    r.play(0.8)
    r.push((0, 0, -40))
    r.play(1.5)
    r.push((200, 0, 0))
    r.play(2)
    r.interrupt()


@scenario(lively=False)
def parameter_changes(r):
    r.block(
        "b",
        speech("We begin softly, and then we grow.")
        + """<bmlt:procanimation id="bar" name="conduct_4" start="s:start" end="s:end"/>
        <faceLexeme id="f" lexeme="HAPPY" end="s:end"/>
        <bmla:parametervaluechange id="louder" target="s" paramId="volume" start="s:start" end="s:end">
        <bmla:trajectory type="ease-in" initialValue="15" targetValue="90"/></bmla:parametervaluechange>
        <bmlt:setparameter id="larger" target="bar" parameter="size" startvalue="0.3" endvalue="1.3" end="s:end"/>""",
    )
    r.play(0.8)
    r.block(
        "c",
        """<bmlt:setparameter id="wider" target="b:f" parameter="intensity" endvalue="1" curve="eased" end="0.5"/>
        <bmlt:setparameter id="softer" target="b:s" parameter="volume" endvalue="10" curve="instant" start="0.7"/>""",
    )


@scenario(lively=True)
def append_and_replace(r):
    r.block("a", speech("First.") + '<gesture id="g" lexeme="COUNT_1"/>')
    r.block("b", speech(STORY) + '<gesture id="g" lexeme="PAST" stroke="s:a"/>', 'composition="APPEND"')
    r.block("c", speech("Never said."), 'composition="APPEND"')
    r.block("merged", '<gazeShift id="z" target="bluebox" start="0.5"/>')
    r.play(3.2)
    r.block("d", speech("Stop.") + '<gesture id="g" lexeme="STOP"/>', 'composition="REPLACE"')


@scenario(lively=True)
def chunks(r):
    beat = '<gesture id="g" lexeme="BEAT" mode="RIGHT_HAND" stroke="s:m"/>'
    r.block("a", speech("Number {m}one,") + beat)
    r.block("c", speech("and {m}three.") + beat, 'bmla:chunkAfter="a"')
    r.block("b", speech("then {m}two,") + beat, 'bmla:chunkAfter="a" bmla:chunkBefore="c"')
    r.block("e", '<head id="n" lexeme="NOD"/>', 'bmla:appendAfter="c"')
    r.block("d", '<head id="n" lexeme="TILT"/>', 'bmla:appendAfter="b" bmla:prependBefore="e"')


@scenario(lively=True)
def preplanned_blocks(r):
    r.block("shrug", '<gesture id="g" lexeme="SHRUG"/>', 'bmla:preplan="true"')
    r.block("sorry", speech("Sorry, go on."), 'bmla:preplan="true" bmla:onStart="shrug"')
    r.block("unused", '<head id="n" lexeme="NOD"/>', 'bmla:preplan="true"')
    r.block(
        "story",
        speech(STORY)
        + """<gaze id="z" target="bluebox" relax="2"/><bmla:interrupt id="cut" target="story" include="s" start="s:a"/>
        <bmla:activate id="next" target="sorry" start="cut:end + 0.3"/>""",
    )
    r.play(2.5)
    r.block("last", '<head id="n" lexeme="SHAKE"/>', 'bmla:interrupt="unused"')


@scenario(lively=False)
def replaced_behaviors(r):
    r.block(
        "a",
        """<pointing id="p" target="bluebox" mode="LEFT_HAND" relax="4"/><faceLexeme id="f" lexeme="SAD" end="4"/>
        <gaze id="z" target="bluebox" realizer:persistent="true"/>""",
    )
    r.play(1.2)
    r.block("b", '<pointing id="p" target="camera" mode="LEFT_HAND" relax="3"/>', 'composition="mergeandreplace"')
    r.play(1.2)
    r.block("c", '<gaze id="z" target="greensphere"/>', 'composition="removeandreplace"')


@scenario(lively=False, fps=60)
def retiming(r):
    r.anticipate("user", {"end": None, "nod": 2.5})
    r.block(
        "b",
        speech("I {m}see.", 'start="user:end + 0.2"')
        + """<gesture id="g" lexeme="BEAT" mode="RIGHT_HAND" stroke="s:m"/><head id="n" lexeme="NOD" stroke="user:nod"/>
        <gesture id="h" lexeme="OFFER" mode="LEFT_HAND" start="0" stroke="user:nod"/>""",
    )
    r.block("tied", '<faceLexeme id="f" lexeme="SMILE" attackPeak="b:g:stroke"/>')
    for points in ({"end": 2.5}, {"end": 1.4, "nod": 3}, {"end": 1.8}, {"nod": None}, {"nod": 2.05}):
        r.play(0.4)
        r.anticipate("user", points)


@scenario(lively=False, fps=60)
def a_stroke_that_has_to_wait(r):
    r.anticipate("user", {"done": 2.6})
    r.block("b", '<gesture id="g" lexeme="WAVE" strokeStart="0.8" stroke="1" strokeEnd="user:done"/>')
    r.play(1.5)
    r.anticipate("user", {"done": None})
    r.play(0.8)
    r.anticipate("user", {"done": 3.4})


@scenario(lively=True)
def keeping_time(r):
    r.add_anticipator("clock", "metronome", bpm=70)
    r.add_anticipator("taps", "tempo-tracker")
    r.add_anticipator("user", "turn-end")
    beats = (f'<gesture id="g{n}" lexeme="BEAT" mode="RIGHT_HAND" stroke="clock:tick{n}"/>' for n in range(1, 6))
    r.block("beats", "".join(beats))
    r.block("nods", '<head id="a" lexeme="NOD" stroke="taps:tick4"/><head id="b" lexeme="NOD" stroke="taps:tick6"/>')
    r.block("reply", speech("Good.", 'start="anticipators:user:end + 0.2"'))
    r.observe("user", {"voice": True})
    for gap in (0.3, 0.6, 0.5):
        r.play(gap)
        r.observe("taps", {})
    r.observe("clock", {"bpm": 100})
    r.observe("user", {"voice": False})
    r.play(1)
    r.remove_anticipator("taps")


@scenario(lively=True)
def interruptions(r):
    r.block(
        "story",
        speech(STORY)
        + """<gesture id="g" lexeme="BIG" stroke="s:a"/><gesture id="h" lexeme="SMALL" stroke="s:b"/>
        <posture id="p" relax="s:end"><pose part="WHOLEBODY" lexeme="LEANING_FORWARD"/></posture>""",
    )
    r.block("next", speech("As I was saying.") + '<gesture id="g" lexeme="WAVE"/>', 'composition="APPEND"')
    r.block("tied", '<head id="n" lexeme="NOD" stroke="story:s:b"/>')
    r.play(1.1)
    r.interrupt("story")
    r.play(0.6)
    r.interrupt()
    r.block("story", speech("Yes?"))


@scenario(lively=False)
def pause_and_resume(r):
    r.block(
        "story",
        speech(STORY) + '<gesture id="g" lexeme="BEAT" stroke="s:a"/><pointing id="p" target="bluebox" stroke="s:b"/>',
    )
    r.play(0.6)
    r.pause()
    r.play(0.6)
    r.block("aside", speech("One moment.") + '<head id="n" lexeme="NOD"/>')
    r.play(0.3)
    r.resume()
    r.play(2.2)
    r.pause()
    r.play(0.7)
    r.resume()


@scenario(lively=True)
def say_with_tags(r):
    r.say("[wave] Hello! It is [point bluebox] there, *nods* and [juggle] really big. 🙂", id="tags")
    r.say("Nobody expected that, did they?")
    r.block("after", '<head id="n" lexeme="NOD"/>', 'composition="APPEND"')


@scenario(lively=False)
def say_streamed(r):
    for piece, gap in [("Well, th", 0.2), ("is is [be", 0.1), ("at] one.", 1.6), (" And [shrug] two, ", 0.3)]:
        r.say(piece, id="u", final=False)
        r.play(gap)
    r.pause()
    r.play(0.6)
    r.resume()
    r.say("at last.", id="u")


@scenario(lively=True)
def say_interrupted(r):
    r.block("before", speech("Listen."))
    r.say("It began [past] long ago, in a small town, ", id="u", final=False, auto=False)
    r.say("This one is [nod] queued.", id="queued", auto=False)
    r.say("This one is never said.", id="revoked")
    r.play(1.9)
    r.interrupt("revoked")
    r.interrupt("u")
    r.say("by the sea.", id="u")


@scenario(lively=False)
def say_with_audio(r):
    r.add_asset("hum.wav", wav(1))
    r.say("One [nod] two. ", id="u", final=False, audio=wav(0.7), words=[("One", 0.05, 0.3), ("two", 0.37, 0.65)])
    r.play(0.3)
    r.say("", id="u", final=False, audio=wav(0.4))
    r.say("Ah [beat] ah ah.", id="u", audio="hum.wav")


@scenario(lively=True)
def walking(r):
    r.set_target("crate", (0, 0.4, 1.4), (0.6, 0.8, 0.5))
    r.block(
        "b",
        '<locomotion id="w" target="0,2.8" facing="90"/><gesture id="g" lexeme="WAVE" start="1"/>'
        + speech("Here.", 'start="w:end"')
        + '<pointing id="p" target="crate" start="w:end"/>',
    )


@scenario(lively=False)
def walks_that_change(r):
    r.set_target("goal", (3, 0, 3))
    r.block("run", '<locomotion id="w" target="goal" manner="RUN"/><head id="n" lexeme="NOD" start="w:end"/>')
    r.play(1)
    r.set_target("goal", (-3, 0, 3))
    r.play(0.6)
    r.pause()
    r.play(0.8)
    r.resume()
    r.play(0.8)
    r.interrupt("run")
    r.block("timed", '<locomotion id="w" target="0,3" end="3"/>')


@scenario(lively=True)
def driving(r):
    r.add_anticipator("user", "turn-end")
    r.block("b", '<gesture id="g" lexeme="WAVE"/>' + speech("Right.", 'start="user:end + 0.4"'))
    for n, samples in enumerate(hum(1).reshape(10, -1)):
        turn = 0.03 * n
        r.drive(joints={"skullbase": (0, np.sin(turn), 0, np.cos(turn))}, face={"mouthSmileLeft": n / 10})
        r.drive(effectors={"r_wrist": (-0.3, 1 + turn, 0.35)}, audio=samples.tobytes(), anticipator="user")
        r.play(0.1)
    r.drive(audio=bytes(24_000), anticipator="user")
    r.play(1)
    r.drive(speed=1.0, turn=0.5, hold=1.2)
    r.play(2.4)


@scenario(lively=True, fps=20)
def two_characters(r):
    r.add_character("anna", voice="en-us+f3", position=(1.2, 0, 2), heading=-2.5)
    r.block("tell", speech("I found the {m}letter.") + '<gaze id="z" target="default"/>', 'characterId="anna"')
    r.block(
        "hear",
        """<gazeShift id="z" target="anna"/><head id="n" lexeme="NOD" stroke="tell:s:m"/>
        <locomotion id="w" target="anna" manner="STROLL" start="tell:s:end"/>""",
    )
    r.play(0.4)
    r.pause(character="anna")
    r.play(0.5)
    r.resume(character="anna")
    r.say("[point default] You may read it, if you like.", character="anna")
    r.play(3)
    r.remove_character("anna")
