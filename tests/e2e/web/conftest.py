import pytest

from support.browser import Chromium, Firefox
from support.harness import ROOT
from support.web import Site


def lasting(kind):
    """A browser is costly, so a module shares one. Each site has its own port, and so storage."""
    @pytest.fixture(scope="module")
    def fixture(tmp_path_factory):
        made = kind(tmp_path_factory.mktemp("profile"))
        made.reset()
        yield made
        made.close()
    return fixture


chromium, firefox = lasting(Chromium), lasting(Firefox)


@pytest.fixture
def browser(request):
    made = request.getfixturevalue(getattr(request, "param", "chromium"))
    yield made
    assert made.reset() == []


@pytest.fixture
def site(world):
    # A Peer says nothing while the test is busy with the browser.
    return Site(world, "--web-play", "--rules", ROOT / "docs/examples/games",
                settings={"limits.silence_timeout": "1h", "rooms.first_move_timeout": "1h",
                          "rooms.away_timeout": "1h"})
