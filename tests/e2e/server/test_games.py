"""Whole games through the real programs, and the rules of rooms and gardens."""
import time

import pytest

from support.harness import wait_until
from support.peer import Peer, pb
from support.scripting import GAMES, final_state, take_turns
from support.server_time import await_tick
from support.table import X_WINS, Table, outcome, seated


def sit_down(world, server, game, *flags):
    north = world.client(server, "north", "--json", "play", game, "--room", "lawn", *flags)
    south = world.client(server, "south", "--json", "join", north.expect("state")["invite"])
    south.expect("state", players=["north", "south"])
    return north, south


@pytest.mark.threads
@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("restart", [False, True], ids=["straight", "restart"])
def test_two_play_a_whole_game_and_a_spectator_arrives_in_it(world, server, game, restart):
    flags, moves, board, scores, result = GAMES[game]
    players = sit_down(world, server, game, *flags)
    take_turns(players, moves[:2])
    spectator = world.client(server, "east", "--json", "watch", "lawn")
    spectator.expect("state", ply=2, you=None)
    if restart:
        server.crash_and_restart()
        for client in (*players, spectator):
            for status in ("reconnecting", "online"):
                wait_until(lambda: f'"{status}"' in "".join(client.lines), f"a line: {status}")
        onlooker = Peer(server.port, "")
        wait_until(lambda: all(seat.connected for seat in onlooker.look("lawn").seats), "seats")
    take_turns(players, moves[2:], 2)
    assert spectator.wait() == 0
    for client in (*players, spectator):
        state = final_state(client)
        assert (state["board"], state["scores"], state["result"]) == (board, scores, result)
    assert [player.finish() for player in players] == [0, 0]


def test_a_private_room_opens_only_to_its_invite(world, server):
    north = world.client(server, "north", "--json", "play", "graze", "--room", "den", "--private")
    state = north.expect("state")
    room, secret = state["room"], state["invite"].split("&secret=")[1]
    assert room.startswith("den-") and len(bytes.fromhex(secret)) == 16
    stranger = Peer(server.port, "east")
    assert not stranger.ask("list_rooms").rooms.rooms
    for guess in ("", secret[:-1], secret + "0", "0" * 32):
        for request, fields in (("join", {}), ("watch", {}), ("play", {"game": "graze"})):
            assert stranger.refusal(request, room=room, secret=guess, **fields) == "no_such_room"
    assert stranger.refusal("say", room=room, text="hello") == "not_seated"
    server.crash_and_restart()
    south = world.client(server, "south", "--json", "join", state["invite"])
    take_turns((north, south), X_WINS)
    stranger = Peer(server.port, "east", stranger.key)
    assert not stranger.ask("list_games", name="north").games.games
    assert stranger.refusal("get_game", game_id=state["game_id"]) == "no_such_record"
    assert stranger.ask("get_game", game_id=state["game_id"], secret=secret).game.room == room


def test_resigning_a_rematch_and_a_draw(world, server):
    north, south = sit_down(world, server, "graze")
    spectator = world.client(server, None, "--json", "watch", "lawn", "--follow")
    first = spectator.expect("state")["game_id"]
    north.send("resign")
    for client in (north, south, spectator):
        client.expect("state", result={"winner": "south", "reason": "resigned"})
    north.send("again")
    south.expect("offer", offer="again")
    south.send("again")
    rematch = spectator.expect("state", players=["south", "north"], turn="south", result=None)
    assert rematch["game_id"] != first
    north.expect("state", game_id=rematch["game_id"])
    north.send("draw")
    south.expect("offer", offer="draw")
    south.send("draw")
    for client in (north, south, spectator):
        client.expect("state", result={"winner": None, "reason": "agreed"})


def test_a_move_declines_a_draw_and_leaving_resigns(server):
    table = Table(server)
    table.south.ask("draw", **table.ref)
    table.play("1a")
    assert table.south.refusal("draw", **table.ref) == "stale"
    table.north.ask("draw", **table.ref)
    assert table.look().phase == pb.PHASE_PLAYING
    table.north.ask("leave", **table.ref)
    assert (outcome(table.look()), seated(table.look())) == (("south", "resigned"), ["south"])


def test_each_mistake_has_its_code_and_changes_nothing(server):
    table = Table(server)
    table.play("1b")
    north, south, east = table.north, table.south, Peer(server.port, "east")
    before = east.look("lawn")
    move = {**table.ref, "ply": 1, "move": "2c"}
    for who, request, fields, code in (
            (south, "move", {**move, "move": "1b"}, "occupied"),
            (south, "move", {**move, "move": "0a"}, "bad_move"),
            (south, "move", {**move, "move": b"2c\0\xff"}, "bad_move"),
            (south, "move", {**move, "move": ""}, "bad_move"),
            (south, "move", {**move, "ply": 0, "move": "1b"}, "stale"),
            (south, "move", {**move, "ply": 2**32 - 1}, "stale"),
            (south, "move", {**move, "game_id": "other"}, "stale"),
            (north, "move", move, "not_your_turn"),
            (east, "move", move, "not_seated"),
            (east, "resign", table.ref, "not_seated"),
            (east, "draw", table.ref, "not_seated"),
            (north, "again", table.ref, "not_over"),
            (east, "join", {"room": "lawn"}, "room_full"),
            (east, "join", {"room": "nowhere"}, "no_such_room"),
            (east, "play", {"game": "sboard", "room": "LAWN"}, "room_exists"),
            (east, "play", {"game": "chess"}, "no_such_game"),
            (east, "play", {"game": "garden", "clock": {"base_ms": 60000}}, "bad_option"),
            (east, "play", {"game": "sboard", "options": [{"name": "target", "value": "286"}]},
             "bad_option"),
            (east, "play", {"game": "sboard", "options": [{"name": "opening", "value": "x" * 100}]},
             "bad_opening"),
            (Peer(server.port), "hello", {"version": 1, "name": "north"}, "name_taken")):
        assert who.refusal(request, **fields) == code, fields
        who.ask("hello", version=1) if who.name is None else who.sync()
    assert east.look("lawn") == before
    south.ask("resign", **table.ref)
    assert south.refusal("move", **move) == "game_over"
    east.ask("play", game="graze", room="empty")
    assert east.move(east.look("empty"), "1b").error.code == "not_started"


def test_a_changed_server_key_stops_the_client_until_it_is_forgotten(world, server):
    north = world.client(server, "north", "--json", "play", "graze", "--room", "lawn")
    north.expect("state")
    server.stop()
    (server.data / "server.key").unlink()
    server.start()
    assert north.wait() == 1 and f"forget {server.address}" in north.stderr()
    refused = world.run(server, "north", "join", "lawn")
    assert refused.returncode == 1 and f"forget {server.address}" in refused.stderr
    assert world.run(server, None, "forget", server.address).returncode == 0
    assert world.run(server, "north", "join", "lawn").returncode == 0


def test_three_gardeners_take_turns_and_the_tally_outlives_them(world, server):
    gardeners = sit_down(world, server, "garden", "--tick", 20)
    gardeners += (world.client(server, "east", "--json", "join", "lawn"),)
    gardeners[2].expect("state")
    take_turns(gardeners, "12312")
    assert final_state(gardeners[2])["scores"] == [10, 10, 5]
    gardeners[1].send("again")
    for gardener in gardeners:
        gardener.expect("state", ply=0, result=None)
        assert gardener.finish() == 0
    server.crash_and_restart()
    visitor = Peer(server.port, "")
    tally = visitor.look("lawn").tally
    assert tally.seasons == 1
    assert {kind.name: kind.count for kind in tally.kinds} == {"daisy": 10, "rose": 10, "tulip": 5}
    assert {who.name: who.count for who in tally.players} == {"north": 10, "south": 10, "east": 5}
    assert visitor.ask("get_profile", name="east").profile.standings[0].tally == 5


def garden(server, *names):
    peers = [Peer(server.port, name) for name in names]
    for peer in peers:
        peer.ask("play", game="garden", room="plot")
    return peers


def go_away(peer, witness):
    peer.close()
    witness.expect("state", lambda state: any(
        seat.name == peer.name and not seat.connected for seat in state.seats))


def test_a_newcomer_to_a_full_garden_replaces_whoever_has_been_away_longest(server):
    aa, bb, cc, dd, ee = garden(server, "aa", "bb", "cc", "dd", "ee")
    newcomer = Peer(server.port, "ff")
    assert newcomer.refusal("join", room="plot") == "room_full"
    go_away(dd, aa)
    go_away(bb, aa)
    newcomer.ask("join", room="plot")
    assert seated(aa.look("plot")) == ["aa", "bb", "cc", "ee", "ff"]
    assert Peer(server.port, "dd", dd.key).refusal("join", room="plot", resume=True) == "not_seated"


def test_the_turn_passes_over_absent_gardeners_and_no_one_resigns(server):
    aa, bb, cc = garden(server, "aa", "bb", "cc")
    go_away(bb, aa)
    state = aa.look("plot")
    assert cc.move(state, "1").error.code == "not_your_turn"
    aa.move(state, "1")
    assert aa.expect("moved").turn == 3
    for request in ("resign", "draw"):
        assert aa.refusal(request, room="plot", game_id=state.game_id) == "not_allowed"
    cc.ask("leave", room="plot", game_id=state.game_id)
    assert aa.look("plot").turn == 1


def test_an_idle_gardener_is_passed_over_only_while_another_waits(world):
    server = world.server(settings={"rooms.garden_idle_timeout": "300ms"})
    aa, = garden(server, "aa")
    await_tick(server, 500)
    began = time.monotonic()
    bb, = garden(server, "bb")
    assert bb.expect("state").turn == 1
    bb.expect("state", turn=2)
    assert time.monotonic() - began > 0.29
