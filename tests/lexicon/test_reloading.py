"""A user's folders as their files are saved, broken, mended and removed."""

import pytest

from realizer import Config
from realizer.engine.config import user_folders

UNIT = '<ProcAnimation description="{}">\n<Rotation target="vc2" rotation="{};0;0"/></ProcAnimation>'
BINDING = """<gesturebinding><MotionUnitSpec type="head"><constraints><constraint name="lexeme" value="MINE"/>
</constraints><MotionUnit type="ProcAnimation" file="{}"/></MotionUnitSpec></gesturebinding>"""


class Folder:
    def __init__(self, path):
        self.path = path
        (path / "own.xml").write_text(UNIT.format("first", 0))
        (path / "binding.xml").write_text(BINDING.format("own"))
        self.own = user_folders(Config(motion_units=path, bindings=path))

    def save(self, **files):
        """Returns the faults that are reported."""
        for name, text in files.items():
            path = self.path / f"{name}.xml"
            path.unlink() if text is None else path.write_text(text)
        return [str(fault).removeprefix(f"{self.path}/") for fault in self.own.reload(self.own.stamps())[1]]

    @property
    def bound(self):
        lexicon = self.own.lexicon
        return lexicon.description(lexicon.bindings.find("head", {"lexeme": "MINE"}))


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (UNIT[:-3], "own.xml:2: not well-formed"),
        ("", "own.xml:1: the document is empty"),
        (UNIT.format("bad", "t +"), "own.xml:2: in the formula"),
        (UNIT.format("bad", "1 / t"), "own.xml:2: in the formula '1 / t': it has no usable value"),
        (None, "binding.xml:2: unknown motion unit 'own'"),
    ],
    ids=["cut off", "empty", "syntax", "division by zero", "removed while bound"],
)
def test_a_broken_file_is_told_of_once_and_its_last_good_version_stays(folder, text, fault):
    (told,) = folder.save(own=text, other=UNIT.format("other", 0))
    assert told.startswith(fault)
    assert (folder.bound, folder.own.lexicon.library.description("other")) == ("first", "other")
    assert folder.save() == folder.save(other=UNIT.format("another", 0)) == []
    assert folder.save(own=UNIT.format("mended", 0)) == []
    assert folder.bound == "mended"


def test_a_binding_that_is_saved_before_its_unit_holds_once_that_is_there(folder):
    (told,) = folder.save(binding=BINDING.format("second"))
    assert told.startswith("binding.xml:2: unknown motion unit 'second'")
    assert folder.bound == "first"
    assert folder.save(second=UNIT.format("later", 0)) == []
    assert folder.bound == "later"


def test_a_removed_file_uncovers_ours(folder):
    shipped = folder.own.lexicon.library.description("head/nod")
    (folder.path / "head").mkdir()
    folder.save(**{"head/nod": UNIT.format("mine", 0)})
    assert folder.own.lexicon.library.description("head/nod") == "mine"
    folder.save(**{"head/nod": None})
    assert folder.own.lexicon.library.description("head/nod") == shipped


def test_what_an_editor_keeps_beside_a_file_is_not_read(folder):
    assert folder.save(**{".#own": "lock", "._own": "\0"}) == []
