"""What an operator can learn of a finished game."""
import re
import time

import pytest

from support.harness import wait_until
from support.operating import ctl, ctl_failure, restart, run, start_game
from support.peer import Peer


@pytest.fixture(params=["sqlite", "postgres"])
def either(request, world):
    if request.param == "sqlite":
        return world.server()
    return request.getfixturevalue("cluster").start(count=1)[0]


def incidents(server, game_id):
    record = run("meadowctl", "--data", server.data, "export", game_id).stdout
    return re.findall(r"^incident: \d{4}-.* UTC, ply (.*)$", record, re.M), record


def come_back(server, old, room):
    peer = Peer(server.port, old.name, key=old.key)
    peer.ask("join", room=room)
    return peer


def hang_up(peer, witness, room):
    peer.close()
    wait_until(lambda: not all(seat.connected for seat in witness.look(room).seats), "the absence")


def test_a_private_game_is_listed_and_exported_with_all_that_happened(world, either):
    north, south = Peer(either.port, "north"), Peer(either.port, "south")
    public = start_game(north, south, "lawn")
    north.ask("resign", room="lawn", game_id=public.game_id)
    entered = north.ask("play", game="graze", is_private=True, clock={"base_ms": 600000}).entered
    room = entered.room
    south.ask("join", room=room, secret=entered.secret)
    game = {"room": room, "game_id": north.look(room).game_id}
    north.ask("move", **game, move="1b")
    north.ask("draw", **game, ply=1)
    south.ask("move", **game, ply=1, move="0b")
    south.ask("draw", **game, ply=2)
    north.ask("decline_offer", **game)
    hang_up(south, north, room)
    restart(either)
    south = come_back(either, south, room)
    assert south.refusal("resign", **game, cause="boredom") == "bad_option"
    assert south.refusal("resign", **game, cause="timeout") == "not_your_turn"
    south.ask("resign", **game, cause="illegal_move", detail='said {"a": 1}, #\x1b[2J' + "x" * 300)
    assert south.look(room).result.reason == "illegal_move"

    newest, oldest = ctl(either.data, "history", "South")
    assert ctl(either.data, "history") == [newest, oldest]
    assert ctl(either.data, "history", "--limit", 1) == [newest]
    assert (oldest["private"], oldest["reason"]) == (False, "resigned")
    assert time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() - 600)) < newest.pop(
        "started") <= newest.pop("ended")
    assert newest == {**game, "game": "graze", "private": True, "winner": "north",
                      "reason": "illegal_move", "players": ["north", "south"]}
    found, record = incidents(either, game["game_id"])
    assert found == [
        "1, north, offered_draw", "2, south, declined_draw", "2, south, offered_draw",
        "2, north, declined_draw", "2, south, disconnected", "2, (server), restarted",
        "2, south, connected", '2, south, illegal_move, said {"a": 1}, %23?[2J' + "x" * 180]
    assert ctl(either.data, "export", game["game_id"]) == [{"record": record}]
    assert world.run(either, None, "export", game["game_id"]).returncode == 1
    (world.folder / "game.txt").write_text(record)
    assert "north wins" in world.run(either, None, "replay", world.folder / "game.txt").stdout

    assert "No account is called east" in ctl_failure(either.data, "history", "east")
    assert "No finished game has the id zz" in ctl_failure(either.data, "export", "zz")
    assert "not a game's id" in ctl_failure(either.data, "export", "../x")
    ctl(either.data, "erase", "south")
    assert incidents(either, game["game_id"])[0][-1] == "2, %28erased%29, illegal_move"


def test_one_players_incidents_crowd_out_no_others_and_a_mute_covers_the_detail(world, server):
    north, south = Peer(server.port, "north"), Peer(server.port, "south")
    game = {"room": "lawn", "game_id": start_game(north, south, "lawn").game_id}
    south.ask("draw", **game, ply=2)
    for _ in range(10):
        north.ask("detach", room="lawn")
        north.ask("join", room="lawn")
    ctl(server.data, "mute", "north")
    north.ask("resign", **game, cause="timeout", detail="hear me")
    found, record = incidents(server, game["game_id"])
    assert (len(found), found[0], found[-1]) == (17, "2, south, offered_draw", "2, north, timeout")
    assert "incidents_left_out: 5\n" in record
    assert ctl(server.data, "check")[0]["damaged"] == 0
    north.ask("again", **game)
    south.ask("again", **game)
    game["game_id"] = north.look("lawn").game_id
    north.ask("resign", **game)
    assert incidents(server, game["game_id"])[0] == ["0, north, resigned"]
