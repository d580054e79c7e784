"""Messages, the library, flags, settings, codes and outputs are only ever added to."""
import shutil

import pytest

import compat_codes as codes
import compat_surfaces as surfaces
from compat_messages import compile_descriptors
from compat_release import broken, differences
from support.harness import ROOT
from support.operating import run

HEADER = ROOT / "client" / "lib" / "meadow.h"


def broken_messages(release, protos, scratch):
    return broken(surfaces.messages(release.folder / "descriptors.binpb"),
                  surfaces.messages(compile_descriptors(protos, scratch / "descriptors")))


def broken_header(release, header, scratch):
    return broken(surfaces.header(release.folder / "meadow.h.txt", scratch),
                  surfaces.header(header, scratch))


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_messages(release, tmp_path):
    assert broken_messages(release, ROOT / "proto", tmp_path) == []


@pytest.mark.parametrize("old, new, breaks", [
    ("bytes move = 4;", "", True),
    ("bytes move = 4;", "bytes move = 400;", True),
    ("bytes move = 4;", "bytes text = 4;", True),
    ("bytes move = 4;", "uint32 move = 4;", True),
    ("bytes move = 4;", "repeated bytes move = 4;", True),
    ("Join join = 5;", "RoomRef join = 5;", True),
    ("PHASE_OVER = 2;", "PHASE_OVER = 3;", True),
    ("bytes move = 4;", "bytes move = 4; bool more = 400;", False),
    ("RoomRef detach = 11;", "Watch detach = 11;", False),
])
def test_only_an_addition_to_a_message_passes(first_release, tmp_path, old, new, breaks):
    protos = shutil.copytree(ROOT / "proto", tmp_path / "proto")
    edit(protos / "meadow.proto", old, new)
    assert bool(broken_messages(first_release, protos, tmp_path)) == breaks


def test_the_librarys_header(release, tmp_path):
    assert broken_header(release, HEADER, tmp_path) == []


@pytest.mark.parametrize("old, new, breaks", [
    ("int timeout_ms);", "long timeout_ms);", True),
    ("uint32_t meadow_join(", "uint64_t meadow_join(", True),
    ("meadow_join(", "meadow_enter(", True),
    ("MEADOW_EVENT_CHAT,", "MEADOW_EVENT_NEW, MEADOW_EVENT_CHAT,", True),
    ("int timeout_ms);", "int patience_ms); void meadow_new(void);", False),
])
def test_only_an_addition_to_the_header_passes(first_release, tmp_path, old, new, breaks):
    header = shutil.copy(HEADER, tmp_path / "meadow.h")
    edit(header, old, new)
    assert bool(broken_header(first_release, header, tmp_path)) == breaks


def test_the_librarys_symbols(release):
    assert broken(release.lines("symbols.txt"), surfaces.symbols()) == []


def test_flags_and_commands(release):
    assert broken(release.lines("command-lines.txt"), surfaces.command_lines()) == []


def test_a_config_file_with_every_key_loads(release, tmp_path):
    config = shutil.copy(release.folder / "meadowd.ini", tmp_path / "meadowd.ini")
    done = run("meadowd", "--config", config, "--check-config")
    assert done.returncode == 0, done.stderr
    edit(config, "\nsignup =", "\nsignups =")
    assert run("meadowd", "--config", config, "--check-config").returncode != 0


def test_error_codes(release):
    assert [line for line in release.lines("codes.txt") if not codes.is_spelt(*line.split())] == []


def test_routes_streams_metrics_and_json(world, release):
    assert broken(release.lines("outputs.txt"), surfaces.outputs(world, release)) == []


def test_the_protocols_page_lists_exactly_the_servers_codes():
    assert codes.documented() == codes.raised("protocol")


@pytest.mark.parametrize("now, breaks", [
    ({"a": [{"b": 1, "new": 2}], "message": "other", "new": 3}, False),
    ({"a": [{"b": 2}], "message": ""}, True),
    ({"a": [{"b": True}], "message": ""}, True),
    ({"a": [{}], "message": ""}, True),
    ({"a": [], "message": ""}, True),
    ({"a": [{"b": 1}], "message": None}, True),
])
def test_an_answer_may_only_gain_keys(now, breaks):
    assert any(differences({"a": [{"b": 1}], "message": ""}, now, ["message"])) == breaks
