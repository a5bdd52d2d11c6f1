"""`realizer convert` and `realizer check --strict` for blocks."""

from pathlib import Path

OLD = """<act>
  <bml>
    <speech id="s">Hello <tm id="m"/>there.</speech>
    <head type="NOD" stroke="s:m" sbm:smooth="1"/>
    <saccade mode="talk"/>
  </bml>
</act>"""


def test_a_block_is_converted_with_its_losses_named(realizer):
    Path("old.xml").write_text(OLD)
    notes = realizer("convert", "old.xml", "new.xml").stderr.splitlines()
    assert [note.split(" of ")[0] for note in notes] == [
        "old.xml:4: warning: 'sbm:smooth' on <head>",
        "old.xml:5: warning: <saccade>",
    ]
    assert '\n  <head id="head1" lexeme="NOD" stroke="s:m"/>\n' in Path("new.xml").read_text()
    assert realizer("check", "--strict", "new.xml").stdout == "new.xml: ok\n"

    def times(file):
        return [row for row in realizer("run", file).stdout.splitlines() if "warning" not in row]

    assert times("old.xml") == times("new.xml")


def test_strictness_refuses_what_check_lets_pass(realizer, hello):
    Path("old.xml").write_text(OLD)
    Path("loose.xml").write_text(hello.read_text().replace("<speech", "<Speech").replace("</speech", "</Speech"))
    realizer("check", "old.xml", "loose.xml")
    realizer("check", "--strict", hello)
    assert "old.xml:1: this is in the dialect of SmartBody" in realizer("check", "--strict", "old.xml", status=1).stdout
    line = hello.read_text().partition("<speech")[0].count("\n") + 1
    assert f"loose.xml:{line}: Element 'Speech'" in realizer("check", "--strict", "loose.xml", status=1).stdout


def test_a_broken_block_is_not_converted(realizer):
    Path("old.xml").write_text(OLD.replace("Hello", "Q&A"))
    assert realizer("convert", "old.xml", "new.xml", status=1).stderr.startswith(
        "old.xml:3: not well-formed XML: a '&'"
    )
    assert not Path("new.xml").exists()


def test_a_block_with_a_unit_inside_is_converted_as_a_block(realizer):
    unit = '<ProcAnimation><Rotation target="vl3" rotation="0;0;t"/></ProcAnimation>'
    Path("old.xml").write_text(f'<bml id="b"><bmlt:procanimation id="a">{unit}</bmlt:procanimation></bml>')
    realizer("convert", "old.xml", "new.xml")
    assert "<bmlt:procanimation" in Path("new.xml").read_text()


def test_an_empty_file_is_called_so(realizer):
    Path("old.xml").touch()
    assert realizer("convert", "old.xml", "new.xml", status=1).stderr == "old.xml: the file is empty\n"
