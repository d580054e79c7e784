"""What each release stored opens whole, gives the same answers, and can be played on."""
import json
import shutil

import pytest

from compat_release import assert_agrees, differences
from compat_stored import LOOSE, answers, holds_everything, open_dump, open_server, read_answers
from support.operating import ctl, query, run


def test_a_data_directory_left_by_a_crash_opens(world, release):
    data = release.unpack("sqlite", world.folder / "data")
    holds_everything(open_server(world, data), *read_answers(release, "sqlite"))
    assert ctl(data, "check")[0]["damaged"] == 0


def test_a_backup_restores(world, release):
    backup, data = world.folder / "backup", world.folder / "data"
    backup.write_bytes(release.decompressed("backup"))
    assert ctl(data, "check", backup)[0]["damaged"] == 0
    ctl(data, "restore", backup)
    holds_everything(open_server(world, data), *read_answers(release, "sqlite"))


def test_a_clusters_database_left_by_a_crash_opens(world, release):
    with open_dump(world, release.decompressed("postgres.sql")) as server:
        holds_everything(server, *read_answers(release, "postgres"))


def test_the_answers_depend_on_what_is_stored(world, first_release):
    data = first_release.unpack("sqlite", world.folder / "data")
    for table in ("journal", "blocks", "sanctions", "address_bans", "standings"):
        query(data, f"DELETE FROM {table}")
    # Without the journal some rooms were never played in, and those last only a day.
    query(data, "UPDATE rooms SET expires_s = 0")
    kept, secrets = read_answers(first_release, "sqlite")
    found = "\n".join(differences(kept, answers(open_server(world, data), secrets), LOOSE))
    for lost in ("room lawn.ply", "welcome north.blocked", "hello pest", "bans",
                 "leaderboard graze"):
        assert lost in found


def come_back(world, release, server):
    """Runs the client in the kept home, with the server at the kept one's address."""
    home = release.unpack("home", world.folder / "east")
    [address] = [word for word in (home / "last").read_text().split() if "127.0.0.1:" in word]
    for name in ("known_servers", "last"):
        (home / name).write_text((home / name).read_text().replace(address, server.address))
    done = run("meadow", "--home", home, "--json", "keys")
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_a_clients_home_still_signs_in(world, release):
    server = world.server(data=release.unpack("sqlite", world.folder / "data"))
    kept = release.objects("home-keys.jsonl")
    assert kept[0]["current"]
    assert_agrees(kept, come_back(world, release, server), ["message"])


def test_a_clients_home_still_pins_its_server(world, release):
    assert come_back(world, release, world.server())[-1]["code"] == "key_changed"


def replayed(world, record):
    done = run("meadow", "--home", world.home, "--json", "replay", record, input="")
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_exported_games_replay_the_same(world, release):
    records = [path.with_suffix(".txt") for path in sorted(release.folder.glob("games/*.jsonl"))]
    assert {record.name.split("-")[0] for record in records} >= {"graze", "sboard", "garden"}
    for record in records:
        kept = release.objects(f"games/{record.stem}.jsonl")
        assert kept[-1]["result"]
        assert_agrees(kept, replayed(world, record), ["message"])


def test_another_game_does_not_pass_for_an_exported_one(world, release):
    record = shutil.copy(release.folder / "games" / "graze-rated.txt", world.folder / "game.txt")
    record.write_text(record.read_text().replace("south", "mouth"))
    with pytest.raises(AssertionError, match="mouth"):
        assert_agrees(release.objects("games/graze-rated.jsonl"), replayed(world, record))
