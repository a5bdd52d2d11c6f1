"""The tutorial, followed step by step beside a running service."""

import re
import subprocess
from pathlib import Path

import httpx
from serving import PATIENCE, REALIZER, Service
from stage import Stage, ms

from realizer import Config

PAGE = (Path(__file__).parents[1] / "docs/tutorial.md").read_text("utf-8")
FILES = re.findall(r"[Ss]ave this (?:beside it )?as `(.+?)`.*?```\w+\n(.*?)```", PAGE, re.DOTALL)


def test_a_new_file_is_performed_on_its_word_with_no_restart(tmp_path):
    settings, one_pose, trial, three_poses, binding, cheers = FILES
    (tmp_path / "mine").mkdir()
    (tmp_path / settings[0]).write_text(settings[1])
    with Service(cwd=tmp_path) as service, httpx.Client(base_url=service.url, timeout=PATIENCE) as client:

        def save(name, text):
            service.log = ""
            (tmp_path / name).write_text(text)
            service.await_log(f"{name}: reloaded")

        def send(bml):
            answer = client.post("/bml", content=bml).raise_for_status().json()
            assert answer["warnings"] == []
            client.delete(f"/blocks/{answer['id']}")
            return answer["prediction"]["behaviors"]

        assert client.post("/bml", content=trial[1]).status_code == 422
        save(*one_pose)
        toast = send(trial[1])["toast"]
        assert toast["relax"] - toast["strokeEnd"] == ms(1)
        save(*three_poses)
        toast = send(trial[1].replace('"try"', '"again"'))["toast"]
        assert toast["stroke"] - toast["strokeStart"] == ms(0.45)
        save(*binding)
        times = send(cheers[1])
        assert times["toast"]["stroke"] == ms(times["say"]["health"])

    check = subprocess.run([REALIZER, "check", "mine/toast.xml"], cwd=tmp_path, capture_output=True, text=True)
    assert check.stdout == "mine/toast.xml: ok\n"
    stage = Stage(Config(motion_units=tmp_path / "mine", bindings=tmp_path / "mine")).play(cheers[1])
    highest = stage.times[stage.path("l_wrist")[:, 1].argmax()]
    assert abs(highest - stage.at("cheers:say:health")) <= 1 / 60
