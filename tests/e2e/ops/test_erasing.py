"""Erasing and compacting a large database, while play goes on."""
import os
import re
import sqlite3
from contextlib import closing

import pytest

from support.harness import BIN
from support.operating import ctl, query
from support.peer import Peer
from support.table import X_WINS, Table

NAME = "Quixotic"
NUMBERS = "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers LIMIT ?)"


@pytest.fixture
def large(server):
    """The account has played 3,000 games, and hosts as many rooms, among 12 MB of other rows."""
    table = Table(server, players=(Peer(server.port, NAME), Peer(server.port, "south")))
    table.play(*X_WINS)
    table.north.ask("leave", room="lawn")
    server.stop()
    columns = [row[1] for row in query(server.data, "PRAGMA table_info(rooms)")]
    copied = ", ".join({"id": "n", "key": "'room' || n"}.get(name, name) for name in columns)
    for statement in (f"rooms SELECT {copied} FROM numbers, rooms",
                      "games (id, secret, record) SELECT n, secret, record FROM numbers, games",
                      "played (account, game, public) SELECT 1, n, 1 FROM numbers",
                      "games (id, secret, record) SELECT -n, x'', zeroblob(4000) FROM numbers"):
        query(server.data, f"{NUMBERS} INSERT INTO {statement}", 3000)
    server.start()
    return server


def holds_name(server):
    return any(b"uixot" in path.read_bytes() for path in server.data.glob("meadow.db*"))


def test_play_goes_on_throughout_an_erasure(world, large):
    """The pause is measured as the most that the server reads and writes between two commits."""
    large.stop()
    trace = world.folder / "trace"
    large.wrapper = ("strace", "-Dfy", "-s0", "--seccomp-bpf", "-o", trace, "-e",
                     "trace=pread64,pwrite64,write,openat")
    large.popen["env"] = os.environ | {"ASAN_OPTIONS": "detect_leaks=0"}
    large.start()
    ctl(large.data, "erase", NAME)
    assert not holds_name(large)
    large.stop()
    work = trace.read_text().split("write(1<", 1)[1]  # Once it is listening.
    # The store's thread reports each commit through an eventfd.
    pauses = [len(re.findall(r"\bp(?:read|write)64\(", part)) for part in work.split("[eventfd]")]
    assert sum(pauses) > 4000 and max(pauses) < 1000
    assert "etilqs" not in work, "SQLite made a temporary copy"
    assert query(large.data, "PRAGMA integrity_check") == [("ok",)]
    assert query(large.data, "SELECT count(*) FROM games") == [(6001,)]


def test_a_reader_that_holds_up_the_compaction_is_named_and_compact_does_it_later(world, server):
    Peer(server.port, NAME)
    table = Table(server)
    with closing(sqlite3.connect(server.data / "meadow.db")) as reader:
        reader.executescript("BEGIN; SELECT count(*) FROM accounts")
        erase = world.spawn([BIN / "meadowctl", "--data", server.data, "erase", NAME])
        table.play(*X_WINS)
        assert erase.wait() == 1 and "another reader" in erase.stderr()
    assert holds_name(server)
    ctl(server.data, "compact")
    assert not holds_name(server)
