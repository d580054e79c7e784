"""Today's server carries on from what a release's server was writing when it was killed."""
import shutil

import pytest

from compat_messages import Codec, compile_descriptors
from compat_stored import (answers, dump_of, engines, fill, holds_everything, new_server,
                           open_dump, open_server, take_over)
from support.harness import BIN, wait_until
from support.load import finish, wait_for_moves
from support.operating import ctl


def answers_of_release(world, server, secrets):
    """Only the fields that it has: today's reader would add the later ones, as zeros."""
    protos = server.folder.parent / "source" / "proto"
    codec = Codec(compile_descriptors(protos, world.folder / "descriptors"))
    return answers(server, secrets,
                   lambda part: codec.decode(part.DESCRIPTOR.name, part.SerializeToString()))


def answers_of_a_copy(world, killed, secrets):
    """What the release itself makes of a data directory, which stays as the kill left it."""
    copy = shutil.copytree(killed.data, world.folder / "copy",
                           ignore=shutil.ignore_patterns("*.sock"))
    return answers_of_release(world, open_server(world, copy, folder=killed.folder), secrets)


def test_a_data_directory_gives_the_same_answers_and_plays_on(world, builds):
    old = new_server(world, folder=builds["released"])
    secrets = fill(old)
    old.kill()
    expected = answers_of_a_copy(world, old, secrets)
    holds_everything(open_server(world, old.data), expected, secrets)
    assert ctl(old.data, "check")[0]["damaged"] == 0


@pytest.mark.parametrize("taken_by", ["released", "today"])
def test_a_backup_of_the_running_server_does_too(world, builds, taken_by):
    old = new_server(world, folder=builds["released"])
    secrets = fill(old)
    backup, data = world.folder / "backup", world.folder / "restored"
    ctl(old.data, "backup", backup, folder=builds[taken_by])
    old.kill()
    assert ctl(data, "check", backup)[0]["damaged"] == 0
    ctl(data, "restore", backup)
    holds_everything(open_server(world, data), answers_of_a_copy(world, old, secrets), secrets)


def test_a_clusters_database_does_too(world, builds):
    with engines(world) as (postgres, flags):
        old = new_server(world, None, *flags, folder=builds["released"])
        secrets = fill(old)
        old.kill()
        with open_dump(world, dump_of(postgres), old.folder) as copy:
            expected = answers_of_release(world, copy, secrets)
        holds_everything(take_over(world, postgres, flags), expected, secrets)


def assert_no_move_is_lost(world, server, replace):
    load = world.load(server, *"--game mix --rooms 9 --spectators 1 --rate 500".split())
    wait_for_moves(load)
    replace()
    wait_until(lambda: "reseated" in load.stderr(), "the clients to return", timeout=60)
    wait_for_moves(load)
    assert finish(load)["errors"] == 0


def start_as_today(server):
    server.folder = BIN
    server.start()


def test_no_seen_move_is_lost_from_sqlite_to_a_kill_in_mid_play(world, builds):
    server = world.server("--trust", "127.0.0.1", folder=builds["released"])

    def replace():
        server.kill()
        start_as_today(server)
    assert_no_move_is_lost(world, server, replace)
    assert ctl(server.data, "check")[0]["damaged"] == 0


def test_nor_from_postgresql(world, cluster, builds):
    [node] = cluster.start(count=1, folder=builds["released"])

    def replace():
        number = cluster.number(node)
        node.kill()
        start_as_today(node)
        cluster.expire(number)
    assert_no_move_is_lost(world, node, replace)
