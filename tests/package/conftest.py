import shutil

import pytest

from clean_root import run
from support.harness import ROOT


def clone_into(folder):
    """Goes through a scratch repository, so that work not yet committed is tested too."""
    origin = folder / "origin.git"
    run("git", "init", "--bare", origin)
    git = ["git", "--git-dir", origin, "--work-tree", ROOT, "-c", "user.name=test",
           "-c", "user.email=test@meadow.invalid", "-c", "commit.gpgsign=false"]
    run(*git, "add", "--all")
    run(*git, "commit", "--no-verify", "--message", "The working tree")
    run("git", "clone", origin.as_uri(), folder / "clone")
    return folder / "clone"


def build_and_install(clone, prefix):
    # With paths relative to the clone, ccache already has most of this from build/.
    run("cmake", "-S", ".", "-B", "build", "-G", "Ninja", "-DCMAKE_C_COMPILER_LAUNCHER=ccache",
        cwd=clone, CCACHE_BASEDIR=str(clone))
    run("cmake", "--build", "build", cwd=clone, CCACHE_BASEDIR=str(clone))
    run("cmake", "--install", "build", "--prefix", prefix, cwd=clone)


@pytest.fixture(scope="session")
def prefixes(tmp_path_factory):
    """Installs of a clone that is then deleted: as it came, and after the guide's steps. Then its
    programs after a mistake in the guide's game."""
    folder = tmp_path_factory.mktemp("source")
    clone = clone_into(folder)
    build_and_install(clone, folder / "plain")
    guide = (ROOT / "docs" / "adding-a-game.md").read_text().split("## A game in C")[1]
    run("sh", "-ec", guide.split("```sh\n")[1].split("```")[0], cwd=clone)
    changes = run("git", "status", "--porcelain", cwd=clone).splitlines()
    assert changes == [" M common/games/game_list.h", "?? common/games/fours.c"]
    assert run("git", "diff", "--numstat", cwd=clone).split()[:2] == ["1", "0"]
    build_and_install(clone, folder / "fours")
    run("sed", "-i", "s/max_players = 2/max_players = 3/", clone / "common/games/fours.c")
    # Only the programs: the manual pages are made by running them.
    run("cmake", "--build", "build", "--target", "meadowd", "meadowctl", "meadow", "meadow-bot",
        "meadow-load", cwd=clone, CCACHE_BASEDIR=str(clone))
    shutil.copytree(clone / "build" / "bin", folder / "for-three" / "bin")
    shutil.rmtree(clone)
    return folder / "plain", folder / "fours", folder / "for-three"


@pytest.fixture
def prefix(prefixes):
    return prefixes[0]
