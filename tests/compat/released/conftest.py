from pathlib import Path

import pytest

from support.building import output
from support.harness import BIN, ROOT

LINES = Path(__file__).with_name("releases.txt").read_text().splitlines()
COMMITS = dict(line.split() for line in LINES if line.strip() and not line.startswith("#"))
assert COMMITS, "releases.txt lists no release"


@pytest.fixture(scope="session", params=COMMITS)
def released(request):
    """The folder of a release's source/, bin/, include/ and lib/."""
    return Path(output(ROOT / "tests" / "build-release", COMMITS[request.param]).strip())


@pytest.fixture
def builds(released):
    """The folders of programs."""
    return {"released": released / "bin", "today": BIN}
