"""The checks that need Node or the bundle, but no browser."""

import json
import runpy
import subprocess
import sys
from pathlib import Path

import httpx
from starlette.requests import Request

from realizer.server.routes import pages

ROOT = Path(__file__).resolve().parents[2]


def node(*arguments):
    done = subprocess.run([sys.executable, ROOT / "tools/viewer_build.py", *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_message_types_are_current():
    tool = runpy.run_path(str(ROOT / "tools/viewer_types.py"))
    assert tool["OUTPUT"].read_text() == tool["typescript"](), "run tools/viewer_types.py"


def test_the_default_avatar_passes_the_khronos_validator():
    issues = json.loads(node("test/validate.mjs", ROOT / "avatars/default.glb").splitlines()[-1])
    assert issues["numErrors"] == 0, issues["messages"]


def test_the_jitter_buffer():
    node("--test", "test/pacer.test.mjs")


def test_the_webcam_answers_smiles_and_nods_sparingly():
    node("--test", "test/responder.test.mjs")


def test_examples_are_listed_under_their_first_comment(service):
    hello = next(each for each in httpx.get(f"{service.rstrip('/')}/examples").json() if each["name"] == "hello")
    assert hello["bml"] == (ROOT / "examples/hello.xml").read_text()
    assert hello["bml"].startswith(f"<!-- {hello['title']} -->")


def test_without_a_bundle_the_page_says_how_to_build_it(monkeypatch, tmp_path):
    monkeypatch.setattr(pages, "BUNDLE", tmp_path / "dist")
    answer = pages.playground(Request({"type": "http", "query_string": b""}))
    assert answer.status_code == 503 and b"make run" in answer.body
