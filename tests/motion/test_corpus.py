"""The public ProcAnimation files of Elckerlyc and AsapRealizer, each played inline."""

import numpy as np
from lxml import etree

from realizer import Realizer
from realizer.bml.namespaces import BMLT


def test_every_public_procanimation_plays(corpus):
    paths = sorted((corpus / "procanimation").rglob("*.xml"))
    assert paths
    for path in paths:
        root, realizer = etree.parse(path).getroot(), Realizer(fps=3, idle=False, physics=False)
        unit = etree.tostring(root, encoding="unicode")
        behavior = f'<bmlt:procanimation id="a" start="0" end="2">{unit}</bmlt:procanimation>'
        block = f'<bml xmlns:bmlt="{BMLT}" id="b">{behavior}</bml>'
        joints = realizer.skeleton().names
        ticks = [realizer.step()]
        assert realizer.perform(block).warnings == [], path
        ticks += realizer.run()
        poses = np.array([[tick.frames["default"].rotation(joint) for joint in joints] for tick in ticks])
        np.testing.assert_allclose(np.linalg.norm(poses, axis=-1), 1, atol=1e-3, err_msg=str(path))
        assert np.ptp(np.abs(poses), axis=0).max() > 1e-3, f"{path} moves nothing"
        assert "b:a:end" in [message.id for tick in ticks for message in tick.feedback], path
