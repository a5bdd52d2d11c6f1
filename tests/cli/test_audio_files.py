"""Audio files beside a block, and the list of voices."""

import json
from pathlib import Path

import pytest
from sounds import audio_file, spoken
from stage import block, ms, speech


@pytest.fixture
def take():
    Path("show/audio").mkdir(parents=True)
    take = spoken("Hi")
    for name in ("show/audio/hi.wav", "outside.wav"):
        Path(name).write_bytes(audio_file(take.samples))
    Path("show/bad.wav").write_bytes(b"RIFF and no more")
    return take


def written(name):
    Path("show/b.xml").write_text(block(f'<bmlt:audiofile id="a" fileName="{name}"/>' + speech("Go")))
    return "show/b.xml"


def feedback(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.mark.parametrize("command", ["run", "send"])
def test_audio_beside_a_block_is_played(realizer, take, command, request):
    url = ["--url", request.getfixturevalue("service")] if command == "send" else []
    first = feedback(realizer(command, written("audio/hi.wav"), "--format", "json", *url))[0]
    assert first["behaviors"]["a"]["end"] == ms(take.duration)


@pytest.mark.parametrize(("name", "cause"), [("bad.wav", "cannot read the audio"), ("../outside.wav", "unknown audio")])
def test_a_bad_file_gives_one_warning(realizer, take, name, cause):
    told = feedback(realizer("run", written(name), "--format", "json"))
    assert [cause in message["message"] for message in told if "warning" in message] == [True]
    assert [message["word"] for message in told if "word" in message] == ["Go"]
    assert cause in realizer("check", "show/b.xml").stdout


def test_voices_of_every_kind_are_listed(realizer):
    Path("realizer.toml").write_text('[voices]\nanna = "de"')
    names = {line.split()[0] for line in realizer("list", "voices").stdout.splitlines() if line.strip()}
    assert {"anna", "cmn", "pyttsx3", "pyttsx3:Dutch", "piper:en_US-ljspeech-medium"} <= names
