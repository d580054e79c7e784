"""Trouble with the disk, the data directory and the port: nothing unsaved is acknowledged."""
import contextlib
import os
import sqlite3
import subprocess
import threading
import time
from pathlib import Path

import pytest

from support.faulty_disk import Disk
from support.harness import BIN, PATIENCE_S
from support.operating import query
from support.peer import Closed, Peer
from support.table import X_WINS, Table, outcome

NOBODY = 65534


@pytest.fixture
def disk(tmp_path):
    return Disk(tmp_path)


@pytest.mark.threads
@pytest.mark.parametrize("fault, cause", [("full", "disk is full"), ("over-quota", "quota")])
def test_a_full_disk_pauses_play_until_there_is_space(world, disk, fault, cause):
    server = world.server(env=disk.env)
    table = Table(server)
    table.play("1a")
    table.north.sync()
    with disk.being(fault):
        request = table.south.send("move", **table.ref, ply=1, move="2a")
        look = table.north.send("watch", room="lawn")
        for player in (table.north, table.south):
            player.expect("notice", code="paused")
            assert not player.pending("reply")
            assert all(seen.ply < 2 for seen in player.pending("moved") + player.pending("state"))
        assert cause in server.program.stderr()
    assert not table.south.expect("reply", id=request).HasField("error")
    table.north.expect("notice", code="resumed")
    table.north.expect("reply", id=look)
    server.crash_and_restart()
    assert table.look().history.moves == ["1a", "2a"]


def test_stopping_on_a_full_disk_loses_only_what_no_one_saw(world, disk):
    server = world.server(env=disk.env)
    table = Table(server)
    table.play("1a")
    with disk.being("full"):
        table.south.send("move", **table.ref, ply=1, move="2a")
        table.south.expect("notice", code="paused")
        server.program.process.terminate()
        assert server.program.wait() == 1
    server.start()
    assert table.look().history.moves == ["1a"]


def test_a_failed_sync_stops_the_server_and_acknowledges_nothing(world, disk):
    server = world.server(env=disk.env)
    table = Table(server)
    table.play("1a")
    table.south.expect("moved", ply=1)
    with disk.being("broken"):
        table.south.send("move", **table.ref, ply=1, move="2a")
        assert server.program.wait() == 1
    assert "cannot save" in server.program.stderr() and "sync" in server.program.stderr()
    for player in (table.north, table.south):
        assert not [event for event in player.rest() if event.moved.ply or event.reply.id]
    server.start()
    table.reconnect()
    table.south.ask("move", **table.ref, ply=1, move="2a")
    assert table.look().history.moves == ["1a", "2a"]


def test_a_failed_sync_in_a_checkpoint_stops_the_server(world, disk):
    server = world.server("--trust", "127.0.0.1", env=disk.env)
    north, made = Peer(server.port, "north"), 0
    with disk.being("broken-database"), pytest.raises(Closed):
        for made in range(1500):
            north.ask("make_link_code")
    assert server.program.wait() == 1 and made > 500
    assert "in a sync: Input/output error" in server.program.stderr()
    server.start()
    assert Peer(server.port, "north", key=north.key).welcome.name == "north"


def test_a_restart_builds_on_no_part_of_the_old_log(server):
    """After a failed sync, the log may be whole in memory and not on the disk."""
    table = Table(server)
    table.play("1a")
    server.crash_and_restart()
    server.kill()
    (server.data / "meadow.db-wal").unlink()
    server.start()
    assert table.look().history.moves == ["1a"]


def test_play_does_not_read_the_finished_rooms_where_an_account_kept_its_seat(server):
    north = Peer(server.port, "north")
    state = north.look(north.ask("play", game="graze", bot_level="easy").entered.room)
    north.ask("resign", room=state.room, game_id=state.game_id)
    north.ask("play", game="graze", room="lawn")
    north.ask("leave", room="lawn")
    server.stop()
    numbers = "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers LIMIT ?)"
    for table, own in ("rooms", {"id": "n", "key": "'room' || n"}), ("seats", {"room": "n"}):
        columns = [row[1] for row in query(server.data, f"PRAGMA table_info({table})")]
        copied = ", ".join(own.get(name, name) for name in columns)
        query(server.data, f"{numbers} INSERT INTO {table} SELECT {copied} FROM numbers, {table}",
              20000)
    assert query(server.data, "SELECT count(*) FROM seats") == [(20001,)]
    query(server.data, "UPDATE rooms SET listed = 0, awake = 0")
    server.start()
    before = server.reads_and_writes()
    Peer(server.port, "north", key=north.key).ask("play", game="graze", bot_level="easy")
    assert server.reads_and_writes() - before < 300


def test_start_up_does_not_read_the_history(server):
    table = Table(server)
    table.play(*X_WINS)
    server.stop()
    database = server.data / "meadow.db"
    execute(database, """
        WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers LIMIT 400000)
        INSERT INTO games (id, secret, record) SELECT -n, secret, record FROM numbers, games""")
    server.start()
    assert outcome(table.look()) == ("north", "line")
    read_bytes = int(Path(f"/proc/{server.pid}/io").read_text().split()[1])
    assert read_bytes < database.stat().st_size / 20


@pytest.mark.threads
def test_a_slow_commit_is_charged_to_no_clock(world, disk):
    table = Table(world.server(env=disk.env), clock={"base_ms": 60000})
    began = time.monotonic()
    table.play("1a")
    with disk.being("slow"):
        table.south.send("move", **table.ref, ply=1, move="2a")
        table.south.expect("notice", code="paused")  # Two seconds into the commit.
    table.north.expect("moved", ply=2)
    table.ply = 2
    charged_ms = 120000 - sum(table.play("1b").clocks_ms)
    assert charged_ms < (time.monotonic() - began) * 1000 - 1500


@pytest.mark.threads
def test_a_full_commit_backlog_stops_reading_and_drops_nothing(world, disk):
    server = world.server("--trust", "127.0.0.1", env=disk.env,
                          settings={"limits.commit_backlog_bytes": 1024})
    table = Table(server)
    north, more_than_sockets_hold = table.north, 5000
    flood = north.sealed_request("move", **table.ref, move="1a") + b"".join(
        north.sealed_request("say", room="lawn", text="x" * 4000)
        for _ in range(more_than_sockets_hold))
    writer = threading.Thread(target=north.socket.dup().sendall, args=(flood,))
    with disk.being("slow"):
        writer.start()
        table.south.expect("notice", code="paused")
        assert writer.is_alive()
    for request in range(north.last_id - more_than_sockets_hold, north.last_id + 1):
        assert north.expect("reply").id == request
    writer.join()


def refusal_to_start(data, listen="127.0.0.1:0", program=BIN / "meadowd", **options):
    result = subprocess.run([program, "--data", data, "--listen", listen], capture_output=True,
                            text=True, timeout=PATIENCE_S, **options)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1), result
    return result.stderr


def test_a_second_server_on_the_same_data_is_refused(server):
    table = Table(server)
    assert f"already using {server.data}" in refusal_to_start(server.data)
    table.play(*X_WINS)


def test_a_port_in_use_is_named(server, tmp_path):
    complaint = refusal_to_start(tmp_path / "other", server.address)
    assert server.address in complaint and "in use" in complaint


@pytest.mark.parametrize("data", ["locked", "locked/new"])
def test_an_unwritable_data_directory_is_named(tmp_path, data):
    (tmp_path / "locked").mkdir(0o555)
    tmp_path.chmod(0o755)
    user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
    # That user may have no way to the build directory.
    with open(BIN / "meadowd", "rb") as program:
        complaint = refusal_to_start(data, program=f"/proc/self/fd/{program.fileno()}",
                                     pass_fds=[program.fileno()], cwd=tmp_path, **user)
    assert f"{data}: Permission denied" in complaint


def overwrite(database, offset):
    with open(database, "r+b") as file:
        file.seek(offset)
        file.write(b"\xa5" * 4096)


def execute(database, statement):
    with contextlib.closing(sqlite3.connect(database)) as connection:
        connection.executescript(statement)


HARM = {
    "header": (lambda database: overwrite(database, 0), "damaged"),
    "table": (lambda database: overwrite(database, 2 * 4096), "damaged"),
    "truncated": (lambda database: os.truncate(database, 3 * 4096), "damaged"),
    "emptied": (lambda database: os.truncate(database, 0), "damaged"),
    "newer": (lambda database: execute(database, "PRAGMA user_version = 999"), "newer"),
    "foreign": (lambda database: execute(database, "PRAGMA application_id = 7"), "not a Meadow"),
}


def contents(folder):
    """SQLite makes an empty log and its index just to read."""
    return {path.name: path.read_bytes() for path in folder.iterdir()
            if path.is_file() and path.stat().st_size and not path.name.endswith("-shm")}


@pytest.mark.parametrize("harm", HARM)
def test_a_database_that_cannot_be_trusted_is_refused_and_left_untouched(server, harm):
    Table(server).play(*X_WINS)
    server.stop()
    do_harm, cause = HARM[harm]
    do_harm(server.data / "meadow.db")
    before = contents(server.data)
    complaint = refusal_to_start(server.data)
    assert cause in complaint and "meadow.db" in complaint
    assert contents(server.data) == before


def test_an_emptied_database_does_not_cost_the_log_beside_it(server):
    Table(server).play(*X_WINS)
    server.kill()
    os.truncate(server.data / "meadow.db", 0)
    before = contents(server.data)
    assert "damaged" in refusal_to_start(server.data)
    assert contents(server.data) == before and "meadow.db-wal" in before


def test_a_damaged_server_key_is_refused_and_kept(server):
    server.stop()
    (server.data / "server.key").write_text("0123")
    assert "server.key is damaged" in refusal_to_start(server.data)
    assert (server.data / "server.key").read_text() == "0123"


def test_a_key_is_private_and_is_written_whole_or_not_at_all(world, server, disk):
    def keys():
        return [(path.name, path.stat().st_mode & 0o777) for path in world.home.glob("keys/*")]

    assert world.run(server, "north", "games").returncode == 0
    with disk.being("broken"):
        south = world.spawn(world.command(server, "south", "games"), env=disk.env)
        assert south.wait() == 1 and "Input/output error" in south.stderr()
    assert keys() == [("north.key", 0o600)]
    assert (server.data / "server.key").stat().st_mode & 0o777 == 0o600
    assert Peer(server.port, "south").welcome.name == "south"
