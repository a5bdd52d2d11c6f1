import os
import shutil
import sys
import sysconfig
from pathlib import Path

import pytest

import realizer

FINGERPRINT = """
    import hashlib
    from realizer.speech.synthesizer import shared_synthesizer

    for text, voice in {history}:
        shared_synthesizer().request(text, voice).result()
    said = shared_synthesizer().request("Hello there, she has 42 fresh fish. Why?").result()
    print(hashlib.sha256(said.samples.tobytes() + said.visemes.tobytes()).hexdigest())
    print(ascii((said.words, said.phonemes)))
"""


def test_speech_is_the_same_in_any_process_whatever_came_before(run_script):
    history = [("Guten Tag!", "de"), ("你好 hello", "cmn"), ("Is it [[so", "en-us"), ("Yes,", "en-us")]
    first = run_script(FINGERPRINT.format(history=[]))
    assert "fish" in first
    assert run_script(FINGERPRINT.format(history=history)) == first


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_script_needs_no_guard_loads_no_engine_and_leaves_no_child(run_script, tmp_path):
    for module in ("soxr", "espeakng_loader"):
        (tmp_path / f"{module}.py").write_text("raise SystemExit('shadowed')")
    # Without site, realizer and its dependencies are only where the script says.
    folders = [str(Path(realizer.__file__).parent.parent), sysconfig.get_path("platlib")]
    source = f"""
        import sys
        sys.path += {folders}
        from realizer.speech.synthesizer import shared_synthesizer

        assert shared_synthesizer().request("Hello").result().words
        assert not {{"soxr", "espeakng_loader", "scipy"}} & set(sys.modules)
        print(shared_synthesizer().worker_pid)
    """
    worker = int(run_script(source, "-S"))
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)


def test_the_worker_runs_the_copy_that_its_parent_imported(run_script, tmp_path):
    copy = tmp_path / "realizer"
    copy.mkdir()
    (copy / "__init__.py").write_text(f"__path__ += {list(realizer.__path__)}")
    shutil.copytree(Path(realizer.__file__).parent / "speech", copy / "speech")
    lips = copy / "speech" / "lips.py"
    lips.write_text(lips.read_text("utf-8").replace("LIP_MARGIN = 0.1", "LIP_MARGIN = 0.5"), "utf-8")
    source = """
        from realizer.speech.synthesizer import shared_synthesizer
        print(len(shared_synthesizer().request("").result().visemes))
    """
    assert run_script(source) == "201"


def test_the_worker_ends_when_its_parent_dies_without_warning(run_script):
    source = """
        import os
        from realizer.speech.synthesizer import shared_synthesizer

        print(len(shared_synthesizer().request("Hello").result().words), flush=True)
        os._exit(1)
    """
    assert run_script(source) == "1"
