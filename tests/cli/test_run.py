import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
import soundfile
from formats.avatar_files import AvatarFile, stick_figure
from lxml import etree
from PIL import Image
from server.remote import BRIEF, CORE, block, speech
from serving import PATIENCE, REALIZER

from realizer import Config, Realizer


def performed(bml, **settings):
    with Realizer(Config(**settings)) as local:
        local.perform(bml)
        ticks = list(local.run())
    sound = np.concatenate([tick.frames["default"].audio for tick in ticks])
    return [message.to_dict() for tick in ticks for message in tick.feedback], sound


def test_hello_gives_the_feedback_and_the_speech_of_the_python_interface(installed, hello):
    result = installed("run", hello, "-o", "hello.wav", "--format", "json")
    feedback, sound = performed(hello.read_bytes())
    samples, rate = soundfile.read("hello.wav", dtype="int16")
    assert list(map(json.loads, result.stdout.splitlines())) == feedback
    assert result.stderr == "wrote hello.wav\n"
    assert rate == 24_000
    assert np.abs(samples).max() > 3000
    assert np.array_equal(samples, sound)
    assert [path.name for path in Path().iterdir()] == ["hello.wav"]


def test_xml_is_one_standard_message_a_line(realizer):
    lines = realizer("run", "-", "--format", "xml", input=block(speech("Hi"))).stdout.splitlines()
    roots = list(map(etree.fromstring, lines))
    assert {etree.QName(root).namespace for root in roots} == {CORE}
    assert roots[-1].get("id") == "b:end"


def test_files_are_performed_in_turn_and_a_refused_one_does_not_stop_the_rest(realizer):
    Path("good.xml").write_text(block(BRIEF))
    Path("bad.xml").write_text(block("<wait>"))
    result = realizer("run", "good.xml", "bad.xml", "good.xml", status=1)
    rows = [line.split() for line in result.stdout.splitlines() if " block  " in line]
    assert [row[2:] for row in rows] == [["b:start", "IN_EXEC"], ["b:end", "DONE"]] * 2
    assert float(rows[2][0]) >= float(rows[1][0]) == 0.05
    assert result.stderr.startswith("bad.xml:3: not well-formed")


def test_a_warning_is_a_result_and_no_failure(realizer):
    result = realizer("run", "-", input=block(BRIEF + '<head id="h" lexeme="NOOD"/>'))
    assert "did you mean 'NOD'" in result.stdout
    assert result.stderr == ""


def test_a_refused_block_leaves_the_output_as_it_was(realizer):
    Path("old.wav").write_text("old")
    realizer("run", "-", "-o", "old.wav", input="<bml", status=1)
    assert Path("old.wav").read_text() == "old"


def test_a_voice_and_an_avatar_reach_the_sound_and_the_picture(realizer):
    figure = AvatarFile.default()
    figure.add_square(half=0.3, material={"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 1, 1]}})
    Path("masked.glb").write_bytes(figure.data())
    bml = block(speech("Ja"))
    realizer("run", "-", "--voice", "de-DE", "--avatar", "masked.glb", "-o", "a.png", "-o", "a.WAV", input=bml)
    assert np.array_equal(soundfile.read("a.WAV", dtype="int16")[0], performed(bml, voice="de")[1])
    red, green, blue = np.asarray(Image.open("a.png").convert("RGB"), int).T
    assert ((red > green + 100) & (blue > green + 100)).sum() > 1000


def test_an_avatar_s_missing_parts_are_told_of(realizer):
    Path("stick.glb").write_bytes(stick_figure().data())
    assert "stick.glb: warning: " in realizer("run", "-", "--avatar", "stick.glb", input=block(BRIEF)).stderr


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["missing.xml"], 1, "missing.xml: cannot read"),
        (["--voice", "klingon"], 1, "unknown voice 'klingon'"),
        (["--avatar", __file__], 1, "not a GLB or VRM"),
        (["--config", "missing.toml"], 1, "missing.toml: cannot read"),
        (["-o", "a.wave"], 2, "did you mean '.wav'"),
        (["-o", "missing/a.wav"], 2, "folder does not exist"),
        (["--format", "yaml"], 2, "'json'"),
    ],
)
def test_what_cannot_work_is_said_before_anything_is_performed(realizer, hello, arguments, status, cause):
    result = realizer("run", hello, *arguments, status=status)
    assert cause in result.stderr
    assert result.stdout == ""


def test_an_output_that_cannot_be_written_leaves_no_part_behind(realizer):
    Path("a.wav").mkdir()
    assert "a.wav: cannot write" in realizer("run", "-", "-o", "a.wav", input=block(BRIEF), status=1).stderr
    assert [path.name for path in Path().iterdir()] == ["a.wav"]


def test_a_closed_pipe_ends_it_in_silence():
    reading, writing = os.pipe()
    os.close(reading)
    command = [REALIZER, "run", "-", "--format", "xml"]
    buffered = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    with os.fdopen(writing, "w") as pipe:
        result = subprocess.run(
            command, input=block(BRIEF), stdout=pipe, stderr=subprocess.PIPE, text=True, timeout=PATIENCE, env=buffered
        )
    assert (result.returncode, result.stderr) == (1, "")
