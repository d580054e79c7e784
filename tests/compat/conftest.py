import pytest

from compat_release import Release, kept_folders
from harness import World


@pytest.fixture
def world(tmp_path):
    made = World(tmp_path)
    yield made
    made.close()


@pytest.fixture(params=kept_folders(), ids=lambda folder: folder.name)
def release(request):
    return Release(request.param)
