"""What people wrote against a release, unchanged, with today's library, client and game table."""
import contextlib
import os
import re
import shutil
import signal
import subprocess
import sys

import pytest

from support.building import install_library, output, sanitizer_flags
from support.harness import ROOT
from support.scripting import results
from support.table import Table, outcome


@pytest.fixture(scope="module")
def todays_library(tmp_path_factory):
    return next(install_library(tmp_path_factory.mktemp("prefix")).rglob("libmeadow.so")).parent


def link_against(released, program, *words):
    # Today's library may need the sanitizers' runtime, which only a program can bring.
    output("cc", *sanitizer_flags(), *words, "-I", released / "include", "-L", released / "lib",
           "-lmeadow", "-o", program)
    return program


def running_with(library, program, world):
    """The environment in which the program gets this library, and keeps its keys in the world."""
    assert f"=> {library}/libmeadow.so" in output("ldd", program, LD_LIBRARY_PATH=str(library))
    return {**os.environ, "LD_LIBRARY_PATH": str(library), "LD_BIND_NOW": "1",
            "XDG_DATA_HOME": str(world.folder)}


def host_a_game(world, server):
    """A bot that waits for an opponent, and its invite."""
    host = world.client(server, "north", "play", "graze", "--room", "lawn", "--games", 1,
                        "--level", "easy", program="meadow-bot")
    return host, host.next_line().split()[-1]


@pytest.mark.parametrize("library, serving", [
    ("today", "today"), ("today", "released"), ("released", "today")])
def test_the_example_bot_in_c_plays(world, released, builds, todays_library, library, serving):
    program = link_against(released, world.folder / "bot", released / "source/docs/examples/bot.c")
    libraries = {"today": todays_library, "released": released / "lib"}
    host, invite = host_a_game(world, world.server(folder=builds[serving]))
    example = world.spawn([program, invite, "south"],
                          env=running_with(libraries[library], program, world))
    assert len(results(example)) == len(results(host)) == 1


@pytest.mark.parametrize("serving", ["today", "released"])
def test_the_releases_tests_of_its_library_pass_with_todays(world, released, builds, todays_library,
                                                            serving):
    tests = released / "source" / "tests"
    program = link_against(
        released, world.folder / "library_test", tests / "library" / "library_test.c",
        "-I", tests / "unit" / "client", "-D_GNU_SOURCE",
        f'-DMEADOWD="{builds[serving] / "meadowd"}"', "-lcmocka")
    suite = world.spawn([program], env=running_with(todays_library, program, world),
                        start_new_session=True)
    try:
        assert suite.wait(90) == 0 and "PASSED" in suite.stderr(), suite.stderr()
    finally:
        with contextlib.suppress(ProcessLookupError):  # A failure may leave its server behind.
            os.killpg(suite.process.pid, signal.SIGKILL)


@pytest.mark.parametrize("client, serving", [
    ("today", "today"), ("today", "released"), ("released", "today")])
def test_the_example_bot_in_python_plays(world, released, builds, client, serving):
    server = world.server(folder=builds[serving])
    host, invite = host_a_game(world, server)
    example = world.spawn([sys.executable, released / "source/docs/examples/bot.py", "--server",
                           server.address, "--home", world.home, "join", invite],
                          env={**os.environ, "PATH": str(builds[client])})
    assert example.wait() == host.wait() == 0 and not example.stderr()
    assert len(example.lines) == 1 and " won: " in example.lines[0]


def test_the_example_game_is_built_in_by_the_releases_guide_and_played(world, released):
    tree = world.folder / "tree"
    shutil.copytree(ROOT, tree, ignore=shutil.ignore_patterns(".*", "build", "build-*", "tests"))
    [steps] = [block for page in (released / "source/docs").rglob("*.md")
               for block in re.findall(r"(?s)```sh\n(.*?)```", page.read_text())
               if "game_list.h" in block]
    shutil.copytree(released / "source/docs/examples", tree / "docs/examples", dirs_exist_ok=True)
    subprocess.run(["sh", "-ec", steps], cwd=tree, check=True)
    # With paths relative to the tree, ccache already has most of this from build/.
    output("cmake", "-S", tree, "-B", tree / "build", "-G", "Ninja",
           "-DCMAKE_C_COMPILER_LAUNCHER=ccache")
    output("cmake", "--build", tree / "build", "--target", "meadowd", CCACHE_BASEDIR=str(tree))

    server = world.server(folder=tree / "build" / "bin")
    table = Table(server, game="fours")
    table.play(*"1212")
    server.crash_and_restart()
    table.reconnect()
    table.play(*"121")
    assert outcome(table.look()) == ("north", "line")
