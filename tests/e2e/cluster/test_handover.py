"""A paired game moves to the node of one of its players, and they do not notice."""
import os
import signal

import pytest

from support.clustering import bury_node, resume
from support.peer import Closed, Peer
from support.table import play_out
from support.web import get

TIMED = {"game": "graze", "rated": True, "clock": {"base_ms": 60000}}


def owner(cluster, room):
    return int(cluster.postgres.ask(f"SELECT owner FROM rooms WHERE key = '{room}'")[0])


def pair(north, south, **terms):
    """Returns the State with which the game starts."""
    room = north.ask("play", **terms).entered.room
    assert south.ask("play", **terms).entered.room == room
    north.expect("state", lambda state: len(state.seats) == 2, room=room)
    return south.expect("state", room=room)


def test_players_carry_on_from_the_state_that_the_lobby_gave_them(cluster):
    lobby, other = cluster.start(2)
    north, south = Peer(other.port, "north"), Peer(other.port, "south")
    state = pair(north, south, **TIMED)
    assert not north.move(state, "1b").HasField("error")
    for player in (north, south):
        moved = player.expect("moved", ply=1)
        assert moved.sequence == state.sequence + 1 and moved.clock_running
        assert not player.events
    assert owner(cluster, state.room) == cluster.number(other)
    assert not south.move(state, "2c", ply=1).HasField("error")
    south.ask("resign", room=state.room, game_id=state.game_id)
    record = get(lobby.http_port, f"/api/games/{state.game_id}").text
    assert "resigned" in record and "restarted" not in record and "connected" not in record


@pytest.mark.parametrize("homes", [(0, 1), (1, 0), (1, 2)], ids=str)
def test_games_go_to_either_players_node_and_no_request_is_lost_on_the_way(cluster, homes):
    nodes = cluster.start()
    north, south = Peer(nodes[homes[0]].port, "north"), Peer(nodes[homes[1]].port, "south")
    expected, owners = {cluster.number(nodes[home]) for home in homes}, set()
    for _ in range(30):
        room = north.ask("play", game="graze").entered.room
        south.write(south.sealed_request("play", game="graze") +
                    south.sealed_request("say", room=room, text="hello"))
        north.ask("say", room=room, text="anyone?")
        assert not south.expect("reply", id=south.last_id).HasField("error")
        north.expect("chat", room=room, text="hello")
        state = south.expect("state", room=room)
        play_out(state, north, south)
        for player in (north, south):
            player.ask("detach", room=room)
        owners.add(owner(cluster, room))
        if owners >= expected:
            break
    assert owners == expected


def test_a_game_that_is_watched_stays_where_it_was_paired(cluster):
    lobby, other = cluster.start(2)
    north, south, guest = (Peer(other.port, name) for name in ("north", "south", ""))
    room = north.ask("play", game="graze").entered.room
    guest.ask("watch", room=room)
    south.ask("play", game="graze")
    assert not north.move(south.expect("state"), "1b").HasField("error")
    guest.expect("moved", ply=1)
    assert owner(cluster, room) == cluster.number(lobby)


def test_a_player_whose_opponent_does_not_follow_is_told_so_and_the_opponent_reconnects(cluster):
    lobby, near, far = cluster.start()
    north, south = Peer(near.port, "north"), Peer(far.port, "south")
    for _ in range(30):  # Until the lot falls on south's node.
        room = north.ask("play", **TIMED).entered.room
        os.kill(near.pid, signal.SIGSTOP)
        try:
            south.ask("play", **TIMED)
            if owner(cluster, room) == cluster.number(far):
                alone = south.expect("state", lambda state: not state.seats[0].connected, room=room)
                break
        finally:
            os.kill(near.pid, signal.SIGCONT)
        state = south.expect("state", room=room)
        for player in (south, north):
            player.ask("leave", room=room, game_id=state.game_id)
    assert not alone.clock_running
    assert north.farewell() == "room_moved"
    play_out(alone, resume(near, north, room), south)


def test_a_game_whose_new_node_dies_before_loading_it_is_not_lost(cluster):
    lobby, other = cluster.start(2)
    north, south = Peer(other.port, "north"), Peer(lobby.port, "south")
    for _ in range(30):  # Until the lot falls on north's node.
        room = north.ask("play", game="graze").entered.room
        os.kill(other.pid, signal.SIGSTOP)
        south.ask("play", game="graze")
        state = south.expect("state", room=room)
        if owner(cluster, room) == cluster.number(other):
            break
        os.kill(other.pid, signal.SIGCONT)
        for player in (south, north):
            player.ask("leave", room=room, game_id=state.game_id)
    bury_node(cluster, other)
    with pytest.raises(Closed):
        south.expect("moved")
    play_out(state, resume(lobby, north, room), resume(lobby, south, room))
