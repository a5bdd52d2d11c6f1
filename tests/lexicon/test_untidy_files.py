"""Units, bindings, motion capture and settings as people save them: the clean file's result, or the cause."""

import re

import pytest
from bvh_files import bvh
from stage import Stage, block

from realizer import Config, RealizerError
from realizer.engine.config import read_config
from realizer.formats.bvh import read_bvh

UNIT = """<ProcAnimation prefDuration="1.5">
  <Parameter sid="k" value="0.25" description="café"/>
  <Rotation target="r_elbow" rotation="-k * t; 0.5; 0"/>
</ProcAnimation>"""
BINDING = """<gesturebinding><MotionUnitSpec type="gesture">
  <constraints><constraint name="lexeme" value="KNOCK"/></constraints>
  <parameterdefaults><parameterdefault name="k" value="1.5"/></parameterdefaults>
  <MotionUnit type="ProcAnimation" file="knock.xml"/>
</MotionUnitSpec></gesturebinding>"""
SAVED = {
    "a mark and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "decimal commas": lambda text: re.sub(r"(?<=\d)\.(?=\d)", ",", text).encode(),
}
TYPED = {
    "a declaration after blank lines": lambda text: f'\n\n<?xml version="1.0" encoding="latin1"?>{text}'.encode(
        "latin1"
    ),
    "a fence": lambda text: f"Try this:\n```xml\n{text}\n```".encode(),
    "upper case": lambda text: re.sub(r"</?\w+|\w+=|r_elbow", lambda name: name[0].upper(), text).encode(),
    "Invalid value": lambda text: text.lower().encode(),
}


def knock(folder, save):
    folder.mkdir()
    (folder / "knock.xml").write_bytes(save(UNIT))
    (folder / "mine.xml").write_bytes(save(BINDING))
    stage = Stage(Config(motion_units=folder, bindings=folder), fps=2).play(block('<gesture id="g" lexeme="KNOCK"/>'))
    return stage.messages(), [frame.rotations.tolist() for frame in stage.frames]


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return knock(tmp_path_factory.mktemp("clean") / "own", str.encode)


@pytest.mark.parametrize("form", SAVED | TYPED)
def test_units_and_bindings(tmp_path, clean, form):
    assert knock(tmp_path / "own", (SAVED | TYPED)[form]) == clean


def test_a_decimal_comma_inside_a_formula_is_named():
    with pytest.raises(RealizerError, match=r"mine:3: .*write decimals with a point"):
        Stage().add_asset("mine", UNIT.replace("-k * t", "0,5 * t").encode())


@pytest.mark.parametrize("form", SAVED)
def test_motion_capture(form):
    text = bvh(seconds=0.1).replace("Frame Time: 0.02", "Frame Time: 1.250")
    clean, read = read_bvh(text.encode()), read_bvh(SAVED[form](text))
    assert (read.frame_time, read.values.tolist()) == (1.25, clean.values.tolist())
    assert read.tree.local.tolist() == clean.tree.local.tolist()


def test_settings_in_another_case(tmp_path):
    path = tmp_path / "realizer.toml"
    path.write_bytes('Scheduler = "Strokes_First"\r\nmotion-units = "own"\r\n'.encode("utf-8-sig"))
    assert (read_config(path).scheduler, read_config(path).motion_units) == ("strokes-first", (tmp_path / "own",))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("voice = “en-gb”", "curly quotes"),
        ("voice = en-gb", "in quotes"),
        ('voice: "en-gb"', "Expected '='"),
        ("physics = False", "Invalid value"),
        ('avatar = "C:\\Users\\ada.vrm"', "single quotes"),
        ('avatar = "C:\\new\\face.vrm"', "single quotes"),
        ('voice =\u00a0"en-gb"', "column 8"),
        ("```", "Invalid statement"),
        ('Port = "80"', "no quotes"),
        ('vioce = "en-gb"', "did you mean 'voice'"),
    ],
)
def test_a_slip_in_the_settings_is_named_at_its_line(tmp_path, line, words):
    (tmp_path / "realizer.toml").write_text(f"idle = true\n{line}\n", "utf-8")
    with pytest.raises(RealizerError, match=rf"realizer\.toml:2: .*{words}"):
        read_config(tmp_path / "realizer.toml")
