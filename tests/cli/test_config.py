from pathlib import Path

import pytest

from realizer.base.errors import RealizerError
from realizer.engine.config import Config, read_config


def test_paths_are_taken_from_the_file_s_folder_and_windows_may_have_saved_it(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", "/home/someone")
    file = tmp_path / "realizer.toml"
    text = 'port = 1\navatar = "a.glb"\nbindings = "b"\nmotion_units = ["~/c", "~no one/d"]\n'
    file.write_text(text, "utf-8-sig", newline="\r\n")
    units = (Path("/home/someone/c"), tmp_path / "~no one/d")
    expected = Config(port=1, avatar=tmp_path / "a.glb", bindings=[tmp_path / "b"], motion_units=units)
    assert read_config(file).model_dump() == expected.model_dump()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("voice = de", "not valid TOML"),
        ("[server]", "unknown setting 'server'"),
        ("motion_unit = []", "did you mean 'motion_units'"),
        ("port = true", "port: "),
        ("port = 70000", "65535"),
        ("version = 2", "version: "),
        ('scheduler = "smartboy"', "did you mean 'smartbody'"),
        ("avatar = 3", "avatar: a path is written in quotes"),
    ],
)
def test_a_bad_setting_is_named_with_its_line(line, cause):
    Path("a.toml").write_text(f"# Settings\n{line}\n")
    with pytest.raises(RealizerError, match=rf"^a\.toml:2: .*{cause}"):
        read_config(Path("a.toml"))


def test_another_encoding_is_named():
    Path("a.toml").write_text("port = 1", "utf-16")
    with pytest.raises(RealizerError, match="UTF-8"):
        read_config(Path("a.toml"))
