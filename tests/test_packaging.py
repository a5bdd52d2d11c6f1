"""The wheel, built with no Node on the PATH and used away from the checkout."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import httpx
from serving import PATIENCE, serving

ROOT = Path(__file__).resolve().parent.parent
NOT_IN_A_CLONE = shutil.ignore_patterns(
    ".venv", ".hypothesis", ".git", ".*_cache", "__pycache__", "dist", "node_modules"
)


def output_of(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_wheel_serves_the_playground_and_plans_hello(tmp_path, monkeypatch):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(ROOT, source, ignore=NOT_IN_A_CLONE)
    monkeypatch.setenv("PATH", str(tmp_path))
    output_of(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=source)
    shutil.rmtree(source)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)

    monkeypatch.setenv("PYTHONPATH", str(site))
    assert str(site) in output_of(sys.executable, "-c", "import realizer; print(realizer.__file__)", cwd=tmp_path)
    with serving(cwd=tmp_path) as url, httpx.Client(base_url=url) as http:
        assert "playground/main.js" in http.get("/").text
        for name in ("main.js", "style.css", "receiver.js", "speaker.js", "licences.txt"):
            assert http.get(f"/playground/{name}").status_code == 200
        (hello,) = (example["bml"] for example in http.get("/examples").json() if example["name"] == "hello")
        answer = http.post("/bml", content=hello, timeout=PATIENCE).raise_for_status().json()
    assert answer["warnings"] == []
    assert answer["prediction"]["behaviors"]["say"]["end"] > 3
