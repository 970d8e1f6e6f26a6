import os
import subprocess
import sys

import pytest

LOOPS = """
from linkcast.compiled import compiled, vectorised

def double(x):
    return 2 * x

print(compiled(double)(2), vectorised(double)(3.0))
"""


@pytest.mark.parametrize("is_writable", [True, False])
def test_loops_run_with_or_without_a_place_for_their_cache(is_writable, tmp_path):
    """A file where each folder would be stops even root, whom permissions do not."""
    (tmp_path / "loops.py").write_text(LOOPS)
    (tmp_path / "shared").mkdir()
    (tmp_path / "home").touch()
    if not is_writable:
        (tmp_path / "__pycache__").touch()
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("NUMBA", "XDG"))
    }
    done = subprocess.run(
        [sys.executable, tmp_path / "loops.py"],
        env=environment | {"HOME": str(tmp_path / "home"), "TMPDIR": str(tmp_path / "shared")},
        capture_output=True,
        text=True,
    )
    assert (done.stdout, done.stderr) == ("4 6.0\n", "")
    cached = {path.parent.name for path in tmp_path.rglob("*.nbi")}
    assert cached == ({"__pycache__"} if is_writable else set())
