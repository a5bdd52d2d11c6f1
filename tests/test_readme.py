import re
from pathlib import Path

import realizer

ROOT = Path(__file__).parents[1]


def test_the_python_example_points_on_its_word(capsys):
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    exec(code, {})
    printed = capsys.readouterr().out
    assert "'b1:p:stroke'" in printed
    assert "warningFeedback" not in printed


def test_every_link_in_the_manual_leads_somewhere():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        for link in re.findall(r"\]\((?!http|…)([^)#]+)", page.read_text()):
            assert (page.parent / link).exists(), f"{page.name}: {link}"


def test_every_public_name_can_be_imported_and_is_documented():
    manual = (ROOT / "docs/python.md").read_text()
    for name in realizer.__all__:
        assert getattr(realizer, name).__name__ == name
        assert f"`{name}`" in manual
