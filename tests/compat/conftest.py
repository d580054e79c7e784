import pytest

from compat_release import FIRST, KEPT, Release, kept_folders


@pytest.fixture(params=kept_folders(), ids=lambda folder: folder.name)
def release(request):
    return Release(request.param)


@pytest.fixture(params=[folder for folder in kept_folders() if folder.name != FIRST],
                ids=lambda folder: folder.name)
def later_release(request):
    """One that has Lua games, tournaments, the arena and play in browsers."""
    return Release(request.param)


@pytest.fixture
def first_release():
    """Enough for a test of the checks themselves."""
    return Release(KEPT / FIRST)
