"""The clients draw and play Lua games that they have never heard of."""
import hashlib
import json
import shutil
import socket
from pathlib import Path
from types import SimpleNamespace

import pytest

from support.harness import ROOT
from support.load import finish, wait_for_moves
from support.scripting import ask, do, final_state, objects, results
from support.terminal import DOWN, ENTER, ESCAPE, RIGHT, UP, open_terminal

# One seat's long moves, in secret and with no `guess`.
COUNT = """return {
  name = "count", title = "Count", players = {1, 2}, hidden = true, rules = "Count.",
  options = {to = {min = 1, max = 2000, default = 2}},
  setup = function(game) return {at = 0, to = game.options.to, players = game.players} end,
  moves = function(state, seat) return seat == state.players and {("x"):rep(60)} or {} end,
  play = function(state)
    state.at = state.at + 1
    if state.at < state.to then return end
    return {ranks = state.players == 1 and {1} or {1, 1}, reason = "counted"}
  end,
  view = function(state) return {{text = "At " .. state.at .. ("."):rep(60)}} end,
}
"""


@pytest.fixture
def server(world, tmp_path):
    folder = shutil.copytree(ROOT / "docs/examples/games", tmp_path / "rules")
    shutil.copy(Path(__file__).with_name("stones.lua"), folder)
    (folder / "count.lua").write_text(COUNT)
    return world.server("--rules", folder, "--trust", "127.0.0.1")


def screen(world, server, *words, **options):
    return open_terminal(world, world.command(server, "north", *words), **options)


def lines_of(client, kind):
    return objects("\n".join(client.lines[:]), kind)


@pytest.mark.parametrize("ranks, status, listed", [
    ("1, 1, 2", "north and east win by flood", "north and east win (flood)"),
    ("2, 2", "everyone loses by flood", "everyone loses (flood)"),
    ("2", "north loses by flood", "north loses (flood)")])
def test_a_result_with_no_sole_winner_follows_the_ranks(world, tmp_path, ranks, status, listed):
    names = ["north", "east", "south"][:ranks.count(",") + 1]
    (tmp_path / "doom.lua").write_text(f"""return {{
      name = "doom", title = "Doom", players = {{{len(names)}, {len(names)}}}, rules = "Go.",
      setup = function() return {{}} end, view = function() return {{}} end,
      moves = function(state, seat) return seat == 1 and {{"go"}} or {{}} end,
      play = function() return {{ranks = {{{ranks}}}, reason = "flood"}} end}}""")
    server = world.server("--rules", tmp_path)
    bots = []
    for name in names:
        bots.append(world.client(server, name, "play", "doom", "--room", "lawn", "--games", 1,
                                 program="meadow-bot"))
        bots[-1].next_line()
    assert bots[0].wait() == 0 and bots[0].lines[-1].endswith(f"Game over: {status}.")
    assert listed in world.run(server, "north", "history").stdout


def test_three_bid_at_once_through_a_crash_and_hear_each_thing_once(world, server):
    north = world.client(server, "north", "--json", "play", "Prizes", "--room", "lawn",
                         "--players", 3, "--option", "CARDS = 3")
    north.expect("state", phase="waiting", view=[], acting=[], options={"cards": 3})
    east = world.client(server, "east", "--json", "join", "lawn")
    north.expect("state", players=["north", "east"])
    south = world.client(server, "south", "--json", "join", "lawn")
    start = north.expect("state", acting=["north", "east", "south"], turn="north", seed=None)
    assert start["view"][1] == {"title": "Your hand", "row": [
        {"text": card, "shape": "card", "pick": f"bid {card}"} for card in "123"]}
    assert start["view"][2]["title"] == "east" and start["data"]["hands"] == [[1, 2, 3]] * 3

    players = {north: "123", east: "231", south: "231"}
    for round in range(3):
        for player, bids in players.items():
            assert f"bid {bids[round]}" in player.expect("your_turn")["legal"]
        for order, (player, bids) in enumerate(players.items()):
            if (round, order) == (1, 1):
                assert south.expect("state", ply=4)["last"] == "?"
                server.kill()
                player.send(f"BID{bids[round]}")
                server.start()
            else:
                player.send(f"bid {bids[round]}")
            player.expect("state", ply=3 * round + order + 1)
    for player in players:
        end = final_state(player)
        assert player.finish() == 0
        assert end["result"] == {"winner": "north", "reason": "prizes", "ranks": [1, 2, 2]}
        assert (end["scores"], end["last"], end["acting"]) == ([6, 0, 0], "bid 1", [])
        assert len([state for state in lines_of(player, "state") if state["result"]]) == 1
        assert [turn["ply"] for turn in lines_of(player, "your_turn")] == [0, 3, 6]
        assert [line["text"] for line in lines_of(player, "log") if " bid " in line["text"]] == [
            f"{name} bid {bids[round]}." for round in range(3)
            for name, bids in zip(("north", "east", "south"), players.values())]
        assert len(lines_of(player, "ok")) == 3 and not lines_of(player, "error")
    seed = bytes.fromhex(end["seed"])
    assert hashlib.sha256(seed).hexdigest() == start["seed_hash"]

    game, = objects(world.run(server, "east", "--json", "history").stdout, "game")
    assert game["result"] == end["result"]
    frames = objects(world.run(server, "east", "--json", "replay", end["game_id"]).stdout, "replay")
    assert [frame["ply"] for frame in frames] == list(range(10))
    assert frames[0]["view"][2]["title"] == "Your hand" and frames[1]["acting"] == ["east", "south"]
    assert frames[3]["log"][0] == "north bid 1." and frames[-1]["result"] == end["result"]
    text = world.run(server, "east", "replay", end["game_id"], "--seat", "NORTH").stdout
    assert "Your hand (you bid 1): [1] [2] [3]" in text and text.count("* north bid 3.") == 1


def test_a_move_that_is_also_a_word_needs_move(world, server):
    north = world.client(server, "north", "--json", "play", "stones", "--room", "lawn")
    north.expect("your_turn")
    warning, = [line for line in ask(north, "draw") if line["type"] == "warning"]
    assert "type move draw" in warning["message"]
    for move in ("draw", "play 7"):
        assert do(north, f"move {move}", "state")[-1]["last"] == move
    assert ask(north, "move z99")[-1]["type"] == "error"


def test_plain_lists_the_moves_and_the_rules_come_from_the_server(world, server):
    text = world.run(server, "north", "play", "reversi", "--bot", "easy", text="D3\nrules\n").stdout
    assert "4 . . . O X . . .\n" in text and "They are: d3, c4, f5, e6\n" in text
    assert "move 1: north played d3" in text and "For 2 players: play reversi\n" in text
    everything = world.run(server, None, "rules").stdout
    assert "Graze\n" in everything and "Place a stone.\nThe last one wins.\n" in everything
    assert "moves      Moves in a game: 1 to 361 (default: 361)" in everything
    assert everything.count("play this game at random") == 1

    for words, cause in (("rules go", "no_such_game"), ("play go", "no_such_game"),
                         ("play liars --option dice=9", "dice"), ("play liars --players 7", "6")):
        refused = world.run(server, "north", *words.split())
        assert refused.returncode == 1 and cause in refused.stderr
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        alone = world.run(SimpleNamespace(address="%s:%d" % closed.getsockname()), None, "rules")
    assert alone.returncode == 0 and "Graze\n" in alone.stdout and "cannot reach" in alone.stdout


def test_a_long_game_is_exported_and_replayed_from_its_pages(world, server):
    bot = world.client(server, "north", "play", "count", "--option", "to=1100", "--games", 1,
                       program="meadow-bot")
    game_id = results(bot)[0].split()[0]
    assert "at random" in bot.stderr()
    record = world.run(server, "north", "export", game_id).stdout
    assert record.count("x" * 60) == 1100
    (world.folder / "game.txt").write_text(record)
    replay = world.run(server, "north", "--json", "replay", world.folder / "game.txt")
    assert [frame["view"][0]["text"].rstrip(".") for frame in objects(replay.stdout, "replay")] == [
        f"At {ply}" for ply in range(1101)]

    south = world.client(server, "south", "--json", "play", "count", "--players", 2,
                         "--bot", "hard")
    south.expect("notice", code="random_bots")
    assert final_state(south)["result"] == {"winner": None, "reason": "counted", "ranks": [1, 1]}


def test_chess_is_found_in_the_lobby_and_played_by_keys_and_clicks(world, server):
    north = screen(world, server)
    north.click_on("[Chess]")
    north.see("Checkmate the other king.")
    north.click_on("[Friend]")
    north.see("A friend runs")
    invite = "".join(north.rows()[20:22]).split("'")[1]
    south = open_terminal(world, world.command(server, "south", "--confirm", "join", invite))
    north.see("Seed's hash: ", "[♙]", "Your move.")
    row, column = north.find("[♙]")
    assert north.cell(row, column + 4).underscore and not north.cell(row + 1, column + 1).underscore
    north.type(RIGHT * 3, ENTER)
    north.see("So far: d2")
    north.until(lambda: north.cell(row - 2, column + 10).underscore)
    north.type(RIGHT, ENTER, UP, UP, ENTER)
    south.see("1. e2 e4", "h  g  f  e  d  c  b  a")

    south.click(row, column + 10)
    south.click(row - 2, column + 10)
    south.see("Play e7 e5? [Confirm]")
    south.type(ESCAPE)
    south.see("So far: e7")
    south.click(row - 1, column + 10)
    south.see("Play e7 e6? [Confirm]")
    south.click(row - 1, column + 10)
    north.see("2. e7 e6")
    north.type("resign", ENTER)
    south.see("Game over: south wins", "Seed:  ")
    south.click_on("[Replay]")
    south.see("Replay of Chess", "Move 0 of 2")
    south.type(RIGHT)
    south.see("north played e2 e4", "(♙)")


def test_words_that_no_item_offers_are_buttons(world, server):
    north = screen(world, server, "play", "liars", "--players", 6, "--bot", "easy",
                   rows=19, columns=52, NO_COLOR="1", LC_ALL="C")
    north.see("bot-easy#5", ">bid<")
    north.type(ENTER)
    north.click_on("[More...]")
    north.click_on("[30]")
    north.see("So far: bid 30", ">2< [3] [4] [5] [6] [Back]")
    north.type(RIGHT * 4, ENTER)
    north.see("north loses")
    north.resize(60, 120)
    north.see("north bids 30 x 6.", "calls north a liar.", "| ? |")


def test_a_large_board_scrolls_with_the_cursor_in_a_small_window(world, server):
    north = screen(world, server, "play", "stones", "--players", 8, "--bot", "easy",
                   "--clock", "5+0", "--option", "moves=9", rows=19, columns=52)
    north.see("bot-easy#7", "5:00", "Enter: pick a1")
    north.type(RIGHT * 18, DOWN * 18)
    north.see("Enter: pick s19", "q r s", "19 ")
    north.type(ENTER)
    north.resize(40, 110)
    north.see("north chose s19.", "bot-easy#7 chose", "a  b  c", "r  s")
    north.click_on("[draw]")
    north.see(">twice< [Done] [Back]")
    north.click_on("[Done]")
    north.see("north chose draw.", "1. north (you)", "Game over: north wins by last stone.")


@pytest.mark.parametrize("words", [("prizes", "--players", 4), ("liars",)])
def test_the_load_plays_through_a_crash(world, server, words):
    load = world.load(server, "--game", *words, "--rooms", 2, "--spectators", 1, "--rate", 100)
    wait_for_moves(load)
    server.crash_and_restart()
    wait_for_moves(load)
    wait_for_moves(load)
    figures = finish(load)
    assert (figures["errors"], figures["untimed"], figures["outages"]) == (0, 0, 1)
    assert figures["games"] and figures["samples"] >= figures["moves"] - 8, json.dumps(figures)
