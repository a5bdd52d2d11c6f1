"""Compiling once and keeping the result, on a small kernel of two files. The real one takes too long to compile."""

import os
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pytest

from realizer.base.jit.structs import Array2, Struct

MESSAGE = "realizer is compiling"
FILES = {
    "__init__.py": "",
    "constants.py": "OFFSET = 1.0\n",
    "callee.py": """
from realizer.base.jit.kernels import compiled
from toy.constants import OFFSET

@compiled
def double(value: float) -> float:
    return 2 * value + OFFSET
""",
    "entry.py": """
from realizer.base.jit.kernels import Kernel
from toy import callee

@Kernel
def run(value: float) -> float:
    return callee.double(value)
""",
}


class Toy:
    def __init__(self, folder):
        self.folder, self.package = folder, folder / "toy"
        self.package.mkdir()
        for name, source in FILES.items():
            (self.package / name).write_text(source)

    def start(self, cache="cache", after_import="pass"):
        variables = {"NUMBA_CACHE_DIR": str(self.folder / cache), "NUMBA_DISABLE_JIT": "0"}
        command = [sys.executable, "-B", "-c", f"from toy.entry import run; {after_import}; print(run(10.0))"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, cwd=self.folder, env=os.environ | variables, text=True, **pipes)

    def edit(self, name, old, new):
        (self.package / name).write_text(FILES[name].replace(old, new))


def outcome(process):
    """The result, and how often it said that it compiles."""
    printed, errors = process.communicate()
    assert process.returncode == 0, errors
    return float(printed), errors.count(MESSAGE)


@pytest.fixture
def toy(tmp_path):
    return Toy(tmp_path)


def test_processes_compile_once_between_them_and_again_after_any_change(toy):
    together = [toy.start() for _ in range(3)]
    assert sorted(map(outcome, together)) == [(21, 0), (21, 0), (21, 1)]
    toy.edit("callee.py", "2 *", "3 *")
    assert outcome(toy.start()) == (31, 1)
    toy.edit("constants.py", "1.0", "5.0")
    assert outcome(toy.start()) == (35, 1)
    assert sorted(path.name for path in toy.package.iterdir()) == sorted(FILES)


def test_a_damaged_cache_is_made_anew_and_another_install_uses_it(toy, tmp_path):
    outcome(toy.start())
    for file in (tmp_path / "cache").rglob("*.nbc"):
        file.write_bytes(file.read_bytes()[:100])
    assert outcome(toy.start()) == (21, 1)
    (tmp_path / "elsewhere").mkdir()
    assert outcome(Toy(tmp_path / "elsewhere").start(cache="../cache")) == (21, 0)


def test_it_runs_where_there_can_be_no_cache(toy):
    (toy.folder / "file").touch()
    printed, errors = toy.start(cache="file/cache").communicate()
    assert (float(printed), "set NUMBA_CACHE_DIR" in errors) == (21, True)


def test_what_was_imported_is_not_kept_as_the_code_of_a_file_that_has_changed_since(toy):
    edit = f"open('toy/callee.py', 'w').write({FILES['callee.py'].replace('2 *', '3 *')!r})"
    assert outcome(toy.start(after_import=edit)) == (21, 1)
    assert outcome(toy.start()) == (31, 1)


def test_an_application_may_switch_numba_off(toy):
    assert outcome(toy.start(after_import="import numba; numba.config.DISABLE_JIT = True")) == (21, 0)


@dataclass
class Sample(Struct):
    rows: Array2
    times: Sequence[float] = ()


@pytest.mark.parametrize("rows", [np.zeros(3), np.zeros((3, 3), np.float32), np.zeros((3, 3), int)])
def test_a_struct_refuses_an_array_that_compiled_code_would_misread(rows):
    with pytest.raises(TypeError, match="expected 2 dimensions of float64"):
        _ = Sample(rows).address
