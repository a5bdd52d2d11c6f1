import json

from lxml import etree

from realizer.bml.feedback import BlockProgress, PredictionFeedback, Status, SyncPointProgress, WarningFeedback
from realizer.bml.namespaces import BMLA, CORE, EXT, OURS
from realizer.bml.problems import WarningType

COMMON = {"seq": 7, "character_id": "ann"}


def test_progress():
    message = SyncPointProgress(**COMMON, id="b:g:stroke", time=0.0, global_time=100.0)
    expected = {"characterId": "ann", "id": "b:g:stroke"}
    assert message.to_dict() == {"type": "syncPointProgress", "seq": 7, **expected, "time": 0, "globalTime": 100}
    root = etree.fromstring(message.to_xml())
    assert root.tag == f"{{{CORE}}}syncPointProgress"
    assert dict(root.attrib) == {f"{{{OURS}}}seq": "7", **expected, "time": "0", "globalTime": "100"}


def test_status_and_posix_time_are_in_the_namespace_that_clients_of_asap_expect():
    message = BlockProgress(**COMMON, id="b:end", global_time=1.25, status=Status.DONE)
    root = etree.fromstring(message.to_xml(posix_time=12))
    assert (root.get(f"{{{BMLA}}}status"), root.get(f"{{{BMLA}}}posixTime")) == ("DONE", "12")


def test_a_warning_keeps_its_text_and_its_nulls():
    text = 'on <a>: "é" & more'
    message = WarningFeedback(**COMMON, id="b", warning=WarningType.NO_SUCH_TARGET, message=text, line=3, dropped=None)
    data = json.loads(json.dumps(message.to_dict()))
    assert [data[key] for key in ("warning", "message", "line", "dropped")] == ["NO_SUCH_TARGET", text, 3, None]
    root = etree.fromstring(message.to_xml())
    assert (root.get("type"), root.text, root.get(f"{{{OURS}}}line")) == ("NO_SUCH_TARGET", text, "3")


def test_a_prediction_has_marks_as_children_and_leaves_out_unknown_times():
    times = {"s": {"start": 0.0, "m": 0.5, "end": 1.0}, "f": {"start": 0.25, "end": None}}
    kinds = {"s": "speech", "f": "ext:faceFacs"}
    message = PredictionFeedback(
        **COMMON, id="b", status=Status.PENDING, global_start=2.0, behaviors=times, kinds=kinds
    )
    assert message.to_dict()["behaviors"] == times
    assert message.to_dict()["globalEnd"] is None
    block, speech, face = etree.fromstring(message.to_xml())
    assert (block.get("globalStart"), block.get("globalEnd")) == ("2", None)
    assert dict(speech.find("{*}text/{*}sync").attrib) == {"id": "m", "ref": "0.5"}
    assert (face.tag, dict(face.attrib)) == (f"{{{EXT}}}faceFacs", {"id": "b:f", "start": "0.25"})
