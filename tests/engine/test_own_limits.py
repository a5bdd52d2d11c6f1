"""Limits as settings."""

import re
from pathlib import Path

import pytest
from stage import block

from realizer import BmlError, Config, Realizer, RealizerError
from realizer.base import limits
from realizer.base.own_limits import USUAL, use_limits


@pytest.fixture(autouse=True)
def usual_limits_afterwards():
    yield
    use_limits(USUAL)


def test_the_manual_has_every_limit_with_its_value():
    manual = (Path(__file__).parents[2] / "docs" / "limits.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(\w+)` \| ([\d,.]+) \|", manual, re.MULTILINE)
    assert {name: float(value.replace(",", "")) for name, value in rows} == USUAL


def test_a_limit_can_be_raised():
    padded = block('<wait id="w" duration="1"/>').ljust(limits.BLOCK_BYTES + 1)
    with pytest.raises(BmlError, match="1000000 bytes"):
        Realizer().perform(padded)
    assert Realizer(Config(limits={"block_bytes": 2e6})).perform(padded).warnings == []


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("world = 3", "did you mean 'worlds'"),
        *((f"worlds = {value}", "whole number above 0") for value in ("0", "1.5", "nan", "inf", "true", '"3"')),
        ("xml_depth = 41", "not raised"),
    ],
)
def test_a_limit_that_cannot_be_is_refused(tmp_path, line, cause):
    (tmp_path / "realizer.toml").write_text(f"idle = true\n[limits]\n{line}")
    with pytest.raises(RealizerError, match=f"realizer.toml:[23]: .*{cause}"):
        Realizer(tmp_path / "realizer.toml")


@pytest.mark.parametrize("limit", [{"remembered_blocks": 2}, {"behaviors_in_world": 4}])
def test_only_the_latest_blocks_are_remembered(limit):
    realizer = Realizer(Config(limits=limit), fps=2)
    for name in "abc":
        realizer.perform(block('<wait id="v" duration="1"/><wait id="w" duration="1"/>', name))
        list(realizer.run())
    realizer.interrupt("b")
    with pytest.raises(RealizerError, match="unknown block 'a'"):
        realizer.interrupt("a")
