"""Which voice speaks where nobody has chosen one."""

import pytest
from serving import Service
from sounds import words_of
from stage import Stage, block, speech

from realizer import Config
from realizer.cli.settings import settings


@pytest.fixture(autouse=True)
def unpinned(monkeypatch):
    monkeypatch.delenv("REALIZER_VOICE")


def test_piper_speaks_where_it_is_there_and_leaves_other_languages_to_espeak(piper):
    assert Config().voice == piper
    stage = Stage(Config(pronunciations={"Siobhan": "/ʃɪˈvɔːn/"}), fps=2)
    stage.play(block(speech("<emphasis>Hi</emphasis> Siobhan.")))
    stage.play(block(speech("<emphasis>Hoi</emphasis>", attributes='xml:lang="nl"'), "bml2"))
    assert [(w["id"], "cannot do <emphasis>;" in w["message"]) for w in stage.warnings] == [("bml1:s", True)]
    assert words_of(stage) == ["Hi", "Siobhan.", "Hoi"]


def test_a_cluster_keeps_espeak(piper, tmp_path):
    (file := tmp_path / "realizer.toml").touch()
    assert [settings(file, ray=ray).voice for ray in ("local", "auto")] == [piper, "en-us"]


def test_the_variable_lies_beneath_the_file_and_the_option(monkeypatch, tmp_path):
    monkeypatch.setenv("REALIZER_VOICE", "nl")
    (empty := tmp_path / "empty.toml").touch()
    (file := tmp_path / "realizer.toml").write_text('voice = "de"')
    chosen = Config(), settings(empty), settings(file), settings(file, voice="fr")
    assert [config.voice for config in chosen] == ["nl", "nl", "de", "fr"]


def test_without_the_model_nothing_is_downloaded_and_the_service_says_how_to_get_it(monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with Service() as service:
        advice, _ = service.log.splitlines()
    assert ("--voice piper" in advice, list(tmp_path.iterdir())) == (True, [])
