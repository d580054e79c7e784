import pytest

from support.clustering import Cluster
from support.harness import World


@pytest.fixture
def world(tmp_path):
    made = World(tmp_path)
    yield made
    made.close()


@pytest.fixture
def server(world):
    return world.server()


@pytest.fixture
def cluster(world):
    made = Cluster(world)
    yield made
    made.close()
