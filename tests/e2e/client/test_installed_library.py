"""libmeadow as a developer gets it: installed, and linked into the example bot."""
import os
import re

import pytest

from support.building import install_library, output, sanitizer_flags
from support.harness import ROOT

EXAMPLE = ROOT / "docs" / "examples" / "bot.c"
PROJECT = f"""
cmake_minimum_required(VERSION 3.21)
project(example C)
find_package(meadow 0.1 REQUIRED)
foreach(kind meadow static)
  add_executable(${{kind}} {EXAMPLE})
  target_link_libraries(${{kind}} meadow::${{kind}})
endforeach()
"""


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    return install_library(tmp_path_factory.mktemp("prefix"))


def assert_plays(world, server, program, room):
    host = world.client(server, "north", "play", "graze", "--room", room, "--games", "1",
                        "--level", "easy", program="meadow-bot")
    example = world.spawn([program, host.next_line().split()[-1], "south"],
                          env={**os.environ, "XDG_DATA_HOME": str(world.folder)})
    assert example.wait() == host.wait() == 0, example.stderr()
    assert len(example.lines) == 1 and example.lines[0].startswith("Game over: ")


def test_both_libraries_export_exactly_what_the_header_declares(prefix):
    header = re.sub(r"/\*.*?\*/", "", (prefix / "include" / "meadow.h").read_text(), flags=re.S)
    declared = set(re.findall(r"\b(meadow_\w+)\(", header))

    def symbols(name, table):
        return output("nm", table, "--defined-only", "-j", next(prefix.rglob(name))).split()

    assert set(symbols("libmeadow.a", "--extern-only")) == declared
    versioned = [re.fullmatch(r"(\w+)@@MEADOW_[\d.]+", symbol)[1]
                 for symbol in symbols("libmeadow.so", "--dynamic")
                 if not symbol.startswith("MEADOW_")]
    assert set(versioned) == declared


def test_the_example_builds_with_pkg_config_and_plays(world, server, prefix):
    folder = next(prefix.rglob("meadow.pc")).parent
    flags = output("pkg-config", "--cflags", "--libs", "meadow", PKG_CONFIG_PATH=str(folder))
    output("cc", "-std=c99", "-Wall", "-Wextra", "-Werror", *sanitizer_flags(), EXAMPLE,
           *flags.split(), f"-Wl,-rpath,{folder.parent}", "-o", world.folder / "bot")
    assert_plays(world, server, world.folder / "bot", "lawn")


def test_the_example_builds_with_cmake_and_plays(world, server, prefix):
    (world.folder / "CMakeLists.txt").write_text(PROJECT)
    build = world.folder / "build"
    output("cmake", "-S", world.folder, "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}",
           CFLAGS=" ".join(sanitizer_flags()))
    output("cmake", "--build", build)
    for kind in ("meadow", "static"):
        assert_plays(world, server, build / kind, kind)
