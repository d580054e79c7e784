"""Backups, restores and checks."""
import hashlib
import json
import os
import resource
import signal
import stat

import pytest

from support.harness import BIN, wait_until
from support.operating import ctl, ctl_failure, query, run, start_game
from support.peer import Peer, fingerprint, pb

GAMES = "SELECT id, secret, record FROM games"


@pytest.fixture
def stopped(server):
    """A stopped server with one finished game, and one in play."""
    north, south = Peer(server.port, "north"), Peer(server.port, "south")
    north.ask("resign", room="done", game_id=start_game(north, south, "done").game_id)
    start_game(north, south, "lawn", moves=3)
    server.kill()
    return server


def test_a_backup_under_load_holds_every_game_finished_before_it(world):
    server = world.server("--trust", "127.0.0.1")
    load = world.spawn([BIN / "meadow-load", "--server", server.address, "--game", "mix", "--rooms",
                        12, "--tick", 20, "--seconds", 60, "--json"])
    wait_until(lambda: ctl(server.data, "status")[0]["games_finished"] >= 60, "games")
    before = len(query(server.data, GAMES))
    file, copy = world.folder / "backup", world.folder / "copy"
    [taken] = ctl(server.data, "backup", file)
    assert ctl(server.data, "check")[0]["damaged"] == 0
    load.process.terminate()
    assert load.wait() == 0 and json.loads(load.lines[-1])["errors"] == 0
    server.stop()

    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    [checked] = ctl(copy, "check", file)
    assert [path.name for path in world.folder.glob("backup*")] == ["backup"]
    assert ctl(copy, "restore", file) == [taken]
    assert ctl(copy, "check") == [checked]
    games = query(copy, GAMES)
    assert checked["games"] == len(games) >= before > 0
    assert set(games) <= set(query(server.data, GAMES))
    guest = Peer(world.server(data=copy).port, "")
    assert fingerprint(guest.remote_key) == taken["fingerprint"]
    for _, _, stored in games[:200]:
        record = pb.GameRecord.FromString(stored)
        assert guest.ask("get_game", game_id=record.game_id).game == record


def test_a_backup_after_a_crash_holds_the_last_move_and_the_key(world, stopped):
    ctl(stopped.data, "backup", world.folder / "backup")
    copy = world.folder / "copy"
    copy.mkdir()
    ctl(copy, "restore", world.folder / "backup")
    assert (copy / "server.key").read_bytes() == (stopped.data / "server.key").read_bytes()
    assert Peer(world.server(data=copy).port, "").look("lawn").ply == 3


def test_a_restored_server_does_not_reuse_the_ids_of_lost_games(world, stopped):
    def new_game_id(data):
        port = world.server(data=data).port
        return start_game(Peer(port, "east"), Peer(port, "west"), "later").game_id

    ctl(stopped.data, "backup", world.folder / "backup")
    ctl(world.folder / "copy", "restore", world.folder / "backup")
    assert new_game_id(world.folder / "copy") != new_game_id(stopped.data)


def test_nothing_is_overwritten_or_left_half_made(world, stopped):
    file = world.folder / "backup"
    ctl(stopped.data, "backup", file)
    good = file.read_bytes()
    assert "exists" in ctl_failure(stopped.data, "backup", file)
    assert "not empty" in ctl_failure(stopped.data, "restore", file)
    assert "there is none" in ctl_failure(world.folder / "typo", "backup", world.folder / "other")
    assert file.read_bytes() == good and not list(world.folder.glob("other*"))
    copy = world.folder / "copy"
    for bad, says in ((good[:-1], "cut short"), (b"", "not a Meadow backup"),
                      (good.replace(b"south", b"mouth", 1), "has changed")):
        file.write_bytes(bad)
        assert says in ctl_failure(copy, "check", file)
        assert says in ctl_failure(copy, "restore", file)
    file.write_bytes(good)
    ctl(copy, "restore", file)


def test_check_names_a_game_that_breaks_the_rules(stopped):
    assert ctl(stopped.data, "check") == [{"games": 1, "rooms": 2, "damaged": 0}]
    record = pb.GameRecord.FromString(query(stopped.data, GAMES)[0][2])
    record.history.moves[1] = record.history.moves[0]
    query(stopped.data, "UPDATE games SET record = ?", record.SerializeToString())
    assert f"game {record.game_id}: Move 2 cannot be played" in ctl_failure(stopped.data, "check")


def test_check_replays_the_moves_that_only_the_journal_holds(stopped):
    [(position, entries)] = query(stopped.data, "SELECT position, entries FROM journal "
                                                "ORDER BY position DESC LIMIT 1")
    move = slice(-12, -10)
    damaged = bytearray(entries)
    damaged[move] = b"\xff\x7f"
    query(stopped.data, "UPDATE journal SET entries = ? WHERE position = ?", damaged, position)
    assert "room lawn cannot be loaded" in ctl_failure(stopped.data, "check")


def test_a_backup_has_the_documented_trailer_and_a_later_format_is_named(world, stopped):
    file = world.folder / "backup"
    ctl(stopped.data, "backup", file)
    made = file.read_bytes()
    secret = bytes.fromhex((stopped.data / "server.key").read_text())
    assert made.startswith(b"SQLite format 3") and made[-80:-32] == b"Meadow backup 1\0" + secret
    assert made[-32:] == hashlib.blake2b(made[:-32], digest_size=32).digest()
    file.write_bytes(made.replace(b"Meadow backup 1", b"Meadow backup 2"))
    assert "a newer Meadow" in ctl_failure(world.folder / "copy", "restore", file)


@pytest.mark.parametrize("ending", [signal.SIGHUP, signal.SIGTERM], ids=lambda number: number.name)
def test_an_interrupted_restore_leaves_no_draft(world, ending):
    stuck, copy = world.folder / "stuck", world.folder / "copy"
    os.mkfifo(stuck)
    restore = world.spawn([BIN / "meadowctl", "--data", copy, "restore", stuck],
                          preexec_fn=lambda: signal.signal(ending, signal.SIG_DFL))
    wait_until(lambda: list(copy.glob("*.partial-*")), "the draft")
    restore.process.send_signal(ending)
    assert restore.wait() == -ending
    assert [path.name for path in copy.iterdir()] == ["lock"]


def test_a_full_disk_fails_a_backup_and_a_restore_cleanly(world, stopped):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (40000, 40000))

    file, copy = world.folder / "backup", world.folder / "copy"
    failed = run("meadowctl", "--data", stopped.data, "backup", file, preexec_fn=fill_disk)
    assert failed.returncode == 1 and "cannot copy" in failed.stderr
    assert not list(world.folder.glob("backup*"))
    ctl(stopped.data, "backup", file)
    failed = run("meadowctl", "--data", copy, "restore", file, preexec_fn=fill_disk)
    assert failed.returncode == 1 and "File too large" in failed.stderr
    ctl(copy, "restore", file)
