"""The server hosts games from rules files."""
import hashlib
import shutil

import pytest

from support.harness import ROOT, wait_until
from support.operating import ctl, run
from support.peer import Peer, pb

NAMES = ("north", "east", "south", "west")

# Seats add to a total in turn. FAULT stands for a mistake, which the move "add 2" sets off.
RACE = """return {
  name = "race", title = "Race", players = {1, 8}, rules = "Reach the goal.",
  options = {goal = {min = 2, max = 20000, default = GOAL}},
  setup = function(game)
    if game.options.goal == 13 then FAULT_setup end
    return {total = 0, turn = 1, goal = game.options.goal, players = game.players}
  end,
  moves = function(state, seat)
    if state.last == 2 then FAULT_moves end
    return seat == state.turn and {"add 1", "add 2"} or {}
  end,
  play = function(state, seat, move, game)
    state.last = tonumber(move:sub(5))
    if state.last == 2 then FAULT_play end
    state.total, state.turn = state.total + state.last, seat % state.players + 1
    game.log("@" .. seat .. " makes " .. state.total)
    if state.total < state.goal then return end
    local ranks = {}
    for each = 1, state.players do ranks[each] = each == seat and 1 or 2 end
    return {ranks = ranks, reason = "goal"}
  end,
  view = function(state)
    if state.last == 2 then FAULT_view end
    return {{text = "Total " .. state.total}}
  end,
}
"""
FUNCTIONS = ("setup", "moves", "play", "view")


def race(goal=5, **faults):
    text = RACE.replace("GOAL", str(goal))
    for function in FUNCTIONS:
        text = text.replace(f"FAULT_{function}", faults.get(function, ""))
    return text


@pytest.fixture
def rules(tmp_path):
    folder = shutil.copytree(ROOT / "docs/examples/games", tmp_path / "rules")
    (folder / "race.lua").write_text(race())
    return folder


@pytest.fixture
def server(world, rules):
    return world.server("--rules", rules)


def option(name, value):
    return [{"name": name, "value": str(value)}]


def seat(server, game, count, room="lawn", **play):
    peers = [Peer(server.port, f"{name}-{room}") for name in NAMES[:count]]
    peers[0].ask("play", game=game, room=room, players=count, **play)
    for peer in peers[1:]:
        peer.ask("join", room=room)
    return peers


def come_back(server, peers, room="lawn"):
    peers = [Peer(server.port, peer.name, peer.key) for peer in peers]
    for peer in peers:
        peer.ask("join", room=room, resume=True)
    return peers


def play(peer, move=None, room="lawn"):
    state = peer.look(room)
    reply = peer.move(state, move or state.legal[0])
    assert not reply.HasField("error"), reply.error


def test_seats_act_at_once_and_see_only_their_own_moves(server):
    north, east, south = seat(server, "prizes", 3, options=option("cards", 3))
    start = east.look("lawn")
    assert (list(start.acting), start.turn, start.script.hidden) == ([1, 2, 3], 2, True)
    assert list(start.legal) == ["bid 1", "bid 2", "bid 3"]
    assert east.refusal("abort", room="lawn", game_id=start.game_id) == "not_allowed"
    for peer, typed in ((north, "BID 3"), (east, "bid2"), (east, "bid 2")):
        assert not peer.move(start, typed).HasField("error")
    assert east.move(start, "bid 1").error.code == "stale"
    assert list(east.look("lawn").history.moves) == ["?", "bid 2"]
    watched = Peer(server.port, "").look("lawn")
    assert (list(watched.history.moves), list(watched.legal)) == (["?", "?"], [])
    assert not watched.result.seed

    server.crash_and_restart()
    peers = come_back(server, (north, east, south))
    assert not peers[2].move(start, "bid 1").HasField("error")
    for peer in peers * 2:
        play(peer)
    end = peers[0].look("lawn")
    assert list(end.history.moves[:3]) == ["bid 3", "bid 2", "bid 1"]
    assert hashlib.sha256(end.result.seed).digest() == start.script.seed_hash
    assert sum(player.score for player in end.players) > 0 and len(end.result.ranks) == 3
    replay = peers[0].ask("get_replay", game_id=end.game_id, player=2).replay
    assert (len(replay.frames), replay.frames[0].view) == (10, start.view)
    server.stop()
    assert ctl(server.data, "check")


def test_quick_play_gathers_three_and_rates_each_pair(server):
    peers = [Peer(server.port, name) for name in NAMES[:3]]
    rooms = {peer.ask("play", game="race", players=3, rated=True).entered.room for peer in peers}
    (room,) = rooms
    for peer, move in zip(peers * 2, ("add 1", "add 1", "add 1", "add 2")):
        play(peer, move, room)
    state = peers[0].expect("state", lambda state: state.seats[0].rating_change)
    assert (state.result.winner, list(state.result.ranks)) == (1, [1, 2, 2])
    first, second, third = (seat.rating_change for seat in state.seats)
    assert first > 0 > second == third
    board = peers[0].ask("get_leaderboard", game="race").leaderboard
    assert [standing.wins for standing in board.standings] == [1, 0, 0]


def test_one_who_goes_is_ranked_last_and_a_bot_plays_on(server):
    north, east, south, west = seat(server, "race", 4, options=option("goal", 12),
                                    clock={"base_ms": 600000})
    for peer in (north, east, south, west):
        play(peer, "add 1")
    ref = {"room": "lawn", "game_id": north.look("lawn").game_id}
    north.ask("resign", **ref)
    east.ask("leave", **ref)
    south.expect("moved", ply=6)
    assert north.refusal("move", **ref, ply=6, move="add 1") == "game_over"
    server.crash_and_restart()
    south, west = come_back(server, (south, west))
    state = south.look("lawn")
    assert [seat.name for seat in state.seats][:2] == ["north-lawn", "bot-easy"]
    assert [player.forfeit for player in state.players] == ["resigned", "resigned", "", ""]
    south.ask("resign", **ref)
    state = west.expect("state", phase=pb.PHASE_OVER)
    assert (state.result.winner, list(state.result.ranks)) == (4, [2, 2, 2, 1])
    assert "bot-easy" not in [seat.name for seat in state.seats]


def test_each_acting_seat_has_its_own_time(server):
    peers = seat(server, "prizes", 3, clock={"base_ms": 600000, "move_ms": 1500})
    for peer in peers + peers[:2]:
        play(peer)
    state = peers[0].expect("state", lambda state: state.players and state.players[2].forfeit)
    assert [player.forfeit for player in state.players] == ["", "", "timeout"]
    assert state.clocks_ms[2] < min(state.clocks_ms[:2])


def test_bots_fill_every_seat(server):
    north = Peer(server.port, "north")
    room = north.ask("play", game="race", players=3, bot_level="easy").entered.room
    play(north, "add 1", room)
    north.expect("moved", ply=3)
    assert [seat.name for seat in north.look(room).seats] == ["north", "bot-easy", "bot-easy#2"]
    assert north.refusal("play", game="race", players=9) == "bad_option"
    assert north.refusal("play", game="graze", players=3) == "bad_option"


def test_a_game_keeps_its_rules_through_an_edit_a_removal_and_a_restart(server, rules):
    edited, removed = seat(server, "race", 2), seat(server, "reversi", 2, room="pond")
    play(edited[0], "add 2")
    play(removed[0], room="pond")
    (rules / "race.lua").write_text(race().replace("Total", "Sum"))
    (rules / "reversi.lua").unlink()
    (rules / "prizes.lua").write_text("return {\n  name = \n}")
    assert "prizes.lua, line 3" in run("meadowctl", "--data", server.data, "reload").stdout
    games = edited[0].ask("get_rules").rules.games
    assert [game.name for game in games][3:] == ["chess", "liars", "prizes", "race"]

    server.crash_and_restart()
    edited, removed = come_back(server, edited), come_back(server, removed, "pond")
    play(removed[1], room="pond")
    play(edited[1], "add 2")
    play(edited[0], "add 2")
    old = edited[0].look("lawn")
    assert "Total 6" in old.board and old.result.reason == "goal"
    for peer in edited:
        peer.ask("again", room="lawn", game_id=old.game_id)
    assert "Sum 0" in edited[0].look("lawn").board
    assert b"Total 6" in edited[0].ask("get_replay", game_id=old.game_id).replay.frames[3].view
    ref = {"room": "pond", "game_id": removed[0].look("pond").game_id}
    removed[0].ask("resign", **ref)
    removed[0].ask("again", **ref)
    assert removed[1].refusal("again", **ref) == "no_such_game"
    server.crash_and_restart()
    assert "Sum 0" in Peer(server.port, "").look("lawn").board


def test_a_mistake_in_any_function_hurts_one_move(world, rules):
    mistakes = ("error('oops')", "while true do end",
                "local t = {} for i = 1, 1e9 do t[i] = ('x'):rep(9999) .. i end")
    cases = {f"{function}{number}": (function, mistake) for function in FUNCTIONS
             for number, mistake in enumerate(mistakes)}
    for name, (function, mistake) in cases.items():
        (rules / f"{name}.lua").write_text(race(**{function: mistake}).replace("race", name))
    server = world.server("--rules", rules, "--trust", "127.0.0.1")
    others = seat(server, "race", 2, room="pond", options=option("goal", 100))
    north = Peer(server.port, "north")
    for ply, (name, (function, _)) in enumerate(cases.items()):
        if function == "setup":
            error = north.call("play", game=name, room=name, options=option("goal", 13)).error
        else:
            north.ask("play", game=name, room=name)
            before = north.look(name)
            error = north.move(before, "add 2").error
            assert north.look(name) == before
            play(north, "add 1", name)
        line = RACE[:RACE.index(f"FAULT_{function}")].count("\n") + 1
        assert error.code == "rules_failed" and f"{name}.lua, line {line}" in error.message
        play(others[ply % 2], "add 1", "pond")
    wait_until(lambda: "setup0.lua, line 5: oops" in server.program.stderr(), "the log")


def test_a_long_game_leaves_out_history_and_comes_in_pages(world, rules):
    long_move = "add 1" + " " + "x" * 58
    (rules / "race.lua").write_text(
        race(goal=1100).replace('"add 1"', f'"{long_move}"').replace("sub(5)", "sub(5, 5)"))
    server = world.server("--rules", rules, "--trust", "127.0.0.1")
    (north,) = seat(server, "race", 1)
    state = north.look("lawn")
    for ply in range(1100):
        assert not north.move(state, long_move, ply).HasField("error")
        north.events.clear()
    state = north.look("lawn")
    assert (state.ply, state.HasField("history"), state.log[-1].text) == (
        1100, False, "@1 makes 1100")
    moves = []
    while len(moves) < state.ply:
        record = north.ask("get_game", game_id=state.game_id, first_ply=len(moves)).game
        assert 0 < len(record.history.moves) < record.plies
        moves += record.history.moves
    assert moves == [long_move] * 1100


def test_a_client_that_asks_is_sent_views_of_the_built_in_games(server):
    north = Peer(server.port)
    north.ask("hello", version=1, name="north", views=True)
    north.ask("play", game="graze", room="lawn")
    Peer(server.port, "south").ask("join", room="lawn")
    play(north, "1a")
    moved = north.expect("moved")
    assert b"1b" in moved.view and list(moved.acting) == [2] and "1b" in moved.legal
