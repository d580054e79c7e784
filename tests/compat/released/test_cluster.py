"""A node of a release and a node of today are one server, as in the middle of an upgrade."""
import json

import pytest

from compat_release import ONLY_FIRST
from support.clustering import (BEHIND_BALANCER, Load, await_online, bury_node, control, resume,
                                start_game)
from support.harness import wait_until
from support.peer import Peer, fingerprint
from support.scripting import GAMES, final_state, take_turns
from support.table import X_WINS, Table, play_out
from support.web import Stream, get

BUILDS = ("released", "today")


def start_both(cluster, builds, **options):
    """The release's node goes first, since it cannot start on tables that are newer than it."""
    for build in BUILDS:
        cluster.start(count=1, folder=builds[build], **options)
    return dict(zip(BUILDS, cluster.nodes))


def make_youngest(cluster, node):
    """Takes a running node's lease. A trigger undoes its renewals, which would race with that."""
    number = cluster.number(node)
    cluster.postgres.ask(
        "CREATE FUNCTION lapse() RETURNS trigger LANGUAGE plpgsql"
        " AS 'BEGIN NEW.expires_ms = 0; RETURN NEW; END';"
        "CREATE TRIGGER lapse BEFORE UPDATE ON nodes FOR EACH ROW"
        f" WHEN (OLD.id = {number}) EXECUTE FUNCTION lapse()")
    cluster.expire(number)
    wait_until(lambda: cluster.number(node) != number, "the node to join afresh")
    cluster.await_ready()


@pytest.fixture(params=BUILDS, ids="lobby_on_{}".format)
def nodes(request, cluster, builds):
    nodes = start_both(cluster, builds)
    if request.param == "today":  # The lobby is the oldest node, so the other must join afresh.
        make_youngest(cluster, nodes["released"])
    oldest = cluster.postgres.ask("SELECT min(id) FROM nodes")
    assert oldest == [str(cluster.number(nodes[request.param]))]
    return nodes


@pytest.fixture(params=[BUILDS, BUILDS[::-1]], ids=lambda order: f"room_on_{order[0]}")
def pair(request, nodes):
    """The node that is to hold the test's rooms, and the other."""
    return [nodes[build] for build in request.param]


def owners(cluster):
    return {int(owner) for owner in cluster.postgres.ask("SELECT owner FROM rooms")}


def test_each_game_is_played_from_both_nodes_by_their_own_clients(world, cluster, pair):
    near, far = pair
    for game, (flags, moves, board, scores, result) in GAMES.items():
        north = world.client(near, "north", "--json", "play", game, "--room", game, *flags,
                             folder=near.folder)
        north.expect("state")
        south = world.client(far, "south", "--json", "join", game, folder=far.folder)
        south.expect("state", players=["north", "south"])
        take_turns((north, south), moves)
        for client in (north, south):
            state = final_state(client)
            assert (state["board"], state["scores"], state["result"]) == (board, scores, result)
        assert owners(cluster) == {cluster.number(near)}
        assert north.finish() == south.finish() == 0


def test_a_room_is_watched_from_the_other_node(world, cluster, pair):
    near, far = pair
    table = Table(near, players=(Peer(near.port, "north"), Peer(far.port, "south")))
    assert owners(cluster) == {cluster.number(near)}
    guest = Peer(far.port, "")
    guest.ask("watch", room="lawn")
    events = Stream(far.http_port, "/watch/lawn", accept="text/event-stream")
    events.event("state", ply=0)
    curl = world.spawn(["curl", "-sN", "--noproxy", "*", f"127.0.0.1:{far.http_port}/watch/lawn"])
    curl.next_line(lambda line: "to move" in line)

    table.south.ask("say", room="lawn", text="good luck")
    assert table.north.expect("chat").text == guest.expect("chat").text == "good luck"
    assert events.event("chat")["text"] == "good luck"
    for ply, move in enumerate(X_WINS, 1):
        table.play(move)
        assert guest.expect("moved", ply=ply).move == events.event("state", ply=ply)["last"] == move
    assert curl.wait() == 0 and "1 XXX*" in curl.lines
    for node in pair:
        record = json.loads(get(node.http_port, f"/api/games/{table.game_id}").text)
        assert record["moves"] == list(X_WINS)


def test_the_lobby_serves_both_nodes(nodes):
    north, south = Peer(nodes["released"].port, "north"), Peer(nodes["today"].port, "south")
    assert fingerprint(north.remote_key) == fingerprint(south.remote_key)
    for peer in (north, south):
        await_online(peer, "north", "south")
    room = north.ask("play", game="graze", rated=True).entered.room
    assert south.ask("play", game="graze", rated=True).entered.room == room
    play_out(south.expect("state"), north, south)

    for peer, other in ((north, south), (south, north)):
        standings = peer.ask("get_leaderboard", game="graze").leaderboard.standings
        assert [(each.name, each.rating) for each in standings] == [
            ("north", 1662), ("south", 1338)]
        assert peer.ask("get_profile", name=other.name).profile.online
        invited = peer.ask("play", game="sboard", opponent=other.name).entered.room
        assert other.expect("challenge").room == invited
        assert other.ask("join", room=invited).entered.seated
    south.ask("block", name="north")
    assert north.refusal("play", game="graze", opponent="south",
                         clock={"base_ms": 60000}) == "not_online"
    north.close()
    await_online(south, "south")


@ONLY_FIRST
def test_a_paired_game_moves_only_among_nodes_that_know_how(cluster, nodes):
    lobby = int(cluster.postgres.ask("SELECT min(id) FROM nodes")[0])
    north, south = (Peer(nodes["released"].port, name) for name in ("north", "south"))
    north.ask("play", game="graze")
    south.ask("play", game="graze")
    play_out(south.expect("state"), north, south)
    assert owners(cluster) == {lobby}


def test_a_key_revoked_on_one_node_is_signed_out_of_the_other(nodes):
    for name, (here, there) in {"north": BUILDS, "south": BUILDS[::-1]}.items():
        desk, phone = Peer(nodes[here].port, name), Peer(nodes[there].port)
        phone.ask("hello", version=1, name=name,
                  link_code=desk.ask("make_link_code").link_code.code)
        desk.ask("revoke_key", fingerprint=fingerprint(phone.key.public))
        assert phone.farewell() == "key_revoked"


def test_an_operator_at_one_node_moderates_the_other(pair):
    near, far = pair
    table = Table(near)
    north, south = table.north, table.south
    table.play("1a")
    wait_until(lambda: len(control(far, "who").stdout.splitlines()) == 2, "both to be listed")
    control(far, "announce", "closing soon", check=True)
    assert north.expect("notice", code="announcement").message == "closing soon"
    control(far, "mute", "south", check=True)
    wait_until(lambda: south.call("say", room="lawn", text="hi").error.code == "muted", "the mute")
    control(far, "close", "lawn", check=True)
    assert south.expect("left").reason.code == north.expect("left").reason.code == "closed"
    control(far, "ban", "south", check=True)
    assert south.farewell() == "banned"
    assert Peer(near.port, key=south.key).refusal("hello", version=1, name="south") == "banned"
    control(far, "erase", "north", check=True)
    assert north.farewell() == "erased"


def test_a_timed_game_is_finished_on_the_other_node_when_its_own_dies(cluster, pair):
    near, far = pair
    north, south, state = start_game(pair, clock={"base_ms": 600_000}, rated=True)
    assert owners(cluster) == {cluster.number(near)}
    bury_node(cluster, near)
    north, south = resume(far, north, "lawn"), resume(far, south, "lawn")
    resumed = south.look("lawn")
    assert resumed.epoch > state.epoch and resumed.history.moves == ["1b"] and resumed.clock_running
    for ply, move in enumerate(("2a", "1a", "2b", "1c"), 1):
        assert not (north, south)[ply % 2].move(state, move, ply).HasField("error")
    assert south.expect("moved", ply=5).result.reason == "line"
    assert south.ask("get_profile", name="north").profile.standings[0].rating == 1662


@ONLY_FIRST
def test_a_move_time_waits_until_the_last_node_that_would_drop_it_has_gone(cluster, builds):
    nodes = start_both(cluster, builds)
    north = Peer(nodes["today"].port, "north")
    terms = {"game": "graze", "clock": {"move_ms": 5000}}
    for way in ({}, {"room": "lawn"}, {"bot_level": "easy"}, {"is_private": True}):
        error = north.call("play", **terms, **way).error
        assert (error.code, error.temporary) == ("upgrading", True)
    nodes["released"].stop()
    wait_until(lambda: north.call("play", **terms, room="lawn").error.code != "upgrading",
               "the node to notice")
    assert north.look("lawn").clock.move_ms == 5000


@ONLY_FIRST
def test_a_tournament_waits_likewise(cluster, nodes):
    north = Peer(nodes["today"].port, "north")
    cup = {"name": "cup", "format": "swiss", "terms": {"game": "graze"}}
    wait_until(lambda: north.refusal("enter_tournament", name="cup") == "upgrading",
               "the node to see that the release has joined afresh")
    error = north.call("create_tournament", **cup).error
    assert (error.code, error.temporary) == ("upgrading", True) and "0.1.0" in error.message
    nodes["released"].stop()
    wait_until(lambda: not north.call("create_tournament", **cup).HasField("error"),
               "the node to notice")
    assert north.ask("enter_tournament", name="cup").tournament.entrants == 1


@pytest.mark.parametrize("killed", BUILDS)
def test_no_seen_move_is_lost_when_either_node_dies_under_load(cluster, builds, killed):
    nodes = start_both(cluster, builds, settings=BEHIND_BALANCER)
    cluster.start_balancer()
    load = Load(cluster, rooms=24)
    load.await_play()
    assert len(owners(cluster)) == 2
    bury_node(cluster, nodes[killed])
    load.await_play()
    summary = load.finish()
    assert summary["errors"] == 0 and summary["reconnects"] > 0


def test_nor_when_a_cluster_is_upgraded_one_node_at_a_time(cluster, builds):
    """Each build has its own default lease."""
    cluster.start(count=2, balanced=True, lease_ms=4000, folder=builds["released"])
    load = Load(cluster)
    for node in cluster.nodes:
        load.await_play()
        control(node, "drain", check=True)
        assert node.program.wait() == 0
        node.folder, node.flags = builds["today"], (*node.flags, "--set", "cluster.lease=2s")
        node.start()
        cluster.await_ready()
        cluster.await_renewals(4)
    load.await_play()
    summary = load.finish()
    assert summary["errors"] == 0 and summary["reconnects"] > 0
