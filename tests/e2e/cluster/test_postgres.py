"""Failing over to a real standby, and databases that are set up in unhelpful ways."""
import json
import os

import pytest

from support.clustering import control, refusal, resume, start_game
from support.engines import PASSWORD, Postgres, free_port
from support.harness import wait_until
from support.operating import greet, run
from support.peer import Peer
from support.table import X_WINS, Table


@pytest.fixture
def standby(cluster):
    """The nodes are given both hosts, the standby first."""
    primary = cluster.postgres
    made = Postgres(primary)
    cluster.uri = primary.uri().replace("@", f"@127.0.0.1:{made.port},")
    yield made
    made.wire.close()
    (primary if cluster.postgres is made else made).close()


def await_replay(cluster, standby):
    [position] = cluster.postgres.ask("SELECT pg_current_wal_lsn()")
    wait_until(lambda: standby.ask(f"SELECT pg_last_wal_replay_lsn() >= '{position}'") == ["t"],
               "the standby to catch up")


def fail_over(cluster, standby):
    cluster.postgres.crash()
    for node in cluster.nodes:
        wait_until(lambda: "session is read-only" in node.program.stderr(), "the latest cause")
    assert standby.ask("SELECT pg_promote()") == ["t"]
    cluster.postgres = standby


def check(uri):
    done = run("meadowctl", "--json", "check", env=os.environ | {"MEADOWD_CLUSTER_POSTGRES": uri})
    return done.returncode, json.loads(done.stdout or "null"), done.stderr


def test_nodes_notice_the_commits_that_a_promoted_standby_lacks_and_reload(cluster, standby):
    cluster.uri = standby.uri().replace("@", f"@127.0.0.1:{cluster.postgres.port},")
    north, south, state = start_game(cluster.start(count=2))
    control(cluster.nodes[0], "announce", "kept", check=True)
    await_replay(cluster, standby)
    standby.wire.cut()
    assert not south.move(state, "2a", 1).HasField("error")
    assert not north.move(state, "2b", 2).HasField("error")
    one, two, late = cluster.start(count=1)
    east = Peer(late.port, "east")
    control(one, "announce", "lost", check=True)
    east.expect("notice", message="lost")
    numbers = {cluster.number(node) for node in cluster.nodes}
    [lost_account] = cluster.postgres.ask("SELECT id FROM accounts WHERE name = 'east'")
    fail_over(cluster, standby)

    for node in cluster.nodes:
        wait_until(lambda: "lost recent commits" in node.program.stderr(), "a node to say so")
    assert [peer.farewell() for peer in (north, south, east)] == ["room_moved"] * 3
    north, south = resume(one, north, "lawn"), resume(late, south, "lawn")
    assert north.look("lawn").history.moves == ["1b"]
    assert not south.move(state, "2c", 1).HasField("error")
    assert not numbers & {cluster.number(node) for node in cluster.nodes}
    assert greet(two, "west").welcome.name == "west"
    assert standby.ask("SELECT id FROM accounts WHERE name = 'west'") != [lost_account]
    control(one, "announce", "new", check=True)
    south.expect("notice", message="new")
    assert check(cluster.uri)[:2] == (0, {"games": 0, "rooms": 1, "damaged": 0})


def test_a_standby_that_lacks_nothing_takes_over_with_no_one_sent_away(cluster, standby):
    cluster.postgres.ask("ALTER SYSTEM SET synchronous_standby_names = '*'")
    cluster.postgres.set("synchronous_commit", "local")
    node, = cluster.start(count=1)
    table = Table(node)
    table.play("1a", "2a")
    assert check(standby.uri())[0] == 0
    fail_over(cluster, standby)
    table.play(*X_WINS[2:])
    assert "lost" not in node.program.stderr()


def test_every_host_that_fails_is_named_with_its_cause(cluster, standby, world):
    closed = free_port()
    said = refusal(world, standby.uri().replace("@", f"@127.0.0.1:{closed},"), cluster.nats.url())
    assert f"{closed} failed: Connection refused" in said
    assert f"{standby.port} failed: session is read-only" in said


def test_commits_stay_synchronous_whatever_the_default_becomes(cluster):
    node, = cluster.start(count=1)
    cluster.postgres.ask(
        "CREATE TABLE modes (mode TEXT); CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS"
        " $$BEGIN INSERT INTO modes VALUES (current_setting('synchronous_commit')); RETURN NULL;"
        " END$$; CREATE TRIGGER note AFTER INSERT ON keys EXECUTE FUNCTION note()")
    for default in ("off", "local"):
        cluster.postgres.set("synchronous_commit", default)
        Peer(node.port, f"{default}-before")
        node.crash_and_restart()
        Peer(node.port, f"{default}-after")
    assert cluster.postgres.ask("SELECT mode FROM modes") == ["on"] * 4


def test_a_database_that_cannot_serve_is_refused_with_the_remedy(cluster, world):
    postgres, nats = cluster.postgres, cluster.nats.url()
    for encoding in ("EUC_JP", "LATIN1"):
        postgres.ask(f'CREATE DATABASE "{encoding}" ENCODING {encoding} TEMPLATE template0')
        said = refusal(world, postgres.uri().removesuffix("postgres") + encoding, nats)
        assert f"encoding is {encoding}" in said and "--encoding UTF8" in said
    for password in ("wrong-word/1", "1@wrong-word"):
        assert "percent-encoded" in refusal(world, postgres.uri(password=password), nats)
    postgres.ask(f"CREATE USER humble PASSWORD '{PASSWORD}'")
    cluster.uri = postgres.uri().replace("meadow:", "humble:")
    assert "GRANT CREATE ON SCHEMA public" in refusal(world, cluster.uri, nats)
    postgres.ask("GRANT CREATE ON SCHEMA public TO humble")
    start_game(cluster.start(count=2))


def test_text_is_stored_as_given_whatever_the_sessions_defaults(cluster):
    cluster.postgres.ask("CREATE DATABASE modern ENCODING UTF8 TEMPLATE template0")
    cluster.postgres.ask("ALTER DATABASE modern SET client_encoding = EUC_JP")
    cluster.uri = cluster.postgres.uri().removesuffix("postgres") + "modern"
    node, = cluster.start(count=1)
    control(node, "ban", "192.0.2.7", "déjà vu 🌼", check=True)
    assert json.loads(control(node, "bans", check=True).stdout)["reason"] == "déjà vu 🌼"


def test_check_replays_a_clusters_games_and_every_nodes_journal(cluster):
    postgres = cluster.postgres
    assert "no Meadow server" in check(postgres.uri())[2]
    one, two = cluster.start(count=2)
    done = Table(one, room="done")
    done.play(*X_WINS)
    Table(two, players=(Peer(two.port, "east"), Peer(two.port, "west"))).play("1a", "2a", "1b")
    assert check(postgres.uri())[:2] == (0, {"games": 1, "rooms": 2, "damaged": 0})

    first_of_two = f"SELECT min(position) FROM journal WHERE position >> 40 = {cluster.number(two)}"
    one.kill(), two.kill()  # Or a checkpoint would mend the room.
    postgres.ask(f"DELETE FROM journal WHERE position = ({first_of_two});"
                 "UPDATE games SET record = substr(record, 1, 20)")
    status, totals, said = check(postgres.uri())
    assert (status, totals["damaged"]) == (1, 2)
    assert "room lawn" in said and f"game {done.game_id}" in said
    postgres.ask("INSERT INTO games SELECT n, '', '' FROM generate_series(1, 2500) AS n;"
                 "INSERT INTO rooms SELECT (json_populate_record(rooms, json_build_object("
                 "'id', n, 'key', 'copy' || n, 'record', '', 'owner', 0))).*"
                 " FROM rooms, generate_series(1, 1500) AS n WHERE key = 'done'")
    assert check(postgres.uri())[:2] == (1, {"games": 2501, "rooms": 1502, "damaged": 4002})
