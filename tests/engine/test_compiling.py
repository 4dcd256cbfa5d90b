import os
import shutil
import subprocess
import sys
from pathlib import Path

import engine

CALLER = """
from engine.compiling import kernel
from engine.callee import answer

@kernel
def ask():
    return answer()
"""
CALLEE = """
from engine.compiling import inlined

@inlined
def answer():
    return {}
"""


def test_a_kernel_is_compiled_again_when_another_file_of_the_engine_changes(tmp_path):
    package = tmp_path / "engine"
    package.mkdir()
    shutil.copy(Path(engine.__file__).with_name("compiling.py"), package)
    (package / "__init__.py").touch()
    (package / "caller.py").write_text(CALLER)

    def answer_and_compilations(answer):
        (package / "callee.py").write_text(CALLEE.format(answer))
        script = "from engine.caller import ask; print(ask(), len(ask.stats.cache_misses))"
        environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "kernels")}
        return subprocess.check_output([sys.executable, "-B", "-c", script], cwd=tmp_path, env=environment).split()

    assert [answer_and_compilations(answer) for answer in (1, 1, 2)] == [[b"1", b"1"], [b"1", b"0"], [b"2", b"1"]]
