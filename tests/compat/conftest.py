import pytest

from compat_release import Release, kept_folders


@pytest.fixture(params=kept_folders(), ids=lambda folder: folder.name)
def release(request):
    return Release(request.param)
