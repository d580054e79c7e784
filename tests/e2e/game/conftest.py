import subprocess

import pytest

from support.harness import BIN


@pytest.fixture
def run(tmp_path):
    return lambda *words: subprocess.run([BIN / "meadow-game", *map(str, words)], cwd=tmp_path,
                                         capture_output=True, text=True, timeout=120)
