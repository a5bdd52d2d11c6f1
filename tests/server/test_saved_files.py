"""Files that are saved beside a running service."""

import httpx
from serving import PATIENCE, Service
from stage import block

UNIT = '<ProcAnimation prefDuration="{}">\n<Rotation target="vc2" rotation="{};0;0"/></ProcAnimation>'


def test_a_saved_file_reaches_every_world_and_a_broken_one_is_reported_while_the_last_good_one_stays(tmp_path):
    (tmp_path / "units").mkdir()
    (tmp_path / "realizer.toml").write_text('motion_units = "units"')
    unit = tmp_path / "units/mine.xml"
    with Service(cwd=tmp_path) as service, httpx.Client(base_url=service.url, timeout=PATIENCE) as client:

        def lasts(world):
            bml = block('<bmlt:procanimation id="a" name="mine"/>', attributes='composition="REPLACE"')
            answer = client.post(f"/worlds/{world}/bml", content=bml)
            return answer.json()["prediction"]["behaviors"]["a"]["end"] if answer.is_success else None

        client.put("/worlds/early")
        assert lasts("early") is None
        unit.write_text(UNIT.format(2, 0.1))
        service.await_log("units/mine.xml: reloaded")
        client.put("/worlds/late")
        assert lasts("early") == lasts("late") == 2

        with client.stream("GET", "/worlds/late/feedback") as events:
            unit.write_text(UNIT.format(3, "1 / t"))
            warning = next(line for line in events.iter_lines() if "warningFeedback" in line and "data:" in line)
        assert '"id":"mine.xml"' in warning.replace(" ", "")
        assert '"line":2' in warning.replace(" ", "")
        service.await_log("units/mine.xml:2: in the formula '1 / t'")
        assert lasts("early") == 2
    assert "Traceback" not in service.log
