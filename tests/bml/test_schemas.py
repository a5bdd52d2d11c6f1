"""The schemas against shipped files, real feedback and wrong samples."""

from functools import cache

import pytest
from lxml import etree
from sounds import spoken

from realizer import BmlError, Realizer
from realizer.base.files import data_folder
from realizer.bml.feedback import MESSAGES, Status, SyncPointProgress
from realizer.bml.namespaces import BMLT, CORE, EXT
from realizer.bml.problems import WarningType

SCHEMA_OF = {"examples": "bml", "motion_units": "motion_unit", "bindings": "binding"}
SHIPPED = [(folder, path) for folder in SCHEMA_OF for path in sorted(data_folder(folder).rglob("*.xml"))]


@cache
def schema(name):
    return etree.XMLSchema(file=str(data_folder("bml_schemas") / f"{name}.xsd"))


def block(body):
    return f'<bml xmlns="{CORE}" xmlns:ext="{EXT}" xmlns:bmlt="{BMLT}" id="b">{body}</bml>'


@pytest.mark.parametrize(("folder", "path"), SHIPPED, ids=[path.name for _, path in SHIPPED])
def test_shipped_files_are_valid(folder, path):
    schema(SCHEMA_OF[folder]).assertValid(etree.parse(path))


@pytest.mark.parametrize(
    "body",
    [
        '<dance id="d"/>',
        '<head lexeme="NOD"/>',
        '<head id="h"/>',
        '<head id="a:b" lexeme="NOD"/>',
        '<head id="h" lexeme="NOD" amount="2"/>',
        '<head id="h" lexeme="NOD" repetition="1.5"/>',
        '<head id="h" lexeme="NOD" attackPeak="1"/>',
        '<head id="h" lexeme="NOD" start="soon"/>',
        '<gesture id="g" lexeme="BEAT" mode="FOOT"/>',
        '<ext:faceFacs id="f" au="1" side="TOP"/>',
        '<wait id="w" duration="1"/><wait id="w" duration="1"/>',
        "<constraint/>",
        '<constraint><before><sync ref="1"/></before></constraint>',
        '<constraint><synchronize><sync ref="1"/></synchronize></constraint>',
        '<bmlt:procanimation id="a"><ProcAnimation xmlns=""><Spin/></ProcAnimation></bmlt:procanimation>',
    ],
)
def test_schema_and_realizer_both_object(body):
    assert not schema("bml").validate(etree.fromstring(block(body)))
    try:
        assert Realizer().perform(block(body)).warnings
    except BmlError as error:
        assert error.line == 1


def test_lexemes_are_open():
    schema("bml").assertValid(etree.fromstring(block('<gesture id="g" lexeme="MY_OWN"/>')))


@pytest.mark.parametrize(
    ("name", "document"),
    [
        ("motion_unit", '<ProcAnimation><Rotation target="tail" rotation="0;0;0"/></ProcAnimation>'),
        ("motion_unit", '<ProcAnimation><Rotation target="vt6" rotation="0;0"/></ProcAnimation>'),
        ("motion_unit", '<ProcAnimation><KeyPosition id="k" time="2"/></ProcAnimation>'),
        ("motion_unit", '<FacePoses><FacePose id="p"><Shape name="smirk"/></FacePose></FacePoses>'),
        ("binding", '<gesturebinding><MotionUnitSpec type="head"/></gesturebinding>'),
        ("binding", '<facebinding version="2"/>'),
        ("feedback", f'<blockProgress xmlns="{CORE}" id="b:start"/>'),
    ],
)
def test_wrong_samples_are_invalid(name, document):
    assert not schema(name).validate(etree.fromstring(document))


def test_real_feedback_is_valid():
    realizer = Realizer(fps=10)
    realizer.perform(
        block("""<speech id="s"><text>One <sync id="m"/>two three four five six seven.</text></speech>
        <head id="h" lexeme="NOD" repetition="2"/><ext:faceFacs id="f" au="1"/><gaze id="z" target="moon"/>
        <realizer:event id="e" message="&lt;now>"/>""")
    )
    with pytest.raises(BmlError):
        realizer.perform("<bml")
    messages = [message for tick in realizer.run(1) for message in tick.feedback]
    realizer.interrupt()
    realizer.hear(spoken("Hello there.").samples, 24_000)
    messages += [message for tick in realizer.run() for message in tick.feedback]
    assert set(map(type, messages)) == set(MESSAGES)
    messages.append(SyncPointProgress(character_id="c", id="b:h:end", time=1e-7, global_time=1e5, target_time=0.0))
    for message in messages:
        for posix_time in (None, 1_700_000_000_000):
            schema("feedback").assertValid(etree.fromstring(message.to_xml(posix_time)))


@pytest.mark.parametrize(("file", "values"), [("feedback.xsd", WarningType), ("feedback_bmla.xsd", Status)])
def test_the_feedback_schema_lists_every_warning_and_status(file, values):
    listed = etree.parse(data_folder("bml_schemas") / file).iter("{*}enumeration")
    assert {node.get("value") for node in listed} == set(values)
