"""Several nodes are one server to their clients."""
import http.client
import json
import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support.clustering import LONG_LEASE_MS, await_online, control
from support.engines import accepts, free_port
from support.harness import BIN, PATIENCE_S, ROOT, wait_until
from support.operating import ctl
from support.peer import Closed, Peer, fingerprint
from support.table import play_out
from support.web import Stream, get


def test_postgresql_passes_the_suite_that_sqlite_does(cluster):
    cluster.postgres.set("fsync", "off")  # Each test makes the tables again.
    done = subprocess.run([BIN.parent / "tests" / "postgres_store_suite", cluster.postgres.uri()],
                          capture_output=True, text=True)
    assert done.returncode == 0 and "PASSED" in done.stderr, done.stdout + done.stderr


def test_http_spectators_are_no_guests_and_a_ban_ends_their_streams_on_every_node(cluster):
    nodes = cluster.start(2)
    north = Peer(nodes[0].port, "north")
    north.ask("play", game="graze", room="lawn")
    streams = [Stream(node.http_port, "/watch/lawn", source="127.0.0.2") for node in nodes]
    assert all("Graze in lawn" in stream.block() for stream in streams)
    north.expect("audience", spectators=2)
    for node, connections in zip(nodes, (1, 0)):
        assert [each["name"] for each in ctl(node.data, "who")] == ["north"]
        assert ctl(node.data, "status")[0]["connections"] == connections
    ctl(nodes[0].data, "ban", "127.0.0.2")
    for stream in streams:
        with pytest.raises(http.client.IncompleteRead):
            stream.response.read()
    north.expect("audience", spectators=0)


@pytest.mark.threads
def test_one_world(cluster, world):
    one, two, three = cluster.start()
    north, south, guest = Peer(two.port, "north"), Peer(three.port, "south"), Peer(one.port, "")
    assert len({fingerprint(peer.remote_key) for peer in (north, south, guest)}) == 1
    assert Peer(one.port).refusal("hello", version=1, name="NORTH") == "name_taken"
    await_online(south, "north", "south")
    assert south.ask("get_profile", name="north").profile.online

    room = north.ask("play", game="graze", rated=True).entered.room
    assert south.ask("play", game="graze", rated=True).entered.room == room
    assert [each.room for each in south.ask("list_rooms").rooms.rooms] == [room]
    guest.ask("watch", room=room)
    state = south.expect("state")
    north.ask("say", room=room, text="good luck")
    assert south.expect("chat").text == guest.expect("chat").text == "good luck"
    curl = world.spawn(["curl", "-sN", f"127.0.0.1:{three.http_port}/watch/{room}"])
    curl.next_line(lambda line: "abcd" in line)
    play_out(state, north, south)
    assert guest.expect("moved", ply=5).result.reason == "line"
    assert curl.wait() == 0 and "1 XXX*" in curl.lines
    board = south.ask("get_leaderboard", game="graze").leaderboard.standings
    assert [(each.name, each.rating, each.games) for each in board] == [
        ("north", 1662, 1), ("south", 1338, 1)]
    assert get(two.http_port, f"/api/games/{state.game_id}").status == 200

    invited = north.ask("play", game="sboard", opponent="south").entered.room
    assert south.expect("challenge").room == invited
    south.ask("block", name="north")
    assert north.refusal("play", game="sboard", opponent="south",
                         clock={"base_ms": 60000}) == "not_online"
    assert north.ask("play", game="garden").entered.room == \
        south.ask("play", game="garden").entered.room
    north.close()
    await_online(south, "south")


def test_a_revoked_key_loses_its_connections_on_every_node(cluster):
    one, two, three = cluster.start()
    desk = Peer(two.port, "north")
    phone = Peer(three.port)
    phone.ask("hello", version=1, name="north",
              link_code=desk.ask("make_link_code").link_code.code)
    desk.ask("revoke_key", fingerprint=fingerprint(phone.key.public))
    assert phone.farewell() == "key_revoked"
    assert len(desk.ask("list_keys").keys.keys) == 1


def test_an_operator_at_any_node_reaches_them_all(cluster):
    one, two, three = cluster.start()
    north, south, east = Peer(one.port, "north"), Peer(two.port, "south"), Peer(two.port, "east")
    north.ask("play", game="graze", room="lawn")
    south.ask("join", room="lawn")
    await_online(north, "north", "south", "east")

    def listed():
        rows = map(json.loads, control(three, "who").stdout.splitlines())
        return sorted((row["name"], row["rooms"]) for row in rows)
    wait_until(lambda: listed() == [("east", []), ("north", ["lawn"]), ("south", ["lawn"])],
               "who")
    control(three, "mute", "south", check=True)
    control(three, "announce", "closing soon", check=True)
    control(three, "announce", "now", check=True)
    for peer in (north, south):
        heard = [peer.expect("notice", code="announcement").message for _ in range(2)]
        assert heard == ["closing soon", "now"]
    wait_until(lambda: south.call("say", room="lawn", text="hi").error.code == "muted", "the mute")
    game = north.look("lawn")
    north.move(game, "1b")
    control(three, "close", "lawn", check=True)
    assert south.expect("left").reason.code == north.expect("left").reason.code == "closed"
    assert south.ask("get_game", game_id=game.game_id).game.result.reason == "abandoned"

    cluster.nats.crash()
    control(three, "ban", "east", check=True)
    assert east.farewell() == "banned"
    assert Peer(one.port, key=east.key).refusal("hello", version=1, name="east") == "banned"
    control(three, "erase", "north", check=True)
    assert north.farewell() == "erased"


def test_drain_hands_rooms_over_without_waiting_for_the_lease(cluster):
    one, two = cluster.start(count=2)
    north = Peer(one.port, "north")
    north.ask("play", game="garden", room="plot")
    north.move(north.expect("state"), "rose")
    control(one, "drain", check=True)
    assert north.farewell() == "shutdown" and one.program.wait() == 0
    assert Peer(two.port, "").look("plot").ply == 1


def test_a_sqlite_server_moves_into_postgresql_whole(cluster, world):
    old = world.server("--trust", "127.0.0.1")
    subprocess.run([BIN / "meadow-load", "--server", old.address, "--game", "mix", "--rooms", "6",
                    "--seconds", "1"], check=True, capture_output=True)
    north, south = Peer(old.port, "north"), Peer(old.port, "south")
    for room in ("done", "lawn"):
        north.ask("play", game="graze", room=room, rated=True)
        south.ask("join", room=room)
    finished, live = south.look("done"), south.look("lawn")
    play_out(finished, north, south)
    north.move(live, "1b")
    record = north.ask("get_game", game_id=finished.game_id).game
    target = {**os.environ, "MEADOWD_CLUSTER_POSTGRES": cluster.postgres.uri()}
    assert "already using" in control(old, "move-to-postgres", env=target).stderr
    old.kill()
    games = json.loads(control(old, "check", check=True).stdout)["games"]
    assert json.loads(control(old, "move-to-postgres", env=target).stdout)["rows"] > games
    assert "already used" in control(old, "move-to-postgres", env=target).stderr

    node, = cluster.start(count=1)
    north = Peer(node.port, "north", key=north.key, pin=fingerprint(north.remote_key))
    assert north.ask("get_game", game_id=finished.game_id).game == record
    assert north.ask("get_profile", name="north").profile.standings[0].rating == 1662
    assert list(north.look("lawn").history.moves) == ["1b"]
    assert Peer(node.port, "newcomer").welcome.name == "newcomer"
    assert int(cluster.postgres.ask("SELECT count(*) FROM games")[0]) >= games

    alone = old.flags
    old.flags = ("--postgres", cluster.postgres.uri(), "--nats", cluster.nats.url())
    old.start()
    for command in (["check"], ["backup", world.folder / "stale.backup"]):
        assert "a cluster node's" in control(old, *command).stderr
    old.stop()
    old.flags = alone
    old.start()
    assert json.loads(control(old, "check", check=True).stdout)["games"] == games


def test_two_nodes_asked_for_one_name_make_one_room(cluster):
    nodes = cluster.start()
    peers = [Peer(node.port, f"player-{letter}") for node, letter in zip(nodes[1:], "ab")]
    for number in range(30):
        asked = [peer.send("play", game="graze", room=f"race-{number}") for peer in peers]
        for peer, request in zip(peers, asked):
            assert peer.expect("reply", id=request).entered.seated
        games = {peer.look(f"race-{number}").game_id for peer in peers}
        assert len(games) == 1 and len(peers[0].look(f"race-{number}").seats) == 2
    assert cluster.postgres.ask("SELECT count(*) FROM rooms") == ["30"]


def test_a_rooms_events_cross_nats_once_for_each_node(cluster):
    one, two = cluster.start(count=2)
    north, crowd = Peer(one.port, "north"), [Peer(two.port, "") for _ in range(40)]
    north.ask("play", game="graze", room="lawn")
    for spectator in crowd:
        spectator.ask("watch", room="lawn")

    def carried():
        return json.loads(get(cluster.nats.monitor_port, "/varz").text)["in_bytes"]
    before, line = carried(), "x" * 500
    for _ in range(20):
        north.ask("say", room="lawn", text=line)
    for spectator in crowd:
        for _ in range(20):
            assert spectator.expect("chat").text == line
    assert 20 * len(line) < carried() - before < 2 * 20 * len(line)


def test_a_slow_spectator_of_a_remote_room_catches_up_from_a_snapshot(cluster):
    one, two = cluster.start(count=2)
    north, south = Peer(one.port, "north"), Peer(one.port, "south")
    north.ask("play", game="graze", room="lawn")
    south.ask("join", room="lawn")
    slow = Peer(two.port, "", receive_buffer=2048)
    slow.ask("watch", room="lawn")
    slow.expect("state")
    for _ in range(600):
        north.ask("say", room="lawn", text="x" * 500)
        north.events.clear()
    north.move(south.expect("state"), "1b")
    assert slow.expect("state", ply=1).board == "000100000000"
    assert len(slow.pending("chat")) < 600


def test_nodes_that_start_together_make_the_tables_once(cluster, world):
    flags = ("--postgres", cluster.postgres.uri(), "--nats", cluster.nats.url())
    programs = [world.spawn([BIN / "meadowd", "--data", world.folder / f"node{number}", "--listen",
                             "127.0.0.1:0", *flags]) for number in range(4)]
    ports = [int(program.next_line().rsplit(":", 1)[1]) for program in programs]
    with ThreadPoolExecutor() as pool:
        keys = set(pool.map(lambda port: fingerprint(Peer(port, "").remote_key), ports))
    assert len(keys) == 1
    assert cluster.postgres.ask("SELECT version FROM meadow_schema") == ["2"]


def test_the_script_starts_a_cluster_and_leaves_nothing(world):
    port, http_port = free_port(), free_port()
    script = world.spawn([ROOT / "deploy" / "cluster", port, http_port],
                         env={**os.environ, "MEADOW_BIN": str(BIN)})
    try:
        script.next_line(lambda line: line.startswith("http on"), timeout=90)
        scratch = Path(script.lines[0].rsplit(" ", 1)[1]).parent
        children = Path(f"/proc/{script.process.pid}/task/{script.process.pid}/children")
        pids = children.read_text().split()
        north, south = Peer(port, "north"), Peer(port, "south")
        north.ask("play", game="graze", room="lawn")
        south.ask("join", room="lawn")
        play_out(south.expect("state"), north, south)
        assert get(http_port, "/api/rooms").status == 200
    finally:
        script.process.send_signal(signal.SIGTERM)
        assert script.wait() == 0, script.stderr()
    assert len(pids) == 6 and not any(Path(f"/proc/{pid}").exists() for pid in pids)
    assert not scratch.exists() and not accepts(port)
    with pytest.raises(Closed):
        north.expect("chat")


@pytest.mark.parametrize("how", ["revoke", "rekey"])
def test_a_link_code_asked_for_during_a_revocation_does_not_outlive_it(cluster, how):
    one, two = cluster.start(count=2, wired=True, lease_ms=LONG_LEASE_MS)
    owner, thief = Peer(one.port, "north"), Peer(two.port)
    code = owner.ask("make_link_code").link_code.code
    thief.ask("hello", version=1, name="north", link_code=code)
    [stolen] = (key.fingerprint for key in owner.ask("list_keys").keys.keys if not key.current)
    # The request's transaction is lost on its way, and is tried again once the wire is mended.
    held_up = two.wires[0].swallow(b"SET link_code = \\$2", then_cut=True)
    thief.send("make_link_code")
    assert held_up.wait(PATIENCE_S)
    cluster.postgres.ask("SELECT pg_terminate_backend(pid) FROM pg_stat_activity JOIN nodes"
                         f" ON backend_xid = xmax WHERE id = {cluster.number(two)}")
    if how == "revoke":
        owner.ask("revoke_key", fingerprint=stolen)
        codes = []
    else:
        codes = [json.loads(control(one, "rekey", "north", check=True).stdout)["code"]]
    two.wires[0].mend()
    assert thief.farewell() == "key_revoked"
    assert cluster.postgres.ask("SELECT link_code FROM accounts") == codes
