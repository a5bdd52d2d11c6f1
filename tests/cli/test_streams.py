"""Standard output that lacks characters, or room."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from lxml import etree
from server.remote import BRIEF, block
from serving import PATIENCE, REALIZER
from sounds import RATE, audio_file
from typer.testing import CliRunner

from realizer.cli.main import app

POLISH = block('<bmlt:text id="t">Dzień café</bmlt:text>', "żółć")
ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def printed(encoding, *arguments):
    result = CliRunner(charset=encoding).invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result.stdout_bytes


def process(*arguments, stdout=subprocess.PIPE, **variables):
    command, env = [REALIZER, *arguments], os.environ | variables
    return subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, text=True, timeout=PATIENCE, env=env)


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_a_character_that_the_encoding_lacks_is_printed_as_its_escape(encoding):
    Path("mine").mkdir()
    Path("mine/łuk.xml").write_text('<ProcAnimation prefDuration="1"/>')
    Path("realizer.toml").write_text('motion_units = "mine"\nphysics = false')
    Path("dzień.xml").write_text(POLISH, "utf-8")
    assert rb"Dzie\u0144" in printed(encoding, "run", "dzień.xml")
    assert rb"dzie\u0144.xml: " in printed(encoding, "check", "dzień.xml")
    assert rb"\u0142uk" in printed(encoding, "list", "motionUnits")
    assert rb"dzie\u0144" in printed(encoding, "say", "dzień", "-o", "a.vtt")
    messages = printed(encoding, "run", "dzień.xml", "--format", "xml").splitlines()
    assert etree.fromstring(messages[-1]).get("id") == "żółć:end"


def test_send_prints_in_any_encoding(world):
    Path("a.xml").write_text(block(BRIEF, "żółć"), "utf-8")
    assert rb"\u017c" in printed("cp1252", "send", "a.xml", "--url", world.url)


def test_under_an_ascii_locale_arguments_and_file_names_are_utf_8():
    Path("dzień.wav").write_bytes(audio_file(np.ones(RATE // 10)))
    Path("dzień.xml").write_text(block('<bmlt:audiofile id="ń" fileName="dzień.wav"/>'), "utf-8")
    result = process("run", "dzień.xml", "-o", "żółć.vtt", **ASCII_LOCALE)
    assert result.returncode == 0, result.stderr
    assert r"b:\u0144:end" in result.stdout
    assert Path("żółć.vtt").exists()
    result = process("say", "dzień", "-o", "a.vtt", "--format", "json", **ASCII_LOCALE)
    messages = map(json.loads, result.stdout.splitlines())
    assert [message["word"] for message in messages if "word" in message] == ["dzień"]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize(("command", "unbuffered"), [("run a.xml", ""), ("list heads", "1"), ("--help", "")])
def test_a_full_disk_is_one_line_and_status_1(command, unbuffered):
    Path("a.xml").write_text(block(BRIEF))
    with Path("/dev/full").open("w") as full:
        result = process(*command.split(), stdout=full, PYTHONUNBUFFERED=unbuffered)
    assert (result.returncode, result.stderr) == (1, "cannot write the output: No space left on device\n")


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 2), ("utf-16", 1)])
def test_text_to_say_that_is_not_utf_8_is_refused(realizer, encoding, line):
    result = realizer("say", "-", "-o", "a.wav", status=1, input="Hello.\nA café.".encode(encoding))
    assert result.stderr.startswith(f"-:{line}: this is not UTF-8")
    assert not Path("a.wav").exists()
