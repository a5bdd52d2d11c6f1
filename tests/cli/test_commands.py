"""`check`, `list`, `serve` and the help."""

import re
import socket
from pathlib import Path

from server.remote import BRIEF, block

ROOT = Path(__file__).parents[2]


def test_check_passes_each_kind_of_good_file(realizer, hello):
    Path("good.toml").write_text('voice = "de"')
    shipped = ("motion_units/gestures/beat.xml", "motion_units/face/expressions.xml", "bindings/gestures.xml")
    files = [hello, *(ROOT / name for name in shipped), "good.toml"]
    assert realizer("check", *files).stdout.splitlines() == [f"{file}: ok" for file in files]


def test_check_reports_an_avatar_s_mapping_and_a_block_s_warnings_without_failing(realizer):
    result = realizer("check", ROOT / "avatars/default.glb", "-", input=block(BRIEF + '\n<head id="h" lexeme="X"/>'))
    assert re.search(r"default\.glb: .*ARKit", result.stdout)
    assert re.search(r"^-:3: .*'X'.*behavior dropped", result.stdout, re.MULTILINE)
    assert result.stderr == ""


def test_check_gives_the_file_and_line_of_each_kind_of_bad_file(realizer):
    beat, bindings = ((ROOT / name).read_text() for name in ("motion_units/gestures/beat.xml", "bindings/beats.xml"))
    files = {
        "block.xml": (block("<wait>"), r":3: not well-formed"),
        "other.xml": ("<html/>", r":1: .*<html>"),
        "unit.xml": (beat.replace("r_wrist", "r_rist"), r":\d+: .*r_rist"),
        "faces.xml": ('<FacePoses>\n<FacePose id="a"><Pose ref="AU99"/></FacePose></FacePoses>', r":2: .*AU99"),
        "bindings.xml": (bindings.replace("beat.xml", "none.xml"), r":\d+: .*none"),
        "avatar.glb": ("text", r": not a GLB"),
        "voice.toml": ('voice = "klingon"', r": unknown voice"),
        "folder.toml": ('bindings = "none"', r": none: no such folder"),
        "port.toml": ("\nport = -1", r":2: port"),
    }
    for name, (text, _) in files.items():
        Path(name).write_text(text)
    output = realizer("check", *files, "missing.xml", status=1).stdout
    for name, (_, finding) in files.items():
        assert re.search(f"^{name}{finding}", output, re.MULTILINE), output
    assert "missing.xml: cannot read" in output


def test_list_gives_everything_or_one_kind(realizer):
    assert {"BEAT", "NOD", "SITTING", "en-us"} <= set(realizer("list").stdout.split())
    gestures = realizer("list", "Gesture").stdout.split()
    assert ("BEAT" in gestures, "NOD" in gestures) == (True, False)
    assert "did you mean 'voices'" in realizer("list", "vioces", status=2).stderr


def test_a_bad_realizer_toml_in_the_current_folder_is_refused_unless_another_is_named(realizer):
    Path("realizer.toml").write_text('\nvioce = "de"')
    error = realizer("list", status=1).stderr
    assert error.startswith("realizer.toml:2: unknown setting 'vioce' (did you mean 'voice'")
    bindings = (ROOT / "bindings/beats.xml").read_text()
    Path("own/mine").mkdir(parents=True)
    Path("own/mine/more.xml").write_text(bindings.replace('"BEAT"', '"THUMP"'))
    Path("own/settings.toml").write_text('bindings = "mine"')
    assert "THUMP" in realizer("list", "gestures", "--config", "own/settings.toml").stdout


def test_serve_says_why_it_cannot_start(realizer):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = realizer("serve", "--port", port, status=1)
    assert result.stderr.startswith(f"cannot listen on 127.0.0.1:{port}: Address already in use; choose another")
    assert "unknown voice" in realizer("serve", "--port", 0, "--voice", "klingon", status=1).stderr


def test_help_imports_nothing_heavy(installed, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    result = installed("--help")
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in result.stderr.splitlines()}
    assert {"serve", "run", "send", "check", "list"} <= set(result.stdout.split())
    assert "typer" in imported
    assert not imported & {"numpy", "pydantic", "lxml", "fastapi"}


def test_wrong_usage_is_status_2_on_standard_error(realizer):
    for arguments in (["run"], ["perform"], ["serve", "--port", "70000"]):
        result = realizer(*arguments, status=2)
        assert (result.stdout, "Usage:" in result.stderr) == ("", True)
