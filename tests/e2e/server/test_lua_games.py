"""The server hosts games from rules files."""
import hashlib
import shutil

import pytest

from support.harness import OPTIMISED_BIN, ROOT, wait_until
from support.operating import ctl, ctl_failure, query, run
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
MISTAKES = ("error('oops')", "while true do end", "local s = 'x' while true do s = s .. s end",
            "return 7")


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


@pytest.mark.parametrize("in_memory", [True, False])
def test_an_erasure_takes_a_forfeits_detail_from_a_game_that_goes_on(server, in_memory):
    north, east, south, west = seat(server, "race", 4)
    ref = {"room": "lawn", "game_id": north.look("lawn").game_id}
    south.ask("resign", **ref, cause="crashed", detail="what south said")
    west.ask("resign", **ref, cause="crashed", detail="what west said")
    west.ask("leave", **ref)
    if not in_memory:
        server.crash_and_restart()
    ctl(server.data, "erase", west.name)
    assert not any(b"west said" in path.read_bytes() for path in server.data.glob("meadow.db*"))
    (east,) = come_back(server, (east,))
    east.ask("resign", **ref)
    record = ctl(server.data, "export", ref["game_id"])[0]["record"]
    assert "south said" in record and "west said" not in record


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
    assert [game.game for game in games][3:] == ["chess", "liars", "prizes", "race"]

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
    guest = Peer(server.port, "")
    assert "Sum 0" in guest.look("lawn").board
    assert len(guest.ask("get_replay", game_id=ref["game_id"]).replay.frames) == 3


def test_a_backup_holds_the_rules_and_the_secrets_and_check_replays_them(world, server):
    done, peers = seat(server, "race", 2, room="pond"), seat(server, "liars", 3)
    for peer in done + done[:1]:
        play(peer, "add 2", "pond")
    play(peers[0])
    before = peers[1].look("lawn")
    file, copy = world.folder / "backup", world.folder / "copy"
    ctl(server.data, "backup", file)
    ctl(copy, "restore", file)
    assert ctl(copy, "check") == [{"games": 1, "rooms": 2, "damaged": 0}]
    restored = world.server(data=copy)
    east = come_back(restored, peers)[1]
    assert east.look("lawn").view == before.view
    play(east, "liar")
    restored.stop()

    record = pb.GameRecord.FromString(query(copy, "SELECT record FROM games")[0][0])
    record.result.ranks.reverse()
    query(copy, "UPDATE games SET record = ?", record.SerializeToString())
    assert f"game {record.game_id}: " in ctl_failure(copy, "check")


def test_a_mistake_in_any_function_hurts_one_move(world, rules):
    cases = {f"{function}{number}": (function, mistake) for function in FUNCTIONS
             for number, mistake in enumerate(MISTAKES)}
    for name, (function, mistake) in cases.items():
        (rules / f"{name}.lua").write_text(race(**{function: mistake}).replace("race", name))
    server = world.server("--rules", rules, "--trust", "127.0.0.1")
    others = seat(server, "race", 2, room="pond", options=option("goal", 100))
    north = Peer(server.port, "north")
    for ply, (name, (function, mistake)) in enumerate(cases.items()):
        if function == "setup":
            error = north.call("play", game=name, room=name, options=option("goal", 13)).error
        else:
            north.ask("play", game=name, room=name)
            before = north.look(name)
            error = north.move(before, "add 2").error
            assert north.look(name) == before
            play(north, "add 1", name)
        blamed = f"{function} = function" if mistake == "return 7" else f"FAULT_{function}"
        line = RACE[:RACE.index(blamed)].count("\n") + 1
        assert error.code == "rules_failed" and f"{name}.lua, line {line}" in error.message
        play(others[ply % 2], "add 1", "pond")
    wait_until(lambda: "setup0.lua, line 5: in setup: oops" in server.program.stderr(), "the log")


def test_a_mistake_at_the_top_of_a_file_leaves_its_last_good_version(server, rules):
    north, east = seat(server, "race", 2, options=option("goal", 100))
    for ply, mistake in enumerate(MISTAKES[:3] + ("do return 7 end", "end")):
        (rules / "race.lua").write_text(f"\n{mistake}\n{race()}")
        assert "race.lua" in run("meadowctl", "--data", server.data, "reload").stdout
        play((north, east)[ply % 2], "add 1")
        north.ask("play", game="race", room=f"after{ply}")
    server.crash_and_restart()
    assert "race.lua, line 2" in server.program.stderr()
    north, east = come_back(server, (north, east))
    play(east, "add 1")
    north.ask("play", game="race", room="restarted")
    (rules / "race.lua").unlink()
    run("meadowctl", "--data", server.data, "reload")
    assert not (server.data / "last-good-rules" / "race.lua").exists()


def test_a_wrong_folder_is_refused_before_any_data_is_made(tmp_path):
    refused = run("meadowd", "--data", tmp_path / "new", "--rules", tmp_path / "absent")
    assert refused.returncode == 1 and "absent: No such file" in refused.stderr
    assert not (tmp_path / "new").exists()


def test_a_bot_plays_on_through_a_mistake_in_guess_or_in_some_of_its_moves(world, rules):
    for number, mistake in enumerate(MISTAKES):
        text = race(goal=3, play=mistake).replace("race", f"race{number}")
        (rules / f"play{number}.lua").write_text(text)
        (rules / f"guess{number}.lua").write_text(race(goal=3).replace(
            '"race",', f'"guess{number}", hidden = true, guess = function() {mistake} end,'))
    north = Peer(world.server("--rules", rules).port, "north")
    for game in (f"{kind}{number}" for kind in ("race", "guess") for number in range(4)):
        room = north.ask("play", game=game, players=2, bot_level="normal").entered.room
        play(north, "add 1", room)
        north.expect("moved", room=room, ply=2)


def test_a_server_hosts_256_files_and_names_the_next(world, tmp_path):
    for number in range(257):
        name = f"race{number:03}-{'x' * 24}"
        (tmp_path / f"{name}.lua").write_text(
            race().replace("race", name).replace("Reach the goal.", "x" * 8000))
    server = world.server("--rules", tmp_path)
    assert "race256" in server.program.stderr() and "at most 256" in server.program.stderr()
    north, games, cursor = Peer(server.port, "north"), [], ""
    while cursor or not games:
        page = north.ask("get_rules", page={"cursor": cursor}).rules
        games += page.games
        cursor = page.next
    assert len(games) == 3 + 256
    north.ask("play", game=games[-1].game)


def test_an_idle_room_holds_no_interpreter(world, rules):
    """A bare interpreter takes over 20 KiB, and this game's would take 1 MiB."""
    (rules / "race.lua").write_text(f"BOOK = ('x'):rep(1 << 20) {race()}")
    server = world.server("--rules", rules, "--trust", "127.0.0.1", folder=OPTIMISED_BIN)
    peers = []

    def memory_with_more_rooms():
        for _ in range(20):
            peers.append(Peer(server.port, f"north{len(peers)}"))
            for number in range(10):
                room = f"lawn{len(peers)}-{number}"
                peers[-1].ask("play", game="race", room=room)
                play(peers[-1], "add 1", room)
        return server.memory_kib()
    before_kib = memory_with_more_rooms()
    assert (memory_with_more_rooms() - before_kib) / 200 < 8


def test_the_largest_view_moves_and_log_fit_every_message(world, rules):
    (rules / "race.lua").write_text(race(goal=2).replace('{"add 1", "add 2"}', "MOVES").replace(
        '{{text = "Total " .. state.total}}', "{{grid = GRID}}").replace(
        "game.log(", "for _ = 1, 63 do game.log(('x'):rep(126)) end game.log(").replace(
        "sub(5)", "sub(5, 5)").replace("return {", """MOVES, GRID = {}, {}
        for i = 1, 1024 do MOVES[i] = ("add 1 %020d"):format(i) end
        for row = 1, 19 do
          GRID[row] = {}
          for column = 1, 19 do GRID[row][column] = {text = ("x"):rep(49)} end
        end
        return {""", 1))
    server = world.server("--rules", rules, "--trust", "127.0.0.1")
    for room in ("pond", "lawn"):
        peers = [Peer(server.port, f"{room}-{number}-{'x' * 12}") for number in range(8)]
        for peer in peers:
            peer.ask("play", game="race", room=room, players=8, clock={"base_ms": 600000})
        play(peers[0], room=room)
    state = peers[1].look("lawn")
    assert (len(state.legal), len(state.log)) == (1024, 64) and state.ByteSize() > 58 * 1024
    assert peers[1].ask("list_rooms", with_states=True).rooms.rooms
    play(peers[1])
    for ply in range(3):
        replay = peers[1].ask("get_replay", game_id=state.game_id, first_ply=ply).replay
        assert replay.frames[0].view == state.view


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
